// Two checks of a batch's values: whether each block equals its transpose, as Cholesky and LDL^T
// need, and whether its values are finite.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "factors/block_status.hpp"
#include "factors/row_kernels.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {

// An entry (i, j) off the diagonal, and its mirror image (j, i), which the pattern may lack.
struct MirrorPair {
  // Returns kFactored if the two values agree to within a few roundings. Otherwise it returns
  // kNotFinite, or the status of an unsymmetric row. The difference is measured against the entry
  // itself. If it were measured against the diagonal, any I - gamma J would pass for a small enough
  // gamma.
  SUNGPU_HOST_DEVICE int judge(const MatrixView& a, std::int64_t block) const {
    constexpr double kTolerance = 8 * 0x1p-52;
    const double x = a.shifted(block, entry, false);
    const double y = has_image ? a.shifted(block, image, false) : 0;
    if (!std::isfinite(x) || !std::isfinite(y)) return block_status::kNotFinite;
    return std::fabs(x - y) > kTolerance * std::fabs(x) ? block_status::unsymmetric(row)
                                                        : block_status::kFactored;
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

// Compares the two values of every pair in every block, and sets the flag `unsymmetric` if any
// differ. It also gives a failure status to each block in which a pair differs or is not finite. If
// report.statuses is null, it writes no status, and stops at the first pair that differs.
using CheckSymmetry = void(const Structure& structure, const Buffer<MirrorPair>& pairs,
                           const MatrixView& a, Report report);
namespace cpu {
CheckSymmetry check_symmetry;
}
namespace cuda {
CheckSymmetry check_symmetry;
}

// Gives the status kNotFinite to each block that holds an infinity or a NaN. No factorisation
// kernel accepts such a block, so the accepted blocks need not be read. The threads of several rows
// may write a block's status at once. That race is harmless, because they all write the same value.
struct MarkNotFinite {
  SUNGPU_HOST_DEVICE void operator()(Row row) const {
    int& result = statuses[row.block];
    if (result == block_status::kFactored || result == block_status::kUnproven) return;
    row.for_each_entry(a, [&](int /*j*/, double value) {
      if (!std::isfinite(value)) result = block_status::kNotFinite;
    });
  }

  MatrixView a;
  int* statuses;
};

}  // namespace sungpu
