// The unit of the on-chip kernels' tables: where eight values lie within a block.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

template <class Index>
struct alignas(16) PlacesOf {
  static constexpr int kCount = 8;
  static constexpr unsigned kNone = Index(~Index{0});
  static constexpr int kInWord = sizeof(std::uint32_t) / sizeof(Index);

  __host__ __device__ unsigned operator[](int k) const {
    return words[k / kInWord] >> (k % kInWord * 16) & kNone;
  }

  // Once for each k, starting from zeros.
  void set(int k, unsigned place) { words[k / kInWord] |= place << (k % kInWord * 16); }

  std::uint32_t words[kCount / kInWord];
};

using Places = PlacesOf<std::uint16_t>;

// A long list of places, for warps that go through it *run* by run, side by side: place j of a lane
// in run r belongs to element  r kRun + j kWarp + lane.
inline constexpr int kRun = Places::kCount * kWarp;

template <class Index, class Element>
std::vector<PlacesOf<Index>> in_runs(const std::vector<Element>& list, unsigned padding) {
  std::vector<PlacesOf<Index>> table(ceil_div<std::size_t>(list.size(), kRun) * kWarp);
  for (std::size_t k = 0; k < table.size() * Places::kCount; ++k) {
    table[k / kRun * kWarp + k % kWarp].set(k % kRun / kWarp, k < list.size() ? list[k] : padding);
  }
  return table;
}

// Not through the read-only path, whose loads the compiler may sink past a barrier to their uses:
// these are meant to overlap a wait.
template <class Index>
__device__ PlacesOf<Index> fetch(const PlacesOf<Index>* places) {
  PlacesOf<Index> copy;
#pragma unroll
  for (int k = 0; k < static_cast<int>(sizeof copy / sizeof(uint4)); ++k) {
    const uint4 quad = __ldca(reinterpret_cast<const uint4*>(places) + k);
    std::uint32_t* words = copy.words + 4 * k;
    words[0] = quad.x, words[1] = quad.y, words[2] = quad.z, words[3] = quad.w;
  }
  return copy;
}

}  // namespace sungpu::cuda
