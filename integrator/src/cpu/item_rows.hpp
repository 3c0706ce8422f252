// The CPU's side of the callbacks' lists. A callback has a SIMD lane for each item, but the control
// logic has one for each unknown, and so wants an item's values in a row. Whole groups of items are
// transposed between the two, before and after the callback.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/transpose.hpp"
#include "integrator/pool.hpp"

namespace sungpu::integrator::cpu {

inline constexpr int kTile = 4;
using Tiles = sungpu::cpu::Transpose<kTile>;
static_assert(SUNGPU_WORK_PADDING % kTile == 0);

// Copies the points that have been posted into the first `count` items, and pads those. The lambdas
// here work on copies, so that the compiler knows that a store does not change them.
inline void hand_over_points(const Pool& pool, int count) {
  const double** points = pool.rate_points;
  const int padded = pad_on_host(pool.rates, count, 0, nullptr);
  std::fill(points + count, points + padded, points[count - 1]);
  sungpu::cpu::run_widest([&] {
    for (int first = 0; first < padded; first += kTile) {
      std::array<const double*, kTile> rows{};
      std::copy_n(points + first, kTile, rows.begin());
      Tiles::rows_to_lanes(
          pool.shape.n, [rows](int lane) { return rows[lane]; },
          [items = pool.rates, first](int i, const Tiles::Lanes& lanes) {
            std::memcpy(&items.state(first, i), &lanes, sizeof lanes);
          });
    }
  });
}

// Copies the results of the first `count` items into their rows.
inline void take_back_rates(const Pool& pool, int count) {
  sungpu::cpu::run_widest([&] {
    const std::int64_t n = pool.shape.n, stride = pool.rates.stride;
    for (int first = 0; first < count; first += kTile) {
      Tiles::lanes_to_rows(
          pool.shape.n,
          [results = pool.rates.results + first, stride](int i, Tiles::Lanes& lanes) {
            std::memcpy(&lanes, results + i * stride, sizeof lanes);
          },
          [rows = pool.rate_rows + first * n, n](int lane) { return rows + lane * n; });
    }
  });
}

// Copies the results of the first `count` items of the Jacobians into their slots.
inline void take_back_jacobians(const Pool& pool, int count) {
  sungpu::cpu::run_widest([&] {
    const std::int64_t stride = pool.jacobian_items.stride;
    for (int first = 0; first < count; first += kTile) {
      // The padding has no slot. It shares the last item's, which gets that item's results.
      std::array<double*, kTile> rows{};
      for (int lane = 0; lane < kTile; ++lane) {
        rows[lane] = pool.jacobian(pool.to_differentiate[std::min(first + lane, count - 1)]);
      }
      Tiles::lanes_to_rows(
          pool.shape.entries,
          [results = pool.jacobian_items.results + first, stride](int k, Tiles::Lanes& lanes) {
            std::memcpy(&lanes, results + k * stride, sizeof lanes);
          },
          [rows](int lane) { return rows[lane]; });
    }
  });
}

}  // namespace sungpu::integrator::cpu
