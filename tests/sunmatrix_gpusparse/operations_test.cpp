#include <cmath>

#include "common/backend_test.hpp"

namespace tests {
namespace {

using Format = System::Format;
using MatrixOperations = BackendTest;

std::vector<double> stored_values(SUNMatrix A) {
  std::vector<double> values(std::size_t{1} * SUNMatrix_GpuSparse_NumBlocks(A) *
                             SUNMatrix_GpuSparse_BlockNNZ(A));
  support::check(SUNMatrix_GpuSparse_GetValues(A, values.data()));
  return values;
}

double implicit_diagonal(SUNMatrix A) {
  double value = NAN;
  support::check(SUNMatrix_GpuSparse_GetImplicitDiagonal(A, &value));
  return value;
}

System scaled(System system, double c) {
  for (double& value : system.values) value *= c;
  return system;
}

// Sizes just below and above each switch between kernels, and batches that end in a partial group.
std::vector<System> assorted_systems() {
  std::vector<System> systems;
  for (const int n : {1, 2, 11, 32, 33, 54, 65, 90, 130, 300}) {
    for (const int blocks : {1, 37}) {
      systems.push_back(random_system(blocks, n));
      systems.push_back(random_system(blocks, n, {0.4, Format::csr, false, true, true}));
      systems.push_back(random_system(blocks, n, {0.05, Format::csc, false, true, true}));
      systems.push_back(random_system(blocks, n, {1, Format::dense}));
    }
  }
  systems.push_back(random_system(70'001, 3));
  systems.push_back(grid_system(2, 100, 100, 1));
  return systems;
}

TEST_P(MatrixOperations, AgreeWithAPlainProduct) {
  for (const System& system : assorted_systems()) {
    SCOPED_TRACE(testing::Message()
                 << system.blocks << " x " << system.n << ", nnz " << system.nnz());
    const std::vector<double> x = random_vector(system.length());
    const support::Matrix A = matrix(system);
    EXPECT_LE(relative_error(multiply(A.get(), x), system.multiply(x)), 1e-14);

    const support::Matrix B = own(SUNMatClone(A.get()));
    ASSERT_EQ(SUNMatCopy(A.get(), B.get()), 0);
    EXPECT_EQ(stored_values(B.get()), system.values);

    ASSERT_EQ(SUNMatScaleAddI(-0.5, B.get()), 0);
    EXPECT_LE(relative_error(multiply(B.get(), x), scaled(system, -0.5).multiply(x, 1)), 1e-14);

    ASSERT_EQ(SUNMatScaleAdd(3, A.get(), B.get()), 0);
    EXPECT_LE(relative_error(multiply(A.get(), x), scaled(system, 2.5).multiply(x, 1)), 1e-14);

    ASSERT_EQ(SUNMatZero(A.get()), 0);
    EXPECT_EQ(multiply(A.get(), x), std::vector<double>(x.size(), 0));
  }
}

TEST_P(MatrixOperations, ProductTakesUnknownMajorVectors) {
  for (const int n : {7, 300}) {
    const System system = random_system(19, n);
    const support::Matrix A = matrix(system);
    const support::Matrix clone = own(SUNMatClone(A.get()));
    ASSERT_EQ(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR), 0);
    EXPECT_EQ(SUNMatrix_GpuSparse_VectorLayout(clone.get()), SUNGPUSPARSE_UNKNOWN_MAJOR);
    const std::vector<double> x = random_vector(system.length());
    EXPECT_LE(
        relative_error(multiply(A.get(), transposed(x, 19)), transposed(system.multiply(x), 19)),
        1e-14);
  }
}

TEST_P(MatrixOperations, ProductTakesHostVectors) {
  const System system = random_system(5, 9);
  const std::vector<double> values = random_vector(system.length());
  const support::Vector x = support::make_host_vector(values, context());
  const support::Vector y = support::make_host_vector(values, context());
  ASSERT_EQ(SUNMatMatvec(matrix(system).get(), x.get(), y.get()), 0);
  EXPECT_LE(relative_error(values_of(y.get()), system.multiply(values)), 1e-14);
}

TEST_P(MatrixOperations, ScaleAddIReachesUnsortedAndAbsentDiagonals) {
  const support::Matrix A = matrix({1, 3, {0, 2, 4, 5}, {2, 0, 2, 0, 2}, {5, 1, 7, 3, 4}});
  ASSERT_EQ(SUNMatScaleAddI(2, A.get()), 0);
  EXPECT_THAT(multiply(A.get(), {1, 0, 0}), ElementsAre(3, 6, 0));
  EXPECT_THAT(multiply(A.get(), {0, 1, 0}), ElementsAre(0, 1, 0));
  EXPECT_THAT(multiply(A.get(), {0, 0, 1}), ElementsAre(10, 14, 9));
}

TEST_P(MatrixOperations, ScaleAddIAddsOnceToADuplicatedDiagonal) {
  const support::Matrix A = matrix({1, 1, {0, 2}, {0, 0}, {1, 2}});
  ASSERT_EQ(SUNMatScaleAddI(1, A.get()), 0);
  EXPECT_THAT(multiply(A.get(), {1}), ElementsAre(4));
}

TEST_P(MatrixOperations, TheFactorScalesTheFirstOperandAlone) {
  const support::Matrix A = matrix(full_system(1, 1, {3}));
  const support::Matrix shifted = matrix(full_system(1, 1, {3}));
  ASSERT_EQ(SUNMatScaleAddI(2, shifted.get()), 0);
  ASSERT_EQ(SUNMatScaleAdd(2, A.get(), matrix(full_system(1, 1, {5})).get()), 0);
  EXPECT_THAT(stored_values(shifted.get()), ElementsAre(7));
  EXPECT_THAT(stored_values(A.get()), ElementsAre(11));
}

TEST_P(MatrixOperations, AProductOverwritesNaNInAnEmptyRow) {
  const support::Matrix A = matrix({1, 3, {0, 1, 1, 2}, {0, 2}, {2, 3}});
  EXPECT_THAT(multiply(A.get(), {1, 1, 1}), ElementsAre(2, 0, 3));
}

TEST_P(MatrixOperations, AnEmptyPatternCanBecomeTheIdentity) {
  const support::Matrix A = matrix({2, 3, {0, 0, 0, 0}, {}, {}});
  const std::vector<double> x{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(multiply(A.get(), x), std::vector<double>(6, 0));
  ASSERT_EQ(SUNMatScaleAddI(7, A.get()), 0);
  EXPECT_EQ(multiply(A.get(), x), x);
}

TEST_P(MatrixOperations, TheImplicitDiagonalIsCopiedScaledAndCleared) {
  const System system{1, 2, {0, 1, 2}, {0, 0}, {-1, 1}};
  const support::Matrix A = matrix(system);
  const support::Matrix B = own(SUNMatClone(A.get()));
  ASSERT_EQ(SUNMatScaleAddI(5, A.get()), 0);
  ASSERT_EQ(SUNMatScaleAddI(3, A.get()), 0);
  ASSERT_EQ(SUNMatCopy(A.get(), B.get()), 0);
  EXPECT_EQ(implicit_diagonal(B.get()), 4);

  ASSERT_EQ(SUNMatZero(A.get()), 0);
  ASSERT_EQ(SUNMatrix_GpuSparse_SetValues(B.get(), system.values.data()), 0);
  EXPECT_EQ(implicit_diagonal(A.get()), 0);
  EXPECT_EQ(implicit_diagonal(B.get()), 0);
}

TEST_P(MatrixOperations, AMatrixMayBeItsOwnOperand) {
  const support::Matrix A = matrix({1, 1, {0, 1}, {0}, {3}});
  ASSERT_EQ(SUNMatCopy(A.get(), A.get()), 0);
  ASSERT_EQ(SUNMatScaleAdd(2, A.get(), A.get()), 0);
  EXPECT_THAT(stored_values(A.get()), ElementsAre(9));
}

TEST_P(MatrixOperations, ScaleAddAndCopyTakeAPatternWithinTheirOwn) {
  const System small = random_system(41, 9, {0.3, Format::csc, false, true, true});
  const System large = random_system(41, 9, {1, Format::csr, false, true});
  const support::Matrix A = matrix(large);
  const support::Matrix B = matrix(small);
  ASSERT_EQ(SUNMatScaleAddI(1, B.get()), 0);

  const std::vector<double> x = random_vector(large.length());
  std::vector<double> expected = small.multiply(x, 1);
  const std::vector<double> twice = scaled(large, 2).multiply(x);
  for (std::size_t k = 0; k < x.size(); ++k) expected[k] += twice[k];
  ASSERT_EQ(SUNMatScaleAdd(2, A.get(), B.get()), 0);
  EXPECT_LE(relative_error(multiply(A.get(), x), expected), 1e-14);

  ASSERT_EQ(SUNMatCopy(B.get(), A.get()), 0);
  EXPECT_LE(relative_error(multiply(A.get(), x), small.multiply(x, 1)), 1e-14);
}

TEST_P(MatrixOperations, AnEntryOutsideThePatternIsNamedAndNothingChanges) {
  const System system{1, 2, {0, 1, 2}, {0, 0}, {1, 2}};
  const support::Matrix A = matrix(system);
  EXPECT_REFUSED(SUNMatScaleAdd(2, A.get(), matrix({1, 2, {0, 1, 1}, {1}, {5}}).get()),
                 "entry (0, 1)");
  EXPECT_REFUSED(SUNMatCopy(matrix({1, 2, {0, 0, 1}, {1}, {5}}).get(), A.get()), "entry (1, 1)");
  EXPECT_REFUSED(SUNMatCopy(matrix(random_system(2, 2)).get(), A.get()), "1 blocks of size 2");
  EXPECT_EQ(stored_values(A.get()), system.values);
}

TEST_P(MatrixOperations, ACloneOutlivesItsOriginal) {
  const System system = random_system(3, 4);
  support::Matrix A = matrix(system);
  const support::Matrix B = own(SUNMatClone(A.get()));
  EXPECT_EQ(stored_values(B.get()), std::vector<double>(system.values.size(), 0));
  ASSERT_EQ(SUNMatCopy(A.get(), B.get()), 0);
  ASSERT_EQ(SUNMatZero(A.get()), 0);
  A.reset();
  const std::vector<double> x = random_vector(system.length());
  EXPECT_LE(relative_error(multiply(B.get(), x), system.multiply(x)), 1e-14);
}

ON_BOTH_BACKENDS(MatrixOperations);

}  // namespace
}  // namespace tests
