#include "sunlinsol_gpuchol/pivoting/judging.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace tests::hostile {
namespace {

double row_sum(const Square& a, int i) {
  double sum = 0;
  for (int j = 0; j < a.n; ++j) sum += std::abs(a(i, j));
  return sum;
}

// Gauss-Jordan elimination with complete pivoting. Rows and columns of the result are in some other
// order, which no norm sees. False if a pivot is zero.
bool invert(Square& a) {
  for (int k = 0; k < a.n; ++k) {
    int row = k, column = k;
    double largest = 0;
    for (int i = k; i < a.n; ++i) {
      for (int j = k; j < a.n; ++j) {
        if (std::abs(a(i, j)) > largest) largest = std::abs(a(row = i, column = j));
      }
    }
    if (largest == 0) return false;
    for (int j = 0; j < a.n; ++j) std::swap(a(k, j), a(row, j));
    for (int i = 0; i < a.n; ++i) std::swap(a(i, k), a(i, column));
    const double inverse = 1 / std::exchange(a(k, k), 1);
    double* pivot_row = &a(k, 0);
    for (int j = 0; j < a.n; ++j) pivot_row[j] *= inverse;
    for (int i = 0; i < a.n; ++i) {
      if (i == k || a(i, k) == 0) continue;
      const double factor = std::exchange(a(i, k), 0);
      double* target = &a(i, 0);
      for (int j = 0; j < a.n; ++j) target[j] -= factor * pivot_row[j];
    }
  }
  return true;
}

}  // namespace

System as_system(const std::vector<Square>& blocks) {
  const int n = blocks.front().n;
  std::vector<char> stored(blocks.front().values.size(), 0);
  for (const Square& a : blocks) {
    for (std::size_t k = 0; k < stored.size(); ++k) {
      if (a.values[k] != 0 || std::signbit(a.values[k])) stored[k] = 1;
    }
  }
  System system{static_cast<int>(blocks.size()), n, {0}, {}, {}};
  std::vector<std::size_t> offsets;
  for (std::size_t k = 0; k < stored.size(); ++k) {
    if (stored[k] != 0)
      system.indices.push_back(static_cast<sunindextype>(k % n)), offsets.push_back(k);
    if ((k + 1) % n == 0) system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  system.values.reserve(blocks.size() * offsets.size() + 1);
  for (const Square& a : blocks) {
    for (const std::size_t k : offsets) system.values.push_back(a.values[k]);
  }
  return system;
}

Known::Known(const Square& a, std::vector<double> unknown_sizes, Random& random)
    : sizes(std::move(unknown_sizes)), x(a.n), b(a.n) {
  for (int j = 0; j < a.n; ++j) {
    x[j] = sizes[j] * std::copysign(uniform(random, 0.5, 1), uniform(random, -1, 1));
  }
  for (int i = 0; i < a.n; ++i) {
    long double sum = 0;
    for (int j = 0; j < a.n; ++j) {
      if (a(i, j) != 0) sum += static_cast<long double>(a(i, j)) * x[j];
    }
    b[i] = static_cast<double>(sum);
  }
}

double Known::error_of(const double* solution) const {
  double worst = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double error = std::abs(solution[j] - x[j]) / sizes[j];
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
  }
  return worst;
}

std::vector<double> promised_sizes(const Square& a, bool cholesky) {
  std::vector<double> sizes(a.n, 0.0);
  for (int i = 0; i < a.n; ++i) {
    for (int j = 0; j < a.n; ++j) sizes[j] += std::abs(a(i, j));
  }
  for (int j = 0; j < a.n; ++j) sizes[j] = 1 / (cholesky ? std::sqrt(a(j, j)) : sizes[j]);
  return sizes;
}

double condition(const Square& a, const std::vector<double>& sizes) {
  Square scaled = a;
  for (int i = 0; i < a.n; ++i) {
    for (int j = 0; j < a.n; ++j) scaled(i, j) *= sizes[j];
    const double sum = row_sum(scaled, i);
    if (!(sum > 0 && sum < HUGE_VAL)) return HUGE_VAL;
    for (int j = 0; j < a.n; ++j) scaled(i, j) /= sum;
  }
  if (!invert(scaled)) return HUGE_VAL;
  double norm = 0;
  for (int i = 0; i < a.n; ++i) {
    const double sum = row_sum(scaled, i);
    norm = std::isnan(sum) ? HUGE_VAL : std::max(norm, sum);
  }
  return norm;
}

Solved solve_squares(const std::vector<Square>& blocks,
                     const std::vector<std::vector<double>>& right_hand_sides,
                     sungpu::MemorySpace space, SUNGpuCholMethod method, bool single) {
  using support::check;
  const support::Context context = support::make_context();
  const System system = as_system(blocks);
  const support::Matrix A = system.matrix(sungpu::memory_type(space), context.get());
  const auto vector = [&](const std::vector<double>& values) {
    return support::make_vector(SUPPORT_HAVE_DEVICE ? space : sungpu::MemorySpace::host, values,
                                context.get());
  };
  const support::Vector x = vector(right_hand_sides.front());
  const support::LinearSolver S = support::own(SUNLinSol_GpuChol(x.get(), A.get(), context.get()));
  check(SUNLinSol_GpuChol_SetMethod(S.get(), method));
  check(SUNLinSol_GpuChol_SetPrecision(S.get(), single ? SUNGPUCHOL_SINGLE : SUNGPUCHOL_DOUBLE));
  const int flag = SUNLinSolSetup(S.get(), A.get());
  if (flag != SUNLS_LUFACT_FAIL) check(flag);

  Solved solved{std::vector<int>(blocks.size()), {}, {}, {}, false, 0};
  const char* kernel = nullptr;
  SUNGpuCholPrecision precision{};
  check(SUNLinSol_GpuChol_GetBlockStatus(S.get(), solved.status.data()));
  check(SUNLinSol_GpuChol_GetKernelName(S.get(), &kernel));
  check(SUNLinSol_GpuChol_GetMethodUsed(S.get(), &solved.method));
  check(SUNLinSol_GpuChol_GetPrecisionUsed(S.get(), &precision));
  check(SUNLinSol_GpuChol_GetNumRepairedBlocks(S.get(), &solved.repaired));
  solved.kernel = kernel;
  solved.single = precision == SUNGPUCHOL_SINGLE;
  for (const std::vector<double>& b : right_hand_sides) {
    if (SUNLinSolSolve(S.get(), A.get(), x.get(), vector(b).get(), 0) != flag) {
      throw std::runtime_error("Solve and Setup disagree");
    }
    solved.solutions.push_back(support::values_of(x.get()));
  }
  return solved;
}

}  // namespace tests::hostile
