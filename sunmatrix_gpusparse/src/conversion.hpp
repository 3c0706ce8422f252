// Conversion of a matrix between CSR and DIA.
#pragma once

#include "matrix/matrix.hpp"

namespace sungpu {

// The *fill* of a DIA matrix is the number of values on its diagonals, divided by the number of
// entries of the original matrix. A DIA product reads 8 bytes for each value, whereas a CSR product
// reads 10 or 12 bytes for each entry. At a fill of 3, DIA thus takes twice as long as CSR, so by
// default to_dia() refuses a larger fill.
inline constexpr double kDefaultMaxFill = 3;

// The result starts with the stream and vector layout of `a`, but does not follow later changes to
// them. to_csr() and to_dia() wait until the values are copied.
Matrix to_csr(const Matrix& a);
Matrix to_dia(const Matrix& a, double max_fill);

}  // namespace sungpu
