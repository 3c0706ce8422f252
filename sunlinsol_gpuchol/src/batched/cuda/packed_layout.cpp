#include "batched/cuda/packed_layout.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

namespace sungpu::cuda {
namespace {

static_assert(kChunkSteps * kTermLanes <= PackedTerm::kMostEntries);

using Lanes = std::array<const symbolic::Update*, kTermLanes>;

// Assigns each update of one step of a solve to a lane of the warp. Shared memory serves doubles to
// half a warp at a time, from 16 banks. To avoid bank conflicts, an update whose target is in bank
// b goes to lane b, or else to lane b + 16. If both lanes are taken, it goes to any free lane.
Lanes dealt_by_bank(const symbolic::Step& step) {
  assert(step.size() <= std::size_t{kTermLanes});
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

PackedLayout::PackedLayout(const symbolic::Plan& plan) {
  std::vector<symbolic::Step> steps = sweep_steps(plan);
  steps.resize(ceil_div<std::size_t>(steps.size(), kChunkSteps) * kChunkSteps);
  terms.resize(steps.size() / PackedQuad::kSteps * kTermLanes);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    if (s % kChunkSteps == 0) chunk_start.push_back(static_cast<int>(origin.size()));
    const Lanes lanes = dealt_by_bank(steps[s]);
    for (int lane = 0; lane < kTermLanes; ++lane) {
      if (lanes[lane] == nullptr) continue;
      const int source = lanes[lane]->operands[0];
      const int target = lanes[lane]->target;
      const int position = static_cast<int>(origin.size()) - chunk_start.back();
      terms[s / PackedQuad::kSteps * kTermLanes + lane].step[s % PackedQuad::kSteps] =
          PackedTerm(position, source, target);
      origin.push_back(plan.position(target, source) * PackedTerm::kMostUnknowns + source);
      row.push_back(target);
    }
  }
  chunk_start.push_back(static_cast<int>(origin.size()));
  assert(chunk_start.back() == plan.factor_entries() - plan.size());
}

}  // namespace sungpu::cuda
