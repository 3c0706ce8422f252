// Tables with which a thread block computes sums along many sparse rows or columns at once.
//
// In one *step*, each lane adds a few terms of one sum. The sums that a warp works on together have
// similar lengths, and all end in the same step. A long sum is split among neighbouring lanes, so
// that the warps have about equal work.
#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "core/portability.hpp"

namespace sungpu::cuda {

// One term of a sum. It stands for |values[position]| * weights[index].
struct SumTerm {
  int position, index;
};

// Encodes what a lane does after it has added one step's terms. If `bits` is zero, the warp's
// current sums continue in the next step.
struct SumEnd {
  static constexpr int kNoSum = -1;

  // Marks the last step of a warp's sums, each of which is split among 2^rounds lanes. `sum` is the
  // index of the sum whose result this lane delivers, or kNoSum if it delivers none. The index must
  // be less than 8191, because sum + 1 is stored in 13 bits.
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
  SumTerm idle;  // a term that adds zero
};

struct SparseSumLayout {
  static constexpr int kTermsInStep = 8;

  SparseSumLayout(std::vector<std::vector<SumTerm>> sums, SumReaders readers, int weight_bytes);

  int steps = 0;
  std::vector<SumTerm> terms;  // [step][thread][kTermsInStep]
  std::vector<SumEnd> ends;    // [step][thread]
};

}  // namespace sungpu::cuda
