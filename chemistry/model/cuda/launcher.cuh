// Launches evaluate_items for one mechanism.
#pragma once

#include <algorithm>

#include "chemistry/model/cuda/evaluate.cuh"

namespace sungpu::kinetics {

template <class Equations, Quantity What, class Shape>
class Launcher {
 public:
  Launcher(const Sizes& size, const Executor& executor)
      : workspace_(Equations::workspace_size(size, What)),
        thread_blocks_(cuda::device_attribute(executor, cudaDevAttrMultiProcessorCount)),
        limit_(std::min(cuda::grant_shared_memory(executor, kernel<OnChip::workspaces>()),
                        cuda::grant_shared_memory(executor, kernel<kMostOnChip>()))) {}

  std::size_t spill_size() const {
    return bytes(workspace_) <= limit_ ? 0 : thread_blocks_ * bytes(workspace_) / sizeof(double);
  }

  void operator()(const ModelView& model, const ItemList& items, double* spill) const {
    const int tasks = (items.most - 1) / Shape::kItems + 1, n = model.size.unknowns();
    const int grid = std::min(tasks, thread_blocks_);
    const auto is_by_item = [&](const auto& array) {
      return array.cell_stride == n && array.value_stride == 1;
    };
    const bool has_tiles = What == Quantity::rates && !items.wants_progress &&
                           is_by_item(items.states) && is_by_item(items.results) &&
                           bytes(workspace_ + n) <= limit_;
    const int pitch = (workspace_ + (has_tiles ? n : 0)) | 1;

    // A thread block gets as many teams as have work and fit. The rest of the multiprocessor's
    // memory holds the mechanism's tables, or serves other kernels.
    int shift = 0;
    while ((grid << shift) < tasks && (2 << shift) <= Shape::Team::kMostTeams &&
           (bytes(pitch) << (shift + 1)) <= limit_ * 7 / 8) {
      ++shift;
    }
    const auto launch = [&](auto chosen, std::size_t shared_bytes) {
      chosen<<<grid, Shape::kThreads, shared_bytes, static_cast<cudaStream_t>(items.stream)>>>(
          model, items, {shift, pitch, has_tiles}, spill);
      cuda::check(cudaGetLastError(), "launch the chemistry");
    };
    const std::size_t workspaces = bytes(pitch) << shift, tables = bytes_of_rate_tables(model);
    if (What == Quantity::rates && tables <= kMostTableBytes && workspaces + tables <= limit_) {
      launch(kernel<kMostOnChip>(), workspaces + tables);
    } else if (workspaces <= limit_) {
      launch(kernel<OnChip::workspaces>(), workspaces);
    } else {
      launch(kernel<OnChip::nothing>(), 0);
    }
  }

 private:
  // A Jacobian's workspaces leave no room for tables.
  static constexpr OnChip kMostOnChip =
      What == Quantity::rates ? OnChip::workspaces_and_tables : OnChip::workspaces;

  template <OnChip Kept>
  static auto kernel() {
    return evaluate_items<Equations, What, Shape, Kept>;
  }
  static std::size_t bytes(int numbers) { return sizeof(typename Shape::Real) * (numbers | 1); }

  int workspace_;  // the numbers of one team
  int thread_blocks_;
  std::size_t limit_;  // of a thread block's shared memory
};

}  // namespace sungpu::kinetics
