// Conversion to and from SUNDIALS' own sparse matrix, in CSR or CSC. Each function waits for its
// copy, and refuses any other kind of SUNMatrix.
#pragma once

#include <memory>

#include "matrix/matrix.hpp"

namespace sungpu {

// Returns a matrix of one block, which stores the same entries and values as `sparse`, in the same
// order.
Matrix from_sparse(SUNMatrix sparse, std::shared_ptr<Executor> executor);

// In copy_from_sparse() and copy_to_sparse(), `sparse` is the whole block-diagonal matrix. Its rows
// and columns are numbered like the elements of a vector that `a` multiplies. If either function
// refuses its arguments, its destination is unchanged.
void copy_from_sparse(Matrix& a, SUNMatrix sparse);
void copy_to_sparse(const Matrix& a, SUNMatrix sparse);

}  // namespace sungpu
