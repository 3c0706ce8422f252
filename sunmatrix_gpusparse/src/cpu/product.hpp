// The product y = alpha A x + beta y on the CPU. Threads share out runs of rows, from one block or
// from many. Each row is summed by one thread, so the result does not depend on the number of
// threads.
#pragma once

#include <vector>

#include "core/batch_shape.hpp"
#include "matrix/operands.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::cpu {

class Product {
 public:
  explicit Product(const Pattern& pattern);

  void operator()(const MatrixView& a, BatchShape shape, const Operands& operands) const;

 private:
  Format format_;
  int diagonals_, pitch_;
  std::vector<int> run_start_;  // the first row of each run, and then n
};

}  // namespace sungpu::cpu
