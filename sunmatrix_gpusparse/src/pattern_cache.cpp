#include "matrix/pattern_cache.hpp"

#include <algorithm>
#include <vector>

#include "core/recent.hpp"

namespace sungpu::cached {
namespace {

// The size of the cache. A pattern that is larger than this is not cached. It probably belongs to a
// single large matrix, which is made only once. The cache is meant for the small patterns of
// programs that make many matrices.
constexpr std::size_t kMostBytes = std::size_t{16} << 20;

struct Known {
  std::size_t bytes() const { return pattern.bytes(); }

  Pattern pattern;
  bool made_dense;
};

// The cache is never destroyed, because other threads, or the user's own destructors, may still use
// it at exit.
Recent<Known>& patterns() {
  static auto* const recent = new Recent<Known>(/*most_items=*/32, kMostBytes);
  return *recent;
}

template <class Matches, class Make>
std::shared_ptr<const Pattern> find_or_make(const Matches& matches, const Make& make,
                                            bool made_dense = false) {
  const auto known = patterns().find_or_make(matches, [&] {
    auto made = std::make_shared<Known>(Known{make(), made_dense});
    if (made->bytes() <= kMostBytes) made->pattern.serial = next_serial();
    return made;
  });
  return {known, &known->pattern};
}

// Whether the first ours.size() indices in the caller's array `theirs` equal those in `ours`. The
// caller's indices count from `base`, and ours from 0.
bool agrees(const std::vector<int>& ours, const sunindextype* theirs, int base) {
  if (theirs == nullptr) return ours.empty();
  if (base == 0) return std::equal(ours.begin(), ours.end(), theirs);
  return base == 1 && std::equal(ours.begin(), ours.end(), theirs,
                                 [](int our, sunindextype their) { return our + 1 == their; });
}

}  // namespace

// The caller's arrays have not been validated yet. The sizes are therefore compared first, then the
// pointers, and then the indices, so that no array is read past its end.
std::shared_ptr<const Pattern> from_compressed(const Compressed& arrays) {
  const auto matches = [&](const Known& known) {
    const Pattern& p = known.pattern;
    return p.format == arrays.format && p.n == arrays.rows && p.columns == arrays.columns &&
           agrees(p.pointers, arrays.pointers, arrays.base) &&
           agrees(p.format == Format::csr ? p.slot_column : p.slot_row, arrays.indices,
                  arrays.base);
  };
  return find_or_make(matches, [&] { return Pattern::from_compressed(arrays); });
}

std::shared_ptr<const Pattern> dense(sunindextype rows, sunindextype columns) {
  const auto matches = [&](const Known& known) {
    return known.made_dense && known.pattern.n == rows && known.pattern.columns == columns;
  };
  const auto make = [&] { return Pattern::dense(rows, columns); };
  return find_or_make(matches, make, /*made_dense=*/true);
}

std::shared_ptr<const Pattern> from_diagonals(sunindextype n, sunindextype count,
                                              const sunindextype* offsets) {
  const auto matches = [&](const Known& known) {
    const Pattern& p = known.pattern;
    return p.format == Format::dia && p.n == n && p.diagonals() == count &&
           agrees(p.offsets, offsets, 0);
  };
  return find_or_make(matches, [&] { return Pattern::from_diagonals(n, count, offsets); });
}

}  // namespace sungpu::cached
