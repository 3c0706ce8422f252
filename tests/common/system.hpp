// Batches of matrices to test with, and plain references that share nothing with the library.
#pragma once

#include <cstddef>
#include <vector>

#include "support/handles.hpp"

namespace tests {

struct System {
  enum class Format { csr, csc, dense };

  std::size_t nnz() const { return indices.size(); }
  std::size_t length() const { return std::size_t{1} * blocks * n; }
  double* block(int b) { return values.data() + b * nnz(); }

  // Calls visit(row, column, slot) for each stored value of a block.
  template <class Visit>
  void for_each_slot(const Visit& visit) const {
    for (int outer = 0; outer < n; ++outer) {
      for (sunindextype k = pointers[outer]; k < pointers[outer + 1]; ++k) {
        const int inner = static_cast<int>(indices[k]);
        visit(format == Format::csr ? outer : inner, format == Format::csr ? inner : outer, k);
      }
    }
  }

  support::Matrix matrix(SUNMemoryType memory, SUNContext context,
                         SUNMemoryHelper helper = nullptr) const;

  // These two reference routines work with A + shift I.
  std::vector<double> multiply(const std::vector<double>& x, double shift = 0) const;
  std::vector<double> solve_with_klu(std::vector<double> b, double shift = 0) const;

  // The worst |b - A x| / (|A| |x| + |b|) of any row; infinite if one is not a number.
  double backward_error(const std::vector<double>& x, const std::vector<double>& b) const;

  int blocks = 1;
  int n = 0;
  std::vector<sunindextype> pointers, indices;
  std::vector<double> values;
  Format format = Format::csr;
};

struct RandomOptions {
  double density = 0.3;
  System::Format format = System::Format::csr;
  bool symmetric = false;
  bool messy = false;          // unsorted, with duplicates
  bool diagonal_gaps = false;  // some diagonal entries are not stored
};

// Each block has values of its own, with a positive, dominant diagonal where that is stored.
System random_system(int blocks, int n, const RandomOptions& options = {});

// I + c L for the Laplacian L of a grid, with a c for each block.
System grid_system(int blocks, int nx, int ny, int nz);

// Returns a batch of copies of one full block, whose values are given row by row.
System full_system(int blocks, int n, const std::vector<double>& rows);

std::vector<double> random_vector(std::size_t length, unsigned seed = 1);

// Converts a vector between the block-major and the unknown-major layout.
std::vector<double> transposed(const std::vector<double>& values, std::size_t rows);

// The largest difference over the largest expected value; infinite if one is not a number.
double relative_error(const std::vector<double>& actual, const std::vector<double>& expected);

}  // namespace tests
