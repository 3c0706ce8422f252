#include "matrix/pattern.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/error.hpp"

namespace sungpu {
namespace {

// Kernels use `int` for indices within a block. A block may use only half of the range of `int`.
// The rest is kept free for the diagonal entries that the caller left out, and for loop counters
// that run past the end.
constexpr std::int64_t kMostPerBlock = std::numeric_limits<int>::max() / 2;

// The names that messages use for a compressed format's arrays and indices. The *major* index is
// the row in CSR and the column in CSC; the *minor* index is the other one.
struct Words {
  const char *pointers, *indices, *major, *minor;
};
constexpr Words kCsr{"rowptr", "colind", "row", "column"};
constexpr Words kCsc{"colptr", "rowind", "column", "row"};

int checked_size(std::int64_t n, const char* name = "the block size") {
  require(n >= 1, name, " must be at least 1, not ", n);
  require(n < kMostPerBlock, name, " ", n, " is not below the limit of ", kMostPerBlock);
  return static_cast<int>(n);
}

void check_slot_count(std::int64_t slots) {
  require(slots <= kMostPerBlock, "a block has ", slots, " stored values, more than the limit of ",
          kMostPerBlock);
}

// Validates the caller's arrays, and finds the row and column of each stored value (slot). Messages
// number rows and columns from the caller's index base.
Pattern read_slots(const Compressed& arrays) {
  Pattern pattern;
  const bool square = arrays.rows == arrays.columns;
  pattern.n = square ? checked_size(arrays.rows) : checked_size(arrays.rows, "the number of rows");
  pattern.columns = checked_size(arrays.columns, "the number of columns");
  pattern.format = arrays.format;

  const bool by_rows = arrays.format == Format::csr;
  const Words& words = by_rows ? kCsr : kCsc;
  const int major_size = by_rows ? pattern.n : pattern.columns;
  const int minor_size = by_rows ? pattern.columns : pattern.n;
  const int base = arrays.base;
  require(base == 0 || base == 1, "the index base must be 0 or 1, not ", base);
  const char* reminder = base == 0 ? ": patterns are zero-based" : ": this pattern is one-based";

  const sunindextype* pointers = non_null(arrays.pointers, words.pointers);
  require(pointers[0] == base, words.pointers, "[0] is ", pointers[0], ", but must be ", base,
          reminder);
  for (int i = 0; i < major_size; ++i) {
    require(pointers[i] <= pointers[i + 1], words.pointers, " decreases at ", words.major, " ",
            i + base, ", from ", pointers[i], " to ", pointers[i + 1]);
  }
  const sunindextype slots = pointers[major_size] - base;
  check_slot_count(slots);
  if (slots > 0) non_null(arrays.indices, words.indices);

  pattern.pointers.assign(pointers, pointers + major_size + 1);
  for (int& pointer : pattern.pointers) pointer -= base;
  std::vector<int>& slot_major = by_rows ? pattern.slot_row : pattern.slot_column;
  std::vector<int>& slot_minor = by_rows ? pattern.slot_column : pattern.slot_row;
  slot_major.reserve(slots);
  slot_minor.reserve(slots);
  const int other_base_only = base == 0 ? minor_size : 0;
  for (int i = 0; i < major_size; ++i) {
    for (int k = pattern.pointers[i]; k < pattern.pointers[i + 1]; ++k) {
      const sunindextype index = arrays.indices[k];
      require(index >= base && index < minor_size + base, words.major, " ", i + base, " has ",
              words.minor, " ", index, ", outside ", base, " to ", minor_size - 1 + base,
              index == other_base_only ? reminder : "");
      slot_major.push_back(i);
      slot_minor.push_back(static_cast<int>(index - base));
    }
  }
  return pattern;
}

// Returns the distance between the starts of consecutive diagonals in DIA. Long diagonals are
// padded so that each starts on a 128-byte cache line. Short diagonals are not padded, because the
// padding would be a large part of their size.
int pitch_for(int n) {
  constexpr int kValuesPerCacheLine = 16;
  return n < 8 * kValuesPerCacheLine ? n : ceil_div(n, kValuesPerCacheLine) * kValuesPerCacheLine;
}

std::vector<int> checked_offsets(int n, sunindextype count, const sunindextype* offsets) {
  require(count >= 0 && count < 2 * n, "a block of size ", n, " has from 0 to ", 2 * n - 1,
          " diagonals, not ", count);
  check_slot_count(std::int64_t{count} * pitch_for(n));
  if (count == 0) return {};
  non_null(offsets, "offsets");
  for (sunindextype d = 0; d < count; ++d) {
    require(offsets[d] > -n && offsets[d] < n, "offsets[", d, "] is ", offsets[d], ", outside ",
            1 - n, " to ", n - 1);
  }
  std::vector<int> sorted(offsets, offsets + count);
  std::sort(sorted.begin(), sorted.end());
  const auto repeated = std::adjacent_find(sorted.begin(), sorted.end());
  if (repeated != sorted.end()) fail(Fault::bad_argument, "the offset ", *repeated, " is repeated");
  return {offsets, offsets + count};
}

// Returns the indices in `slots`, sorted by key[index] with a stable counting sort. Every key must
// be below n.
std::vector<int> sorted_by(const std::vector<int>& key, const std::vector<int>& slots, int n) {
  assert(std::all_of(slots.begin(), slots.end(), [&](int k) { return key[k] >= 0 && key[k] < n; }));
  std::vector<int> next(n + 1, 0);
  for (const int slot : slots) ++next[key[slot] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> sorted(slots.size());
  for (const int slot : slots) sorted[next[key[slot]]++] = slot;
  return sorted;
}

// Returns the indices (slots) of the stored values, sorted by row and then by column. DIA's
// padding, which lies outside the block, is left out.
std::vector<int> sorted_slots(const Pattern& p) {
  std::vector<int> slots;
  slots.reserve(p.slots());
  for (int k = 0; k < p.slots(); ++k) {
    if (p.slot_row[k] != kPadding) slots.push_back(k);
  }
  const auto before = [&](int a, int b) {
    return std::tie(p.slot_row[a], p.slot_column[a]) < std::tie(p.slot_row[b], p.slot_column[b]);
  };
  if (std::is_sorted(slots.begin(), slots.end(), before)) return slots;
  return sorted_by(p.slot_row, sorted_by(p.slot_column, slots, p.columns), p.n);
}

// Like sorted_slots, but for DIA, where only the diagonals have to be sorted.
std::vector<int> sorted_diagonal_slots(const Pattern& p) {
  std::vector<int> rising(p.diagonals());
  std::iota(rising.begin(), rising.end(), 0);
  std::sort(rising.begin(), rising.end(),
            [&](int a, int b) { return p.offsets[a] < p.offsets[b]; });
  std::vector<int> slots;
  slots.reserve(p.slots());
  for (int i = 0; i < p.n; ++i) {
    for (const int d : rising) {
      if (i + p.offsets[d] >= 0 && i + p.offsets[d] < p.n) slots.push_back(d * p.pitch + i);
    }
  }
  return slots;
}

// Completes a pattern in which only the row and column of each stored value (slot) are known. It
// lists the distinct (row, column) pairs, which are the entries, and the slots of each entry.
Pattern with_entries(Pattern p) {
  p.slot = p.format == Format::dia ? sorted_diagonal_slots(p) : sorted_slots(p);
  const auto terms = static_cast<int>(p.slot.size());
  p.column.reserve(terms + p.n);
  p.slot_start.reserve(terms + p.n + 1);

  int k = 0;
  const auto add_entry = [&](int j) {
    p.column.push_back(j);
    p.slot_start.push_back(k);
  };
  for (int i = 0; i < p.n; ++i) {
    const auto add_entries_before = [&](int end) {
      for (; k < terms && p.slot_row[p.slot[k]] == i && p.slot_column[p.slot[k]] < end; ++k) {
        const int j = p.slot_column[p.slot[k]];
        if (p.entries() == p.row_start[i] || p.column.back() != j) add_entry(j);
      }
    };
    p.row_start.push_back(p.entries());
    if (p.square()) {
      add_entries_before(i);
      p.diagonal.push_back(p.entries());
      add_entry(i);
    }
    add_entries_before(p.columns);
    assert(std::adjacent_find(p.column.begin() + p.row_start[i], p.column.end(),
                              std::greater_equal<>()) == p.column.end());
    assert(!p.square() || p.column[p.diagonal[i]] == i);
  }
  assert(k == terms);  // every slot but the padding belongs to an entry
  p.row_start.push_back(p.entries());
  p.slot_start.push_back(k);
  p.in_order = terms == p.slots() && p.has_one_slot_per_entry() &&
               std::is_sorted(p.slot.begin(), p.slot.end());
  return p;
}

}  // namespace

Pattern Pattern::from_compressed(const Compressed& arrays) {
  return with_entries(read_slots(arrays));
}

Pattern Pattern::from_csr(sunindextype n, const sunindextype* rowptr, const sunindextype* colind) {
  return from_compressed({Format::csr, n, n, rowptr, colind});
}

Pattern Pattern::dense(sunindextype rows, sunindextype columns) {
  check_slot_count(std::int64_t{checked_size(rows)} * checked_size(columns));
  std::vector<sunindextype> colptr{0};
  std::vector<sunindextype> rowind;
  for (sunindextype j = 0; j < columns; ++j) {
    for (sunindextype i = 0; i < rows; ++i) rowind.push_back(i);
    colptr.push_back((j + 1) * rows);
  }
  return from_compressed({Format::csc, rows, columns, colptr.data(), rowind.data()});
}

Pattern Pattern::from_diagonals(sunindextype n, sunindextype count, const sunindextype* offsets) {
  Pattern p;
  p.n = p.columns = checked_size(n);
  p.format = Format::dia;
  p.pitch = pitch_for(p.n);
  p.offsets = checked_offsets(p.n, count, offsets);
  p.slot_row.assign(p.offsets.size() * p.pitch, kPadding);
  p.slot_column = p.slot_row;
  for (int d = 0; d < p.diagonals(); ++d) {
    const int offset = p.offsets[d];
    for (int i = std::max(0, -offset); i < std::min(p.n, p.n - offset); ++i) {
      p.slot_row[d * p.pitch + i] = i;
      p.slot_column[d * p.pitch + i] = i + offset;
    }
  }
  return with_entries(std::move(p));
}

Pattern Pattern::with_rows_renamed(const std::vector<int>& name) const {
  assert(name.size() == static_cast<std::size_t>(n));
  Pattern renamed;
  renamed.n = n;
  renamed.columns = columns;
  renamed.slot_column = slot_column;
  for (const int i : slot_row) renamed.slot_row.push_back(i == kPadding ? kPadding : name[i]);
  return with_entries(std::move(renamed));
}

bool Pattern::has_implicit_diagonal() const {
  const PatternView view = host_view();
  return !std::all_of(diagonal.begin(), diagonal.end(), [&](int e) { return view.stored(e); });
}

std::size_t Pattern::bytes() const {
  PatternView view;
  std::size_t total = 0;
  bind(view, [&](const int*& /*pointer*/, const std::vector<int>& array) {
    total += sizeof(int) * array.size();
  });
  return total;
}

PatternView Pattern::host_view() const {
  PatternView view;
  bind(view, [](const int*& pointer, const std::vector<int>& array) { pointer = array.data(); });
  return view;
}

}  // namespace sungpu
