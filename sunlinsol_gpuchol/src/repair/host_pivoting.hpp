// Sparse LU with exchanges, of one block at a time on the host, by KLU.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "matrix.hpp"

namespace sungpu::repair {

struct PivotedBlock {
  int verdict = 0;
  std::vector<int> pivot_row, pivot_column;
  std::vector<int> column_exponent;  // of its scaling

  // As repaired_set.hpp lays them out.
  std::vector<double> reals;
  std::vector<int> integers;
};

class HostPivoting {
 public:
  explicit HostPivoting(std::shared_ptr<const Structure> structure);
  HostPivoting(const HostPivoting&) = delete;
  HostPivoting& operator=(const HostPivoting&) = delete;
  ~HostPivoting();

  // Waits for the block's values. Unless the verdict is kRepaired, the rest means nothing.
  PivotedBlock factor(const MatrixView& a, std::int64_t block);

 private:
  class Klu;

  std::shared_ptr<const Structure> structure_;
  std::vector<std::vector<std::pair<int, int>>> columns_;  // the row and number of each entry
  std::unique_ptr<Klu> klu_;
};

}  // namespace sungpu::repair
