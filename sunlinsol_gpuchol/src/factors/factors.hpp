// The interface through which the solver uses a back end's kernels. All work is queued on the
// structure's executor, and all pointers are in that executor's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "factors/block_status.hpp"
#include "factors/factor_check.hpp"
#include "factors/right_hand_sides.hpp"
#include "factors/single_precision.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/plan.hpp"

namespace sungpu {

using SharedPlan = std::shared_ptr<const symbolic::Plan>;

// The factors of a whole batch under one plan, with the kernels that write and read them.
class Factors {
 public:
  virtual ~Factors() = default;

  // Allocates in advance what factor() would allocate on its first call with this check.
  virtual void reserve(FactorCheck /*check*/) {}

  // Factors all blocks, writes every block's status, and sets the flag `failed` if any status is
  // not kFactored. Under a symmetric plan, only one triangle of the matrix is read. The weights are
  // read only in single precision.
  virtual void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) = 0;

  // Solves for each right-hand side. The unknowns of failed blocks become NaN, and those of
  // repaired blocks are left alone. With one right-hand side, this function must neither allocate
  // nor wait for the device.
  virtual void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) = 0;

  virtual Precision precision() const { return Precision::full; }
  virtual std::size_t bytes() const = 0;

  const symbolic::Plan& plan() const { return *plan_; }

  // The name of the row of queued/kernel_table.hpp that made these factors.
  const char* kernel_name = "";

 protected:
  explicit Factors(SharedPlan plan) : plan_(std::move(plan)) {}

 private:
  SharedPlan plan_;
};

// The type of a function that makes Factors. Such a function returns null if its kernels are not
// valid for the plan, or cannot run on this processor. Kernels that do not support single precision
// use full precision, whichever is wanted.
using MakeFactors = std::unique_ptr<Factors>(const SharedPlan&, const Structure&, Precision wanted);

}  // namespace sungpu
