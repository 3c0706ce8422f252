// What a back end supplies for the solver. All work is queued on the structure's executor, and all
// pointers are in its memory.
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

  // Allocates what factor() would on its first call with this check.
  virtual void reserve(FactorCheck /*check*/) {}

  // Writes every block's status, and raises `failed` if any is not kFactored. Under a symmetric
  // plan it reads one triangle only. Only single precision reads the weights.
  virtual void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) = 0;

  // Failed blocks get NaN, and repaired ones are left alone. With one right-hand side it must
  // neither allocate nor wait.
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

// Returns null if the kernels are not valid for the plan, or on this processor. Kernels that have
// no single precision keep the full one.
using MakeFactors = std::unique_ptr<Factors>(const SharedPlan&, const Structure&, Precision wanted);

}  // namespace sungpu
