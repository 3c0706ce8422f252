#include "cuda/head_tail/line_sums.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>

#include "runtime/portability.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kLanes = 32;
constexpr int kLanesOfSum = LineSumLayout::kLanesOfSum;
constexpr int kTermsOfLane = LineSumLayout::kTermsOfLane;
constexpr int kSumsOfWarp = kLanes / kLanesOfSum;

// Shared memory serves doubles to half a warp at a time, from 16 banks.
constexpr int kBanks = 16;

// Removes a term whose bank is the least busy, from among the last few.
SumTerm take_term(std::vector<SumTerm>& left, std::array<int, kBanks>& busy) {
  const auto first = left.end() - std::min<std::ptrdiff_t>(left.end() - left.begin(), kLanes);
  const auto best = std::min_element(first, left.end(), [&](SumTerm a, SumTerm b) {
    return busy[a.position % kBanks] < busy[b.position % kBanks];
  });
  const SumTerm term = *best;
  ++busy[term.position % kBanks];
  left.erase(best);
  return term;
}

}  // namespace

LineSumLayout::LineSumLayout(std::vector<std::vector<SumTerm>> sums, int threads, SumTerm idle) {
  std::vector<int> by_length(sums.size());
  std::iota(by_length.begin(), by_length.end(), 0);
  std::stable_sort(by_length.begin(), by_length.end(),
                   [&](int a, int b) { return sums[a].size() > sums[b].size(); });

  // Fills one warp's share of a step, from the eight sums that start at `first` in that order.
  const auto fill = [&](std::size_t first_thread, std::size_t first, bool is_last_step) {
    const auto sum_of = [&](int lane) {
      const std::size_t rank = first + lane / kLanesOfSum;
      return rank < sums.size() ? by_length[rank] : int{kNoSum};
    };
    for (int k = 0; k < kTermsOfLane; ++k) {
      std::array<std::array<int, kBanks>, kLanes / kBanks> busy{};
      for (int lane = 0; lane < kLanes; ++lane) {
        if (sum_of(lane) == kNoSum || sums[sum_of(lane)].empty()) continue;
        terms[(first_thread + lane) * kTermsOfLane + k] =
            take_term(sums[sum_of(lane)], busy[lane / kBanks]);
      }
    }
    for (int lane = 0; is_last_step && lane < kLanes; lane += kLanesOfSum) {
      ended[(first_thread + lane) / kLanesOfSum] = static_cast<std::uint16_t>(sum_of(lane));
    }
  };

  // The longest sums go first, each time to the warp that has the least to do.
  std::vector<int> steps_of_warp(threads / kLanes, 0);
  for (std::size_t first = 0; first < sums.size(); first += kSumsOfWarp) {
    const auto warp = std::min_element(steps_of_warp.begin(), steps_of_warp.end());
    const int longest = static_cast<int>(sums[by_length[first]].size());
    const int end = *warp + ceil_div(longest, kLanesOfSum * kTermsOfLane);
    steps = std::max(steps, end);
    terms.resize(std::size_t{1} * steps * threads * kTermsOfLane, idle);
    ended.resize(std::size_t{1} * steps * threads / kLanesOfSum, kContinues);
    for (; *warp < end; ++*warp) {
      fill(std::size_t{1} * *warp * threads + (warp - steps_of_warp.begin()) * kLanes, first,
           *warp + 1 == end);
    }
  }
}

}  // namespace sungpu::cuda
