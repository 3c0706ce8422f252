// Conversion to and from SUNDIALS' own sparse matrix, in CSR or CSC. Each function waits for its
// copy, and refuses any other kind of SUNMatrix.
#pragma once

#include <memory>

#include "matrix/matrix.hpp"

namespace sungpu {

// Returns a matrix of one block, with the same slots and values as `sparse`.
Matrix from_sparse(SUNMatrix sparse, std::shared_ptr<Executor> executor);

// In these two, `sparse` holds all blocks, and its rows and columns are numbered like the elements
// of the vectors of `a`. If either function refuses, its destination is unchanged.
void copy_from_sparse(Matrix& a, SUNMatrix sparse);
void copy_to_sparse(const Matrix& a, SUNMatrix sparse);

}  // namespace sungpu
