// What a back end supplies for the solver. All work is queued on the structure's executor, and all
// pointers are in its memory.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "analysis/plan.hpp"
#include "block_health.hpp"
#include "matrix.hpp"
#include "symmetry.hpp"

namespace sungpu {

// The vectors of one solve. An x may be its own b.
struct RightHandSides {
  static constexpr int kMost = 8;

  struct Side {
    const double* b;
    double* x;
  };

  const Side* begin() const { return sides; }
  const Side* end() const { return sides + count; }

  int count = 0;
  Side sides[kMost] = {};  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

// The factors of a whole batch under one plan, with the kernels that write and read them.
class Factors {
 public:
  virtual ~Factors() = default;

  // Writes every block's verdict, and raises `failed` if any is not kFactored. Under a symmetric
  // plan it reads one triangle only.
  virtual void factor(const MatrixView& a, Pivots pivots, Report report) = 0;

  // Failed blocks get NaN. With one right-hand side it must neither allocate nor wait.
  virtual void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) = 0;

  virtual const char* kernel_name() const = 0;
  virtual std::size_t bytes() const = 0;

  const analysis::Plan& plan() const { return *plan_; }

 protected:
  explicit Factors(std::shared_ptr<const analysis::Plan> plan) : plan_(std::move(plan)) {}

 private:
  std::shared_ptr<const analysis::Plan> plan_;
};

struct Backend {
  analysis::Target target;

  std::unique_ptr<Factors> (*make_factors)(std::shared_ptr<const analysis::Plan> plan,
                                           const Structure& structure);

  // Raises `unsymmetric` if any pair of a block is not equal and finite, and fails those blocks.
  // Given no verdicts, it fails nothing and stops at the first.
  void (*check_symmetry)(const Structure& structure, const Buffer<MirrorPair>& pairs,
                         const MatrixView& a, Report report);
};

namespace cpu {
const Backend& backend();
}

namespace cuda {
const Backend& backend();
}

}  // namespace sungpu
