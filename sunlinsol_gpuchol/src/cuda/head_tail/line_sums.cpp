#include "cuda/head_tail/line_sums.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>

namespace sungpu::cuda {
namespace {

constexpr int kLanes = 32;

// With a lower limit more sums must be gathered from their lanes, and with a higher one the warps'
// work differs more.
constexpr int kMostTermsOfLane = 32;

// Shared memory serves doubles to half a warp at a time, from 16 banks.
constexpr int kBanks = 16;

// The terms that half a warp reads together.
class BankUse {
 public:
  // Removes the term that adds least to the conflicts, from among the last `choices`.
  SumTerm take_from(std::vector<SumTerm>& left, std::ptrdiff_t choices) {
    const auto first = left.end() - std::min(left.end() - left.begin(), choices);
    const auto best = std::min_element(
        first, left.end(), [&](SumTerm a, SumTerm b) { return conflicts(a) < conflicts(b); });
    const SumTerm term = *best;
    ++values_[term.position % kBanks];
    weights_[term.index % kBanks] = term.index + 1;
    left.erase(best);
    return term;
  }

 private:
  // Lanes that read the same weight do not conflict.
  int conflicts(SumTerm term) const {
    const int weight = weights_[term.index % kBanks];
    return 2 * values_[term.position % kBanks] + (weight != 0 && weight != term.index + 1 ? 1 : 0);
  }

  std::array<int, kBanks> values_{};   // how many are read from each bank
  std::array<int, kBanks> weights_{};  // one more than the last index read from each
};

}  // namespace

LineSumLayout::LineSumLayout(std::vector<std::vector<SumTerm>> sums, SumReaders readers) {
  const int threads = readers.threads;
  // In memory the terms stay in order, so that neighbouring lanes share cache lines.
  const int choices = readers.values_on_chip ? kLanes : 1;

  std::vector<int> by_length(sums.size());
  std::iota(by_length.begin(), by_length.end(), 0);
  // Lengths count in steps, so that neighbouring lines, whose values lie close, stay together.
  const auto length_of = [&](int sum) {
    return std::max(1, ceil_div(static_cast<int>(sums[sum].size()), kTermsInStep)) * kTermsInStep;
  };
  std::stable_sort(by_length.begin(), by_length.end(),
                   [&](int a, int b) { return length_of(a) > length_of(b); });

  // The longest sums go first, each time to the warp that has the least to do.
  std::vector<int> steps_of_warp(threads / kLanes, 0);
  for (std::size_t first = 0; first < sums.size();) {
    const int longest = length_of(by_length[first]);
    int rounds = 0;
    while (1 << rounds < kLanes && longest > kMostTermsOfLane << rounds) ++rounds;
    const auto sum_of = [&](int lane) {
      const std::size_t rank = first + (lane >> rounds);
      return rank < sums.size() ? by_length[rank] : SumEnd::kNoSum;
    };

    const auto warp = std::min_element(steps_of_warp.begin(), steps_of_warp.end());
    const auto slot = [&](int step, int lane) {
      return std::size_t{1} * step * threads + (warp - steps_of_warp.begin()) * kLanes + lane;
    };
    const int end = *warp + ceil_div(longest, kTermsInStep << rounds);
    steps = std::max(steps, end);
    ends.resize(std::size_t{1} * steps * threads);
    terms.resize(ends.size() * kTermsInStep, readers.idle);

    for (int term = *warp * kTermsInStep; term < end * kTermsInStep; ++term) {
      std::array<BankUse, kLanes / kBanks> banks;
      for (int lane = 0; lane < kLanes; ++lane) {
        if (sum_of(lane) == SumEnd::kNoSum || sums[sum_of(lane)].empty()) continue;
        terms[slot(term / kTermsInStep, lane) * kTermsInStep + term % kTermsInStep] =
            banks[lane / kBanks].take_from(sums[sum_of(lane)], choices);
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool is_first = lane % (1 << rounds) == 0;
      ends[slot(end - 1, lane)] = SumEnd::of(rounds, is_first ? sum_of(lane) : SumEnd::kNoSum);
    }
    *warp = end;
    first += kLanes >> rounds;
  }
}

}  // namespace sungpu::cuda
