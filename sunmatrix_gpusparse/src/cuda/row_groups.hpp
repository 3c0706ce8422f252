// The analysis for CSR-Adaptive (Greathouse and Daga, SC 2014): rows are cut into groups of about
// equal work, one for each thread block. A *term* is a slot, counted row by row.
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
  int starts;  // its first RowStarts
  int packed;  // its PackedColumns, or -1
};

// NOLINTBEGIN(modernize-avoid-c-arrays): kernels read these, and std::array is not for the device

// A group lists the first term of each row, counted from its own, and then its number of terms. A
// thread fetches this much of the list.
struct alignas(8) RowStarts {
  std::uint16_t term[kStartsPerThread];
};

// The columns of a group in 16 bits each, where they lie on few *pages* of x. A stencil needs a
// page or two for each plane that it touches, however far apart those are. On an H100 this takes
// grid-7 from 149 to 132 us.
struct PackedColumns {
  static constexpr int kPages = 16;
  static constexpr int kPageBits = 12;
  static constexpr int kPageSize = 1 << kPageBits;

  // Of thread t: terms t, t + kGroupThreads, ..., which it fetches in one load.
  struct alignas(16) Codes {
    std::uint16_t of_term[kTermsPerThread];  // page << kPageBits | column within that page
  };

  int page_start[kPages];
  Codes codes[kGroupThreads];
};

// NOLINTEND(modernize-avoid-c-arrays)

// Its pieces are the groups first_piece, ..., first_piece + pieces - 1.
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
