// The analysis for CSR-Adaptive (Greathouse and Daga, SC 2014). It cuts the rows into groups of
// about equal work, one for each thread block. The *terms* are the slots, numbered row by row.
#pragma once

#include <cstdint>
#include <vector>

#include "matrix/pattern.hpp"

namespace sungpu::cuda {

// Larger groups find more of a scattered x in the L1 cache, but wait longer at their barrier. On an
// H100, in us, for the benchmark's grid-7 and power-law:
//   threads x terms   128 x 8    256 x 8    256 x 12   512 x 8
//                     129, 173   132, 164   132, 163   147, 162
inline constexpr int kGroupThreads = 256;
inline constexpr int kTermsPerThread = 8;
inline constexpr int kStartsPerThread = 4;
inline constexpr int kGroupTerms = kGroupThreads * kTermsPerThread;
inline constexpr int kGroupRows = kGroupThreads * kStartsPerThread - 1;

// Consecutive whole rows, or one piece of a row with more than kGroupTerms terms.
struct alignas(8) RowGroup {
  int first_term, terms;
  int first_row, rows;
  int starts;  // the index of its first RowStarts
  int packed;  // the index of its PackedColumns, or -1
};

// NOLINTBEGIN(modernize-avoid-c-arrays): kernels read these, and std::array is not for the device

// Each group has a list of where its rows start, counted from the group's first term, which ends
// with the group's number of terms. This struct is the part of the list that one thread fetches.
struct alignas(8) RowStarts {
  std::uint16_t term[kStartsPerThread];
};

// The columns of a group, packed into 16 bits each. This is possible if they lie on at most kPages
// *pages*, which are aligned ranges of kPageSize columns. A stencil needs a page or two for each
// grid plane that it touches, however far apart the planes are. On an H100, packing takes grid-7
// from 149 to 132 us.
struct PackedColumns {
  static constexpr int kPages = 16;
  static constexpr int kPageBits = 12;
  static constexpr int kPageSize = 1 << kPageBits;

  // The codes that thread t fetches in one load: those of terms t, t + kGroupThreads, and so on.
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
