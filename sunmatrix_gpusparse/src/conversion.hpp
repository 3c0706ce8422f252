// Conversion of a matrix between CSR and DIA.
#pragma once

#include "matrix/matrix.hpp"

namespace sungpu {

// The *fill* of a DIA matrix is its number of slots for each entry. A DIA product reads 8 bytes for
// each slot, and a CSR product 10 or 12 for each entry. At this fill DIA already takes twice as
// long, so to_dia refuses more by default.
inline constexpr double kDefaultMaxFill = 3;

// The result starts with the stream and vector layout of `a`, but does not follow later changes to
// them. Both functions wait until the values are copied.
Matrix to_csr(const Matrix& a);
Matrix to_dia(const Matrix& a, double max_fill);

}  // namespace sungpu
