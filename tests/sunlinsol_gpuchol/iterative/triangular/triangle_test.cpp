#include <sunlinsol/sungpu_triangle.h>

#include <cstring>
#include <filesystem>

#include "common/backend_test.hpp"
#include "common/collection.hpp"
#include "common/data.hpp"
#include "iterative/triangular/blocking.hpp"
#include "sunlinsol_gpuchol/iterative/triangular/shapes.hpp"

namespace tests {
namespace {

constexpr int kLower = SUNGPUTRIANGLE_LOWER;
constexpr int kUpper = SUNGPUTRIANGLE_UPPER;
constexpr int kTranspose = SUNGPUTRIANGLE_TRANSPOSE;
constexpr int kUnit = SUNGPUTRIANGLE_UNIT_DIAGONAL;
const std::vector kAllFlags{
    kLower,         kUpper,         kLower | kTranspose,         kUpper | kTranspose,
    kLower | kUnit, kUpper | kUnit, kLower | kTranspose | kUnit, kUpper | kTranspose | kUnit};
const std::vector kAllMethods{SUNGPUTRIANGLE_AUTO,
                              SUNGPUTRIANGLE_DIAGONAL,
                              SUNGPUTRIANGLE_LEVEL_THREAD,
                              SUNGPUTRIANGLE_LEVEL_WARP,
                              SUNGPUTRIANGLE_SYNC_FREE,
                              SUNGPUTRIANGLE_ON_CHIP,
                              SUNGPUTRIANGLE_SYNC_FREE_ATOMIC,
                              SUNGPUTRIANGLE_CUSPARSE,
                              SUNGPUTRIANGLE_SEQUENTIAL};

// The worst |b - T x| / (|T| |x| + |b|) of any row, for the triangle T of A + shift I.
double triangle_error(const System& a, int flags, const std::vector<double>& x,
                      const std::vector<double>& b, double shift = 0) {
  std::vector<long double> residual(b.begin(), b.end());
  std::vector<double> size(b.size());
  const auto subtract = [&](std::size_t row, double term) {
    residual[row] -= term;
    size[row] += std::abs(term);
  };
  const bool unit = (flags & kUnit) != 0;
  for (std::size_t first = 0; first < b.size(); first += a.n) {
    a.for_each_slot([&](int i, int j, std::size_t slot) {
      if (i == j ? unit : (i < j) != ((flags & kUpper) != 0)) return;
      if ((flags & kTranspose) != 0) std::swap(i, j);
      subtract(first + i, a.values[first / a.n * a.nnz() + slot] * x[first + j]);
    });
  }
  double worst = 0;
  for (std::size_t row = 0; row < b.size(); ++row) {
    subtract(row, (unit ? 1 : shift) * x[row]);
    if (!std::isfinite(size[row])) return HUGE_VAL;
    worst = std::max(worst,
                     std::abs(static_cast<double>(residual[row])) / (size[row] + std::abs(b[row])));
  }
  return worst;
}

std::vector<SUNGpuTriangleLeaf> leaves_of(const support::Triangle& T) {
  sunindextype count = 0;
  support::check(SUNGpuTriangle_GetNumLeaves(T.get(), &count));
  std::vector<SUNGpuTriangleLeaf> leaves(count);
  for (sunindextype k = 0; k < count; ++k) {
    support::check(SUNGpuTriangle_GetLeaf(T.get(), k, &leaves[k]));
  }
  return leaves;
}

class Triangles : public BackendTest {
 protected:
  static support::Triangle updated(const support::Matrix& A, int flags,
                                   SUNGpuTriangleMethod method = SUNGPUTRIANGLE_AUTO,
                                   int most_rows = 0) {
    support::Triangle T = own(SUNGpuTriangle_Create(A.get(), flags));
    support::check(SUNGpuTriangle_SetMethod(T.get(), method, most_rows));

    support::check(SUNGpuTriangle_Update(T.get(), A.get()));
    return T;
  }

  std::vector<double> solve(const support::Triangle& T, const std::vector<double>& b) const {
    const support::Vector x = poisoned(b.size());
    support::check(SUNGpuTriangle_Solve(T.get(), x.get(), vector(b).get()));
    return values_of(x.get());
  }

  // Each method solves the triangle first as a whole, and then cut into several leaves.
  void expect_every_method_solves(const System& system, const std::vector<int>& all_flags) const {
    const support::Matrix A = matrix(system);
    const std::vector<double> b = random_vector(system.length());
    for (const int flags : all_flags) {
      for (const SUNGpuTriangleMethod method : kAllMethods) {
        for (const int most_rows : {0, 2 + system.blocks * system.n / 3}) {
          const support::Triangle T = updated(A, flags, method, most_rows);
          EXPECT_LE(triangle_error(system, flags, solve(T, b), b), 1e-14)
              << "flags " << flags << ", method " << method << ", leaves of " << most_rows;
        }
      }
    }
  }

  static void expect_flaw(const support::Triangle& T, const support::Matrix& A, const char* cause) {
    EXPECT_EQ(SUNGpuTriangle_Update(T.get(), A.get()), SUNLS_LUFACT_FAIL);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  }
};

TEST_P(Triangles, SolveASmallCaseExactly) {
  const support::Matrix A = matrix(full_system(1, 3, {2, 1, 4, 1, 4, 2, 3, 2, 8}));
  EXPECT_THAT(solve(updated(A, kLower), {2, 9, 31}), ElementsAre(1, 2, 3));
  EXPECT_THAT(solve(updated(A, kUpper), {16, 14, 24}), ElementsAre(1, 2, 3));
  EXPECT_THAT(solve(updated(A, kLower | kTranspose), {13, 14, 24}), ElementsAre(1, 2, 3));
  EXPECT_THAT(solve(updated(A, kUpper | kTranspose | kUnit), {1, 3, 11}), ElementsAre(1, 2, 3));
}

TEST_P(Triangles, OneRowAndRowsWithoutTerms) {
  expect_every_method_solves(full_system(1, 1, {4}), kAllFlags);
  expect_every_method_solves(banded_system(70, 0), {kLower, kUpper | kTranspose});
  expect_every_method_solves({3, 5, {0, 0, 0, 0, 0, 0}, {}, {}}, {kLower | kUnit, kUpper | kUnit});
}

TEST_P(Triangles, BatchesOfUnsortedPatternsWithDuplicates) {
  expect_every_method_solves(random_system(5, 37, {0.2, System::Format::csr, false, true}),
                             kAllFlags);
  expect_every_method_solves(random_system(33, 9, {0.5, System::Format::csc}), {kUpper});
}

TEST_P(Triangles, GridsBandsAndRowsOfAllLengths) {
  expect_every_method_solves(grid_system(1, 13, 12, 11), {kLower, kUpper, kLower | kTranspose});
  expect_every_method_solves(banded_system(300, 21), {kLower, kUpper | kUnit});
  expect_every_method_solves(power_law_system(2000), {kLower, kUpper, kUpper | kTranspose});
}

TEST_P(Triangles, RowsEitherSideOfBeingCut) {
  expect_every_method_solves(banded_system(390, 390), {kLower, kLower | kTranspose | kUnit});
}

TEST_P(Triangles, RowsLongerThanSharedMemory) {
  expect_every_method_solves(arrow_system(70'000), {kLower, kLower | kTranspose});
}

TEST_P(Triangles, ChainsAndLevelsTooLargeForOneThreadBlock) {
  for (const System& system : {banded_system(30'000, 1), grid_system(1, 50, 50, 50)}) {
    const std::vector<double> b = random_vector(system.length());
    for (const auto method :
         {SUNGPUTRIANGLE_AUTO, SUNGPUTRIANGLE_ON_CHIP, SUNGPUTRIANGLE_SYNC_FREE}) {
      const support::Triangle T = updated(matrix(system), kUpper, method);
      const std::vector<double> x = solve(T, b);
      EXPECT_LE(triangle_error(system, kUpper, x, b), 1e-14);
      for (int repeat = 0; repeat < 3; ++repeat) EXPECT_TRUE(solve(T, b) == x);
    }
  }
}

// A zero on the diagonal is replaced by more than any row or column holds.
System with_full_diagonal(mtxsolve::Triplets a) {
  std::vector<double> diagonal(a.rows);
  double total = 1;
  for (const auto& [i, j, value] : a.entries) {
    if (i == j) diagonal[i] += value;
    total += std::abs(value);
  }
  for (int i = 0; i < a.rows; ++i) {
    if (diagonal[i] == 0) a.entries.push_back({i, i, total});
  }
  return batch_from(a, 1);
}

TEST_P(Triangles, EveryPublishedMatrix) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  int solved = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(outside_file("matrices"))) {
    const std::string name = file.path().stem();
    if (file.path().extension() != ".mtx" || name == "complex" || name == "lp_afiro") continue;
    SCOPED_TRACE(name);
    const System system = with_full_diagonal(mtxsolve::read_matrix_market(file.path()));
    expect_every_method_solves(system, {kLower, kUpper | kTranspose});
    const std::vector<double> b = random_vector(system.length());
    for (const int flags : {kUpper, kLower | kTranspose}) {
      EXPECT_LE(triangle_error(system, flags, solve(updated(matrix(system), flags), b), b), 1e-14);
    }
    ++solved;
  }
  EXPECT_EQ(solved, 20);
}

TEST_P(Triangles, FollowUpdatesInPlaceAndInEitherLayout) {
  const System system = random_system(7, 20, {0.3, System::Format::csr, false, false, true});
  const support::Matrix A = matrix(system);
  const support::Matrix B = own(SUNMatClone(A.get()));
  const std::vector<double> b = random_vector(system.length());
  support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));
  for (const SUNGpuTriangleMethod method : kAllMethods) {
    const support::Triangle U = own(SUNGpuTriangle_Create(A.get(), kUpper));
    support::check(SUNGpuTriangle_SetMethod(U.get(), method, 0));
    support::check(SUNMatCopy(A.get(), B.get()));
    for (const double shift : {1, 2}) {
      support::check(SUNMatScaleAddI(1, B.get()));
      support::check(SUNGpuTriangle_Update(U.get(), B.get()));
      const support::Vector x = vector(transposed(b, system.blocks));
      support::check(SUNGpuTriangle_Solve(U.get(), x.get(), x.get()));
      EXPECT_LE(triangle_error(system, kUpper, transposed(values_of(x.get()), system.n), b, shift),
                1e-14);
    }
  }
}

TEST_P(Triangles, InDiaHeedOnlyEntriesThatHaveNotBeenZero) {
  const System grid = grid_system(2, 20, 5, 1);
  const support::Matrix A = own(SUNMatrix_GpuSparse_ToDIA(matrix(grid).get(), 0));
  const support::Triangle T = updated(A, kLower | kTranspose, SUNGPUTRIANGLE_LEVEL_THREAD);
  const std::vector<double> b = random_vector(grid.length());
  EXPECT_LE(triangle_error(grid, kLower | kTranspose, solve(T, b), b), 1e-14);
  EXPECT_EQ(leaves_of(T).at(0).levels, 24);

  // The end of each grid row is coupled to the start of the next from here on.
  System chain = banded_system(100, 1);
  chain.blocks = 2;
  chain.values.resize(2 * chain.nnz(), 1);
  support::check(SUNMatCopy(matrix(chain).get(), A.get()));
  support::check(SUNGpuTriangle_Update(T.get(), A.get()));
  EXPECT_LE(triangle_error(chain, kLower | kTranspose, solve(T, b), b), 1e-14);
  EXPECT_EQ(leaves_of(T).at(0).levels, 100);
}

TEST_P(Triangles, InDiaARowMayBeLongInOneBlockOnly) {
  System system = banded_system(300, 300);
  system.blocks = 3;
  system.values.resize(3 * system.nnz());
  system.for_each_slot([&](int i, int j, std::size_t k) {
    system.block(1)[k] = system.block(2)[k] = i == j ? 2 : 0;
    if (i != j && i != 299) system.block(0)[k] = 0;
  });
  const support::Matrix A = own(SUNMatrix_GpuSparse_ToDIA(matrix(system).get(), 0));
  const std::vector<double> b = random_vector(system.length());
  EXPECT_LE(triangle_error(system, kLower, solve(updated(A, kLower), b), b), 1e-14);
}

TEST_P(Triangles, NameTheFirstRowWithABadDiagonalOrValue) {
  const support::Matrix holed = matrix({1, 3, {0, 1, 2, 4}, {0, 0, 1, 2}, {1, 1, 1, 1}});
  for (const int flags : {kLower, kUpper, kLower | kTranspose}) {
    expect_flaw(own(SUNGpuTriangle_Create(holed.get(), flags)), holed,
                "row 1 has no diagonal entry");
  }

  System system = full_system(3, 2, {1, 2, 3, 4});
  const support::Matrix A = matrix(system);
  const support::Triangle T = updated(A, kLower);
  const auto set = [&](int block, int slot, double value) {
    system.block(block)[slot] = value;
    support::check(SUNMatrix_GpuSparse_SetValues(A.get(), system.values.data()));
  };
  set(0, 1, NAN);
  EXPECT_EQ(SUNGpuTriangle_Update(T.get(), A.get()), 0) << "the other triangle is not read";
  set(2, 3, 0);
  expect_flaw(T, A, "the diagonal entry of row 1 of block 2 is zero");
  set(2, 0, 1e-310);
  expect_flaw(T, A, "row 0 of block 2 is zero, or too small");
  set(1, 2, HUGE_VAL);
  expect_flaw(T, A, "row 1 of block 1 has a value that is not finite");

  const std::vector<double> b(6, 1);
  const support::Vector x = vector(b);
  EXPECT_EQ(SUNGpuTriangle_Solve(T.get(), x.get(), x.get()), SUNLS_LUFACT_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("row 1 of block 1"));
  EXPECT_EQ(values_of(x.get()), b);

  system = full_system(3, 2, {1, 2, 3, 4});
  set(0, 0, 1);
  ASSERT_EQ(SUNGpuTriangle_Update(T.get(), A.get()), 0);
  EXPECT_THAT(solve(T, b), ElementsAre(1, -0.5, 1, -0.5, 1, -0.5));
}

// The NaN with all bits set is the one that marks an unknown as missing.
TEST_P(Triangles, ANanInTheRightSideNeitherHangsNorLeavesItsBlock) {
  const System system = grid_system(2, 7, 1, 1);
  std::vector<double> b = random_vector(system.length());
  std::memset(b.data(), 0xff, sizeof(double));
  for (const SUNGpuTriangleMethod method : kAllMethods) {
    for (const int most_rows : {0, 4}) {
      const std::vector<double> x = solve(updated(matrix(system), kLower, method, most_rows), b);
      for (int k = 0; k < 2 * system.n; ++k) ASSERT_EQ(std::isnan(x[k]), k < system.n) << method;
    }
  }
}

TEST_P(Triangles, TellWhichMethodEachLeafHas) {
  const support::Matrix A = matrix(grid_system(1, 100, 3, 1));
  const std::vector<SUNGpuTriangleLeaf> automatic = leaves_of(updated(A, kLower));
  ASSERT_EQ(automatic.size(), 1);
  EXPECT_EQ(automatic[0].method, on_device() ? SUNGPUTRIANGLE_ON_CHIP : SUNGPUTRIANGLE_SEQUENTIAL);

  for (const SUNGpuTriangleMethod method : kAllMethods) {
    if (method == SUNGPUTRIANGLE_AUTO || method == SUNGPUTRIANGLE_SEQUENTIAL) continue;
    const bool as_asked = on_device() || method == SUNGPUTRIANGLE_DIAGONAL;
    sunindextype rows = 0, levels = 0;
    for (const SUNGpuTriangleLeaf& leaf : leaves_of(updated(A, kLower, method, 40))) {
      rows += leaf.rows;
      levels += leaf.levels;
      EXPECT_LE(leaf.rows, 40);
      EXPECT_EQ(leaf.method, as_asked ? method : SUNGPUTRIANGLE_LEVEL_THREAD);
    }
    EXPECT_EQ(rows, 300);
    EXPECT_EQ(levels, 102);
  }
  std::size_t bytes = 0;
  EXPECT_EQ(SUNGpuTriangle_GetMemoryBytes(updated(A, kLower).get(), &bytes), 0);
  EXPECT_GT(bytes, 497 * 16) << "for each entry below the diagonal";
}

TEST_P(Triangles, RefuseBadArguments) {
  const System system = grid_system(1, 3, 3, 1);
  const support::Matrix A = matrix(system);
  for (const int flags : {0, kLower | kUpper, kUnit, kLower | 16}) {
    EXPECT_EQ(SUNGpuTriangle_Create(A.get(), flags), nullptr);
    EXPECT_THAT(last_error(), HasSubstr("the flags are"));
  }
  EXPECT_EQ(SUNGpuTriangle_Create(nullptr, kLower), nullptr);
  const support::Matrix wide = own(
      SUNMatrix_GpuSparseCompressed(1, 9, 12, SUNGPUSPARSE_CSR, 0, system.pointers.data(),
                                    system.indices.data(), memory(), nullptr, nullptr, context()));
  EXPECT_EQ(SUNGpuTriangle_Create(wide.get(), kLower), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("square"));

  const support::Triangle T = own(SUNGpuTriangle_Create(A.get(), kLower));
  const support::Vector x = poisoned(9);
  SUNGpuTriangleLeaf leaf{};
  EXPECT_REFUSED(SUNGpuTriangle_Solve(T.get(), x.get(), x.get()), "Update has not been called");
  EXPECT_REFUSED(SUNGpuTriangle_Update(T.get(), matrix(system).get()), "nor a clone");
  EXPECT_REFUSED(SUNGpuTriangle_Update(nullptr, A.get()), "the triangle is NULL");
  ASSERT_EQ(SUNGpuTriangle_Update(T.get(), A.get()), 0);
  EXPECT_REFUSED(SUNGpuTriangle_Solve(T.get(), x.get(), poisoned(8).get()), "b has length 8");
  EXPECT_REFUSED(SUNGpuTriangle_SetMethod(T.get(), SUNGPUTRIANGLE_AUTO, -1), "negative");
  ASSERT_EQ(SUNGpuTriangle_SetMethod(T.get(), SUNGPUTRIANGLE_SYNC_FREE, 0), 0);
  EXPECT_REFUSED(SUNGpuTriangle_Solve(T.get(), x.get(), x.get()), "Update has not been called");
  EXPECT_REFUSED(SUNGpuTriangle_GetLeaf(T.get(), 1, &leaf), "no leaf 1 among 1");
  SUNGpuTriangle_Destroy(nullptr);
}

ON_BOTH_BACKENDS(Triangles);

// Returns the methods that the GPU would choose. Each run gives a number of levels and the rows in
// each of those levels. Every row has three terms.
std::vector<SUNGpuTriangleMethod> chosen_methods(const std::vector<std::pair<int, int>>& runs) {
  namespace triangular = sungpu::triangular;
  std::vector<triangular::Level> levels{{0, 0, 0, 1, 1}};
  for (const auto& [count, rows] : runs) {
    for (int k = 0; k < count; ++k) {
      const triangular::Level last = levels.back();
      levels.push_back({last.first_node + rows, last.first_term + 3 * rows,
                        last.first_task + (rows + 31) / 32, 1, 1});
    }
  }
  triangular::BlockingRules rules;
  rules.most_nodes_on_chip = 12'000;
  std::vector<SUNGpuTriangleMethod> methods;
  int next_level = 0;
  for (const triangular::Leaf& leaf : triangular::cut_leaves(levels, rules)) {
    EXPECT_EQ(std::exchange(next_level, leaf.end_level), leaf.first_level);
    methods.push_back(leaf.method);
  }
  EXPECT_EQ(next_level, levels.size() - 1);
  return methods;
}

TEST(Blocking, GivesEachRunOfLevelsTheMethodThatSuitsIt) {
  EXPECT_THAT(chosen_methods({{1, 1000}}), ElementsAre(SUNGPUTRIANGLE_DIAGONAL));
  EXPECT_THAT(
      chosen_methods({{4, 5'000'000}, {60, 10'000}, {1000, 3}}),
      ElementsAre(SUNGPUTRIANGLE_LEVEL_THREAD, SUNGPUTRIANGLE_SYNC_FREE, SUNGPUTRIANGLE_ON_CHIP));
  EXPECT_THAT(chosen_methods({{40'000, 1}}),
              testing::AllOf(testing::SizeIs(4), testing::Each(SUNGPUTRIANGLE_ON_CHIP)));
}

}  // namespace
}  // namespace tests
