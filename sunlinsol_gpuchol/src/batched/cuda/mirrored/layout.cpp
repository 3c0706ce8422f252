#include "batched/cuda/mirrored/layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "symbolic/mirrored_schedule.hpp"

namespace sungpu::cuda::mirrored {
namespace {

using symbolic::MirroredSchedule;

// Estimates the time of a solve on an H100, in ns for each block. An idle worker's multiplier is
// stored too, so more workers cost traffic. Fewer workers take more steps, and make a group's
// unknowns so large that few warps can overlap their steps.
double estimate(const MirroredSchedule& schedule, int n) {
  constexpr double kBytesPerNs = 3000, kStepTime = 0.43;  // 100 clocks, over 132 multiprocessors
  constexpr int kSharedBytes = 228 << 10, kRingBytes = 16 << 10;
  const int blocks = kLanes / schedule.workers;
  const int warps = kSharedBytes / (kRingBytes + n * blocks * int{sizeof(double)});
  return std::hypot(2 * sizeof(double) * static_cast<double>(schedule.entries.size()) / kBytesPerNs,
                    2 * schedule.steps() * kStepTime / (blocks * warps));
}

MirroredSchedule best_schedule(const symbolic::Plan& plan, const std::vector<int>& places) {
  const int n = plan.size();
  MirroredSchedule best = symbolic::schedule_mirrored(plan, places, kLanes);
  for (int blocks = 2; blocks <= kLanes && blocks * n <= Origin::kMostPivots; blocks *= 2) {
    MirroredSchedule next = symbolic::schedule_mirrored(plan, places, kLanes / blocks);
    if (estimate(next, n) > estimate(best, n)) break;
    best = std::move(next);
  }
  return best;
}

}  // namespace

std::optional<Layout> Layout::of(const symbolic::Plan& exact, const symbolic::Plan& stored) {
  const int n = exact.size();
  if (!Origin::can_name(stored)) return {};
  std::vector<int> places(n);
  std::transform(exact.order.begin(), exact.order.end(), places.begin(), place_of);
  const MirroredSchedule schedule = best_schedule(exact, places);
  if (static_cast<std::int64_t>(schedule.entries.size()) > 2 * exact.factor_entries()) return {};

  const int workers = schedule.workers;
  const Sizes sizes{n, workers, std::max(1, ceil_div(schedule.steps(), kChunkSteps))};
  const std::vector<Quad> empty(std::size_t{kChunkQuads} * sizes.chunks * workers);
  Layout layout{sizes, empty, empty, symbolic::inverse(stored.order)};
  for (int k = 0; k < sizes.chunks * kChunkSteps * workers; ++k) {
    const int step = k / workers, worker = k % workers;
    const auto word_in = [&](std::vector<Quad>& table) -> std::uint32_t& {
      return table[step / Quad::kSteps * workers + worker].step[step % Quad::kSteps];
    };
    int row = sizes.places() + worker, column = row;
    if (step < schedule.steps() && schedule.entries[k].row != MirroredSchedule::kIdle) {
      const auto [i, j] = schedule.entries[k];
      const int pivot = layout.pivot_of[exact.order[j]];
      const std::int64_t position = stored.position(layout.pivot_of[exact.order[i]], pivot);
      word_in(layout.origins) = position << Origin::kPivotBits | pivot;
      row = places[i];
      column = places[j];
    }
    word_in(layout.terms) = (column << 16 | row) * sizes.blocks();
  }
  return layout;
}

}  // namespace sungpu::cuda::mirrored
