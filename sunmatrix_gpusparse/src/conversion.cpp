#include "matrix/conversion.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace sungpu {
namespace {

Matrix with_pattern(const Matrix& a, Pattern pattern) {
  const BatchShape shape = a.structure()->shape();
  const auto structure = std::make_shared<Structure>(
      std::move(pattern), shape.blocks, make_executor_like(*a.structure()->executor()));
  structure->set_unknown_major(shape.unknown_major);
  Matrix result(structure);
  result.scale_add(1, a);
  structure->executor()->wait();
  return result;
}

}  // namespace

Matrix to_csr(const Matrix& a) {
  const Pattern& pattern = a.structure()->pattern();
  std::vector<sunindextype> rowptr(pattern.n + 1);
  std::vector<sunindextype> colind;
  colind.reserve(pattern.entries());
  pattern.host_view().for_each_entry(/*with_implicit=*/false, [&](int i, int j, int /*entry*/) {
    ++rowptr[i + 1];
    colind.push_back(j);
  });
  std::partial_sum(rowptr.begin(), rowptr.end(), rowptr.begin());
  return with_pattern(a, Pattern::from_compressed({Format::csr, pattern.n, pattern.columns,
                                                   rowptr.data(), colind.data()}));
}

Matrix to_dia(const Matrix& a, double max_fill) {
  a.structure()->require_square("DIA");
  require(max_fill >= 1, "max_fill must be at least 1, or 0 for the default, not ", max_fill);
  const Pattern& pattern = a.structure()->pattern();
  const int n = pattern.n;
  std::vector<bool> occupied(2 * n - 1);
  int entries = 0;
  pattern.host_view().for_each_entry(/*with_implicit=*/false, [&](int i, int j, int /*entry*/) {
    occupied[j - i + n - 1] = true;
    ++entries;
  });
  std::vector<sunindextype> offsets;
  for (int offset = 1 - n; offset < n; ++offset) {
    if (occupied[offset + n - 1]) offsets.push_back(offset);
  }

  const auto count = static_cast<sunindextype>(offsets.size());
  const double fill = static_cast<double>(count) * n / std::max(entries, 1);
  require(fill <= max_fill, "the ", entries, " entries lie on ", count, " diagonals, which hold ",
          fill, " times as many values; max_fill is ", max_fill);
  return with_pattern(a, Pattern::from_diagonals(n, count, offsets.data()));
}

}  // namespace sungpu
