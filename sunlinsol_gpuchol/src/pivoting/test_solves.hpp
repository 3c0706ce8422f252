// Runs test solves with the fast kernels' own factors, for the blocks that those kernels' bound on
// the condition number could not prove regular.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "factors/factors.hpp"
#include "pivoting/trial_kernels.hpp"

namespace sungpu::pivoting {

// This class allocates four vectors of the batch's length, so it is constructed only when a block
// first needs it.
class TestSolves {
 public:
  explicit TestSolves(std::shared_ptr<const Structure> structure);

  struct Rules {
    bool cholesky;
    int most_trials;
    int failure;  // the status for a block that the trials do not prove regular
  };

  // Turns each status kUnproven into kFactored or rules.failure. `on_host` is a copy of `statuses`,
  // and both are updated. It waits for the executor.
  void decide(const MatrixView& a, Factors& factors, Rules rules, Buffer<int>& statuses,
              std::vector<int>& on_host);

  std::size_t bytes() const;

 private:
  Columns columns(bool cholesky);
  std::vector<float> run_trials(const TrialData& data, Factors& factors);

  std::shared_ptr<const Structure> structure_;
  Tables<Columns> columns_;
  Buffer<double> row_sizes_, solutions_;
  Buffer<Seed> seeds_;
  Buffer<float> misfits_;
};

}  // namespace sungpu::pivoting
