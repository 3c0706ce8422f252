// Output of a matrix in the Matrix Market format.
#pragma once

#include <cstdint>

#include "matrix/matrix.hpp"

namespace sungpu {

// Writes one block as a general coordinate file, in which values that are stored for the same row
// and column are added up. The function waits for the stream.
void write_matrix_market(const Matrix& matrix, std::int64_t block, const char* path);

}  // namespace sungpu
