// y = alpha A x + beta y on the CPU. Threads share out runs of rows, of one block or of many. A row
// is summed by one thread, so the bits do not depend on how many there are.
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
