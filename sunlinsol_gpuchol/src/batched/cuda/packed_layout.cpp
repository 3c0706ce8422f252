#include "batched/cuda/packed_layout.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <numeric>
#include <utility>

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

// Adds the steps of one sweep, and appends to `row_of` the row of each partial unknown that it
// uses. A row keeps its last terms, whose sources are the last to become final.
void add_sweep(const std::vector<symbolic::Update>& terms, int n, std::vector<int>& row_of,
               std::vector<symbolic::Step>& steps) {
  constexpr int kShortestPart = 16;
  const int longest = std::max(kShortestPart, static_cast<int>(terms.size()) / (3 * kTermLanes));
  std::vector<int> left(n), partial_of(n), room(n);
  for (const symbolic::Update& term : terms) ++left[term.target];

  std::vector<symbolic::Update> split;
  const std::size_t most_unknowns = std::min(n + kMostPartials, PackedTerm::kMostUnknowns);
  for (symbolic::Update term : terms) {
    const int row = term.target;
    if (room[row] == 0 && left[row] >= 2 * longest && row_of.size() < most_unknowns) {
      partial_of[row] = static_cast<int>(row_of.size());
      room[row] = longest;
      row_of.push_back(row);
    }
    --left[row];
    const int partial = partial_of[row];
    if (room[row] > 0) term.target = partial;
    split.push_back(term);
    if (room[row] > 0 && --room[row] == 0) split.push_back({row, {partial, partial, partial}});
  }
  for (symbolic::Step& step :
       symbolic::list_schedule(split, static_cast<int>(row_of.size()), kTermLanes)) {
    steps.push_back(std::move(step));
  }
}

}  // namespace

PackedLayout::PackedLayout(const symbolic::Plan& plan) {
  const int n = plan.size();
  std::vector<int> row_of(n);
  std::iota(row_of.begin(), row_of.end(), 0);
  std::vector<symbolic::Step> steps;
  add_sweep(forward_terms(plan), n, row_of, steps);
  add_sweep(backward_terms(plan), n, row_of, steps);
  steps.resize(ceil_div<std::size_t>(steps.size(), kChunkSteps) * kChunkSteps);
  terms.resize(steps.size() / PackedQuad::kSteps * kTermLanes);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    if (s % kChunkSteps == 0) chunk_start.push_back(static_cast<int>(origins.size()));
    const Lanes lanes = dealt_by_bank(steps[s]);
    for (int lane = 0; lane < kTermLanes; ++lane) {
      if (lanes[lane] == nullptr) continue;
      const int source = lanes[lane]->operands[0];
      const int target = lanes[lane]->target;
      const int position = static_cast<int>(origins.size()) - chunk_start.back();
      terms[s / PackedQuad::kSteps * kTermLanes + lane].step[s % PackedQuad::kSteps] =
          PackedTerm(position, source, target);
      origins.push_back(source < n ? Origin{row_of[target], source} : Origin{n, n});
    }
  }
  chunk_start.push_back(static_cast<int>(origins.size()));
}

}  // namespace sungpu::cuda
