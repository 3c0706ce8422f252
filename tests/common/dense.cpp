#include "common/dense.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

extern "C" void dgesv_(const int* n, const int* sides, double* a, const int* lda, int* pivots,
                       double* b, const int* ldb, int* info);

namespace tests {
namespace {

using Long = std::vector<long double>;

// Partial pivoting, with each row judged against its own largest entry.
class LongLu {
 public:
  explicit LongLu(const Dense& a) : rows_(a.n, Long(a.n)), order_(a.n) {
    Long size(a.n, 0);
    for (int i = 0; i < a.n; ++i) {
      for (int j = 0; j < a.n; ++j) size[i] = std::max(size[i], std::abs(rows_[i][j] = a(i, j)));
    }
    std::iota(order_.begin(), order_.end(), 0);
    for (int k = 0; k < a.n; ++k) {
      const auto weight = [&](int i) { return std::abs(rows_[i][k]) / size[i]; };
      std::iter_swap(order_.begin() + k,
                     std::max_element(order_.begin() + k, order_.end(),
                                      [&](int i, int j) { return weight(i) < weight(j); }));
      const long double* pivot = rows_[order_[k]].data();
      for (int i = k + 1; i < a.n; ++i) {
        long double* row = rows_[order_[i]].data();
        if ((row[k] /= pivot[k]) == 0) continue;
        for (int j = k + 1; j < a.n; ++j) row[j] -= row[k] * pivot[j];
      }
    }
  }

  Long solve(const Long& b) const {
    const int n = static_cast<int>(b.size());
    Long x(n);
    for (int k = 0; k < n; ++k) {
      x[k] = b[order_[k]] -
             std::inner_product(x.begin(), x.begin() + k, rows_[order_[k]].begin(), 0.0L);
    }
    for (int k = n - 1; k >= 0; --k) {
      const Long& row = rows_[order_[k]];
      x[k] = (x[k] - std::inner_product(x.begin() + k + 1, x.end(), row.begin() + k + 1, 0.0L)) /
             row[k];
    }
    return x;
  }

 private:
  std::vector<Long> rows_;
  std::vector<int> order_;
};

std::vector<double> times(std::vector<double> vector, const std::vector<double>& factors) {
  std::transform(vector.begin(), vector.end(), factors.begin(), vector.begin(), std::multiplies());
  return vector;
}

}  // namespace

Dense::Dense(const System& system, int block) : n(system.n), values(std::size_t{1} * n * n) {
  system.for_each_slot([&](int i, int j, std::size_t k) {
    (*this)(i, j) += system.values[block * system.nnz() + k];
  });
}

std::vector<double> Dense::solve_with_lapack(std::vector<double> b) const {
  std::vector<double> factors = values;
  std::vector<int> pivots(n);
  const int one = 1;
  int info = 0;
  dgesv_(&n, &one, factors.data(), &n, pivots.data(), b.data(), &n, &info);
  if (info != 0) std::fill(b.begin(), b.end(), NAN);
  return b;
}

std::vector<double> Dense::solve_exactly(const std::vector<double>& b) const {
  const LongLu lu(*this);
  Long x(n, 0);
  for (int step = 0; step < 3; ++step) {
    Long residual(b.begin(), b.end());
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) residual[i] -= (*this)(i, j) * x[j];
    }
    const Long correction = lu.solve(residual);
    std::transform(x.begin(), x.end(), correction.begin(), x.begin(), std::plus());
  }
  return {x.begin(), x.end()};
}

std::vector<double> part_of(const std::vector<double>& vector, int block, int n) {
  const auto first = vector.begin() + std::ptrdiff_t{block} * n;
  return {first, first + n};
}

Scaling::Scaling(const System& system, double decades, unsigned seed)
    : n_(system.n),
      rows_(random_vector(system.length(), seed)),
      columns_(random_vector(system.length(), ~seed)) {
  for (auto* factors : {&rows_, &columns_}) {
    for (double& factor : *factors)
      factor = std::exp2(std::round(std::log2(10) * decades * factor));
  }
}

void Scaling::exempt(int block) {
  for (auto* factors : {&rows_, &columns_})
    std::fill_n(factors->begin() + std::ptrdiff_t{block} * n_, n_, 1);
}

System Scaling::scaled(System system) const {
  for (int b = 0; b < system.blocks; ++b) {
    const std::size_t first = std::size_t{1} * b * n_;
    system.for_each_slot([&](int i, int j, std::size_t k) {
      system.block(b)[k] *= rows_[first + i] * columns_[first + j];
    });
  }
  return system;
}

std::vector<double> Scaling::scaled_right_hand_side(std::vector<double> b) const {
  return times(std::move(b), rows_);
}
std::vector<double> Scaling::unscaled_solution(std::vector<double> x) const {
  return times(std::move(x), columns_);
}

}  // namespace tests
