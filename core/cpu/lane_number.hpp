// A number type with one SIMD lane for each cell, on which a model's equations work as they do on a
// double. No lane's result depends on another lane, or on which lane it is.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/cpu/vector_math.hpp"

namespace sungpu::cpu {

template <int Width>
class alignas(Width * sizeof(double)) LaneNumber {
 public:
  using Bits = typename Simd<std::int64_t, Width>::Type;

  // The conversion is implicit, so that a plain number acts as a constant.
  LaneNumber(double x = 0) { VectorMath<Width>::fill(values_, x); }

  // A copy constructor that is not trivial makes compilers pass LaneNumber by address. The
  // convention for passing a SIMD vector in registers would depend on the caller's instruction set.
  LaneNumber(const LaneNumber& other)
      : values_(other.values_) {}  // NOLINT(modernize-use-equals-default)
  LaneNumber& operator=(const LaneNumber&) = default;

  static LaneNumber load(const double* from) {
    LaneNumber result;
    std::memcpy(&result.values_, from, sizeof values_);
    return result;
  }
  void store(double* to) const { std::memcpy(to, &values_, sizeof values_); }

  // Returns the vector whose lanes are value(0), value(1) and so on.
  template <class Value>
  static LaneNumber generate(const Value& value) {
    LaneNumber result;
    for (int lane = 0; lane < Width; ++lane) result.values_[lane] = value(lane);
    return result;
  }
  double operator[](int lane) const { return values_[lane]; }

  friend LaneNumber operator+(const LaneNumber& a, const LaneNumber& b) {
    return LaneNumber(a.values_ + b.values_);
  }
  friend LaneNumber operator-(const LaneNumber& a, const LaneNumber& b) {
    return LaneNumber(a.values_ - b.values_);
  }
  friend LaneNumber operator*(const LaneNumber& a, const LaneNumber& b) {
    return LaneNumber(a.values_ * b.values_);
  }
  friend LaneNumber operator/(const LaneNumber& a, const LaneNumber& b) {
    return LaneNumber(a.values_ / b.values_);
  }
  LaneNumber operator-() const { return LaneNumber(-values_); }
  LaneNumber& operator+=(const LaneNumber& other) { return *this = *this + other; }
  LaneNumber& operator*=(const LaneNumber& other) { return *this = *this * other; }

  friend LaneNumber sqrt(LaneNumber x) {
    VectorMath<Width>::sqrt(x.values_);
    return x;
  }
  friend LaneNumber exp(LaneNumber x) {
    VectorMath<Width>::exp(x.values_);
    return x;
  }
  friend LaneNumber log(LaneNumber x) {
    VectorMath<Width>::log(x.values_);
    return x;
  }

  friend bool any_less(const LaneNumber& a, double b) { return a.lanes_below(b) > 0; }
  friend bool all_less(const LaneNumber& a, double b) { return a.lanes_below(b) == Width; }

  // This tests the sign of a - b, because comparisons of vectors would be translated for the
  // baseline instruction set (see core/cpu/lanes.hpp).
  friend LaneNumber if_less(const LaneNumber& a, const LaneNumber& b, const LaneNumber& then,
                            const LaneNumber& otherwise) {
    constexpr std::int64_t kInfinity = 0x7FF0'0000'0000'0000;
    const auto difference = reinterpret_cast<Bits>(a.values_ - b.values_);
    const Bits negative_if_nan = kInfinity - (difference & INT64_MAX);
    return by_sign(difference & ~negative_if_nan, then, otherwise);
  }

  template <class Function, class... Rest>
  friend LaneNumber lane_by_lane(const Function& function, const LaneNumber& first,
                                 const Rest&... rest) {
    return generate([&](int lane) { return function(first[lane], rest[lane]...); });
  }

  // Adds to `both` the bits that this number shares with `either`, and then its own to `either`.
  void add_bits_to(Bits& either, Bits& both) const {
    both |= either & reinterpret_cast<Bits>(values_);
    either |= reinterpret_cast<Bits>(values_);
  }

  static LaneNumber by_sign(const Bits& test, const LaneNumber& if_negative,
                            const LaneNumber& otherwise) {
    const Bits mask = test >> 63;
    const Bits chosen = (reinterpret_cast<Bits>(if_negative.values_) & mask) |
                        (reinterpret_cast<Bits>(otherwise.values_) & ~mask);
    return LaneNumber(reinterpret_cast<Doubles<Width>>(chosen));
  }

 private:
  explicit LaneNumber(const Doubles<Width>& values) : values_(values) {}

  int lanes_below(double bound) const {
    int count = 0;
    for (int lane = 0; lane < Width; ++lane) count += values_[lane] < bound ? 1 : 0;
    return count;
  }

  Doubles<Width> values_;
};

}  // namespace sungpu::cpu
