// The tables of mirrored factors on the device, and the code that writes such factors.
#pragma once

#include <type_traits>

#include "batched/cuda/idioms.cuh"
#include "batched/cuda/mirrored/layout.hpp"
#include "core/buffer.hpp"
#include "core/cuda/launch.cuh"
#include "factors/single_precision.hpp"

namespace sungpu::cuda::mirrored {

// A Layout on the device.
struct LayoutView {
  void build(const Layout& layout, TableUpload& upload) {
    sizes = layout.sizes;
    upload.add(terms, layout.terms);
    upload.add(origins, layout.origins);
    upload.add(pivot_of, layout.pivot_of);
  }

  bool exists() const { return sizes.n > 0; }

  Sizes sizes;
  const Quad *terms, *origins;
  const int* pivot_of;
};

// The multipliers that one lane loads or stores with one instruction.
template <class Real>
struct alignas(16) Vector {
  static constexpr int kSteps = 16 / sizeof(Real);
  Real step[kSteps];
};

// Writes one block's factors. `threads` threads share the work, and this one has the number
// `thread`. multiplier(origin) returns an entry of M, and inverse(pivot) an entry of 1/D. The
// result says whether the values that this thread wrote fit the range of a Real.
template <class Real, class Multiplier, class Inverse>
__device__ bool pack_as(const LayoutView& layout, void* all_factors, int block, int thread,
                        int threads, const Multiplier& multiplier, const Inverse& inverse) {
  constexpr bool kSingle = std::is_same_v<Real, float>;
  constexpr int kVectors = Quad::kSteps / Vector<Real>::kSteps;
  const Sizes sizes = layout.sizes;
  const int blocks = sizes.blocks(), own = block % blocks;
  Real* factors = static_cast<Real*>(all_factors) + std::int64_t{block / blocks} * sizes.length();

  bool fits = true;
  int k = thread;
  in_batches<2>(thread, sizes.chunks * kChunkQuads * sizes.workers, threads, [&](int index) {
    return layout.origins[index];
  }).for_each([&](const Quad& origins) {
    Vector<Real> vectors[kVectors];
#pragma unroll
    for (int s = 0; s < Quad::kSteps; ++s) {
      const Origin origin{origins.step[s]};
      const double value = multiplier(origin);
      vectors[s / Vector<Real>::kSteps].step[s % Vector<Real>::kSteps] =
          origin.is_idle() ? 0 : static_cast<Real>(value);
      fits &= origin.is_idle() || (kSingle ? single::holds(value) : isfinite(value));
    }
    const int worker = k & (sizes.workers - 1);
    auto* first = reinterpret_cast<Vector<Real>*>(factors) +
                  ((k - worker) * kVectors + worker) * blocks + own;
#pragma unroll
    for (int v = 0; v < kVectors; ++v) first[v * kLanes] = vectors[v];
    k += threads;
  });
  for (int i = thread; i < sizes.n; i += threads) {
    const double value = inverse(__ldg(layout.pivot_of + i));
    factors[sizes.multipliers() + place_of(i) * blocks + own] = static_cast<Real>(value);
    fits &= !kSingle || single::holds_inverse(value);
  }
  return fits;
}

template <class... Arguments>
__device__ bool pack(bool single, const Arguments&... arguments) {
  return single ? pack_as<float>(arguments...) : pack_as<double>(arguments...);
}

}  // namespace sungpu::cuda::mirrored
