// A stiff, nonlinear batch with a tridiagonal Jacobian, as an ODE and as a DAE. Its callbacks serve
// host and device vectors in either layout, and both our matrix and SUNDIALS' dense one.
#pragma once

#include <sunmatrix/sunmatrix_dense.h>

#include <cmath>
#include <functional>
#include <vector>

#include "common/decay.hpp"

namespace tests {

// In each block  y_i' = source - k_i y_i + y_(i+1) - 100 y_(i-1) y_i,  with rates k of its own. The
// DAE has 0 in place of the last y_i'.
struct Chain {
  using Values = std::vector<double>;
  static constexpr int kN = 7;

  std::size_t length() const { return std::size_t{kN} * blocks; }
  std::size_t at(int b, int i) const { return unknown_major ? i * blocks + b : b * kN + i; }
  SUNGpuSparseVectorLayout layout() const {
    return unknown_major ? SUNGPUSPARSE_UNKNOWN_MAJOR : SUNGPUSPARSE_BLOCK_MAJOR;
  }

  // Returns the tridiagonal batch. Its values are entry(block, row, column) if that is given, and
  // zero otherwise.
  System tridiagonal(const std::function<double(int, int, int)>& entry = {}) const {
    System system{blocks, kN, {0}, {}, {}};
    for (int i = 0; i < kN; ++i) {
      for (int j = std::max(i - 1, 0); j < std::min(i + 2, kN); ++j) system.indices.push_back(j);
      system.pointers.push_back(static_cast<sunindextype>(system.indices.size()));
    }
    system.values.resize(blocks * system.nnz());
    for (int b = 0; b < blocks && entry; ++b) {
      system.for_each_slot([&](int i, int j, auto k) { system.block(b)[k] = entry(b, i, j); });
    }
    return system;
  }

  double unknown(const Values& y, int b, int i) const { return i < 0 || i >= kN ? 0 : y[at(b, i)]; }
  static double rate(int b, int i) { return std::pow(4, i) * (1 + 0.1 * (b % 10)); }
  static double inertia(int i) { return i + 1 < kN ? 1 : 0; }

  Values slopes(const Values& y) const {
    Values result(length());
    for (int b = 0; b < blocks; ++b) {
      for (int i = 0; i < kN; ++i) {
        const double loss = rate(b, i) + 100 * unknown(y, b, i - 1);
        result[at(b, i)] = source - loss * unknown(y, b, i) + unknown(y, b, i + 1);
      }
    }
    return result;
  }

  double derivative(const Values& y, int b, int i, int j) const {
    if (j == i) return -rate(b, i) - 100 * unknown(y, b, i - 1);
    if (j == i - 1) return -100 * unknown(y, b, i);
    return j == i + 1 ? 1 : 0;
  }

  System ode_matrix(const Values& y) const {
    return tridiagonal([&](int b, int i, int j) { return derivative(y, b, i, j); });
  }
  System dae_matrix(const Values& y, double cj) const {
    return tridiagonal([&](int b, int i, int j) {
      return (i == j ? cj * inertia(i) : 0) - derivative(y, b, i, j);
    });
  }

  int write(System system, SUNMatrix J) const {
    if (spoil) spoil(system);
    if (SUNMatGetID(J) != SUNMATRIX_DENSE) {
      return SUNMatrix_GpuSparse_SetValues(J, system.values.data());
    }
    for (int b = 0; b < blocks; ++b) {
      system.for_each_slot(
          [&](int i, int j, auto k) { SM_ELEMENT_D(J, at(b, i), at(b, j)) = system.block(b)[k]; });
    }
    return 0;
  }

  static Chain& of(void* self) { return *static_cast<Chain*>(self); }

  static int rates(double /*t*/, N_Vector y, N_Vector slope, void* self) {
    const Values state = values_of(y);
    support::set_values(slope, of(self).slopes(state));
    ++of(self).evaluations;
    return of(self).status ? of(self).status(state) : 0;
  }

  static int residual(double t, N_Vector y, N_Vector slope, N_Vector result, void* self) {
    const int flag = rates(t, y, result, self);
    Values values = values_of(result);
    const Values given = values_of(slope);
    for (int b = 0; b < of(self).blocks; ++b) {
      for (int i = 0; i < kN; ++i) {
        const std::size_t k = of(self).at(b, i);
        values[k] = inertia(i) * given[k] - values[k];
      }
    }
    support::set_values(result, values);
    return flag;
  }

  static int jacobian(double /*t*/, N_Vector y, N_Vector /*f*/, SUNMatrix J, void* self,
                      N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    return of(self).write(of(self).ode_matrix(values_of(y)), J);
  }

  static int dae_jacobian(double /*t*/, double cj, N_Vector y, N_Vector /*slope*/, N_Vector /*r*/,
                          SUNMatrix J, void* self, N_Vector /*w1*/, N_Vector /*w2*/,
                          N_Vector /*w3*/) {
    return of(self).write(of(self).dae_matrix(values_of(y), cj), J);
  }

  int blocks = 5;
  bool unknown_major = false;
  double source = 1;
  long evaluations = 0;
  std::function<int(const Values&)> status = nullptr;  // gives the code that rates() returns
  std::function<void(System&)> spoil = nullptr;        // alters the matrix that is written
};

class ChainTest : public SolverTest {
 protected:
  void SetUp() override {
    SolverTest::SetUp();
#if SUNDIALS_VERSION_MAJOR >= 7
    SUNContext_ClearErrHandlers(context());
#endif
  }

  Factored ours(const System& pattern) const {
    Factored result = prepare(pattern);
    support::check(SUNMatrix_GpuSparse_SetVectorLayout(result.A.get(), chain.layout()));
    return result;
  }

  Chain chain;
};

}  // namespace tests
