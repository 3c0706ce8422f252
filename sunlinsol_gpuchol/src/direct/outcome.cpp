#include "direct/outcome.hpp"

#include <algorithm>
#include <cassert>
#include <sstream>
#include <utility>

#include "pivoting/repair/repaired_set.hpp"

namespace sungpu {

Outcome::Outcome(std::shared_ptr<const Structure> structure) : structure_(std::move(structure)) {}

void Outcome::examine(BatchFlags flags, QueuedBatch& batch, const MatrixView& a, Factors& factors,
                      SUNGpuCholMethod used, SUNGpuCholMethod requested) {
  must_be_definite_ = requested == SUNGPUCHOL_CHOLESKY;
  suspects_.clear();
  if (flags.failed == 0) return;

  batch.mark_not_finite(a);
  suspects_ = batch.suspects();
  if (std::any_of(suspects_.begin(), suspects_.end(),
                  [](Suspect s) { return s.status == block_status::kUnproven; })) {
    run_test_solves(batch, a, factors, used == SUNGPUCHOL_CHOLESKY);
  }
}

void Outcome::await_repairs(QueuedBatch& batch) {
  if (batch.take_flags().failed != 0) return set_suspects(batch.suspects());
  for (Suspect& suspect : suspects_) {
    if (needs_repair(suspect.status)) suspect.status = block_status::kRepaired;
  }
}

// Chooses how many test solves (trials) a block gets to prove that it is not singular. A block that
// remains unproven is normally repaired: it is factored again with exchanges, and its solutions are
// refined. A small block gets only one round of trials, because a block that needs more is
// ill-conditioned and gains from that refinement. A large block is expensive to repair, so it gets
// more trials. It still gets only half as many as a repair allows, which leaves it to the repair to
// call a block singular. The exception is a large block when the user asked for Cholesky. Exchanges
// could not improve its factors, so it gets all the trials here, and fails if they do not prove it
// regular.
void Outcome::run_test_solves(QueuedBatch& batch, const MatrixView& a, Factors& factors,
                              bool cholesky) {
  const bool large = structure_->shape().n > repair::kLargestDense;
  const bool is_final = large && must_be_definite_;
  const int most_trials =
      large ? pivoting::Evidence::kMostTrials / (is_final ? 1 : 2) : pivoting::kTrialsAtOnce;
  const int failure =
      is_final ? block_status::bad_pivot(factors.plan().order.back()) : block_status::kRejected;
  if (!test_solves_) test_solves_.emplace(structure_);
  std::vector<int> all = statuses();
  test_solves_->decide(a, factors, {cholesky, most_trials, failure}, batch.statuses(), all);
  suspects_ = suspects_among(all);
}

int Outcome::status_of(int block) const {
  const auto found = std::partition_point(suspects_.begin(), suspects_.end(),
                                          [&](Suspect s) { return s.block < block; });
  return found != suspects_.end() && found->block == block ? found->status
                                                           : block_status::kFactored;
}

std::vector<int> Outcome::statuses() const {
  std::vector<int> all(structure_->shape().blocks, block_status::kFactored);
  for (const auto [block, status] : suspects_) all[block] = status;
  return all;
}

bool Outcome::needs_repair(int status) const {
  return status == block_status::kRejected ||
         (!must_be_definite_ && block_status::is_bad_pivot(status));
}

std::vector<int> Outcome::blocks_to_repair() const {
  std::vector<int> blocks;
  for (const auto [block, status] : suspects_) {
    if (needs_repair(status)) blocks.push_back(block);
  }
  return blocks;
}

Rejections Outcome::rejections() const {
  return {std::count_if(suspects_.begin(), suspects_.end(),
                        [&](Suspect s) { return needs_repair(s.status); }),
          structure_->shape().blocks};
}

std::string Outcome::describe_first_failure() const {
  const auto first = std::find_if(suspects_.begin(), suspects_.end(),
                                  [](Suspect s) { return block_status::failed(s.status); });
  assert(first != suspects_.end());
  std::ostringstream text;
  text << "block " << first->block;
  if (first->status == block_status::kNotFinite) {
    text << " has a value that is not finite";
  } else if (block_status::is_unsymmetric(first->status)) {
    text << " is not symmetric in row " << block_status::row_of(first->status)
         << ", as Cholesky and LDLT need, with both triangles stored";
  } else if (!must_be_definite_) {
    text << " is singular to working precision: even with row exchanges, row "
         << block_status::row_of(first->status) << " has no sound pivot";
  } else {
    text << " is not safely positive definite: the pivot of row "
         << block_status::row_of(first->status) << " is negative, zero or lost in rounding";
  }
  return text.str();
}

}  // namespace sungpu
