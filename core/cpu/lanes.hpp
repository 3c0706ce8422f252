// SIMD arithmetic on a group of blocks, with one lane for each block.
// Layout:  a group's arrays are ordered like those of a single block, but each value is replaced by
//          a SIMD vector with one element for each lane.
// Surplus: if the last group has more lanes than blocks, the extra lanes repeat the batch's last
//          block, so that they raise no floating-point exception of their own. They store no
//          solution.
//
// SIMD vectors are always passed by reference, because the calling convention for passing them by
// value depends on the instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace sungpu::cpu {

// The compiler's built-in vector type. Operations on it are compiled for the instruction set of the
// function that they are inlined into, so one source serves every instruction set.
template <class T, int Width>
struct Simd {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias
  typedef T Type __attribute__((vector_size(Width * sizeof(T))));
};

template <int Width>
class Group {
 public:
  using Lanes = typename Simd<double, Width>::Type;
  using Floats = typename Simd<float, Width>::Type;

  Group(std::int64_t index, int all_blocks)
      : blocks_(static_cast<int>(std::min<std::int64_t>(Width, all_blocks - index * Width))) {
    for (int lane = 0; lane < Width; ++lane) {
      block_[lane] = index * Width + std::min(lane, blocks_ - 1);
    }
  }

  // Makes a group of the first `count` blocks of a list, or of as many as there are lanes.
  Group(const int* list, int count) : blocks_(std::min(Width, count)) {
    for (int lane = 0; lane < Width; ++lane) block_[lane] = list[std::min(lane, blocks_ - 1)];
  }

  int blocks() const { return blocks_; }
  std::int64_t block(int lane) const { return block_[lane]; }

  // Sets each lane to read(block), for the block that the lane works on.
  template <class Read>
  void gather(Lanes& lanes, const Read& read) const {
    fill(
        lanes, [&](int lane) { return read(block_[lane]); }, kAll);
  }

  static void widen(Lanes& to, const Lanes& from) { to = from; }
  static void widen(Lanes& to, const Floats& from) {
    fill(
        to, [&](int lane) { return from[lane]; }, kAll);
  }

 private:
  static constexpr std::make_integer_sequence<int, Width> kAll{};

  template <class Read, int... Lane>
  static void fill(Lanes& lanes, const Read& read, std::integer_sequence<int, Lane...> /*all*/) {
    lanes = Lanes{read(Lane)...};
  }

  int blocks_;
  std::array<std::int64_t, Width> block_{};
};

// Calls add(part, t) for each t < count, where `part` is `sum` or a second partial sum that ends up
// in it. Each addition waits for the one before it, so two chains take half as long as one.
template <class Number, class Add>
void accumulate(Number& sum, std::ptrdiff_t count, const Add& add) {
  std::ptrdiff_t t = 0;
  if (count >= 4) {
    Number other{};
    for (; t + 4 <= count; t += 4) {
      add(sum, t), add(other, t + 1);
      add(sum, t + 2), add(other, t + 3);
    }
    sum += other;
  }
  if ((count & 2) != 0) add(sum, t), add(sum, t + 1);
  if ((count & 1) != 0) add(sum, count - 1);
}

// Absolute values, and tests of them against a limit. They use integer arithmetic on the bits of
// the doubles. Without the sign bit, those integers have the same order as the absolute values, and
// NaN is above all others. Vector comparisons are avoided, because the compiler would translate
// them for the baseline instruction set before it inlined them into an AVX2 or AVX-512 kernel.
template <int Width>
class Sizes {
 public:
  using Lanes = typename Group<Width>::Lanes;

  static void size_of(Lanes& size, const Lanes& value) {
    size = reinterpret_cast<Lanes>(reinterpret_cast<Bits>(value) & INT64_MAX);
  }

  // Records the lanes in which the absolute value exceeds the limit, or is NaN.
  void bound(const Lanes& value, double limit) {
    std::int64_t limit_bits = 0;
    std::memcpy(&limit_bits, &limit, sizeof limit);
    margins_ |= limit_bits - (reinterpret_cast<Bits>(value) & INT64_MAX);
  }
  // Does the same with each lane's own limit, whose sign is ignored. A limit of NaN bounds nothing.
  void bound(const Lanes& value, const Lanes& limit) {
    margins_ |=
        (reinterpret_cast<Bits>(limit) & INT64_MAX) - (reinterpret_cast<Bits>(value) & INT64_MAX);
  }
  bool exceeded(int lane) const { return margins_[lane] < 0; }

 private:
  using Bits = typename Simd<std::int64_t, Width>::Type;

  Bits margins_{};
};

// Tracks the largest absolute value that each lane has seen. The result is NaN if a lane saw NaN.
template <int Width>
class Largest {
 public:
  using Lanes = typename Group<Width>::Lanes;

  void include(const Lanes& value) {
    const Bits excess = (reinterpret_cast<Bits>(value) & INT64_MAX) - largest_;
    largest_ += excess & ~(excess >> 63);
  }
  double operator[](int lane) const { return reinterpret_cast<Lanes>(largest_)[lane]; }

 private:
  using Bits = typename Simd<std::int64_t, Width>::Type;

  Bits largest_{};
};

}  // namespace sungpu::cpu
