// Holds one front as a square array, and performs the steps of its elimination on the CPU. See
// multifrontal/dense_steps.hpp.
#pragma once

#include <algorithm>
#include <cstddef>

#include "multifrontal/cpu/dense_product.hpp"
#include "multifrontal/dense_steps.hpp"

namespace sungpu::cpu {

class DenseFront {
 public:
  static constexpr int kPanelWidth = 8;

  // Returns the distance between columns. It is an odd number of cache lines, so that the entries
  // of a row are spread over the cache's sets.
  static int pitch_for(int rows) { return (ceil_div(rows, 8) | 1) * 8; }
  static std::size_t values_for(int rows) { return std::size_t{1} * pitch_for(rows) * rows; }

  DenseFront(double* workspace, int rows, bool symmetric)
      : values_(workspace), rows_(rows), pitch_(pitch_for(rows)), symmetric_(symmetric) {}

  double* column(int j) const { return values_ + std::ptrdiff_t{j} * pitch_; }
  double& operator()(int i, int j) const { return column(j)[i]; }

  // Returns how many entries of column j are used within the front's first `size` rows and columns.
  // A symmetric front uses only its upper triangle.
  int height(int j, int size) const { return symmetric_ ? j + 1 : size; }

  void clear() const {
    for (int j = 0; j < rows_; ++j) std::fill_n(column(j), height(j, rows_), 0.0);
  }

  // Applies the updates of the panel's earlier pivots to the column and the row of pivot k.
  void complete(int k, symbolic::Range panel) const {
    double* own = column(k);
    for (int p = panel.end - 1; p > k; --p) {
      const double* earlier = column(p);
      const double multiplier = own[p];
      for (int i = 0; i <= k; ++i) own[i] -= earlier[i] * multiplier;
    }
    if (symmetric_) return;
    for (int j = 0; j < k; ++j) {
      double* other = column(j);
      double value = other[k];
      for (int p = panel.end - 1; p > k; --p) value -= (*this)(k, p) * other[p];
      other[k] = value;
    }
  }

  // Writes pivot k's row of D^-1 U into row k of the front. complete() must have been called for k,
  // and `inverse` is the pivot's inverse.
  void scale_row(int k, double inverse) const {
    const double* own = column(k);
    for (int j = 0; j < k; ++j) {
      double& u = (*this)(k, j);
      u = (symmetric_ ? own[j] : u) * inverse;
    }
  }

  void subtract(const symbolic::Product& product, int threads, double* work) const {
    const auto [rows, columns, pivots] = product;
    subtract_product(
        {rows.size(), columns.size(), pivots.size(), &(*this)(rows.begin, pivots.begin),
         &(*this)(pivots.begin, columns.begin), &(*this)(rows.begin, columns.begin), pitch_,
         symmetric_, columns.begin - rows.begin},
        threads, work);
  }

 private:
  double* values_;
  int rows_, pitch_;
  bool symmetric_;
};

}  // namespace sungpu::cpu
