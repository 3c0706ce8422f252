// The test of whether a block equals its transpose, one pair of entries at a time.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "factors/block_status.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

// An entry (i, j) off the diagonal, and its mirror image (j, i), which the pattern may lack.
struct MirrorPair {
  // Returns kFactored if the two values agree to within a few roundings. Otherwise it returns
  // kNotFinite, or the status of an unsymmetric row. The difference is measured against the entry
  // itself. If it were measured against the diagonal, any I - gamma J would pass for a small enough
  // gamma.
  SUNGPU_HOST_DEVICE int judge(double x, double y) const {
    constexpr double kTolerance = 8 * 0x1p-52;
    if (!std::isfinite(x) || !std::isfinite(y)) return block_status::kNotFinite;
    return std::fabs(x - y) > kTolerance * std::fabs(x) ? block_status::unsymmetric(row)
                                                        : block_status::kFactored;
  }
  SUNGPU_HOST_DEVICE int judge(const MatrixView& a, std::int64_t block) const {
    return judge(a.shifted(block, entry, false), has_image ? a.shifted(block, image, false) : 0);
  }

  Source entry, image;
  int row;
  bool has_image;
};

// Calls visit(pair, the column of its entry) for each pair.
template <class Visit>
void for_each_mirror_pair(const PatternView& pattern, const Visit& visit) {
  pattern.for_each_entry(false, [&](int i, int j, int entry) {
    const int image = pattern.find(j, i);
    if (image < 0) visit(MirrorPair{pattern.source(entry), {}, i, false}, j);
    if (image > entry) visit(MirrorPair{pattern.source(entry), pattern.source(image), i, true}, j);
  });
}

inline std::vector<MirrorPair> find_mirror_pairs(const PatternView& pattern) {
  std::vector<MirrorPair> pairs;
  for_each_mirror_pair(pattern, [&](MirrorPair pair, int /*column*/) { pairs.push_back(pair); });
  return pairs;
}

}  // namespace sungpu
