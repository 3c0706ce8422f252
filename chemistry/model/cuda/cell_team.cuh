// The team that evaluates a cell on the GPU. cpu/serial_team.hpp has the contract of each function.
#pragma once

#include <cstring>
#include <type_traits>

#include "chemistry/model/model.hpp"
#include "core/cuda/launch.cuh"

namespace kinetics {

// One of 2^shift teams that share a thread block and all run the same sequence of operations, each
// on its own cell. Neighbouring lanes belong to different teams, but work on the same loop index.
// They therefore share their loads of the model's tables, and take the same branches.
//
// A short list of cells leaves the GPU waiting for one load after another, so sums load their
// factors in batches. A long sum takes `LongBatch` terms at a time, which needs as many registers.
template <int LongBatch>
struct CellTeam {
  // With one cell in a thread block, the lanes of a warp read neighbouring lists. The tables
  // interleave those lists, so that such a read is coalesced.
  static constexpr int kListStep = sungpu::cuda::kWarp;
  static constexpr int kBatch = 4;

  __device__ int number() const { return threadIdx.x & ((1 << shift) - 1); }

  template <class Visit>
  __device__ void for_each(int count, const Visit& visit) const {
#pragma unroll 1
    for (int k = threadIdx.x >> shift; k < count; k += blockDim.x >> shift) visit(k);
  }

  __device__ static void sync() { __syncthreads(); }

  template <int Step, class Factors>
  __device__ static double sum_of_products(int first, int end, const Factors& factors) {
    double result = 0;
#pragma unroll 1
    for (; first < end; first += kBatch * Step) {
      add_batch<kBatch, Step>(result, end - first,
                              [&](int k) { return factors(min(first + k, end - 1)); });
    }
    return result;
  }

  // The lists must come from interleave_lists(tables, kListStep, kBatch).
  template <class Element, class Factors>
  __device__ static double sum_over(const Lists<Pointer, Element>& lists, int list,
                                    const Factors& factors) {
    const Range range = load(lists.range + list);
    const Element* next = lists.elements + range.first;
    const auto ahead = [&](int k) { return factors(load(next + k)); };
    double result = 0;
    int left = range.end - range.first;
    if constexpr (LongBatch > kBatch) {
      constexpr int kSpan = LongBatch * kListStep;
#pragma unroll 1
      for (; left >= kSpan; left -= kSpan, next += kSpan) {
        add_batch<LongBatch, kListStep>(result, kSpan, ahead);
      }
    }
#pragma unroll 1
    for (; left > 0; left -= kBatch * kListStep, next += kBatch * kListStep) {
      add_batch<kBatch, kListStep>(result, left, ahead);
    }
    return result;
  }

  int shift;

 private:
  // Reads an element of a table with one instruction, rather than with one for each member.
  template <class Element>
  __device__ static Element load(const Element* from) {
    using Words = std::conditional_t<sizeof(Element) == sizeof(int4), int4, int2>;
    static_assert(sizeof(Element) == sizeof(Words) && alignof(Element) == alignof(Words));
    const Words words = __ldg(reinterpret_cast<const Words*>(from));
    Element element;
    std::memcpy(&element, &words, sizeof element);
    return element;
  }

  // Loads factors(k) for the first `Batch` multiples k of Step, and adds the products of those with
  // k < end.
  template <int Batch, int Step, class Factors>
  __device__ static void add_batch(double& result, int end, const Factors& factors) {
    decltype(factors(0)) terms[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) terms[i] = factors(i * Step);
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (i * Step < end) result = fma(terms[i].left, terms[i].right, result);
    }
  }
};

}  // namespace kinetics
