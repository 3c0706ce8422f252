// Factors and solves a whole batch.
//
// A call waits only if it says so. The others queue work on the structure's executor (the
// host, or a CUDA stream). The results stay in that executor's memory: a status for each block, and
// flags that say whether any block needs attention. This class takes no decision about the batch.
// Its caller chooses the method, and deals with rejected blocks.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "factors/factors.hpp"
#include "queued/batch_checks.hpp"

namespace sungpu {

class QueuedBatch {
 public:
  explicit QueuedBatch(std::shared_ptr<const Structure> structure);

  const Structure& structure() const { return *structure_; }
  symbolic::Target target() const;

  // Tells later analyses how many Setups the run will have. Zero means that this is unknown.
  void expect_setups(int count) { expected_setups_ = count; }

  // Returns the factors for `method`, which must not be AUTO. Their kernel is chosen by
  // kernel_table.hpp. There are two sets of factors: one for LU, and one for either Cholesky
  // or LDL^T. The first call for each set analyses the pattern and allocates memory.
  Factors& planned(SUNGpuCholMethod method);
  bool has_planned_lu() const { return general_ != nullptr; }
  void release_planned_lu() { general_.reset(); }

  // The precision that is requested of the factors that planned() returns. Changing the precision
  // frees those factors.
  Precision precision() const { return precision_; }
  void set_precision(Precision precision);

  // Allocates everything that factor() could need for this method.
  void reserve(SUNGpuCholMethod method);

  // Factors every block into `factors`, and writes every block's status. `factors` is either
  // planned(method) or an object that the caller owns. Cholesky and LDL^T also give a failure
  // status to each block that is not symmetric.
  void factor(Factors& factors, const MatrixView& a, SUNGpuCholMethod method, bool for_newton,
              Weights weights = {});

  // Acts like factor() followed by take_flags(), but can be quicker.
  BatchFlags factor_and_wait(Factors& factors, const MatrixView& a, SUNGpuCholMethod method,
                             bool for_newton, Weights weights = {});

  // Sets the flag `unsymmetric` if any block is not symmetric, and leaves the statuses alone.
  void test_symmetry(const MatrixView& a) { check_symmetry(a, nullptr); }

  // Gives the status kNotFinite to each block that the kernels did not accept and that holds an
  // infinity or a NaN.
  void mark_not_finite(const MatrixView& a);

  // Solves with `factors`. The unknowns of a failed block are set to NaN. A repaired block (one
  // that was factored again with exchanges) is skipped, because repair::Repairs solves for it.
  void solve(Factors& factors, RightHandSides sides);

  Buffer<int>& statuses() { return statuses_; }
  Report report() { return {statuses_.data(), flags_.data()}; }

  // Waits for the queued work, and returns the flags that it has set since the last call.
  BatchFlags take_flags();

  // Waits for the queued work, and returns the blocks that are not kFactored, in rising order.
  std::vector<Suspect> suspects();

  std::size_t bytes() const;

 private:
  BatchFlags cleared(BatchFlags fetched);
  void check_symmetry(const MatrixView& a, int* statuses);
  const Buffer<MirrorPair>& mirror_pairs();

  std::shared_ptr<const Structure> structure_;
  Buffer<int> statuses_;
  Buffer<BatchFlags> flags_;
  Precision precision_ = Precision::full;
  int expected_setups_ = 0;
  bool ended_at_last_block_ = false;  // whether the latest pass over the factors did

  // Each of these members is created when it is first needed.
  std::unique_ptr<Factors> general_, symmetric_;
  std::optional<Buffer<MirrorPair>> mirror_pairs_;
  Buffer<Suspect> listed_;
};

}  // namespace sungpu
