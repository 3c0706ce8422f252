// The vectors that one solve reads and writes.
#pragma once

namespace sungpu {

// Up to kMost right-hand sides b, each with its solution x. An x may be the same array as its b.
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
