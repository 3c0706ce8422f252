// The factors of a batch, however they were obtained. This class sequences a Setup: it queues the
// fast kernels, waits for them, and repairs the blocks that they reject. Each decision on the way
// is made by one of its data members.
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
  // the check at the first attempt.
  void reserve(SUNGpuCholMethod method);

  void factor(const MatrixView& a, Request request, Weights weights);

  // The unknowns of a failed block are set to NaN.
  void solve(const RightHandSides& sides);

  // A CUDA graph that has captured a solve refers to its kernels and their memory. From then on,
  // factor() keeps those kernels, and repairs the blocks that they do not suit. can_follow() is
  // then false for a request that changes the method or the precision.
  bool is_captured() const { return captured_; }
  bool can_follow(Request request) const;

  // Makes captured solves give NaN from now on, rather than solve with old factors.
  void fail_all_blocks();

  // These describe the last call of factor(), which must have returned.
  const Factors& factors() const { return *factors_; }
  std::string kernel_name() const;
  SUNGpuCholMethod method() const { return method_; }
  int status_of(int block) const { return outcome_.status_of(block); }
  int repaired_blocks() const { return repaired_; }
  int failed_blocks() const { return failed_; }
  std::string describe_failure() const;

  std::size_t bytes() const;

 private:
  void factor_in_best_precision(const MatrixView& a);
  void factor_by_best_method(const MatrixView& a);
  void factor_by_lu(const MatrixView& a);
  void factor_as_captured(const MatrixView& a);
  void adapt_exchanges(const MatrixView& a);
  void repair(const MatrixView& a);

  void queue_lu(const MatrixView& a);
  void queue(Factors& factors, const MatrixView& a, SUNGpuCholMethod method);
  BatchFlags await(const MatrixView& a);

  bool needs_full_precision() const;
  int blocks() const { return batch_.structure().shape().blocks; }

  QueuedBatch batch_;
  Outcome outcome_;
  repair::Repairs repairs_;
  MethodChoice method_choice_;
  PrecisionFallback precision_fallback_;
  RowExchanges exchanges_;
  bool captured_ = false;

  // These belong to the Setup that is under way, and afterwards to the last one.
  Request request_;
  Weights weights_;
  Factors* factors_ = nullptr;
  SUNGpuCholMethod method_ = SUNGPUCHOL_AUTO;
  int repaired_ = 0, failed_ = 0;
};

}  // namespace sungpu
