// The interface through which the solver uses the CPU's or the GPU's kernels. All work is queued on
// the Executor of the matrix's Structure, and all pointers refer to that executor's memory (host or
// device).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "factors/block_status.hpp"
#include "factors/factor_check.hpp"
#include "factors/right_hand_sides.hpp"
#include "factors/single_precision.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu {

using SharedPlan = std::shared_ptr<const symbolic::Plan>;

// The factors of all blocks of a batch, which share one symbolic::Plan, together with the kernels
// that compute them and solve with them.
class Factors {
 public:
  virtual ~Factors() = default;

  // Allocates in advance the memory that the first call of factor() with the same FactorCheck would
  // otherwise allocate.
  virtual void reserve(FactorCheck /*check*/) {}

  // Factors all blocks, and writes every block's status to `report`. Sets `report.flags->failed` if
  // any status is not kFactored. If the plan is symmetric, only one triangle of the matrix is read.
  // `weights` is read only if the factors are stored in single precision; see single_precision.hpp.
  virtual void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) = 0;

  // Some LU kernels in double precision can send the flags to the host themselves, which saves a
  // launch. Those do what factor() does, wait for it, and return the flags. The others do nothing.
  virtual std::optional<BatchFlags> factor_and_wait(const MatrixView& /*a*/, FactorCheck /*check*/,
                                                    Report /*report*/) {
    return std::nullopt;
  }

  // Solves for each right-hand side. The unknowns of failed blocks become NaN. The unknowns of
  // blocks whose status is kRepaired are not written, because those blocks are solved separately.
  // When there is only one right-hand side, an implementation must not allocate memory, and must
  // not wait for the device.
  virtual void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) = 0;

  // Whether factor() also does the work of check_symmetry() in queued/batch_checks.hpp.
  virtual bool checks_symmetry() const { return false; }

  // The number of values that each block's factors have.
  virtual std::int64_t entries() const { return plan_->factor_entries(); }

  virtual Precision precision() const { return Precision::full; }
  virtual std::size_t bytes() const = 0;

  const symbolic::Plan& plan() const { return *plan_; }

  // The name that the table in queued/kernel_table.hpp gives to these kernels.
  const char* kernel_name = "";

 protected:
  explicit Factors(SharedPlan plan) : plan_(std::move(plan)) {}

 private:
  SharedPlan plan_;
};

// The type of a function that makes Factors. Such a function returns null if its kernels cannot
// handle the plan, or cannot run on this processor. Kernels that do not support single precision
// ignore `wanted`, and use double precision.
using MakeFactors = std::unique_ptr<Factors>(const SharedPlan&, const Structure&, Precision wanted);

}  // namespace sungpu
