// Waits for a queued factorisation, and keeps the blocks' statuses on the host.
//
// Setup must return whether it worked, so it has to wait for the device. A healthy batch sends back
// two flags and nothing else. The statuses follow only if one of the blocks needs attention.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "direct/request.hpp"
#include "pivoting/test_solves.hpp"
#include "queued/queued_batch.hpp"

namespace sungpu {

class Outcome {
 public:
  explicit Outcome(std::shared_ptr<const Structure> structure);

  // Waits for the work that is queued on the batch, and returns its flags. `used` is the method of
  // `factors`, which is null if nothing was factored. Test solves then decide on each block that
  // the kernels left unproven, so no such status remains.
  BatchFlags await(QueuedBatch& batch, const MatrixView& a, Factors* factors, SUNGpuCholMethod used,
                   SUNGpuCholMethod requested);

  int status_of(int block) const {
    return statuses_.empty() ? block_status::kFactored : statuses_[block];
  }
  std::vector<int> blocks_to_repair() const;
  Rejections rejections() const;

  // The host's copy of the statuses, which is empty if all of them are kFactored.
  std::vector<int>& statuses() { return statuses_; }

  // Names the first failed block and its fault. There must be one.
  std::string describe_first_failure() const;

  std::size_t bytes() const { return test_solves_ ? test_solves_->bytes() : 0; }

 private:
  bool needs_repair(int status) const;
  void run_test_solves(QueuedBatch& batch, const MatrixView& a, Factors& factors, bool cholesky);

  std::shared_ptr<const Structure> structure_;
  std::optional<pivoting::TestSolves> test_solves_;  // made when first needed
  std::vector<int> statuses_;

  // A user who asks for Cholesky wants to be told of a block that is not positive definite.
  bool must_be_definite_ = false;
};

}  // namespace sungpu
