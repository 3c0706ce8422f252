// The factors of a batch, however they were obtained. This class runs the stages of a Setup. It
// queues the fast kernels, which do not pivot, and waits for them. It then *repairs* the blocks
// that they reject, by factoring those again with exchanges. The choices of method, precision and
// row exchanges are left to method_choice_, precision_fallback_ and exchanges_.
#pragma once

#include <memory>
#include <string>

#include "direct/method_choice.hpp"
#include "direct/outcome.hpp"
#include "direct/precision_fallback.hpp"
#include "direct/row_exchanges.hpp"
#include "pivoting/repair/repairs.hpp"
#include "queued/queued_batch.hpp"

namespace sungpu {

class Factorisation {
 public:
  explicit Factorisation(const std::shared_ptr<const Structure>& structure);

  // Allocates everything that a Setup by this method could need, provided that every block passes
  // the accuracy check (see factors/factor_check.hpp) at the first attempt.
  void reserve(SUNGpuCholMethod method);

  void factor(const MatrixView& a, Request request, Weights weights);

  // The unknowns of a failed block are set to NaN.
  void solve(const RightHandSides& sides);

  // is_captured() tells whether a CUDA graph has captured a solve. Such a graph refers to the
  // current kernels and their memory, so factor() must keep using those kernels. Blocks that do not
  // suit them are repaired one by one. can_follow() returns false if the request would need other
  // kernels after a capture, because it changes the method or the precision.
  bool is_captured() const { return captured_; }
  bool can_follow(Request request) const;

  // Marks every block as failed. A CUDA graph that has captured a solve then gives NaN, rather than
  // a solution from outdated factors.
  void fail_all_blocks();

  // These functions describe the last call of factor(). They are valid only if that call did not
  // throw.
  const Factors& factors() const { return *factors_; }
  std::string kernel_name() const;
  SUNGpuCholMethod method() const { return method_; }
  int status_of(int block) const { return outcome_.status_of(block); }
  int repaired_blocks() const { return repaired_; }
  int failed_blocks() const { return failed_; }
  std::string describe_failure() const;

  // Matched pivots are large only at the start, so their growth can reach the check's limit.
  // One step of refinement restores the digits that pivoting would have kept. A Newton iteration
  // does that by itself.
  int least_refinement_steps() const {
    const bool is_matched =
        factors_ == exchanges_.factors() && exchanges_.pivots() == Pivots::matched;
    return is_matched && !request_.for_newton ? 1 : 0;
  }

  std::size_t bytes() const;

 private:
  void factor_in_best_precision(const MatrixView& a);
  void factor_by_best_method(const MatrixView& a);
  void factor_by_lu(const MatrixView& a);
  void factor_as_captured(const MatrixView& a);
  void adapt_exchanges(const MatrixView& a);
  bool try_exchanges(const MatrixView& a, int sample, Rejections before);
  void repair(const MatrixView& a);

  BatchFlags run_lu(const MatrixView& a);
  BatchFlags run(Factors& factors, const MatrixView& a, SUNGpuCholMethod method);

  bool needs_full_precision() const;
  int blocks() const { return batch_.structure().shape().blocks; }

  QueuedBatch batch_;
  Outcome outcome_;
  repair::Repairs repairs_;
  MethodChoice method_choice_;
  PrecisionFallback precision_fallback_;
  RowExchanges exchanges_;
  bool captured_ = false;

  // These members describe the Setup that is under way, or the last Setup if none is.
  Request request_;
  Weights weights_;
  Factors* factors_ = nullptr;
  SUNGpuCholMethod method_ = SUNGPUCHOL_AUTO;
  int repaired_ = 0, failed_ = 0;
};

}  // namespace sungpu
