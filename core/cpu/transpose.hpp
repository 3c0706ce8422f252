// Moves values between *rows*, each of which is one block's or one cell's array, and SIMD vectors
// that have a lane for each row. Square tiles are turned in registers, which takes far fewer
// instructions than moving single values.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/cpu/lanes.hpp"

namespace sungpu::cpu {

template <int Width>
class Transpose {
 public:
  using Lanes = typename Simd<double, Width>::Type;

  // Calls put(k, lanes) for each k < length, where lane l holds row(l)[k]. It may do so twice.
  template <class Row, class Put>
  static void rows_to_lanes(int length, const Row& row, const Put& put) {
    Tile tile{};
    for (int k = 0; length < Width && k < length; ++k) {
      each_lane([&](int lane) { tile[0][lane] = row(lane)[k]; });
      put(k, tile[0]);
    }
    each_tile(length, [&](int first) {
      each_lane([&](int lane) { std::memcpy(&tile[lane], row(lane) + first, sizeof(Lanes)); });
      turn(tile);
      each_lane([&](int k) { put(first + k, tile[k]); });
    });
  }

  // Sets row(l)[k] to lane l of what get(k, lanes) leaves in `lanes`, for each k < length. If
  // several lanes have the same row, it gets the first of them.
  template <class Get, class Row>
  static void lanes_to_rows(int length, const Get& get, const Row& row) {
    Tile tile{};
    for (int k = 0; length < Width && k < length; ++k) {
      get(k, tile[0]);
      each_lane_backwards([&](int lane) { row(lane)[k] = tile[0][lane]; });
    }
    each_tile(length, [&](int first) {
      each_lane([&](int k) { get(first + k, tile[k]); });
      turn(tile);
      each_lane_backwards(
          [&](int lane) { std::memcpy(row(lane) + first, &tile[lane], sizeof(Lanes)); });
    });
  }

 private:
  using Tile = std::array<Lanes, Width>;

  static constexpr std::make_integer_sequence<int, Width> kAll{};

  template <class Visit>
  static void each_lane(const Visit& visit) {
#pragma GCC unroll 8
    for (int lane = 0; lane < Width; ++lane) visit(lane);
  }

  template <class Visit>
  static void each_lane_backwards(const Visit& visit) {
    each_lane([&](int lane) { visit(Width - 1 - lane); });
  }

  // The last tile overlaps the one before it, so that no tile reaches past a row's end.
  template <class Visit>
  static void each_tile(int length, const Visit& visit) {
    if (length < Width) return;
    for (int first = 0; first < length; first += Width) visit(std::min(first, length - Width));
  }

  // Each pass exchanges one bit of an element's row number with that bit of its column number.
  template <int Bit = 1>
  static void turn(Tile& tile) {
    each_lane([&](int k) {
      if ((k & Bit) == 0) exchange<Bit>(tile[k], tile[k + Bit], kAll);
    });
    if constexpr (2 * Bit < Width) turn<2 * Bit>(tile);
  }

  template <int Bit, int... Lane>
  static void exchange(Lanes& upper, Lanes& lower, std::integer_sequence<int, Lane...> /*all*/) {
    const Lanes a = upper, b = lower;
    pick<((Lane & Bit) == 0 ? Lane : Width + Lane - Bit)...>(upper, a, b);
    pick<((Lane & Bit) == 0 ? Lane + Bit : Width + Lane)...>(lower, a, b);
  }

  // Takes the lanes with these indices, where those of b follow those of a.
  template <int... Index>
  static void pick(Lanes& result, const Lanes& a, const Lanes& b) {
#ifdef __clang__
    result = __builtin_shufflevector(a, b, Index...);
#else
    result = __builtin_shuffle(a, b, typename Simd<std::int64_t, Width>::Type{Index...});
#endif
  }
};

}  // namespace sungpu::cpu
