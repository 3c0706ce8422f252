// To and from SUNDIALS' own sparse matrix, in CSR or CSC. Each function waits for its copy, and
// refuses any other kind of SUNMatrix.
#pragma once

#include <memory>

#include "matrix/matrix.hpp"

namespace sungpu {

// One block, whose slots are those of `sparse`.
Matrix from_sparse(SUNMatrix sparse, std::shared_ptr<Executor> executor);

// `sparse` holds all blocks, with rows and columns in the order of a's vectors. If either function
// refuses, its destination is unchanged.
void copy_from_sparse(Matrix& a, SUNMatrix sparse);
void copy_to_sparse(const Matrix& a, SUNMatrix sparse);

}  // namespace sungpu
