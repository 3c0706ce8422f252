// Keeps the blocks' statuses on the host.
//
// Setup must return whether it worked, so it has to wait for the device. If every block was
// accepted, only two flags are downloaded. The blocks' statuses are downloaded only if the flag
// `failed` is set.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "direct/request.hpp"
#include "pivoting/test_solves.hpp"
#include "queued/queued_batch.hpp"

namespace sungpu {

class Outcome {
 public:
  explicit Outcome(std::shared_ptr<const Structure> structure);

  // Learns the statuses of a factorisation that has ended with these flags. `used` is the method
  // that computed `factors`, and `requested` is the user's choice. Each block with the status
  // kUnproven is accepted or refused by test solves (see pivoting/regularity.hpp), so no block has
  // that status on return.
  void examine(BatchFlags flags, QueuedBatch& batch, const MatrixView& a, Factors& factors,
               SUNGpuCholMethod used, SUNGpuCholMethod requested);

  // Waits for the queued repair of blocks_to_repair(), and takes over the new statuses.
  void await_repairs(QueuedBatch& batch);

  int status_of(int block) const;
  std::vector<int> blocks_to_repair() const;
  Rejections rejections() const;

  // These read and replace the host's copy of the statuses. It lists the suspects in rising order.
  const std::vector<Suspect>& suspects() const { return suspects_; }
  void set_suspects(std::vector<Suspect> suspects) { suspects_ = std::move(suspects); }

  // Returns the status of every block.
  std::vector<int> statuses() const;

  // Returns a message that names the first failed block and its fault. At least one block must have
  // failed.
  std::string describe_first_failure() const;

  std::size_t bytes() const { return test_solves_ ? test_solves_->bytes() : 0; }

 private:
  bool needs_repair(int status) const;
  void run_test_solves(QueuedBatch& batch, const MatrixView& a, Factors& factors, bool cholesky);

  std::shared_ptr<const Structure> structure_;
  std::optional<pivoting::TestSolves> test_solves_;  // made when first needed
  std::vector<Suspect> suspects_;

  // True if the user asked for Cholesky. A block that is not positive definite is then reported as
  // failed, instead of being factored again with exchanges.
  bool must_be_definite_ = false;
};

}  // namespace sungpu
