// The sparsity pattern that all blocks share.
//
// A *slot* is the index of a stored value, in the caller's order. An *entry* is a distinct (row,
// column). Entries are sorted and include the whole diagonal, so analysis and kernels see one
// canonical CSR pattern, however the caller wrote it.
//
// An entry usually has one slot. It has several if the caller gave duplicates, which add up. A
// diagonal entry that the caller left out has none, and its value is the matrix's *implicit
// diagonal*. A rectangular matrix has only the entries that it stores. In DIA, a slot that falls
// outside the block is *padding*: it belongs to no entry, and its value is ignored.
#pragma once

#include <sundials/sundials_types.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/portability.hpp"
#include "core/serial.hpp"

namespace sungpu {

// The order in which a block's values are stored.
enum class Format { csr, csc, dia, unordered };

// The value of `slot_row` and `slot_column` for a DIA value that lies outside the block.
inline constexpr int kPadding = -1;

// How a kernel's table refers to an entry, that is, to one (row, column) of the pattern. An entry
// usually has one stored value. `code` is then that value's index (its slot), which saves the
// kernel two dependent loads. An entry has several stored values if the caller listed it more than
// once, and none if it is a diagonal entry that the caller left out. In those two cases `code` is
// the bitwise complement of the entry's number, and so is negative.
struct Source {
  int code;
};

// The arrays of a Pattern, in the memory of the kernel that reads them.
struct PatternView {
  int n = 0;
  int slots = 0;
  bool in_order = false;  // whether entry k has exactly the slot k, as in sorted CSR
  const int* offsets = nullptr;
  const int* pointers = nullptr;
  const int* slot_row = nullptr;
  const int* slot_column = nullptr;
  const int* row_start = nullptr;
  const int* column = nullptr;
  const int* diagonal = nullptr;
  const int* slot_start = nullptr;
  const int* slot = nullptr;

  SUNGPU_HOST_DEVICE int entries() const { return row_start[n]; }
  SUNGPU_HOST_DEVICE bool stored(int entry) const {
    return slot_start[entry] < slot_start[entry + 1];
  }

  SUNGPU_HOST_DEVICE bool padding(int k) const { return slot_row[k] == kPadding; }

  // The stored values of row i have the indices slot[k], for first_term(i) <= k < first_term(i +
  // 1). In CSR, that range of k is itself the range of the row's values.
  SUNGPU_HOST_DEVICE int first_term(int i) const { return slot_start[row_start[i]]; }

  // Returns the index of the entry's first stored value, or -1 if it has none. If an entry has
  // several stored values, anything that is added to the entry goes to the first.
  SUNGPU_HOST_DEVICE int first_slot(int entry) const {
    return stored(entry) ? slot[slot_start[entry]] : -1;
  }

  Source source(int entry) const {
    return {slot_start[entry + 1] - slot_start[entry] == 1 ? first_slot(entry) : ~entry};
  }

  // Returns the number of the entry at (i, j), or -1 if the pattern has no entry there.
  SUNGPU_HOST_DEVICE int find(int i, int j) const {
    const int last = row_start[i + 1] - 1;
    const int entry = first_at_least(column, row_start[i], last, j);
    return entry <= last && column[entry] == j ? entry : -1;
  }

  // Calls visit(i, j, entry) for the entries in sorted order. Diagonal entries that the caller left
  // out of the pattern are skipped unless `with_implicit` is true.
  template <class Visit>
  void for_each_entry(bool with_implicit, const Visit& visit) const {
    for (int i = 0; i < n; ++i) {
      for (int entry = row_start[i]; entry < row_start[i + 1]; ++entry) {
        if (with_implicit || stored(entry)) visit(i, column[entry], entry);
      }
    }
  }
};

// The values of all blocks, as kernels read them.
struct MatrixView {
  PatternView pattern;
  const double* values = nullptr;
  double implicit_diagonal = 0;

  // The solver factors scale * A + shift * I without storing that matrix. All other code leaves
  // `scale` and `shift` at their defaults.
  double scale = 1, shift = 0;

  // Only the kernels that factor a list of blocks support these two arrays. `scales` gives each
  // block a scale of its own. `mass` replaces I by a constant matrix with the same pattern, which
  // must then be sorted CSR with a whole diagonal, so that an entry and its slot have one number.
  const double* scales = nullptr;
  const double* mass = nullptr;

  SUNGPU_HOST_DEVICE double scale_of(std::int64_t block) const {
    return scales != nullptr ? scales[block] : scale;
  }

  SUNGPU_HOST_DEVICE const double* block_values(std::int64_t block) const {
    return values + block * pattern.slots;
  }

  SUNGPU_HOST_DEVICE double value(std::int64_t block, int entry) const {
    if (pattern.in_order) return block_values(block)[entry];
    const int first = pattern.slot_start[entry];
    const int end = pattern.slot_start[entry + 1];
    if (first == end) return implicit_diagonal;
    const double* stored = block_values(block);
    double sum = stored[pattern.slot[first]];
    for (int k = first + 1; k < end; ++k) sum += stored[pattern.slot[k]];
    return sum;
  }

  SUNGPU_HOST_DEVICE double value(std::int64_t block, Source source) const {
    return source.code >= 0 ? block_values(block)[source.code] : value(block, ~source.code);
  }

  // The value of scale * A + shift * I at an entry, which is given by its number or as a Source.
  SUNGPU_HOST_DEVICE double shifted(std::int64_t block, int entry, bool on_diagonal) const {
    const double constant = mass != nullptr ? shift * mass[entry] : on_diagonal ? shift : 0;
    return scale_of(block) * value(block, entry) + constant;
  }
  SUNGPU_HOST_DEVICE double shifted(std::int64_t block, Source source, bool on_diagonal) const {
    return scale * value(block, source) + (on_diagonal ? shift : 0);
  }

  // The same matrix, read from a copy of its pattern or of its values.
  MatrixView from(const PatternView& other_pattern, const double* other_values) const {
    return {other_pattern, other_values, implicit_diagonal, scale, shift, scales, mass};
  }
};

// A caller's CSR or CSC arrays.
struct Compressed {
  Format format;
  sunindextype rows, columns;
  const sunindextype *pointers, *indices;
  int base = 0;  // the index base of both arrays
};

struct Pattern {
  // These functions validate their arguments. A message names the row or column that is at fault.
  static Pattern from_compressed(const Compressed& arrays);
  static Pattern from_csr(sunindextype n, const sunindextype* rowptr, const sunindextype* colind);
  static Pattern dense(sunindextype rows, sunindextype columns);
  static Pattern from_diagonals(sunindextype n, sunindextype count, const sunindextype* offsets);

  // Returns a pattern whose values are stored in the same order, but in which row i has become row
  // name[i]. Its format is `unordered`, so it has no `pointers`.
  Pattern with_rows_renamed(const std::vector<int>& name) const;

  int slots() const { return static_cast<int>(slot_row.size()); }
  int entries() const { return static_cast<int>(column.size()); }
  int diagonals() const { return static_cast<int>(offsets.size()); }
  bool square() const { return n == columns; }
  bool has_implicit_diagonal() const;
  bool has_one_slot_per_entry() const { return slots() == entries() && !has_implicit_diagonal(); }
  std::size_t bytes() const;

  // Whether the two patterns store the same (row, column) pairs in the same order.
  bool same_slots(const Pattern& other) const {
    return n == other.n && slot_row == other.slot_row && slot_column == other.slot_column;
  }

  // Sets the sizes in `view`, and calls visit(pointer, array) for each array and its pointer in
  // `view`.
  template <class Visit>
  void bind(PatternView& view, const Visit& visit) const {
    view.n = n;
    view.slots = slots();
    view.in_order = in_order;
    visit(view.offsets, offsets);
    visit(view.pointers, pointers);
    visit(view.slot_row, slot_row);
    visit(view.slot_column, slot_column);
    visit(view.row_start, row_start);
    visit(view.column, column);
    visit(view.diagonal, diagonal);
    visit(view.slot_start, slot_start);
    visit(view.slot, slot);
  }
  PatternView host_view() const;

  Serial serial = Serial::none;  // set if the pattern is cached (pattern_cache.hpp)
  int n = 0;                     // rows
  int columns = 0;
  Format format = Format::unordered;
  int pitch = 0;  // in DIA, slot d * pitch + i is at (i, i + offsets[d])
  std::vector<int> offsets;
  std::vector<int> pointers;               // the caller's rowptr or colptr, from 0
  std::vector<int> slot_row, slot_column;  // of each slot
  std::vector<int> row_start, column;      // the entries, as CSR
  std::vector<int> diagonal;               // the entry at (i, i)
  std::vector<int> slot_start, slot;       // the slots of each entry, in rising order
  bool in_order = false;                   // see PatternView
};

}  // namespace sungpu
