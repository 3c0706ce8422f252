// The CPU's side of the callbacks' lists. A callback has a SIMD lane for each item, but the control
// logic has one for each unknown, and so wants an item's values in a row. Whole groups of items are
// transposed between the two, before and after the callback.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/transpose.hpp"
#include "integrator/cpu/thread.hpp"
#include "integrator/sensitivities.hpp"

namespace sungpu::integrator::cpu {

inline constexpr int kTile = 4;
using Tiles = sungpu::cpu::Transpose<kTile>;
static_assert(SUNGPU_WORK_PADDING % kTile == 0);

// Copies row_of(item), for the first `count` items, into an array like those of the rates' items.
// The padding repeats the last row. The lambdas here work on copies, so that the compiler knows
// that a store does not change them.
template <class RowOf>
void rows_to_items(const Pool& pool, int count, const RowOf& row_of, double* items) {
  const std::int64_t stride = pool.rates.stride;
  sungpu::cpu::run_widest([&] {
    for (int first = 0; first < padded(count); first += kTile) {
      std::array<const double*, kTile> rows{};
      for (int lane = 0; lane < kTile; ++lane)
        rows[lane] = row_of(std::min(first + lane, count - 1));
      Tiles::rows_to_lanes(
          pool.shape.n, [rows](int lane) { return rows[lane]; },
          [own = items + first, stride](int i, const Tiles::Lanes& lanes) {
            std::memcpy(own + i * stride, &lanes, sizeof lanes);
          });
    }
  });
}

// Copies `width` values of each item back. The padding has no row of its own. It shares the last
// item's, which gets that item's values.
template <class RowOf>
void items_to_rows(const double* items, std::int64_t stride, int count, int width,
                   const RowOf& row_of) {
  sungpu::cpu::run_widest([&] {
    for (int first = 0; first < count; first += kTile) {
      std::array<double*, kTile> rows{};
      for (int lane = 0; lane < kTile; ++lane)
        rows[lane] = row_of(std::min(first + lane, count - 1));
      Tiles::lanes_to_rows(
          width,
          [own = items + first, stride](int k, Tiles::Lanes& lanes) {
            std::memcpy(&lanes, own + k * stride, sizeof lanes);
          },
          [rows](int lane) { return rows[lane]; });
    }
  });
}

// Copies the points that have been posted into the first `count` items, and pads those.
inline void hand_over_points(const Pool& pool, int count) {
  pad_on_host(pool.rates, count, 0, nullptr);
  rows_to_items(
      pool, count, [&](int item) { return pool.rate_points[item]; }, pool.rates.states);
}

// Calls the callbacks for the first `count` items of the rates, which must have been padded.
inline void evaluate_rates(const Job& job, const Pool& pool, const int& count,
                           Supervisor& supervisor) {
  const SUNGpuWork work = pool.rates.work(&count, count, nullptr);
  supervisor.rates(work);
  if (!evaluate_sensitivities(pool, work, supervisor)) return;
  const Sensitivities sensitivities(pool, job.jacobians);
  sungpu::cpu::run_widest([&] {
    for (int part = 1; part < pool.shape.parts; ++part) {
      for (int i = 0; i < pool.shape.system(); ++i) {
        sensitivities.add_products<Thread>(0, count, part, i);
      }
    }
  });
}

// Copies the results of the first `count` items into their rows.
inline void take_back_rates(const Pool& pool, int count) {
  items_to_rows(pool.rates.results, pool.rates.stride, count, pool.shape.n,
                [&](std::int64_t item) { return pool.rate_rows + item * pool.shape.n; });
}

// Copies the results of the first `count` items of the Jacobians into their slots.
inline void take_back_jacobians(const Pool& pool, int count) {
  items_to_rows(pool.jacobian_items.results, pool.jacobian_items.stride, count, pool.shape.entries,
                [&](int item) { return pool.jacobian(pool.to_differentiate[item]); });
}

}  // namespace sungpu::integrator::cpu
