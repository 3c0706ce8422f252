// Computes the size of a column, as factors/factor_check.hpp defines it, for kernels that read the
// values directly from the matrix.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"
#include "symbolic/grouping.hpp"

namespace sungpu::pivoting {

// The entries of a pattern, column by column.
struct Columns {
  struct Entry {
    Source source;
    int row;
  };

  SUNGPU_HOST_DEVICE double size(const MatrixView& a, std::int64_t block, int j) const {
    if (start == nullptr)
      return std::sqrt(std::fabs(a.shifted(block, a.pattern.diagonal[j], true)));
    double sum = 0;
    for (int k = start[j]; k < start[j + 1]; ++k) {
      sum += std::fabs(a.shifted(block, entries[k].source, entries[k].row == j));
    }
    return sum;
  }

  // Both pointers are null for Cholesky, where a column's size is the square root of its diagonal
  // entry.
  const int* start;
  const Entry* entries;
};

inline Tables<Columns> columns_of(const Structure& structure) {
  const auto build = [&](Columns& columns, TableUpload& upload) {
    const PatternView pattern = structure.pattern().host_view();
    std::vector<int> start;
    std::vector<Columns::Entry> entries;
    symbolic::group_items(pattern.n, start, entries, [&](const auto& add) {
      for (int i = 0; i < pattern.n; ++i) {
        for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
          add(pattern.column[entry], Columns::Entry{pattern.source(entry), i});
        }
      }
    });
    upload.add(columns.start, start);
    upload.add(columns.entries, entries);
  };
  return {structure.executor(), {structure.pattern().serial}, build};
}

}  // namespace sungpu::pivoting
