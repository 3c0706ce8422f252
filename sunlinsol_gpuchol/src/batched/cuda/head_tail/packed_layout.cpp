#include "batched/cuda/head_tail/packed_layout.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace sungpu::cuda {
namespace {

static_assert(kChunkSteps * kTermLanes <= StreamTerm::kMostEntries);

using Lanes = std::array<const symbolic::Update*, kTermLanes>;

// Shared memory serves doubles by half a warp, from 16 banks. So a term gets a lane that stands at
// its target's bank, in one half or the other, if either is free.
Lanes dealt_by_bank(const symbolic::Step& step) {
  constexpr int kBanks = kTermLanes / 2;
  Lanes lanes{};
  Lanes left_over{};
  int left = 0;
  for (const symbolic::Update& update : step) {
    const int bank = update.target % kBanks;
    const int lane = lanes[bank] == nullptr ? bank : bank + kBanks;
    if (lanes[lane] == nullptr) {
      lanes[lane] = &update;
    } else {
      left_over[left++] = &update;
    }
  }
  for (int k = 0; k < left; ++k) *std::find(lanes.rbegin(), lanes.rend(), nullptr) = left_over[k];
  return lanes;
}

}  // namespace

StreamLayout::StreamLayout(const symbolic::Plan& plan) {
  std::vector<symbolic::Step> steps = sweep_steps(plan);
  steps.resize(ceil_div<std::size_t>(steps.size(), kChunkSteps) * kChunkSteps);
  terms.resize(steps.size() / StreamQuad::kSteps * kTermLanes);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    if (s % kChunkSteps == 0) chunk_start.push_back(static_cast<int>(origin.size()));
    const Lanes lanes = dealt_by_bank(steps[s]);
    for (int lane = 0; lane < kTermLanes; ++lane) {
      if (lanes[lane] == nullptr) continue;
      const int source = lanes[lane]->operands[0];
      const int target = lanes[lane]->target;
      const int position = static_cast<int>(origin.size()) - chunk_start.back();
      terms[s / StreamQuad::kSteps * kTermLanes + lane].step[s % StreamQuad::kSteps] =
          StreamTerm(position, source, target);
      origin.push_back(plan.position(target, source) * StreamTerm::kMostUnknowns + source);
      row.push_back(target);
    }
  }
  chunk_start.push_back(static_cast<int>(origin.size()));
}

}  // namespace sungpu::cuda
