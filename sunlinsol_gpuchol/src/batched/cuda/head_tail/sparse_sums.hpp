// Tables with which a thread block computes sums along many sparse rows or columns at once.
//
// In one *step*, each lane adds a few terms of one sum. A warp works on sums of similar length,
// which all end in the same step. Neighbouring lanes share a long sum, so that the warps have equal
// work.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "core/portability.hpp"

namespace sungpu::cuda {

// One term of a sum: the absolute value at `position`, times the weight with the number `index`.
struct SumTerm {
  int position, index;
};

// Encodes what a lane does after a step. Zero means that the sums of its warp continue.
struct SumEnd {
  static constexpr int kNoSum = -1;

  // Marks the end of sums that are each shared by 2^rounds lanes. This lane delivers the result of
  // the sum with the number `sum`, which must be less than 8191, or of none if that is kNoSum.
  static SumEnd of(int rounds, int sum) {
    assert(rounds >= 0 && rounds < 7 && sum >= kNoSum && sum < 8191);
    return {static_cast<std::uint16_t>((sum + 1) * 8 + rounds + 1)};
  }

  SUNGPU_HOST_DEVICE bool continues() const { return bits == 0; }
  SUNGPU_HOST_DEVICE int lanes() const { return 1 << (bits % 8 - 1); }
  SUNGPU_HOST_DEVICE bool finishes() const { return bits >= 8; }
  SUNGPU_HOST_DEVICE int sum() const { return bits / 8 - 1; }

  std::uint16_t bits;
};

struct SumReaders {
  int threads;
  SumTerm idle;         // a term that adds zero
  bool values_on_chip;  // whether the values are in shared memory rather than in device memory
};

struct SparseSumLayout {
  static constexpr int kTermsInStep = 8;

  SparseSumLayout(std::vector<std::vector<SumTerm>> sums, SumReaders readers, int weight_bytes);

  int steps = 0;
  std::vector<SumTerm> terms;  // [step][thread][kTermsInStep]
  std::vector<SumEnd> ends;    // [step][thread]
};

}  // namespace sungpu::cuda
