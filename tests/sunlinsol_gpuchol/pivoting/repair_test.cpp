// Blocks that need row exchanges, and what the solver tells about them.
#include <algorithm>
#include <cmath>

#include "common/data.hpp"
#include "common/dense.hpp"
#include "common/solver_test.hpp"
#include "mtxsolve/matrix_market.hpp"

namespace tests {
namespace {

using Format = System::Format;
using testing::Not;

// Each block is well conditioned, but has its large entries `shift` columns off the diagonal, and
// zeros on it. A shift of 0 leaves it healthy.
template <class Shift>
System shifted_system(int blocks, int n, const Shift& shift_of) {
  System system = random_system(blocks, n, {1, Format::dense});
  for (int b = 0; b < blocks; ++b) {
    const int shift = shift_of(b) % n;
    if (shift == 0) continue;
    system.for_each_slot([&](int i, int j, std::size_t k) {
      if (i == j) system.block(b)[k] = 0;
      if ((i + shift) % n == j) system.block(b)[k] += 2 * n;
    });
  }
  return system;
}

// A grid whose every `every`-th unknown is a Lagrange multiplier, with nothing stored on its
// diagonal.
System saddle_system(int blocks, int side, int every) {
  const System grid = grid_system(1, side, side, 1);
  const auto is_multiplier = [&](int i) {
    return (i % side + i / side) % 2 == 0 && i % every == 0;
  };
  System system{blocks, grid.n, std::vector<sunindextype>(grid.n + 1), {}, {}};
  grid.for_each_slot([&](int i, int j, std::size_t) {
    if (i != j || !is_multiplier(i)) system.indices.push_back(j);
    system.pointers[i + 1] = static_cast<sunindextype>(system.nnz());
  });
  for (int b = 0; b < blocks; ++b) {
    system.for_each_slot([&](int i, int j, std::size_t) {
      system.values.push_back(i == j ? 7 + 0.01 * b : -1 - 0.1 * ((i + j) % 5));
    });
  }
  return system;
}

class Repair : public SolverTest {
 protected:
  void expect_solves(const Factored& f, const System& system, double bound = 1e-14) const {
    const std::vector<double> b = random_vector(system.length());
    EXPECT_LE(system.backward_error(solve(f, b), b), bound)
        << system.blocks << " blocks of " << system.n;
  }
};

TEST_P(Repair, OnlyTheBlocksThatNeedItAreRepaired) {
  for (const int n : {2, 3, 11, 32, 33, 54, 65, 160, 161}) {
    const System system = shifted_system(41, n, [](int b) { return b % 20 == 0 ? 1 : 0; });
    const Factored f = factor(system);
    EXPECT_EQ(f.repaired(), 3);
    EXPECT_EQ(f.failed(), 0);
    EXPECT_THAT(f.status(), testing::Each(0));
    expect_solves(f, system);

    // A block that needs no repair gets exactly the solution that it has in a healthy batch.
    const std::vector<double> b = random_vector(system.length());
    const std::vector<double> beside_repairs = solve(f, b);
    ASSERT_EQ(f.setup(shifted_system(41, n, [](int) { return 0; })), 0);
    EXPECT_EQ(f.repaired(), 0);
    EXPECT_EQ(part_of(solve(f, b), 19, n), part_of(beside_repairs, 19, n));
  }
}

// A GPU lists up to about a thousand suspects itself, and leaves more than that to the host.
TEST_P(Repair, FewOrManyBlocksOfALargeBatchAreFoundAndNamed) {
  for (const int repairs : {1, 1021, 1022, 1023, 1500}) {
    System system =
        shifted_system(6000, 9, [&](int b) { return b % 3 == 1 && b / 3 < repairs ? 1 : 0; });
    const Factored f = factor(system);
    EXPECT_EQ(f.repaired(), repairs);
    expect_solves(f, system);

    system.block(5999)[3] = NAN;
    EXPECT_EQ(f.setup(system), SUNLS_LUFACT_FAIL);
    EXPECT_THAT(last_error(), HasSubstr("block 5999 has a value that is not finite"));
    EXPECT_EQ(f.repaired(), repairs);
    EXPECT_EQ(f.status()[5999], -1);
    EXPECT_THAT(f.status(), testing::Contains(0).Times(5999));
  }
}

TEST_P(Repair, EveryBlockMayNeedExchangesOfItsOwn) {
  for (const int n : {9, 54, 170}) {
    // The rest of each block is too small to give a pivot.
    System system = shifted_system(24, n, [&](int b) { return 1 + b % (n - 1); });
    for (double& value : system.values) value *= std::abs(value) < n ? 1e-6 : 1;
    const Factored f = prepare(system);
    for (int setup = 0; setup < 3; ++setup) {
      ASSERT_EQ(f.setup(), 0);
      EXPECT_EQ(f.repaired(), 24);
      expect_solves(f, system);
    }
  }
}

TEST_P(Repair, SmallCasesThatBrokeOtherLibraries) {
  System both = full_system(2, 2, {1, 1, 1, 2});
  both.block(1)[0] = 1e-16;
  EXPECT_LE(relative_error(solve(factor(both), {2, 5, 2, 5}), {-1, 3, 1, 2}), 1e-15);
  const Factored one = factor(full_system(1, 2, {1, 1, 1, 2}));
  ASSERT_EQ(one.setup(full_system(1, 2, {1e-16, 1, 1, 2})), 0);
  EXPECT_LE(relative_error(solve(one, {2, 5}), {1, 2}), 1e-15);

  for (const SUNGpuCholMethod method : {SUNGPUCHOL_AUTO, SUNGPUCHOL_LDLT, SUNGPUCHOL_LU}) {
    const Factored swap = factor({1, 2, {0, 1, 2}, {1, 0}, {1, 1}}, method);
    EXPECT_THAT(solve(swap, {1, 2}), ElementsAre(2, 1));
    EXPECT_THAT(solve(swap, {3, 4}), ElementsAre(4, 3));
  }
  for (const std::vector<double>& singular : {std::vector<double>{1, 1, 1, 1}, {1, 0, 0, 0}}) {
    System system = full_system(100, 2, {2, 0, 0, 4});
    std::copy(singular.begin(), singular.end(), system.block(7));
    const Factored f = prepare(system);
    ASSERT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
    EXPECT_THAT(last_error(), HasSubstr("block 7 is singular"));
    EXPECT_THAT(last_error(), HasSubstr("row 1 "));
    EXPECT_EQ(f.failed(), 1);
    EXPECT_THAT(solve(f, std::vector<double>(200, 4), SUNLS_LUFACT_FAIL),
                testing::Contains(2).Times(99));
  }
}

TEST_P(Repair, RepairedBlocksNeedNeitherTheMatrixNorASeparateB) {
  for (const int n : {12, 70, 170}) {
    const System system = shifted_system(21, n, [](int b) { return b % 4 == 1 ? b : 0; });
    const Factored f = factor(system);
    ASSERT_EQ(SUNMatZero(f.A.get()), 0);
    ASSERT_EQ(SUNMatrix_GpuSparse_SetVectorLayout(f.A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR), 0);
    const std::vector<double> b = random_vector(system.length());
    const support::Vector x = vector(transposed(b, 21));
    const support::Vector zero = vector(std::vector<double>(b.size()));
    std::vector both{x.get(), zero.get()};
    ASSERT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), 2, both.data(), both.data()), 0);
    EXPECT_LE(system.backward_error(transposed(values_of(x.get()), n), b), 1e-14);
    EXPECT_THAT(values_of(zero.get()), testing::Each(0));
  }
}

TEST_P(Repair, SeesTheImplicitDiagonal) {
  for (const System& system : {saddle_system(20, 7, 3), saddle_system(9, 20, 5)}) {
    const Factored f = factor(system);
    for (const double shift : {1e-9, 1.0}) {
      ASSERT_EQ(SUNMatrix_GpuSparse_SetValues(f.A.get(), system.values.data()), 0);
      ASSERT_EQ(SUNMatScaleAddI(1 / shift, f.A.get()), 0);
      ASSERT_EQ(f.setup(), 0);
      std::vector<double> b = random_vector(system.length());
      const std::vector<double> expected = system.solve_with_klu(b, shift);
      for (double& value : b) value /= shift;
      EXPECT_LE(relative_error(solve(f, b), expected), 1e-11);
    }
  }
}

TEST_P(Repair, ABatchThatNeedsTheSameExchangesStaysOnTheFastPath) {
  for (const System& system :
       {shifted_system(50, 7, [](int) { return 2; }), shifted_system(50, 60, [](int) { return 9; }),
        saddle_system(30, 7, 3), saddle_system(9, 20, 5), saddle_system(1, 90, 7)}) {
    const Factored f = prepare(system);
    for (int setup = 0; setup < 2; ++setup) {
      ASSERT_EQ(f.setup(), 0);
      EXPECT_THAT(f.kernel(), HasSubstr("rows exchanged")) << system.n;
      EXPECT_EQ(f.repaired(), 0) << system.n;
      expect_solves(f, system, 1e-13);
    }
  }
}

// An order that counts on diagonal pivots would fill this almost completely.
TEST_P(Repair, AWeakDiagonalDoesNotMakeTheFillExplode) {
  System system = grid_system(1, 60, 60, 1);
  system.for_each_slot([&](int i, int j, std::size_t k) {
    system.values[k] = i == j ? 1e-3 : i < j ? 1 : -1;
  });
  const Factored f = factor(system);
  EXPECT_LT(f.solver_bytes(), 10e6);
  expect_solves(f, system, 1e-12);
}

TEST_P(Repair, ExchangesLeaveRoomForRepairsAndGoWhenTheyHarm) {
  const Factored f = factor(shifted_system(50, 7, [](int) { return 2; }));
  const auto with_diagonal_blocks = [](int count) {
    System system = shifted_system(50, 7, [](int) { return 2; });
    for (int b = 0; b < count; ++b) {
      system.for_each_slot(
          [&](int i, int j, std::size_t k) { system.block(b)[k] = i == j ? 3 : 0; });
    }
    return system;
  };
  const System mixed = with_diagonal_blocks(5);
  ASSERT_EQ(f.setup(mixed), 0);
  EXPECT_THAT(f.kernel(), HasSubstr("rows exchanged"));
  EXPECT_EQ(f.repaired(), 5);
  expect_solves(f, mixed, 1e-13);

  const System mostly_diagonal = with_diagonal_blocks(49);
  ASSERT_EQ(f.setup(mostly_diagonal), 0);
  EXPECT_THAT(f.kernel(), Not(HasSubstr("rows exchanged")));
  EXPECT_EQ(f.repaired(), 1);
  expect_solves(f, mostly_diagonal);

  for (int change = 0; change < 3; ++change) {
    ASSERT_EQ(f.setup(mixed), 0);
    EXPECT_THAT(f.kernel(), HasSubstr("rows exchanged")) << "a try that helps delays no later one";
    ASSERT_EQ(f.setup(mostly_diagonal), 0);
  }
}

TEST_P(Repair, AutoKeepsCholeskyForTheRestOfASymmetricBatch) {
  System system = grid_system(300, 5, 5, 1);
  system.block(3)[0] *= -1;
  system.block(200)[1] = NAN;
  const Factored f = prepare(system);
  ASSERT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(f.method_used(), SUNGPUCHOL_CHOLESKY);
  EXPECT_EQ(f.repaired(), 1);
  EXPECT_EQ(f.failed(), 1);
  const std::vector<double> b = random_vector(system.length());
  EXPECT_LE(relative_error(part_of(solve(f, b, SUNLS_LUFACT_FAIL), 3, 25),
                           Dense(system, 3).solve_with_lapack(part_of(b, 3, 25))),
            1e-14);
}

TEST_P(Repair, MemoryFollowsTheRepairedBlocksAndMatchesTheEstimate) {
  for (const int n : {11, 54, 90}) {
    const auto with_repairs = [&](int count) {
      return shifted_system(200, n, [&](int b) { return b < count ? 1 : 0; });
    };
    const System system = with_repairs(0);
    SUNGpuCholMemory estimate{};
    ASSERT_EQ(
        SUNLinSol_GpuChol_EstimateMemory(200, n, system.pointers.data(), system.indices.data(),
                                         memory(), SUNGPUCHOL_LU, &estimate),
        0);
    const Factored f = factor(system, SUNGPUCHOL_LU);
    EXPECT_EQ(f.matrix_bytes(), estimate.matrix);
    EXPECT_EQ(f.solver_bytes(), estimate.solver);

    ASSERT_EQ(f.setup(with_repairs(2)), 0);
    const std::size_t with_two = f.solver_bytes();
    EXPECT_EQ(with_two, estimate.solver + 2 * estimate.each_repair);
    ASSERT_EQ(f.setup(with_repairs(42)), 0);
    EXPECT_EQ(f.solver_bytes(), with_two + 40 * estimate.each_repair);
    ASSERT_EQ(f.setup(system), 0);
    EXPECT_EQ(f.solver_bytes(), estimate.solver);
  }
}

TEST_P(Repair, TheEstimateAllocatesNothingAndChecksItsArguments) {
  const System grid = grid_system(1, 12, 12, 12);
  SUNGpuCholMemory estimate{};
  const auto call = [&](sunindextype blocks, SUNGpuCholMethod method, SUNGpuCholMemory* result) {
    return SUNLinSol_GpuChol_EstimateMemory(blocks, grid.n, grid.pointers.data(),
                                            grid.indices.data(), memory(), method, result);
  };
  ASSERT_EQ(call(1, SUNGPUCHOL_CHOLESKY, &estimate), 0);
  EXPECT_EQ(factor(grid, SUNGPUCHOL_CHOLESKY).solver_bytes(), estimate.solver);
  ASSERT_EQ(call(1'000'000, SUNGPUCHOL_AUTO, &estimate), 0);
  EXPECT_GT(estimate.solver, 1e12);
  EXPECT_REFUSED(call(0, SUNGPUCHOL_AUTO, &estimate), "at least 1");
  EXPECT_REFUSED(call(1, SUNGPUCHOL_AUTO, nullptr), "estimate is NULL");
  // The number of blocks is checked before the pattern is read.
  EXPECT_REFUSED(SUNLinSol_GpuChol_EstimateMemory(0, grid.n, nullptr, nullptr, memory(),
                                                  SUNGPUCHOL_AUTO, &estimate),
                 "at least 1");
}

TEST_P(Repair, RefinementRemovesTheErrorThatGrowthLeaves) {
  System system = full_system(40, 3, {3e-4, 1, 0.7, 1, 1, 0.9, 0.8, 0.3, 1.1});
  system.block(5)[0] = 0;
  const std::vector<double> b = random_vector(system.length());
  const Factored f = factor(system);
  EXPECT_EQ(f.repaired(), 1);
  EXPECT_GT(system.backward_error(solve(f, b), b), 1e-14);

  EXPECT_REFUSED(SUNLinSol_GpuChol_SetRefinementSteps(f.S.get(), -1), "from 0 to 10, not -1");
  ASSERT_EQ(SUNLinSol_GpuChol_SetRefinementSteps(f.S.get(), 1), 0);
  ASSERT_EQ(f.setup(), 0);
  ASSERT_EQ(SUNMatZero(f.A.get()), 0);
  const support::Vector x = vector(b);
  ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  EXPECT_LE(system.backward_error(values_of(x.get()), b), 4e-16);
}

TEST_P(Repair, AnyBlockCanBeWrittenAsMatrixMarket) {
  const Scratch scratch;
  const std::string path = scratch.path("block.mtx");
  const System system = random_system(3, 9, {0.4, Format::csc, false, true, true});
  const support::Matrix A = matrix(system);
  ASSERT_EQ(SUNMatScaleAddI(1, A.get()), 0);
  ASSERT_EQ(SUNMatrix_GpuSparse_WriteBlock(A.get(), 2, path.c_str()), 0);
  Dense expected(system, 2);
  Dense written = expected;
  std::fill(written.values.begin(), written.values.end(), 0);
  for (const auto& [i, j, value] : mtxsolve::read_matrix_market(path).entries)
    written(i, j) = value;
  for (int i = 0; i < 9; ++i) expected(i, i) += 1;
  EXPECT_LE(relative_error(written.values, expected.values), 2e-16);

  EXPECT_REFUSED(SUNMatrix_GpuSparse_WriteBlock(A.get(), 3, path.c_str()), "no block 3 among 3");
  EXPECT_REFUSED(SUNMatrix_GpuSparse_WriteBlock(A.get(), 0, nullptr), "path is NULL");
  EXPECT_REFUSED(SUNMatrix_GpuSparse_WriteBlock(A.get(), 0, scratch.path("no/block.mtx").c_str()),
                 "No such file");
}

ON_BOTH_BACKENDS(Repair);

}  // namespace
}  // namespace tests
