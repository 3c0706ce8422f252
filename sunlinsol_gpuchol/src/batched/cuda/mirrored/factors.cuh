// The part that all mirrored factors share, whichever kernels compute them: storage and the solve.
#pragma once

#include "batched/cuda/mirrored/packing.cuh"
#include "factors/factors.hpp"

namespace sungpu::cuda::mirrored {

class MirroredFactors : public Factors {
 public:
  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) final;

  Precision precision() const final { return single_ ? Precision::single : Precision::full; }

 protected:
  // A derived class must keep `layout` alive, and allocate `storage_`. That starts with the
  // factors, which take group_bytes() for each of groups().
  MirroredFactors(SharedPlan plan, const Structure& structure, const LayoutView& layout,
                  Precision precision);

  int groups() const { return ceil_div(blocks_, layout_.sizes.blocks()); }
  std::size_t group_bytes() const {
    return (single_ ? sizeof(float) : sizeof(double)) * layout_.sizes.length();
  }

  std::shared_ptr<Executor> executor_;
  int blocks_;
  LayoutView layout_;
  bool single_;
  Buffer<std::byte> storage_;

 private:
  EarlyStart early_;
  int stages_, shared_bytes_;  // of the solve's ring, and of its thread blocks
};

// Returns whether the device has enough shared memory to solve with these factors.
bool can_solve(const LayoutView& layout, const Executor& executor);

}  // namespace sungpu::cuda::mirrored
