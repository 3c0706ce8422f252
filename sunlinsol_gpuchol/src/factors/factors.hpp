// What a back end supplies for the solver. All work is queued on the structure's executor, and all
// pointers are in its memory.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "analysis/plan.hpp"
#include "block_health.hpp"
#include "matrix.hpp"
#include "pivoting/factor_check.hpp"
#include "repair/repaired_set.hpp"
#include "right_hand_sides.hpp"
#include "single_precision.hpp"
#include "symmetry.hpp"

namespace sungpu {

using SharedPlan = std::shared_ptr<const analysis::Plan>;

// The factors of a whole batch under one plan, with the kernels that write and read them.
class Factors {
 public:
  virtual ~Factors() = default;

  // Allocates what factor() would on its first call with this check.
  virtual void reserve(FactorCheck /*check*/) {}

  // Writes every block's verdict, and raises `failed` if any is not kFactored. Under a symmetric
  // plan it reads one triangle only. Only single precision reads the weights.
  virtual void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) = 0;

  // Failed blocks get NaN, and repaired ones are left alone. With one right-hand side it must
  // neither allocate nor wait.
  virtual void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) = 0;

  virtual Precision precision() const { return Precision::full; }
  virtual std::size_t bytes() const = 0;

  const analysis::Plan& plan() const { return *plan_; }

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

struct RepairedBlocks {
  static constexpr int kAny = -1;

  const repair::RepairedSet* set;
  int count;  // how many it holds when the kernel runs, or kAny
};

struct Backend {
  analysis::Target target;

  // Raises `unsymmetric` if any pair of a block differs, and fails the blocks where one differs or
  // is not finite. Given no verdicts, it fails nothing and stops at the first.
  void (*check_symmetry)(const Structure& structure, const Buffer<MirrorPair>& pairs,
                         const MatrixView& a, Report report);

  // Factors all blocks of the set with row exchanges, and writes their verdicts.
  void (*repair_small)(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                       bool for_newton, int* verdicts);

  // For the blocks of the set whose verdict is kRepaired, small or large.
  void (*solve_repaired)(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                         const RightHandSides& sides);
};

namespace cpu {
const Backend& backend();
}

namespace cuda {
const Backend& backend();
}

}  // namespace sungpu
