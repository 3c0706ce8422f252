// One front as a square array, and the steps of its elimination. See multifrontal/dense_steps.hpp.
#pragma once

#include <algorithm>
#include <cstddef>

#include "multifrontal/cpu/dense_product.hpp"
#include "multifrontal/dense_steps.hpp"

namespace sungpu::cpu {

class DenseFront {
 public:
  static constexpr int kPanelWidth = 8;

  // An odd multiple of a cache line, so that a row spreads over the cache's sets.
  static int pitch_for(int rows) { return (ceil_div(rows, 8) | 1) * 8; }
  static std::size_t room_for(int rows) { return std::size_t{1} * pitch_for(rows) * rows; }

  DenseFront(double* workspace, int rows, bool symmetric)
      : values_(workspace), rows_(rows), pitch_(pitch_for(rows)), symmetric_(symmetric) {}

  double* column(int j) const { return values_ + std::ptrdiff_t{j} * pitch_; }
  double& operator()(int i, int j) const { return column(j)[i]; }

  // How much of column j matters, in the leading corner of that size.
  int height(int j, int size) const { return symmetric_ ? j + 1 : size; }

  void clear() const {
    for (int j = 0; j < rows_; ++j) std::fill_n(column(j), height(j, rows_), 0.0);
  }

  // Within a panel: brings pivot k's column and row up to date with the pivots before it.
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

  // Turns a complete row into that of D^-1 U.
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
