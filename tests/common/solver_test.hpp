// A matrix with its solver, for tests.
#pragma once

#include <string>
#include <vector>

#include "common/backend_test.hpp"

namespace tests {

template <class Handle, class T>
T get(int (*getter)(Handle, T*), Handle handle) {
  T value{};
  support::check(getter(handle, &value));
  return value;
}

class SolverTest : public BackendTest {
 protected:
  struct Factored {
    std::vector<int> status() const {
      std::vector<int> result(SUNMatrix_GpuSparse_NumBlocks(A.get()), -99);
      support::check(SUNLinSol_GpuChol_GetBlockStatus(S.get(), result.data()));
      return result;
    }
    SUNGpuCholMethod method_used() const { return get(SUNLinSol_GpuChol_GetMethodUsed, S.get()); }
    std::size_t factor_entries() const { return get(SUNLinSol_GpuChol_GetFactorEntries, S.get()); }
    std::string kernel() const { return get(SUNLinSol_GpuChol_GetKernelName, S.get()); }
    sunindextype repaired() const { return get(SUNLinSol_GpuChol_GetNumRepairedBlocks, S.get()); }
    sunindextype failed() const { return get(SUNLinSol_GpuChol_GetNumFailedBlocks, S.get()); }
    std::size_t solver_bytes() const { return get(SUNLinSol_GpuChol_GetMemoryBytes, S.get()); }
    std::size_t matrix_bytes() const { return get(SUNMatrix_GpuSparse_GetMemoryBytes, A.get()); }
    int setup() const { return SUNLinSolSetup(S.get(), A.get()); }
    int setup(const System& system) const {
      support::check(SUNMatrix_GpuSparse_SetValues(A.get(), system.values.data()));
      return setup();
    }

    support::Matrix A;
    support::LinearSolver S;
  };

  // Makes a matrix and an initialised solver, without calling Setup.
  Factored prepare(const System& system, SUNGpuCholMethod method = SUNGPUCHOL_AUTO,
                   SUNMemoryHelper helper = nullptr) const {
    Factored result{matrix(system, helper), nullptr};
    result.S = own(SUNLinSol_GpuChol(poisoned(system.length()).get(), result.A.get(), context()));
    support::check(SUNLinSol_GpuChol_SetMethod(result.S.get(), method));
    support::check(SUNLinSolInitialize(result.S.get()));
    return result;
  }

  Factored factor(const System& system, SUNGpuCholMethod method = SUNGPUCHOL_AUTO) const {
    Factored result = prepare(system, method);
    support::check(result.setup());
    return result;
  }

  std::vector<double> solve(const Factored& f, const std::vector<double>& b,
                            int expected_code = 0) const {
    const support::Vector x = poisoned(b.size());
    EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), vector(b).get(), 0), expected_code)
        << last_error();
    return values_of(x.get());
  }

  void expect_solves_like_klu(const Factored& f, const System& system, double shift = 0) const {
    const std::vector<double> b = random_vector(system.length());
    EXPECT_LE(relative_error(solve(f, b), system.solve_with_klu(b, shift)), 1e-13)
        << system.blocks << " blocks of " << system.n << ", nnz " << system.nnz();
  }
};

}  // namespace tests
