#include "direct/method_choice.hpp"

#include <vector>

namespace sungpu {
namespace {

// Each row's entries are sorted by column. So as i rises, the mirror images (j, i) of the entries
// (i, j) come up in the order in which row j stores them. One cursor for each row, `next_mirror`,
// therefore finds them without a search.
bool is_symmetric(const Pattern& pattern) {
  std::vector<int> next_mirror = pattern.row_start;
  for (int i = 0; i < pattern.n; ++i) {
    for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
      const int j = pattern.column[entry];
      const int mirror = next_mirror[j]++;
      if (mirror == pattern.row_start[j + 1] || pattern.column[mirror] != i) return false;
    }
  }
  return true;
}

}  // namespace

MethodChoice::MethodChoice(const Pattern& pattern)
    : has_symmetric_pattern_(is_symmetric(pattern)) {}

SUNGpuCholMethod MethodChoice::first_method(SUNGpuCholMethod requested) const {
  if (requested != SUNGPUCHOL_AUTO) return requested;
  return has_symmetric_pattern_ ? SUNGPUCHOL_CHOLESKY : SUNGPUCHOL_LU;
}

bool MethodChoice::doubts_symmetry(SUNGpuCholMethod requested) const {
  return requested == SUNGPUCHOL_AUTO && has_symmetric_pattern_ && !was_symmetric_;
}

bool MethodChoice::falls_back_to_lu(SUNGpuCholMethod requested, bool is_symmetric,
                                    Rejections rejections) {
  if (requested != SUNGPUCHOL_AUTO) return false;
  was_symmetric_ = is_symmetric;
  return !is_symmetric || !rejections.are_rare();
}

}  // namespace sungpu
