// Factors and solves a whole batch without waiting for the device.
//
// Every call only queues work on the structure's executor. The results stay in that executor's
// memory: a status for each block, and flags that say whether any block needs attention. This class
// takes no decision about the batch. Its caller chooses the method, and deals with rejected blocks.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cstddef>
#include <memory>
#include <optional>

#include "factors/factors.hpp"
#include "queued/batch_checks.hpp"

namespace sungpu {

class QueuedBatch {
 public:
  explicit QueuedBatch(std::shared_ptr<const Structure> structure);

  const Structure& structure() const { return *structure_; }
  symbolic::Target target() const;

  // Returns the factors for a method other than AUTO, with the kernel that the table chooses. The
  // first call for LU analyses the pattern and allocates, and so does the first for either
  // symmetric method.
  Factors& planned(SUNGpuCholMethod method);
  bool has_planned_lu() const { return general_ != nullptr; }
  void release_planned_lu() { general_.reset(); }

  // The precision that is requested of the planned factors. Changing it releases them.
  Precision precision() const { return precision_; }
  void set_precision(Precision precision);

  // Allocates everything that factor() could need for this method.
  void reserve(SUNGpuCholMethod method);

  // Factors every block into `factors`, which are planned(method) or the caller's own. It writes
  // every block's status. The symmetric methods also fail each block that is not symmetric.
  void factor(Factors& factors, const MatrixView& a, SUNGpuCholMethod method, bool for_newton,
              Weights weights = {});

  // Sets the flag `unsymmetric` if any block is not symmetric, and leaves the statuses alone.
  void test_symmetry(const MatrixView& a) { check_symmetry(a, nullptr); }

  // Gives the status kNotFinite to each rejected block that holds an infinity or a NaN.
  void mark_not_finite(const MatrixView& a);

  // The unknowns of a failed block are set to NaN, and those of a repaired block are left alone.
  void solve(Factors& factors, const RightHandSides& sides);

  // The kernels only ever set the flags. Whoever reads a flag that is set must clear it.
  Buffer<int>& statuses() { return statuses_; }
  Buffer<BatchFlags>& flags() { return flags_; }

  std::size_t bytes() const;

 private:
  void check_symmetry(const MatrixView& a, int* statuses);
  const Buffer<MirrorPair>& mirror_pairs();

  std::shared_ptr<const Structure> structure_;
  Buffer<int> statuses_;
  Buffer<BatchFlags> flags_;
  Precision precision_ = Precision::full;

  // Each is made when first needed.
  std::unique_ptr<Factors> general_, symmetric_;
  std::optional<Buffer<MirrorPair>> mirror_pairs_;
};

}  // namespace sungpu
