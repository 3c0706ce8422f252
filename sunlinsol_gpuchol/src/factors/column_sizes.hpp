// Computes the size of a column, as factors/factor_check.hpp defines it, for kernels that read the
// values directly from the matrix.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/tables.hpp"
#include "matrix/matrix.hpp"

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

  // Both pointers are null for Cholesky, which takes the sizes from the diagonal.
  const int* start;
  const Entry* entries;
};

inline Tables<Columns> columns_of(const Structure& structure) {
  const auto build = [&](Columns& columns, TableUpload& upload) {
    const PatternView pattern = structure.pattern().host_view();
    std::vector<int> start(pattern.n + 1, 0);
    for (int entry = 0; entry < pattern.entries(); ++entry) ++start[pattern.column[entry] + 1];
    std::partial_sum(start.begin(), start.end(), start.begin());
    upload.add(columns.start, start);

    std::vector<Columns::Entry> entries(pattern.entries());
    for (int i = 0; i < pattern.n; ++i) {
      for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
        entries[start[pattern.column[entry]]++] = {pattern.source(entry), i};
      }
    }
    upload.add(columns.entries, entries);
  };
  return {structure.executor(), {structure.pattern().serial}, build};
}

}  // namespace sungpu::pivoting
