// A matrix of any format and shape as a plain list of its slots, and a fixture that checks the
// library against that list. Values are small whole numbers, whose sums are exact in any order.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "common/solver_test.hpp"

namespace tests {

inline std::vector<double> whole_numbers(std::size_t count, unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(random() % 19) - 9;
  return values;
}

struct Listed {
  struct Slot {
    int row, column;  // -1 for padding
  };

  // Row i has lengths[i] slots, unsorted and perhaps repeated, within `reach` of its diagonal.
  static Listed with_rows(int blocks, int columns, const std::vector<int>& lengths, int reach) {
    Listed a{blocks, static_cast<int>(lengths.size()), columns, {}, {}};
    std::minstd_rand random(a.rows);
    for (int i = 0; i < a.rows; ++i) {
      for (int k = 0; k < lengths[i]; ++k) {
        a.slots.push_back({i, static_cast<int>((i + random() % reach) % columns)});
      }
    }
    a.values = whole_numbers(blocks * a.slots.size(), columns);
    return a;
  }

  std::size_t x_length() const { return std::size_t{1} * blocks * columns; }
  std::size_t y_length() const { return std::size_t{1} * blocks * rows; }

  // alpha (A + shift I) x + beta y.
  std::vector<double> times(const std::vector<double>& x, double alpha = 1, double shift = 0,
                            double beta = 0, std::vector<double> y = {}) const {
    y.resize(y_length());
    for (std::size_t k = 0; k < y.size(); ++k) {
      y[k] = beta * y[k] + (shift != 0 ? alpha * shift * x[k] : 0);
    }
    const double* value = values.data();
    for (std::size_t b = 0; b < static_cast<std::size_t>(blocks); ++b) {
      for (const auto [i, j] : slots) {
        if (i >= 0) y[b * rows + i] += alpha * *value * x[b * columns + j];
        ++value;
      }
    }
    return y;
  }

  int blocks, rows, columns;
  std::vector<Slot> slots;
  std::vector<double> values;
};

// The slots of a Listed, but for its padding, gathered by rows or by columns.
struct CompressedArrays {
  CompressedArrays(const Listed& a, SUNGpuSparseFormat format, int base = 0) {
    const bool by_rows = format == SUNGPUSPARSE_CSR;
    std::vector<std::vector<std::size_t>> slots_by_major(by_rows ? a.rows : a.columns);
    for (std::size_t k = 0; k < a.slots.size(); ++k) {
      if (a.slots[k].row >= 0)
        slots_by_major[by_rows ? a.slots[k].row : a.slots[k].column].push_back(k);
    }
    std::vector<std::size_t> order;
    pointers.push_back(base);
    for (const auto& slots : slots_by_major) {
      order.insert(order.end(), slots.begin(), slots.end());
      pointers.push_back(static_cast<sunindextype>(order.size()) + base);
    }
    for (const std::size_t k : order) {
      indices.push_back((by_rows ? a.slots[k].column : a.slots[k].row) + base);
    }
    for (int b = 0; b < a.blocks; ++b) {
      for (const std::size_t k : order) values.push_back(a.values[b * a.slots.size() + k]);
    }
  }

  std::vector<sunindextype> pointers, indices;
  std::vector<double> values;
};

class ListedTest : public SolverTest {
 protected:
  support::Matrix compressed(const Listed& a, SUNGpuSparseFormat format = SUNGPUSPARSE_CSR,
                             int base = 0) const {
    const CompressedArrays arrays(a, format, base);
    support::Matrix A = own(SUNMatrix_GpuSparseCompressed(
        a.blocks, a.rows, a.columns, format, base, arrays.pointers.data(), arrays.indices.data(),
        memory(), nullptr, nullptr, context()));
    support::check(SUNMatrix_GpuSparse_SetValues(A.get(), arrays.values.data()));
    return A;
  }

  // A x, into a y full of NaN.
  std::vector<double> product(const support::Matrix& A, const std::vector<double>& x) const {
    const support::Vector y = poisoned(std::size_t{1} * SUNMatrix_GpuSparse_NumBlocks(A.get()) *
                                       SUNMatrix_GpuSparse_BlockSize(A.get()));
    support::check(SUNMatMatvec(A.get(), vector(x).get(), y.get()));
    return values_of(y.get());
  }

  // That A is c a + shift I.
  void expect_equal(const support::Matrix& A, const Listed& a, double c = 1,
                    double shift = 0) const {
    const std::vector<double> x = whole_numbers(a.x_length(), 7);
    EXPECT_EQ(relative_error(product(A, x), a.times(x, c, shift / c)), 0);
  }

  struct Vectors {
    std::vector<support::Vector> owners;
    std::vector<N_Vector> handles;

    void add(support::Vector v) { handles.push_back(owners.emplace_back(std::move(v)).get()); }
  };

  // Every product of the interface, and every operation that suits the shape.
  void expect_all_operations(const support::Matrix& A, const Listed& a) const {
    SCOPED_TRACE(testing::Message() << a.blocks << " of " << a.rows << " x " << a.columns << ", "
                                    << a.slots.size() << " slots");
    expect_equal(A, a);

    constexpr int kCount = 6;  // a full pass over the matrix, and part of one
    const std::vector<double> before = whole_numbers(a.y_length(), 99);
    Vectors x, y;
    for (int k = 0; k < kCount; ++k) {
      x.add(vector(whole_numbers(a.x_length(), k + 1)));
      y.add(vector(before));
    }
    support::check(SUNMatrix_GpuSparse_MultiplyMany(A.get(), kCount, -2, x.handles.data(), 3,
                                                    y.handles.data()));
    for (int k = 0; k < kCount; ++k) {
      const std::vector<double> expected = a.times(values_of(x.handles[k]), -2, 0, 3, before);
      EXPECT_EQ(relative_error(values_of(y.handles[k]), expected), 0) << "vector " << k;
    }

    const support::Matrix B = own(SUNMatClone(A.get()));
    support::check(SUNMatCopy(A.get(), B.get()));
    support::check(SUNMatScaleAdd(3, B.get(), A.get()));
    expect_equal(B, a, 4);
    if (a.rows == a.columns) {
      support::check(SUNMatScaleAddI(0.5, B.get()));
      expect_equal(B, a, 2, 1);
    }
    support::check(SUNMatZero(B.get()));
    EXPECT_EQ(
        relative_error(product(B, values_of(x.handles[0])), std::vector<double>(a.y_length())), 0);
  }
};

}  // namespace tests
