// The same matrix in another of our formats.
#pragma once

#include "matrix/matrix.hpp"

namespace sungpu {

// A DIA product moves 8 bytes for each slot, and a CSR product 10 or 12 for each entry: at this
// fill DIA takes twice the time, and there is no point in going further.
inline constexpr double kDefaultMaxFill = 3;

// Each result has settings of its own, which start as a's. Both wait for the values.
Matrix to_csr(const Matrix& a);
Matrix to_dia(const Matrix& a, double max_fill);

}  // namespace sungpu
