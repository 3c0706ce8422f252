#include "pattern.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "runtime/error.hpp"

namespace sungpu {
namespace {

// Kernels index within a block in `int`; half its range leaves room for the implicit diagonal, and
// for a loop to step past the end.
constexpr std::int64_t kMostPerBlock = std::numeric_limits<int>::max() / 2;

// The words for the arrays of a compressed format, for messages.
struct Format {
  const char *pointers, *indices, *line, *index;
};
constexpr Format kCsr{"rowptr", "colind", "row", "column"};
constexpr Format kCsc{"colptr", "rowind", "column", "row"};

int checked_size(std::int64_t n) {
  require(n >= 1, "the block size must be at least 1, not ", n);
  require(n < kMostPerBlock, "the block size ", n, " is not below the limit of ", kMostPerBlock);
  return static_cast<int>(n);
}

void check_slot_count(std::int64_t slots) {
  require(slots <= kMostPerBlock, "a block has ", slots, " stored values, more than the limit of ",
          kMostPerBlock);
}

// Reads the arrays as CSR, whatever the format calls them.
Pattern read_slots(sunindextype size, const sunindextype* pointers, const sunindextype* indices,
                   const Format& format) {
  Pattern pattern;
  const int n = pattern.n = checked_size(size);
  non_null(pointers, format.pointers);
  require(pointers[0] == 0, format.pointers, "[0] is ", pointers[0],
          ", but must be 0: patterns are zero-based");
  for (int i = 0; i < n; ++i) {
    require(pointers[i] <= pointers[i + 1], format.pointers, " decreases at ", format.line, " ", i,
            ", from ", pointers[i], " to ", pointers[i + 1]);
  }
  check_slot_count(pointers[n]);
  if (pointers[n] > 0) non_null(indices, format.indices);

  pattern.pointers.assign(pointers, pointers + n + 1);
  pattern.slot_row.reserve(pointers[n]);
  pattern.slot_column.reserve(pointers[n]);
  for (int i = 0; i < n; ++i) {
    for (sunindextype k = pointers[i]; k < pointers[i + 1]; ++k) {
      require(indices[k] >= 0 && indices[k] < n, format.line, " ", i, " has ", format.index, " ",
              indices[k], ", outside 0 to ", n - 1,
              indices[k] == n ? ": patterns are zero-based" : "");
      pattern.slot_row.push_back(i);
      pattern.slot_column.push_back(static_cast<int>(indices[k]));
    }
  }
  return pattern;
}

// A stable counting sort of slots by key[slot], which is below n.
std::vector<int> sorted_by(const std::vector<int>& key, const std::vector<int>& slots, int n) {
  std::vector<int> next(n + 1, 0);
  for (const int slot : slots) ++next[key[slot] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> sorted(slots.size());
  for (const int slot : slots) sorted[next[key[slot]]++] = slot;
  return sorted;
}

Pattern with_entries(Pattern p) {
  p.slot.resize(p.slots());
  std::iota(p.slot.begin(), p.slot.end(), 0);
  p.slot = sorted_by(p.slot_row, sorted_by(p.slot_column, p.slot, p.n), p.n);

  int k = 0;
  const auto add_entry = [&](int j) {
    p.column.push_back(j);
    p.slot_start.push_back(k);
  };
  for (int i = 0; i < p.n; ++i) {
    const auto add_entries_before = [&](int end) {
      for (; k < p.slots() && p.slot_row[p.slot[k]] == i && p.slot_column[p.slot[k]] < end; ++k) {
        const int j = p.slot_column[p.slot[k]];
        if (p.entries() == p.row_start[i] || p.column.back() != j) add_entry(j);
      }
    };
    p.row_start.push_back(p.entries());
    add_entries_before(i);
    p.diagonal.push_back(p.entries());
    add_entry(i);
    add_entries_before(p.n);
  }
  p.row_start.push_back(p.entries());
  p.slot_start.push_back(k);
  return p;
}

}  // namespace

Pattern Pattern::from_csr(sunindextype n, const sunindextype* rowptr, const sunindextype* colind) {
  return with_entries(read_slots(n, rowptr, colind, kCsr));
}

Pattern Pattern::from_csc(sunindextype n, const sunindextype* colptr, const sunindextype* rowind) {
  Pattern pattern = read_slots(n, colptr, rowind, kCsc);
  std::swap(pattern.slot_row, pattern.slot_column);
  return with_entries(std::move(pattern));
}

Pattern Pattern::dense(sunindextype n) {
  check_slot_count(std::int64_t{checked_size(n)} * n);
  std::vector<sunindextype> colptr{0};
  std::vector<sunindextype> rowind;
  for (sunindextype j = 0; j < n; ++j) {
    for (sunindextype i = 0; i < n; ++i) rowind.push_back(i);
    colptr.push_back((j + 1) * n);
  }
  return from_csc(n, colptr.data(), rowind.data());
}

Pattern Pattern::with_rows_renamed(const std::vector<int>& name) const {
  Pattern renamed;
  renamed.n = n;
  renamed.slot_column = slot_column;
  for (const int i : slot_row) renamed.slot_row.push_back(name[i]);
  return with_entries(std::move(renamed));
}

bool Pattern::has_implicit_diagonal() const {
  const PatternView view = host_view();
  return !std::all_of(diagonal.begin(), diagonal.end(), [&](int e) { return view.stored(e); });
}

PatternView Pattern::host_view() const {
  PatternView view;
  bind(view, [](const int*& pointer, const std::vector<int>& array) { pointer = array.data(); });
  return view;
}

}  // namespace sungpu
