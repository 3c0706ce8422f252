// The analysis for CSR-Adaptive (Greathouse and Daga, SC 2014). It cuts the rows into groups of
// about equal work, one for each thread block. The *terms* are a block's stored values, numbered
// row by row.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/pattern.hpp"

namespace sungpu::cuda {

// The size of a group is a compromise. If the columns are scattered, a larger group finds more
// elements of x in the L1 cache, but its threads wait longer at their barrier. The table gives the
// times in us on an H100. Each pair is for the benchmark's matrices grid-7 and power-law.
//   threads x terms   128 x 8    256 x 8    256 x 12   512 x 8
//                     129, 173   132, 164   132, 163   147, 162
inline constexpr int kGroupThreads = 256;
inline constexpr int kTermsPerThread = 8;
inline constexpr int kStartsPerThread = 4;
inline constexpr int kGroupTerms = kGroupThreads * kTermsPerThread;
inline constexpr int kGroupRows = kGroupThreads * kStartsPerThread - 1;

// The work of one thread block. It is either some consecutive whole rows, or one *piece* of a row
// that has more than kGroupTerms stored values.
struct alignas(8) RowGroup {
  int first_term, terms;
  int first_row, rows;
  int starts;  // the index of its first RowStarts
  int packed;  // the index of its PackedColumns, or -1
};

// NOLINTBEGIN(modernize-avoid-c-arrays): kernels read these, and std::array is not for the device

// Each group has a list of the indices at which its rows start, counted from the group's first
// stored value. The last element of the list is the group's number of values. This struct is the
// part of the list that one thread fetches.
struct alignas(8) RowStarts {
  std::uint16_t term[kStartsPerThread];
};

// The columns of a group, packed into 16 bits each. This is possible if they lie on at most kPages
// *pages*, which are aligned ranges of kPageSize columns. A stencil needs a page or two for each
// grid plane that it touches, however far apart the planes are. On an H100, packing cuts the time
// for the benchmark's matrix grid-7 from 149 to 132 us.
struct PackedColumns {
  static constexpr int kPages = 16;
  static constexpr int kPageBits = 12;
  static constexpr int kPageSize = 1 << kPageBits;

  // The packed columns that thread t fetches in one load. They belong to the group's stored values
  // number t, t + kGroupThreads, and so on.
  struct alignas(16) Codes {
    std::uint16_t of_term[kTermsPerThread];  // page << kPageBits | column within that page
  };

  int page_start[kPages];
  Codes codes[kGroupThreads];
};

// NOLINTEND(modernize-avoid-c-arrays)

// A row that is too long for one group. Its pieces are consecutive groups, from first_piece on.
struct LongRow {
  int row, first_piece, pieces;
};

struct RowGroups {
  explicit RowGroups(const Pattern& pattern);

  std::vector<RowGroup> groups;  // the pieces come first
  int pieces = 0;
  std::vector<LongRow> long_rows;
  std::vector<RowStarts> starts;
  std::vector<PackedColumns> packed;
};

}  // namespace sungpu::cuda
