#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/data.hpp"
#include "common/solver_test.hpp"

#if SUPPORT_HAVE_DEVICE
#include "core/cuda/calls.hpp"
#endif

namespace tests {
namespace {

using Format = System::Format;
using Solve = SolverTest;

// The sizes just below and just above every switch between kernels.
const std::vector<int> kSizes{1,  2,  3,  4,  5,  8,  9,  12, 13, 16, 17, 20, 21, 24, 25,
                              28, 29, 31, 32, 33, 40, 41, 48, 49, 56, 57, 64, 65, 130};

TEST_P(Solve, LuMatchesKluAtEverySize) {
  for (const int n : kSizes) {
    for (const System& system :
         {random_system(1, n, {1, Format::dense}), random_system(2, n, {0.5}),
          random_system(33, n, {0.1, Format::csc, false, true}),
          random_system(n < 10 ? 259 : 19, n, {0.8, Format::csr, false, true})}) {
      const Factored f = factor(system, SUNGPUCHOL_LU);
      EXPECT_EQ(f.repaired(), 0);
      expect_solves_like_klu(f, system);
    }
  }
}

TEST_P(Solve, CholeskyMatchesKluAtEverySize) {
  for (const int n : kSizes) {
    for (const System& system : {random_system(1, n, {1, Format::dense, true}),
                                 random_system(33, n, {0.15, Format::csr, true, true})}) {
      expect_solves_like_klu(factor(system, SUNGPUCHOL_CHOLESKY), system);
    }
  }
}

TEST_P(Solve, LdltTakesPivotsOfEitherSign) {
  for (const int n : {6, 50, 90}) {
    System system = random_system(5, n, {0.3, Format::csr, true});
    system.for_each_slot([&](int i, int j, std::size_t k) {
      if (i == j && i % 2 == 1) system.block(3)[k] *= -1;
    });
    expect_solves_like_klu(factor(system, SUNGPUCHOL_LDLT), system);
  }
}

TEST_P(Solve, SeesTheImplicitDiagonal) {
  const Factored tiny = prepare({1, 2, {0, 1, 2}, {0, 0}, {-1, 1}});
  ASSERT_EQ(SUNMatScaleAddI(-0.5, tiny.A.get()), 0);
  ASSERT_EQ(tiny.setup(), 0);
  EXPECT_LE(relative_error(solve(tiny, {3, 1}), {2, 2}), 1e-15);

  for (const int n : {7, 40, 100}) {
    System system = random_system(9, n, {0.2, Format::csr, false, true, true});
    const Factored f = prepare(system);
    ASSERT_EQ(SUNMatScaleAddI(0.01, f.A.get()), 0);
    ASSERT_EQ(f.setup(), 0);
    for (double& value : system.values) value *= 0.01;
    expect_solves_like_klu(f, system, 1);
  }
}

TEST_P(Solve, LeavesTheWordsAroundAHostVectorAlone) {
  constexpr int kGuards = 67;  // more than a group of lanes, and odd, which misaligns the array
  for (const int n : kSizes) {
    for (const int blocks : {1, 31, 33}) {
      const System system = random_system(blocks, n);
      const Factored f = factor(system);
      const std::vector<double> b = random_vector(system.length());
      std::vector<double> guarded(2 * std::size_t{kGuards}, 7);
      guarded.insert(guarded.begin() + kGuards, b.begin(), b.end());
      const support::Vector x(
          N_VMake_Serial(static_cast<sunindextype>(b.size()), &guarded[kGuards], context()));

      ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
      EXPECT_LE(system.backward_error(values_of(x.get()), b), 1e-14);
      ASSERT_EQ(SUNMatMatvec(f.A.get(), vector(b).get(), x.get()), 0);
      guarded.erase(guarded.begin() + kGuards, guarded.end() - kGuards);
      EXPECT_THAT(guarded, testing::Each(7)) << blocks << " blocks of " << n;
    }
  }
}

TEST_P(Solve, TakesMoreDuplicatesThanFitOnAChip) {
  const System system{
      3, 1, {0, 70'000}, std::vector<sunindextype>(70'000), std::vector<double>(210'000, 0.5)};
  EXPECT_LE(relative_error(solve(factor(system), {35'000, 70'000, 0}), {1, 2, 0}), 1e-15);
}

TEST_P(Solve, ReachesTheLastOfManyBlocks) {
  for (const auto& [blocks, n] :
       {std::pair(1'000'000, 1), {65'535, 2}, {65'536, 2}, {262'141, 2}, {65'537, 5}}) {
    const System system = random_system(blocks, n, {1});
    const std::vector<double> b = random_vector(system.length());
    EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-15);
  }
}

TEST_P(Solve, HugeReachesTheLastOfManyBlocksOnBothSidesOfAWarp) {
  for (const int n : {31, 32, 33, 65}) {
    for (const int blocks : {31, 65'535, 65'537}) {
      const System system = random_system(blocks, n, {0.1});
      const std::vector<double> b = random_vector(system.length());
      EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-14);
    }
  }
}

// Returns zero for a device that this build reaches only through the library.
std::size_t free_bytes(MemorySpace space) {
  if (space == MemorySpace::host) return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::size_t bytes = 0;
#if SUPPORT_HAVE_DEVICE
  std::size_t total = 0;
  sungpu::cuda::check(cudaDeviceSynchronize(), "finish its work");
  sungpu::cuda::check(cudaMemGetInfo(&bytes, &total), "ask for free memory");
#endif
  return bytes;
}

void copy_to([[maybe_unused]] MemorySpace space, const std::vector<double>& values, double* to) {
#if SUPPORT_HAVE_DEVICE
  if (space == MemorySpace::device) {
    return sungpu::cuda::check(
        cudaMemcpy(to, values.data(), sizeof(double) * values.size(), cudaMemcpyDefault), "copy");
  }
#endif
  std::copy(values.begin(), values.end(), to);
}

TEST_P(Solve, HugeOffsetsPassTwoToTheThirtyFirst) {
  constexpr int kBlocks = 736'449;
  constexpr std::size_t kN = 54;
  if (free_bytes(GetParam()) < std::size_t{40} << 30) GTEST_SKIP() << "this needs 40 GiB";

  // Every block is the identity but the last.
  const System last = random_system(1, kN, {1, Format::dense});
  Factored f{own(SUNMatrix_GpuSparseDense(kBlocks, kN, memory(), nullptr, nullptr, context())),
             nullptr};
  copy_to(GetParam(), last.values, SUNMatrix_GpuSparse_Data(f.A.get()) + (kBlocks - 1) * kN * kN);
  ASSERT_EQ(SUNMatScaleAddI(1, f.A.get()), 0);
  const std::vector<double> b = random_vector(kBlocks * kN);
  f.S = own(SUNLinSol_GpuChol(vector(b).get(), f.A.get(), context()));
  ASSERT_EQ(f.setup(), 0) << last_error();

  const std::vector<double> x = solve(f, b);
  EXPECT_TRUE(std::equal(x.begin(), x.end() - kN, b.begin()));
  EXPECT_LE(
      relative_error({x.end() - kN, x.end()}, last.solve_with_klu({b.end() - kN, b.end()}, 1)),
      1e-14);
  EXPECT_LE(relative_error(multiply(f.A.get(), x), b), 1e-14);
}

TEST_P(Solve, TakesLargeBlocks) {
  for (const System& system : {grid_system(5, 16, 16, 1), grid_system(1, 100'000, 1, 1),
                               grid_system(2, 90, 90, 1), grid_system(1, 14, 14, 14)}) {
    const std::vector<double> b = random_vector(system.length());
    const Factored lu = factor(system, SUNGPUCHOL_LU);
    const Factored cholesky = factor(system, SUNGPUCHOL_CHOLESKY);
    EXPECT_LE(system.backward_error(solve(lu, b), b), 1e-14);
    EXPECT_LE(system.backward_error(solve(cholesky, b), b), 1e-14);
    EXPECT_LT(cholesky.factor_entries(), 0.7 * lu.factor_entries());
  }
  const System unsymmetric = random_system(2, 2100, {0.0007});
  expect_solves_like_klu(factor(unsymmetric), unsymmetric);
}

TEST_P(Solve, TakesUnknownMajorVectors) {
  for (const int n : {3, 30, 70}) {
    const System system = random_system(21, n);
    const Factored f = factor(system);
    ASSERT_EQ(SUNMatrix_GpuSparse_SetVectorLayout(f.A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR), 0);
    const std::vector<double> b = random_vector(system.length());
    EXPECT_LE(relative_error(solve(f, transposed(b, 21)), transposed(system.solve_with_klu(b), 21)),
              1e-13);
  }
}

TEST_P(Solve, AutoFollowsTheValuesFromSetupToSetup) {
  for (const int n : {10, 80}) {
    const System definite = random_system(40, n, {1, Format::csr, true});
    System rounded = definite;
    rounded.block(7)[1] = std::nextafter(rounded.block(7)[1], 9);
    System unsymmetric = definite;
    unsymmetric.block(39)[1] *= 1 + 1e-12;
    System indefinite = definite;
    indefinite.block(20)[0] *= -1;

    const Factored f = prepare(definite);
    for (const auto& [system, method] :
         {std::pair<const System*, SUNGpuCholMethod>(&unsymmetric, SUNGPUCHOL_LU),
          {&unsymmetric, SUNGPUCHOL_LU},
          {&definite, SUNGPUCHOL_CHOLESKY},
          {&rounded, SUNGPUCHOL_CHOLESKY},
          {&indefinite, SUNGPUCHOL_LU},
          {&definite, SUNGPUCHOL_CHOLESKY},
          {&unsymmetric, SUNGPUCHOL_LU}}) {
      ASSERT_EQ(f.setup(*system), 0) << last_error();
      EXPECT_EQ(f.method_used(), method);
      expect_solves_like_klu(f, *system);
    }
  }
}

// The temperature's row swamps any norm, so the error is judged row by row.
TEST_P(Solve, RealChemistryStaysOnThePlannedOrder) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& mechanism : published_mechanisms()) {
    for (const std::string kind : {"", "_approx"}) {
      SCOPED_TRACE(mechanism.name + kind);
      const System system =
          JacobianSamples(outside_file("jacobians/" + mechanism.name + kind + ".bin"))
              .newton_matrices();
      const Factored f = factor(system);
      EXPECT_EQ(f.repaired(), 0);
      const std::vector<double> b = random_vector(system.length());
      EXPECT_LE(system.backward_error(solve(f, b), b), system.n <= 54 ? 1e-13 : 1e-8);
      if (kind.empty() && mechanism.factor_entries > 0) {
        EXPECT_LE(f.factor_entries(), mechanism.factor_entries);
      }
    }
  }
}

TEST_P(Solve, AtmosphericChemistryStaysOnTheFastKernels) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const System system = JacobianSamples(outside_file("jacobians/geos_chem.bin")).newton_matrices();
  const Factored f = factor(system);
  EXPECT_EQ(f.repaired(), 0);
  const std::vector<double> b = random_vector(system.length());
  EXPECT_LE(system.backward_error(solve(f, b), b), 1e-8);
}

TEST_P(Solve, HoldsLittleMoreThanValuesAndFactors) {
  for (const int n : {11, 22, 54}) {
    const System system = random_system(1024, n, {0.85});
    const Factored f = factor(system);

    const std::size_t least = sizeof(double) * system.blocks * (system.nnz() + f.factor_entries());
    EXPECT_GE(f.matrix_bytes() + f.solver_bytes(), least);
    EXPECT_LE(f.matrix_bytes() + f.solver_bytes(), least + least / 20);
  }
}

ON_BOTH_BACKENDS(Solve);

}  // namespace
}  // namespace tests
