#include <nvector/nvector_manyvector.h>

#include <array>
#include <limits>
#include <thread>

#include "common/backend_test.hpp"

namespace tests {
namespace {

class MatrixConstruction : public BackendTest {
 protected:
  // The message with which the constructor refuses.
  std::string refusal(sunindextype blocks, sunindextype n, const std::vector<sunindextype>& rowptr,
                      const std::vector<sunindextype>& colind) const {
    const support::Matrix A(
        SUNMatrix_GpuSparse(blocks, n, rowptr.data(), colind.data(), memory(), context()));
    return A ? "accepted" : last_error();
  }
};

TEST_P(MatrixConstruction, NamesWhatIsWrongWithASize) {
  EXPECT_THAT(refusal(0, 1, {0, 1}, {0}), HasSubstr("number of blocks must be at least 1, not 0"));
  EXPECT_THAT(refusal(1, -3, {0, 1}, {0}), HasSubstr("block size must be at least 1, not -3"));
  constexpr sunindextype kMost = std::numeric_limits<sunindextype>::max();
  EXPECT_THAT(refusal(1, kMost, {0, 1}, {0}), HasSubstr("limit"));
  EXPECT_THAT(refusal(1, 1, {0, kMost}, {0}), HasSubstr("limit"));
  EXPECT_THAT(refusal(kMost, 2, {0, 1, 2}, {0, 1}),
              HasSubstr(sizeof(kMost) == 4 ? "32-bit" : "limit"));
  EXPECT_EQ(SUNMatrix_GpuSparseDense(1, 100'000, memory(), nullptr, nullptr, context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("10000000000 stored values"));
}

TEST_P(MatrixConstruction, NamesWhatIsWrongWithAPattern) {
  EXPECT_THAT(refusal(1, 2, {1, 2, 3}, {1, 2}), HasSubstr("zero-based"));
  EXPECT_THAT(refusal(1, 3, {0, 2, 1, 3}, {0, 1, 2}), HasSubstr("rowptr decreases at row 1"));
  EXPECT_THAT(refusal(1, 2, {0, 1, 2}, {0, 2}), HasSubstr("row 1 has column 2"));
  EXPECT_THAT(refusal(1, 2, {0, 1, 2}, {-1, 0}), HasSubstr("row 0 has column -1"));
  // Cut to 32 bits, this column would be 0.
  constexpr sunindextype kWide = std::numeric_limits<sunindextype>::max() / 2 + 1;
  EXPECT_THAT(refusal(1, 1, {0, 1}, {kWide}), HasSubstr("has column " + std::to_string(kWide)));
  EXPECT_THAT(refusal(1, 1, {}, {0}), HasSubstr("rowptr is NULL"));
  EXPECT_THAT(refusal(1, 1, {0, 1}, {}), HasSubstr("colind is NULL"));

  const std::array<sunindextype, 2> colptr{0, 1};
  const sunindextype row = 4;
  EXPECT_EQ(
      SUNMatrix_GpuSparseCSC(1, 1, colptr.data(), &row, memory(), nullptr, nullptr, context()),
      nullptr);
  EXPECT_THAT(last_error(), HasSubstr("column 0 has row 4"));
}

TEST_P(MatrixConstruction, RefusesOtherMemoryAndNoContext) {
  EXPECT_EQ(SUNMatrix_GpuSparseDense(1, 1, SUNMEMTYPE_UVM, nullptr, nullptr, context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("SUNMEMTYPE_HOST or SUNMEMTYPE_DEVICE"));
  EXPECT_EQ(SUNMatrix_GpuSparseDense(1, 1, memory(), nullptr, nullptr, nullptr), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("sunctx is NULL"));
}

// Each constructor is given a pattern that it would refuse, so the message shows which check is
// first.
TEST_P(MatrixConstruction, ChecksAllOtherArgumentsBeforeItBuildsThePattern) {
  const auto expect_all_refuse = [](sunindextype blocks, SUNMemoryType type, SUNContext sunctx,
                                    const char* cause) {
    const auto expect_refused = [&](SUNMatrix A) {
      EXPECT_EQ(A, nullptr);
      EXPECT_THAT(last_error(), HasSubstr(cause));
    };
    constexpr sunindextype n = 100'000;  // too large for a dense block
    expect_refused(SUNMatrix_GpuSparse(blocks, n, nullptr, nullptr, type, sunctx));
    expect_refused(SUNMatrix_GpuSparseWithMemHelp(blocks, n, nullptr, nullptr, type, nullptr,
                                                  nullptr, sunctx));
    expect_refused(
        SUNMatrix_GpuSparseCSC(blocks, n, nullptr, nullptr, type, nullptr, nullptr, sunctx));
    expect_refused(SUNMatrix_GpuSparseDense(blocks, n, type, nullptr, nullptr, sunctx));
    expect_refused(SUNMatrix_GpuSparseDIA(blocks, n, 1, nullptr, type, nullptr, nullptr, sunctx));
    expect_refused(SUNMatrix_GpuSparseCompressed(blocks, n, n, SUNGPUSPARSE_CSR, 0, nullptr,
                                                 nullptr, type, nullptr, nullptr, sunctx));
  };
  expect_all_refuse(0, memory(), context(), "number of blocks must be at least 1, not 0");
  expect_all_refuse(std::numeric_limits<sunindextype>::max(), memory(), context(),
                    sizeof(sunindextype) == 4 ? "32-bit" : "exceed the limit");
  expect_all_refuse(1, SUNMEMTYPE_UVM, context(), "SUNMEMTYPE_HOST or SUNMEMTYPE_DEVICE");
  expect_all_refuse(1, memory(), nullptr, "sunctx is NULL");

  EXPECT_EQ(SUNMatrix_GpuSparseCompressed(2, 3, 4, SUNGPUSPARSE_CSR, 0, nullptr, nullptr, memory(),
                                          nullptr, nullptr, context()),
            nullptr);
  EXPECT_THAT(last_error(), HasSubstr("a batch needs square blocks"));
}

TEST_P(MatrixConstruction, DeviceMemoryIsGivenExactlyWhereADeviceIsAvailable) {
  const support::Matrix A(
      SUNMatrix_GpuSparseDense(1, 1, SUNMEMTYPE_DEVICE, nullptr, nullptr, context()));
  EXPECT_EQ(A != nullptr, SUNGpuSparse_DeviceAvailable() != 0);
  if (!A) {
    EXPECT_THAT(last_error(), HasSubstr("CUDA"));
  }
}

TEST(ChoosingAGpu, AnyTurnFindsOneIfThereIsAny) {
  const bool has_gpu = SUNGpuSparse_DeviceAvailable() != 0;
  EXPECT_EQ(SUNGpuSparse_ChooseDevice(1001) == 0, has_gpu);
  EXPECT_EQ(SUNGpuSparse_ChooseDevice(0) == 0, has_gpu);
  EXPECT_REFUSED(SUNGpuSparse_ChooseDevice(-1), "turn");
}

TEST_P(MatrixConstruction, GettersDescribeTheMatrix) {
  const support::Matrix A =
      matrix({5, 3, {0, 2, 2, 3}, {2, 0, 1}, std::vector<double>(15), System::Format::csc});
  EXPECT_EQ(SUNMatGetID(A.get()), SUNMATRIX_CUSTOM);
  EXPECT_EQ(SUNMatrix_GpuSparse_NumBlocks(A.get()), 5);
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockSize(A.get()), 3);
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(A.get()), 3);
  EXPECT_EQ(SUNMatrix_GpuSparse_MemoryType(A.get()), memory());
  EXPECT_EQ(SUNMatrix_GpuSparse_Stream(A.get()), nullptr);
  if (on_device()) return;  // the stream tests read the device's arrays
  const auto first = [](const int* array, int count) {
    return std::vector<int>(array, array + count);
  };
  EXPECT_THAT(first(SUNMatrix_GpuSparse_IndexPointers(A.get()), 4), ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(first(SUNMatrix_GpuSparse_EntryRows(A.get()), 3), ElementsAre(2, 0, 1));
  EXPECT_THAT(first(SUNMatrix_GpuSparse_EntryColumns(A.get()), 3), ElementsAre(0, 0, 2));
}

TEST_P(MatrixConstruction, RefusesForeignAndMissingObjects) {
  const support::Matrix A = matrix(random_system(2, 2));
  const support::Matrix foreign(SUNMatNewEmpty(context()));
  EXPECT_REFUSED(SUNMatScaleAdd(1, A.get(), foreign.get()), "B is not a SUNMatrix_GpuSparse");
  EXPECT_REFUSED(SUNMatrix_GpuSparse_NumBlocks(foreign.get()), "not a SUNMatrix_GpuSparse");
  EXPECT_EQ(SUNLinSol_GpuChol(poisoned(4).get(), foreign.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("not a SUNMatrix_GpuSparse"));
  EXPECT_REFUSED(SUNMatrix_GpuSparse_SetValues(A.get(), nullptr), "host_values is NULL");
  EXPECT_EQ(SUNMatrix_GpuSparse_Data(nullptr), nullptr);
  EXPECT_EQ(last_error(), "SUNMatrix_GpuSparse_Data: the matrix is NULL");
}

TEST_P(MatrixConstruction, RefusesUnsuitableVectors) {
  const support::Matrix A = matrix(random_system(2, 2));
  const support::Vector x = vector({1, 2, 3, 4});
  EXPECT_REFUSED(SUNMatMatvec(A.get(), x.get(), vector({1, 2, 3}).get()),
                 "y has length 3, but the matrix has 4");
  EXPECT_REFUSED(SUNMatMatvec(A.get(), x.get(), x.get()), "must be different");
  EXPECT_REFUSED(SUNMatMatvec(A.get(), nullptr, x.get()), "x is NULL");
  EXPECT_REFUSED(
      SUNMatMatvec(A.get(), support::Vector(N_VNewEmpty_Serial(4, context())).get(), x.get()),
      "x has no array");
  N_Vector part = x.get();
  const support::Vector many(N_VNew_ManyVector(1, &part, context()));
  EXPECT_REFUSED(SUNMatMatvec(A.get(), many.get(), x.get()), "ManyVector");
  EXPECT_EQ(SUNLinSol_GpuChol(many.get(), A.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("y is a ManyVector"));
}

TEST_P(MatrixConstruction, EachThreadHasItsOwnLastError) {
  SUNMatrix_GpuSparse_Data(nullptr);
  std::string elsewhere = "not read";
  std::thread([&] { elsewhere = last_error(); }).join();
  EXPECT_EQ(elsewhere, "");
  EXPECT_NE(last_error(), "");
}

ON_BOTH_BACKENDS(MatrixConstruction);

}  // namespace
}  // namespace tests
