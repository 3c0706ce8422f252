// The Matrix Market reader refuses a file properly, or returns finite entries within the matrix.
#include "mtxsolve/matrix_market.hpp"

#include <cmath>

#include "fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using fuzz::expect;
  const auto matrix = fuzz::unless_refused(fuzz::save("a.mtx", fuzz::as_text(data, size)),
                                           mtxsolve::read_matrix_market);
  if (!matrix) return 0;
  expect(matrix->entries.size() <= size, "memory is bounded by the size of the file");
  for (const auto& [row, column, value] : matrix->entries) {
    expect(row >= 0 && row < matrix->rows && column >= 0 && column < matrix->columns,
           "entries lie within the matrix");
    expect(std::isfinite(value), "values are finite");
  }
  return 0;
}
