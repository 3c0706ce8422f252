#include <sunlinsol/sunlinsol_magmadense.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#include <array>

#include "compat/compat_test.hpp"
#include "compat/magma_matrix.hpp"

namespace tests {
namespace {

using sungpu::compat::MagmaMatrix;

System dense_system(int blocks, int n) {
  RandomOptions options;
  options.format = System::Format::dense;
  return random_system(blocks, n, options);
}

class Magma : public CompatTest {
 protected:
  support::Matrix blank(int blocks, int rows, int columns, SUNMemoryType type = SUNMEMTYPE_DEVICE) {
    if (on_device()) {
      return own(
          SUNMatrix_MagmaDenseBlock(blocks, rows, columns, type, helper.get(), nullptr, context()));
    }
    return own(sungpu::compat::MatrixHandle<MagmaMatrix>::construct("the test", context(), [&] {
      return std::make_shared<MagmaMatrix>(
          sungpu::compat::dense_shape(blocks, rows, columns), SUNMEMTYPE_HOST, helper.get(),
          sungpu::make_executor(SUNMEMTYPE_HOST, nullptr, nullptr));
    }));
  }

  support::Matrix filled(System s) {
    support::Matrix A = blank(s.blocks, s.n, s.n);
    check(SUNMatrix_MagmaDense_CopyToDevice(A.get(), s.values.data()));
    return A;
  }

  support::LinearSolver solver_for(SUNMatrix A) const {
    return own(SUNLinSol_MagmaDense(poisoned(SUNMatrix_MagmaDense_Rows(A)).get(), A, context()));
  }

  CountingHelper helper{context()};
};
ON_BOTH_BACKENDS(Magma);

TEST_P(Magma, DescribesItselfAsSundialsDoes) {
  const support::Matrix matrix = blank(5, 3, 3);
  SUNMatrix A = matrix.get();
  EXPECT_EQ(SUNMatGetID(A), SUNMATRIX_MAGMADENSE);
  EXPECT_EQ(SUNLinSolGetID(solver_for(A).get()), SUNLINEARSOLVER_MAGMADENSE);
  EXPECT_THAT((std::array{SUNMatrix_MagmaDense_Rows(A), SUNMatrix_MagmaDense_Columns(A),
                          SUNMatrix_MagmaDense_LData(A), SUNMatrix_MagmaDense_NumBlocks(A),
                          SUNMatrix_MagmaDense_BlockRows(A), SUNMatrix_MagmaDense_BlockColumns(A),
                          SUNMatrix_MagmaDense_BlockLData(A)}),
              ElementsAre(15, 15, 45, 5, 3, 3, 9));
  double* data = SUNMatrix_MagmaDense_Data(A);
  EXPECT_THAT(read(data, 45), Each(0));
  EXPECT_EQ(SUNMatrix_MagmaDense_Block(A, 4), data + 36);
  EXPECT_EQ(SUNMatrix_MagmaDense_Column(A, 7), data + 21);
  EXPECT_EQ(SUNMatrix_MagmaDense_BlockColumn(A, 2, 1), data + 21);
  EXPECT_EQ(SUNMatrix_MagmaDense_Column(A, 15), nullptr);
  EXPECT_EQ(SUNMatrix_MagmaDense_Column(A, -1), nullptr);
  EXPECT_THAT(read(SUNMatrix_MagmaDense_BlockData(A), 5),
              ElementsAre(data, data + 9, data + 18, data + 27, data + 36));

  // What the inline functions of SUNDIALS' own header read.
  const auto& content = *static_cast<const MagmaMatrix::Exposed*>(A->content);
  EXPECT_EQ(content.values->ptr, data);
  EXPECT_EQ(content.rows * content.columns, 9);
}

TEST_P(Magma, SolvesBlocksOfAnySize) {
  for (const int n : {1, 3, 33, 54, 70}) {
    SCOPED_TRACE(n);
    const System system = dense_system(9, n);
    const support::Matrix A = filled(system);
    const support::LinearSolver S = solver_for(A.get());
    check(SUNLinSol_MagmaDense_SetAsync(S.get(), n % 2));
    expect_multiplies(A.get(), system);
    ASSERT_EQ(SUNLinSolSetup(S.get(), A.get()), 0) << last_error();
    expect_solves(S.get(), A.get(), system);
  }
}

TEST_P(Magma, ExchangesRowsAndNamesASingularBlock) {
  const support::Matrix A = blank(2, 2, 2);
  const support::LinearSolver S = solver_for(A.get());
  write(SUNMatrix_MagmaDense_Data(A.get()), {0, 1, 2, 0, 1, 1, 1, 1});
  EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), SUNLS_LUFACT_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("block 1"));
  write(SUNMatrix_MagmaDense_BlockColumn(A.get(), 1, 1), {0, 1});
  ASSERT_EQ(SUNLinSolSetup(S.get(), A.get()), 0) << last_error();
  const support::Vector x = vector({4, 1, 3, 7});
  check(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0));
  EXPECT_LT(relative_error(values_of(x.get()), {1, 2, 3, 4}), 1e-14);
}

TEST_P(Magma, ClonesAreIndependentAndGiveTheirMemoryBack) {
  const System system = dense_system(6, 4);
  {
    support::Matrix A = filled(system);
    const support::Matrix B = own(SUNMatClone(A.get()));
    const support::LinearSolver S = solver_for(A.get());
    check(SUNMatCopy(A.get(), B.get()));
    check(SUNMatCopy(B.get(), B.get()));
    check(SUNMatScaleAdd(-2, A.get(), A.get()));
    check(SUNMatScaleAdd(1, A.get(), B.get()));
    std::vector<double> values(system.values.size(), 1);
    check(SUNMatrix_MagmaDense_CopyFromDevice(A.get(), values.data()));
    EXPECT_THAT(values, Each(0));
    EXPECT_NE(SUNMatrix_MagmaDense_BlockData(A.get()), nullptr);
    A.reset();

    check(SUNMatScaleAddI(1, B.get()));
    check(SUNLinSolInitialize(S.get()));
    ASSERT_EQ(SUNLinSolSetup(S.get(), B.get()), 0) << last_error();
    check(SUNMatZero(B.get()));
    expect_solves(S.get(), B.get(), system, 1);
    EXPECT_EQ(helper.live, 1);
  }
  EXPECT_EQ(helper.live, 0);
}

TEST_P(Magma, TheHostFillsARectangleInManagedMemory) {
  const support::Matrix A = blank(1, 2, 3, SUNMEMTYPE_UVM);
  std::copy_n(std::array<double, 6>{1, 2, 3, 4, 5, 6}.data(), 6,
              SUNMatrix_MagmaDense_Data(A.get()));
  const support::Vector y = poisoned(2);
  check(SUNMatMatvec(A.get(), vector({1, 10, 100}).get(), y.get()));
  EXPECT_THAT(values_of(y.get()), ElementsAre(531, 642));

  testing::internal::CaptureStdout();
  SUNMatrix_MagmaDense_Print(A.get());
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              HasSubstr("  2.000000e+00  4.000000e+00  6.000000e+00\n"));
}

TEST_P(Magma, Integrates) {
  const support::Matrix A = blank(10, 3, 3);
  expect_robertson(poisoned(30).get(), solver_for(A.get()).get(), A.get(),
                   [](SUNMatrix J, const std::vector<double>& rows) {
                     for (int k = 0; k < 10; ++k)
                       write(SUNMatrix_MagmaDense_Block(J, k), transposed(rows, 3));
                   });
}

TEST_P(Magma, TakesTheOriginalsOption) {
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 705
  const support::Matrix A = blank(2, 3, 3);
  const support::LinearSolver S = solver_for(A.get());
  const auto set_async = [&](std::string value) {
    std::string program = "program", option = "sunlinearsolver.async";
    std::array words{program.data(), option.data(), value.data()};
    return SUNLinSolSetOptions(S.get(), nullptr, nullptr, words.size(), words.data());
  };
  EXPECT_EQ(set_async("0"), 0);
  EXPECT_REFUSED(set_async("never"), "async");
#else
  GTEST_SKIP() << "this SUNDIALS has no SUNLinSolSetOptions";
#endif
}

TEST_P(Magma, RefusesBadArguments) {
  const auto refused = [&](sunindextype blocks, sunindextype rows, sunindextype columns,
                           SUNMemoryType type, SUNMemoryHelper from, const char* cause) {
    EXPECT_EQ(SUNMatrix_MagmaDenseBlock(blocks, rows, columns, type, from, nullptr, context()),
              nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  refused(2, 0, 0, SUNMEMTYPE_DEVICE, helper.get(), "number of rows");
  refused(2, 2, 3, SUNMEMTYPE_DEVICE, helper.get(), "square");
  refused(1, 70'000, 70'000, SUNMEMTYPE_DEVICE, helper.get(), "exceed");
  refused(2, 2, 2, SUNMEMTYPE_HOST, helper.get(), "memory type");
  refused(2, 2, 2, SUNMEMTYPE_DEVICE, nullptr, "memhelper is NULL");
  helper.refused_request = helper.requests;
  EXPECT_THAT([&] { blank(2, 2, 2); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("memory helper")));
  EXPECT_REFUSED(SUNMatrix_MagmaDense_CopyToDevice(blank(2, 2, 2).get(), nullptr), "h_data");
  EXPECT_REFUSED(SUNMatScaleAdd(1, blank(2, 2, 2).get(), blank(3, 2, 2).get()), "source has 3");
  EXPECT_REFUSED(SUNLinSol_MagmaDense_SetAsync(nullptr, SUNTRUE), "the solver is NULL");
}

}  // namespace
}  // namespace tests
