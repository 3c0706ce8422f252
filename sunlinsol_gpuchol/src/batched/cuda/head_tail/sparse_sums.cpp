#include "batched/cuda/head_tail/sparse_sums.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <numeric>

#include "batched/cuda/head_tail/banks.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kLanes = BankUse::kLanes;

// A sum with more terms than this is split among several lanes. A lower limit would need more
// shuffles to combine the parts, and a higher one would balance the warps' work less well.
constexpr int kMostTermsOfLane = 32;

// Removes and returns the term that adds the fewest bank conflicts if `lane` reads it next. Only
// the last few terms of `left` are considered.
SumTerm take_term(std::vector<SumTerm>& left, int lane, BankUse& values, BankUse& weights) {
  constexpr std::ptrdiff_t kChoices = 64;
  const auto conflicts = [&](SumTerm term) {
    const int value = values.conflicts(lane, term.position);
    const int weight = weights.conflicts(lane, term.index);
    return value * value + weight * weight;
  };
  const auto best =
      std::min_element(left.end() - std::min(left.end() - left.begin(), kChoices), left.end(),
                       [&](SumTerm a, SumTerm b) { return conflicts(a) < conflicts(b); });
  const SumTerm term = *best;
  values.add(lane, term.position);
  weights.add(lane, term.index);
  left.erase(best);
  return term;
}

}  // namespace

SparseSumLayout::SparseSumLayout(std::vector<std::vector<SumTerm>> sums, SumReaders readers,
                                 int weight_bytes) {
  const int threads = readers.threads;
  assert(threads > 0 && threads % kLanes == 0);

  std::vector<int> by_length(sums.size());
  std::iota(by_length.begin(), by_length.end(), 0);
  // The sums are sorted by their number of terms, rounded up to a multiple of kTermsInStep. The
  // rounding creates ties, so the stable sort tends to keep neighbouring rows or columns together.
  // That helps, because their values lie close in memory.
  const auto length_of = [&](int sum) {
    return std::max(1, ceil_div(static_cast<int>(sums[sum].size()), kTermsInStep)) * kTermsInStep;
  };
  std::stable_sort(by_length.begin(), by_length.end(),
                   [&](int a, int b) { return length_of(a) > length_of(b); });

  // The longest sums are assigned first, each time to the warp that has the fewest steps so far.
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
      BankUse values(sizeof(double)), weights(weight_bytes);
      for (int lane = 0; lane < kLanes; ++lane) {
        if (sum_of(lane) == SumEnd::kNoSum || sums[sum_of(lane)].empty()) continue;
        terms[slot(term / kTermsInStep, lane) * kTermsInStep + term % kTermsInStep] =
            take_term(sums[sum_of(lane)], lane, values, weights);
      }
    }
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool is_first = lane % (1 << rounds) == 0;
      ends[slot(end - 1, lane)] = SumEnd::of(rounds, is_first ? sum_of(lane) : SumEnd::kNoSum);
    }
    *warp = end;
    first += kLanes >> rounds;
  }
  assert(std::all_of(sums.begin(), sums.end(), [](const auto& left) { return left.empty(); }));
}

}  // namespace sungpu::cuda
