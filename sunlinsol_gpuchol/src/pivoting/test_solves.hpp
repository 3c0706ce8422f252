// The factorisation kernels prove most blocks regular (not singular) by a bound on the condition
// number. For the remaining blocks, this class runs test solves with random right-hand sides, using
// the factors that those kernels computed; see pivoting/regularity.hpp.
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

  // Turns each status kUnproven into kFactored or rules.failure. `on_host` must be the host's copy
  // of `statuses`, and both arrays are updated. The call blocks until the executor has finished the
  // test solves.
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
