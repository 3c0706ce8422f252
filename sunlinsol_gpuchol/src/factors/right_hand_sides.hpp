#pragma once

namespace sungpu {

// The vectors of one solve. An x may be its own b.
struct RightHandSides {
  static constexpr int kMost = 8;

  struct Side {
    const double* b;
    double* x;
  };

  const Side* begin() const { return sides; }
  const Side* end() const { return sides + count; }

  int count = 0;
  Side sides[kMost] = {};  // NOLINT(modernize-avoid-c-arrays): kernels index it
};

}  // namespace sungpu
