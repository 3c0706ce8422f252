// Whether a block equals its transpose, as Cholesky and LDL^T need. Shared by all back ends.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "block_health.hpp"
#include "pattern.hpp"

namespace sungpu {

// An entry off the diagonal, and its image across it.
struct MirrorPair {
  // kFactored if the two agree to a few roundings, else the verdict on that. They are judged by
  // their own size: against the diagonal, I - gamma J would pass for any small gamma.
  SUNGPU_HOST_DEVICE int judge(const MatrixView& a, std::int64_t block) const {
    constexpr double kTolerance = 8 * 0x1p-52;
    const double x = a.shifted(block, entry, false);
    const double y = has_image ? a.shifted(block, image, false) : 0;
    if (!std::isfinite(x) || !std::isfinite(y)) return verdict::kNotFinite;
    return std::fabs(x - y) > kTolerance * std::fabs(x) ? verdict::unsymmetric(row)
                                                        : verdict::kFactored;
  }

  Source entry, image;
  int row;
  bool has_image;
};

inline std::vector<MirrorPair> find_mirror_pairs(const PatternView& pattern) {
  std::vector<MirrorPair> pairs;
  for (int i = 0; i < pattern.n; ++i) {
    for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
      const int image = pattern.find(pattern.column[entry], i);
      if (image < 0) pairs.push_back({pattern.source(entry), {}, i, false});
      if (image > entry) pairs.push_back({pattern.source(entry), pattern.source(image), i, true});
    }
  }
  return pairs;
}

}  // namespace sungpu
