// Tables for sums along many sparse rows or columns at once, by a thread block.
//
// Each lane takes a few terms of one sum in a *step*. A warp works on sums of like length, which
// all end in the same step. Neighbouring lanes share a long sum, so that the warps have equal work.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portability.hpp"

namespace sungpu::cuda {

// A sum has terms  |value at `position`| times the weight numbered `index`.
struct SumTerm {
  int position, index;
};

// What a lane does after a step. Zero means that its warp's sums continue.
struct SumEnd {
  static constexpr int kNoSum = -1;

  // For sums on 2^rounds lanes each. This lane finishes the one numbered `sum`, which is under
  // 8191.
  static SumEnd of(int rounds, int sum) {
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
  bool values_on_chip;  // in shared memory, rather than behind the L1 cache
};

struct LineSumLayout {
  static constexpr int kTermsInStep = 8;

  LineSumLayout(std::vector<std::vector<SumTerm>> sums, SumReaders readers, int weight_bytes);

  int steps = 0;
  std::vector<SumTerm> terms;  // [step][thread][kTermsInStep]
  std::vector<SumEnd> ends;    // [step][thread]
};

}  // namespace sungpu::cuda
