// The unit of the on-chip kernels' tables: where eight values lie within a block.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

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
