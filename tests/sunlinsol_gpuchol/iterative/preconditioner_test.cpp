#include <sunlinsol/sunlinsol_gpukrylov.h>
#include <sunlinsol/sunlinsol_pcg.h>
#include <sunlinsol/sunlinsol_spbcgs.h>
#include <sunlinsol/sunlinsol_spfgmr.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunlinsol/sunlinsol_sptfqmr.h>

#include <map>

#include "common/backend_test.hpp"
#include "common/collection.hpp"
#include "common/data.hpp"
#include "sunlinsol_gpuchol/iterative/triangular/shapes.hpp"

namespace tests {
namespace {

// The textbook's ILU(0) of each block, applied to r. On a symmetric matrix it is IC(0) too.
std::vector<double> plain_ilu(const System& a, std::vector<double> r) {
  for (int block = 0; block < a.blocks; ++block) {
    std::vector<std::map<int, double>> f(a.n);
    a.for_each_slot([&](int i, int j, std::size_t k) { f[i][j] += a.values[block * a.nnz() + k]; });
    double* z = &r[std::size_t{1} * block * a.n];
    for (int i = 0; i < a.n; ++i) {
      for (auto l = f[i].begin(); l->first < i; ++l) {
        std::map<int, double>& above = f[l->first];
        l->second /= above.at(l->first);
        z[i] -= l->second * z[l->first];
        for (auto u = above.upper_bound(l->first); u != above.end(); ++u) {
          const auto mine = f[i].find(u->first);
          if (mine != f[i].end()) mine->second -= l->second * u->second;
        }
      }
    }
    for (int i = a.n - 1; i >= 0; --i) {
      for (auto u = f[i].upper_bound(i); u != f[i].end(); ++u) z[i] -= u->second * z[u->first];
      z[i] /= f[i].at(i);
    }
  }
  return r;
}

// Returns the system with zeros wherever row and column lie in different cells.
template <class CellOf>
System within_cells(System a, const CellOf& cell_of) {
  for (int block = 0; block < a.blocks; ++block) {
    a.for_each_slot([&](int i, int j, std::size_t k) {
      if (cell_of(block * a.n + i) != cell_of(block * a.n + j)) a.block(block)[k] = 0;
    });
  }
  return a;
}

class Preconditioners : public DeviceVectorTest {
 protected:
  std::vector<double> apply(SUNGpuPrec made, const support::Matrix& A,
                            const std::vector<double>& r) const {
    const support::Preconditioner P = own(made);
    const support::Vector z = poisoned(r.size());
    const support::Vector in_place = vector(r);
    for (const auto& [to, from] :
         {std::pair{z.get(), in_place.get()}, {in_place.get(), in_place.get()}}) {
      support::check(SUNGpuPrec_Setup(P.get(), A.get()));
      support::check(SUNGpuPrec_Apply(P.get(), to, from));
    }
    EXPECT_TRUE(values_of(in_place.get()) == values_of(z.get()));
    return values_of(z.get());
  }

  void expect_plain_factors(const System& system, bool symmetric, double tolerance = 1e-13) const {
    const support::Matrix A = matrix(system);
    const std::vector<double> r = random_vector(system.length());
    const std::vector<double> expected = plain_ilu(system, r);
    EXPECT_LE(relative_error(apply(SUNGpuPrec_ILU0(A.get()), A, r), expected), tolerance);
    if (!symmetric) return;
    EXPECT_LE(relative_error(apply(SUNGpuPrec_IC0(A.get()), A, r), expected), tolerance);
  }

  void expect_breakdown(SUNGpuPrec made, const support::Matrix& A, const char* cause) const {
    const support::Preconditioner P = own(made);
    EXPECT_EQ(SUNGpuPrec_Setup(P.get(), A.get()), SUNLS_LUFACT_FAIL);
    EXPECT_THAT(last_error(), HasSubstr(cause));
    const support::Vector z = poisoned(6);
    EXPECT_EQ(SUNGpuPrec_Apply(P.get(), z.get(), z.get()), SUNLS_LUFACT_FAIL);

    support::check(SUNMatZero(A.get()));
    support::check(SUNMatScaleAddI(1, A.get()));
    EXPECT_EQ(SUNGpuPrec_Setup(P.get(), A.get()), 0) << "nothing is sticky";
  }

  // Takes ownership of `krylov` and P, and returns the number of iterations.
  int expect_convergence(SUNLinearSolver krylov, SUNGpuPrec P, const System& system,
                         const support::Matrix& A) const {
    const support::LinearSolver S = own(SUNLinSol_GpuKrylov(krylov, P, context()));
    const std::vector<double> b = random_vector(system.length());
    const support::Vector x = vector(std::vector<double>(b.size()));
    EXPECT_EQ(SUNLinSolInitialize(S.get()), 0);
    EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), 0);
    EXPECT_EQ(SUNLinSolSetZeroGuess(S.get(), SUNTRUE), 0);
    EXPECT_EQ(SUNLinSolSolve(S.get(), A.get(), x.get(), vector(b).get(), 1e-10), 0);
    EXPECT_LE(relative_error(values_of(x.get()), system.solve_with_klu(b)), 1e-8);
    return SUNLinSolNumIters(S.get());
  }
};

TEST_P(Preconditioners, IncompleteFactorsMatchTheTextbook) {
  expect_plain_factors(full_system(2, 1, {4}), true);
  expect_plain_factors(grid_system(3, 9, 8, 7), true);
  expect_plain_factors(banded_system(200, 19), true);
  expect_plain_factors(power_law_system(700), true);
  expect_plain_factors(arrow_system(900), true);
  expect_plain_factors(random_system(4, 60, {0.2, System::Format::csr, false, true}), false);
  expect_plain_factors(random_system(40, 7, {0.4, System::Format::csc}), false);
}

// On so narrow a grid, fill would land on the zeros that DIA stores at the grid's edges.
TEST_P(Preconditioners, InDiaAreThoseOfTheStencil) {
  const System system = grid_system(2, 2, 7, 5);
  const support::Matrix A = own(SUNMatrix_GpuSparse_ToDIA(matrix(system).get(), 0));
  const std::vector<double> r = random_vector(system.length());
  for (const auto make : {SUNGpuPrec_ILU0, SUNGpuPrec_IC0}) {
    EXPECT_LE(relative_error(apply(make(A.get()), A, r), plain_ilu(system, r)), 1e-13);
  }
  const System cells = within_cells(system, [](int k) { return k / 14; });
  EXPECT_LE(cells.backward_error(
                apply(SUNGpuPrec_BlockJacobi(A.get(), 14, SUNGPUSPARSE_BLOCK_MAJOR), A, r), r),
            1e-14);
}

TEST_P(Preconditioners, IncompleteFactorsOfPublishedMatrices) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const std::string name : {"494_bus", "1138_bus", "bcsstk01", "fs_183_1"}) {
    SCOPED_TRACE(name);
    expect_plain_factors(batch_from(outside_file("matrices/" + name + ".mtx"), 2), name[0] != 'f',
                         1e-10);
  }
}

TEST_P(Preconditioners, IncompleteFactorsAreExactWhereNothingFills) {
  const System system = banded_system(5000, 3);
  const support::Matrix A = matrix(system);
  const std::vector<double> b = random_vector(system.length());
  for (const auto make : {SUNGpuPrec_ILU0, SUNGpuPrec_IC0}) {
    EXPECT_LE(system.backward_error(apply(make(A.get()), A, b), b), 1e-14);
  }
}

TEST_P(Preconditioners, BlockJacobiSolvesTheDiagonalBlocksInEitherLayout) {
  const System system = random_system(2, 24, {0.3, System::Format::csr, false, true});
  const support::Matrix A = matrix(system);
  const std::vector<double> r = random_vector(system.length());
  for (const int size : {1, 3, 16, 48}) {
    const System by_runs = within_cells(system, [&](int k) { return k / size; });
    const System by_strides = within_cells(system, [&](int k) { return k % (48 / size); });
    const auto solve = [&](SUNGpuSparseVectorLayout layout) {
      return apply(SUNGpuPrec_BlockJacobi(A.get(), size, layout), A, r);
    };
    EXPECT_LE(by_runs.backward_error(solve(SUNGPUSPARSE_BLOCK_MAJOR), r), 1e-14) << size;
    EXPECT_LE(by_strides.backward_error(solve(SUNGPUSPARSE_UNKNOWN_MAJOR), r), 1e-14) << size;
  }

  support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));
  const std::vector<double> z =
      apply(SUNGpuPrec_BlockJacobi(A.get(), 24, SUNGPUSPARSE_UNKNOWN_MAJOR), A, transposed(r, 2));
  EXPECT_LE(system.backward_error(transposed(z, 24), r), 1e-14);
}

TEST_P(Preconditioners, ABreakdownNamesItsRowAndIsRecoverable) {
  const auto second_block = [&](std::vector<double> values) {
    System system = full_system(2, 3, {1, 0, 0, 0, 1, 0, 0, 0, 1});
    std::copy(values.begin(), values.end(), system.block(1));
    return matrix(system);
  };
  support::Matrix A = second_block({1, 2, 1, 2, 4, 1, 1, 1, 1});
  expect_breakdown(SUNGpuPrec_ILU0(A.get()), A, "row 1 of block 1, whose pivot is zero");
  A = second_block({1, 2, 1, 2, 1, 1, 1, 1, 1});
  expect_breakdown(SUNGpuPrec_IC0(A.get()), A, "row 1 of block 1, whose pivot is not positive");
  A = second_block({1, 0, 0, 0, 1, 0, 0, NAN, 1});
  expect_breakdown(SUNGpuPrec_IC0(A.get()), A, "row 2 of block 1, which has a value that is not");
  A = second_block({1, 0, 0, 0, 1, 0, 0, 0, 0});
  expect_breakdown(SUNGpuPrec_BlockJacobi(A.get(), 2, SUNGPUSPARSE_BLOCK_MAJOR), A,
                   "row 2 of block 1, whose Jacobi block is singular");
  A = second_block({1, 1, 1, 1, 1, 1, 1, 1, 1});

  expect_breakdown(SUNGpuPrec_BlockJacobi(A.get(), 3, SUNGPUSPARSE_BLOCK_MAJOR), A,
                   "row 1 of block 1, whose Jacobi block is singular");
}

TEST_P(Preconditioners, CutTheIterationsOfEveryKrylovSolver) {
  System system = grid_system(1, 8, 8, 8);
  const support::Matrix A = matrix(system);
  const support::Vector y = poisoned(system.length());
  for (const auto make :
       {SUNLinSol_SPGMR, SUNLinSol_SPFGMR, SUNLinSol_SPBCGS, SUNLinSol_SPTFQMR, SUNLinSol_PCG}) {
    const auto iterations = [&](SUNGpuPrec P, int side = SUN_PREC_LEFT) {
      return expect_convergence(make(y.get(), side, 80, context()), P, system, A);
    };
    const int plain = iterations(nullptr, SUN_PREC_NONE);

    EXPECT_LT(iterations(SUNGpuPrec_ILU0(A.get()), SUN_PREC_RIGHT), 0.6 * plain);
    EXPECT_LT(iterations(SUNGpuPrec_IC0(A.get())), 0.6 * plain);
    EXPECT_LT(iterations(SUNGpuPrec_BlockJacobi(A.get(), 64, SUNGPUSPARSE_BLOCK_MAJOR)), plain);
  }
}

TEST_P(Preconditioners, RefuseBadArguments) {
  const System system = grid_system(1, 3, 2, 1);
  const support::Matrix A = matrix(system);
  const support::Vector y = poisoned(6);
  const auto expect_null = [](const void* made, const char* cause) {
    EXPECT_EQ(made, nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  expect_null(SUNGpuPrec_ILU0(nullptr), "the matrix is NULL");
  for (const int size : {-2, 0, 4, 12}) {
    expect_null(SUNGpuPrec_BlockJacobi(A.get(), size, SUNGPUSPARSE_BLOCK_MAJOR),
                "divisor of the 6");
  }

  const support::Preconditioner P =
      own(SUNGpuPrec_BlockJacobi(A.get(), 2, SUNGPUSPARSE_BLOCK_MAJOR));
  std::size_t bytes = 0;
  EXPECT_EQ(SUNGpuPrec_GetMemoryBytes(P.get(), &bytes), 0);
  EXPECT_GT(bytes, 12 * sizeof(double));
  EXPECT_REFUSED(SUNGpuPrec_Apply(P.get(), y.get(), y.get()), "Setup has not been called");
  EXPECT_REFUSED(SUNGpuPrec_Setup(P.get(), matrix(system).get()), "nor a clone");
  ASSERT_EQ(SUNGpuPrec_Setup(P.get(), A.get()), 0);
  EXPECT_REFUSED(SUNGpuPrec_Apply(P.get(), y.get(), nullptr), "r is NULL");
  support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));
  EXPECT_REFUSED(SUNGpuPrec_Setup(P.get(), A.get()), "layout has changed");

  support::LinearSolver krylov = own(SUNLinSol_SPGMR(y.get(), SUN_PREC_NONE, 0, context()));
  const support::LinearSolver direct = own(SUNLinSol_GpuChol(y.get(), A.get(), context()));
  expect_null(SUNLinSol_GpuKrylov(krylov.get(), P.get(), context()), "SUN_PREC_LEFT");
  const support::LinearSolver left = own(SUNLinSol_PCG(y.get(), SUN_PREC_LEFT, 0, context()));
  expect_null(SUNLinSol_GpuKrylov(left.get(), nullptr, context()), "P is NULL");
  expect_null(SUNLinSol_GpuKrylov(direct.get(), P.get(), context()), "none of SPGMR");
  expect_null(SUNLinSol_GpuKrylov(nullptr, P.get(), context()), "krylov is NULL");
  EXPECT_REFUSED(SUNLinSol_GpuKrylov_UseIntegratorProducts(direct.get()),
                 "not a SUNLinSol_GpuKrylov");

  const support::LinearSolver S = own(SUNLinSol_GpuKrylov(krylov.release(), nullptr, context()));
  EXPECT_REFUSED(SUNLinSolSolve(S.get(), A.get(), y.get(), y.get(), 1), "Initialize has not");
  ASSERT_EQ(SUNLinSolInitialize(S.get()), 0);
  EXPECT_REFUSED(SUNLinSolSolve(S.get(), nullptr, y.get(), y.get(), 1), "the matrix is NULL");
  EXPECT_REFUSED(SUNLinSol_GpuKrylov_UseIntegratorProducts(S.get()), "already in use");

  const support::LinearSolver late =
      support::krylov_solver(own(SUNLinSol_PCG(y.get(), SUN_PREC_NONE, 0, context())), nullptr);
  ASSERT_EQ(SUNLinSol_GpuKrylov_UseIntegratorProducts(late.get()), 0);
  EXPECT_REFUSED(SUNLinSolInitialize(late.get()), "no integrator has given it any");
}

ON_BOTH_BACKENDS(Preconditioners);

}  // namespace
}  // namespace tests
