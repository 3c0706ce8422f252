#pragma once

#include <cstdint>

#include "matrix/matrix.hpp"

namespace sungpu {

// Writes one block as a general coordinate file, with duplicates added up, and waits for its
// values.
void write_matrix_market(const Matrix& matrix, std::int64_t block, const char* path);

}  // namespace sungpu
