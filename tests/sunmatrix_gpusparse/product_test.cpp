// y = alpha A x + beta y for large and rectangular matrices, in CSR and CSC.
#include <filesystem>

#include "common/data.hpp"
#include "common/program_test.hpp"
#include "mtxsolve/matrix_market.hpp"
#include "sunmatrix_gpusparse/listed.hpp"

#if SUPPORT_HAVE_DEVICE
#include <nvector/nvector_cuda.h>

#include "core/cuda/calls.hpp"
#endif

namespace tests {
namespace {

using Product = ListedTest;

// Empty and short rows, some outliers among them, and rows just shorter and just longer than what a
// thread block holds.
std::vector<int> ragged_lengths(int rows) {
  std::vector<int> lengths(rows);
  for (int i = 0; i < rows; ++i) lengths[i] = i % 97 == 5 ? 20 + i % 300 : i * i % 7;
  int row = 0;
  for (const int length : {1023, 1025, 2047, 2048, 2049, 4096}) lengths[row += 50] = length;
  lengths.front() = lengths.back() = 4100;
  return lengths;
}

Listed ragged(int blocks) { return Listed::with_rows(blocks, 3000, ragged_lengths(3000), 3000); }

TEST_P(Product, TakesRowsOfAnyEqualLength) {
  for (const int length : {1, 2, 5, 8, 16, 33, 70, 200, 600}) {
    const int rows = 3 + 5000 / length;
    const Listed a = Listed::with_rows(1, 900, std::vector<int>(rows, length), 900);
    expect_all_operations(compressed(a), a);
  }
}

TEST_P(Product, TakesRaggedRowsInEitherFormatFromEitherBase) {
  for (const int blocks : {1, 3}) {
    const Listed a = ragged(blocks);
    expect_all_operations(compressed(a, SUNGPUSPARSE_CSR, blocks % 3), a);
    expect_all_operations(compressed(a, SUNGPUSPARSE_CSC, 1 - blocks % 3), a);
  }
}

// Near columns are packed into 16 bits, up to a limit; far ones are not.
TEST_P(Product, TakesNearAndFarColumns) {
  for (const int reach : {10, 63'000, 66'000, 100'000}) {
    const Listed a = Listed::with_rows(1, 100'000, std::vector<int>(3000, 5), reach);
    expect_equal(compressed(a), a);
    expect_equal(compressed(a, SUNGPUSPARSE_CSC), a);
  }
}

TEST_P(Product, TakesOneRowOneColumnAndNoEntry) {
  std::vector<int> nearly_empty(9000);
  nearly_empty[4500] = 2;
  for (const Listed& a :
       {Listed::with_rows(1, 70'000, {40'000}, 70'000),  // 320 KB of values
        Listed::with_rows(1, 3, {2}, 3), Listed::with_rows(1, 1, std::vector<int>(2000, 1), 1),
        Listed::with_rows(1, 5, {0, 0}, 1), Listed::with_rows(2, 9000, nearly_empty, 9),
        Listed::with_rows(1, 20'000, std::vector<int>(20'000), 1)}) {
    expect_all_operations(compressed(a), a);
    expect_equal(compressed(a, SUNGPUSPARSE_CSC), a);
  }
}

TEST_P(Product, TakesSmallBlocks) {
  const Listed a = Listed::with_rows(37, 5, {3, 0, 1, 7, 2}, 5);
  expect_all_operations(compressed(a, SUNGPUSPARSE_CSR, 1), a);
}

// Large enough for several threads on the CPU.
TEST_P(Product, TakesOneMatrixOfManyParts) {
  const Listed a = Listed::with_rows(1, 20'000, std::vector<int>(20'000, 5), 40);
  const support::Matrix A = compressed(a);
  expect_all_operations(A, a);
  support::check(SUNMatScaleAdd(1, A.get(), compressed(a, SUNGPUSPARSE_CSC).get()));
  expect_equal(A, a, 2);
}

TEST_P(Product, TakesUnknownMajorVectors) {
  const Listed a = ragged(3);
  const support::Matrix A = compressed(a);
  support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));
  support::check(SUNMatScaleAddI(1, A.get()));
  const std::vector<double> x = whole_numbers(a.x_length());
  EXPECT_EQ(relative_error(product(A, transposed(x, 3)), transposed(a.times(x, 1, 1), 3)), 0);
}

TEST_P(Product, ANumberThatIsNotFiniteReachesOnlyItsRows) {
  const Listed a = ragged(1);
  std::vector<double> x = whole_numbers(a.x_length());
  x[0] = NAN;
  const std::vector<double> expected = a.times(x);
  const std::vector<double> actual = product(compressed(a), x);
  for (int i = 0; i < a.rows; ++i) ASSERT_EQ(std::isnan(actual[i]), std::isnan(expected[i])) << i;
}

TEST_P(Product, ManyVectorsHaveTheBitsOfOneEachOnHostOrDevice) {
  const auto expect_same_bits = [&](const support::Matrix& A, const Listed& a, double beta) {
    constexpr int kCount = 9;
    const std::vector<double> before =
        beta == 0 ? std::vector<double>(a.rows, NAN) : random_vector(a.rows);
    Vectors x, y;
    for (int k = 0; k < kCount; ++k) {
      const std::vector<double> values = random_vector(a.columns, k);
      x.add(k == 6 ? support::make_host_vector(values, context()) : vector(values));
      y.add(k == 1 ? support::make_host_vector(before, context()) : vector(before));
    }
    support::check(SUNMatrix_GpuSparse_MultiplyMany(A.get(), kCount, 0.3, x.handles.data(), beta,
                                                    y.handles.data()));
    for (int k = 0; k < kCount; ++k) {
      const support::Vector alone = vector(before);
      support::check(SUNMatrix_GpuSparse_Multiply(A.get(), 0.3, x.handles[k], beta, alone.get()));
      EXPECT_EQ(relative_error(values_of(y.handles[k]), values_of(alone.get())), 0) << k;
    }
  };
  const Listed wide = Listed::with_rows(1, 3500, ragged_lengths(3000), 3500);
  expect_same_bits(compressed(wide), wide, 0);
  expect_same_bits(compressed(wide), wide, 0.7);

  Listed shifted{1, 300, 300, {}, random_vector(299)};
  for (int i = 1; i < 300; ++i) shifted.slots.push_back({i, i - 1});
  for (const Listed& a : {ragged(1), shifted}) {
    const support::Matrix A = compressed(a);
    for (const double c : {0.9, 0.3}) support::check(SUNMatScaleAddI(c, A.get()));
    expect_same_bits(A, a, 0.7);
    if (a.rows == 300) expect_same_bits(own(SUNMatrix_GpuSparse_ToDIA(A.get(), 0)), a, 0.7);
  }
}

TEST_P(Product, RefusesVectorsThatDoNotFitOrOverlap) {
  const support::Matrix wide = compressed(Listed::with_rows(1, 3, {1, 2}, 3));
  EXPECT_REFUSED(SUNMatMatvec(wide.get(), poisoned(2).get(), poisoned(2).get()),
                 "x has length 2, but the matrix has 3 columns");
  EXPECT_REFUSED(SUNMatMatvec(wide.get(), poisoned(3).get(), poisoned(3).get()),
                 "y has length 3, but the matrix has 2 rows");

  const support::Matrix A = compressed(Listed::with_rows(1, 2, {1, 2}, 2));
  const support::Vector u = poisoned(2), v = poisoned(2), w = poisoned(2);
  const auto many = [&](int count, std::vector<N_Vector> x, std::vector<N_Vector> y) {
    return SUNMatrix_GpuSparse_MultiplyMany(A.get(), count, 1, x.data(), 0, y.data());
  };
  EXPECT_EQ(many(0, {}, {}), 0);
  EXPECT_EQ(many(2, {u.get(), u.get()}, {v.get(), w.get()}), 0);
  EXPECT_REFUSED(many(-1, {}, {}), "count of vectors is -1");
  EXPECT_REFUSED(many(1, {u.get()}, {}), "y is NULL");
  EXPECT_REFUSED(many(2, {u.get(), nullptr}, {v.get(), w.get()}), "x[1] is NULL");
  EXPECT_REFUSED(many(2, {u.get(), u.get()}, {v.get(), v.get()}), "y[0] and y[1] share");
  EXPECT_REFUSED(many(2, {u.get(), v.get()}, {v.get(), w.get()}), "y[0] would overwrite x[1]");
}

TEST_P(Product, NamesWhatIsWrongWithAGeneralPattern) {
  const auto refusal = [&](int blocks, int rows, int columns, SUNGpuSparseFormat format, int base,
                           std::vector<sunindextype> pointers, std::vector<sunindextype> indices) {
    const support::Matrix A(SUNMatrix_GpuSparseCompressed(blocks, rows, columns, format, base,
                                                          pointers.data(), indices.data(), memory(),
                                                          nullptr, nullptr, context()));
    return A ? "accepted" : last_error();
  };
  constexpr SUNGpuSparseFormat kCsr = SUNGPUSPARSE_CSR;
  EXPECT_THAT(refusal(2, 1, 3, kCsr, 0, {0, 1}, {2}),
              HasSubstr("square blocks, but these are 1 x 3"));
  EXPECT_THAT(refusal(1, 1, 0, kCsr, 0, {0, 0}, {}), HasSubstr("columns must be at least 1"));
  EXPECT_THAT(refusal(1, 1, 3, kCsr, 2, {2, 3}, {2}), HasSubstr("base must be 0 or 1, not 2"));
  EXPECT_THAT(refusal(1, 1, 3, kCsr, 1, {0, 1}, {2}), HasSubstr("rowptr[0] is 0, but must be 1"));
  EXPECT_THAT(refusal(1, 1, 3, kCsr, 1, {1, 2}, {0}),
              HasSubstr("row 1 has column 0, outside 1 to 3"));
  EXPECT_THAT(refusal(1, 3, 1, SUNGPUSPARSE_CSC, 0, {0, 1}, {3}), HasSubstr("column 0 has row 3"));
  EXPECT_THAT(refusal(1, 1, 1, SUNGPUSPARSE_DIA, 0, {0, 0}, {}), HasSubstr("format must be"));
}

TEST_P(Product, ARectangleRefusesWhatNeedsASquare) {
  const support::Matrix A = compressed(Listed::with_rows(1, 3, {0, 1}, 1));
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockSize(A.get()), 2);
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockColumns(A.get()), 3);
  EXPECT_REFUSED(SUNMatScaleAddI(1, A.get()), "needs a square matrix, but this one is 2 x 3");
  EXPECT_EQ(SUNLinSol_GpuChol(poisoned(2).get(), A.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("the solver needs a square matrix"));

  const Factored square = factor(random_system(1, 2));
  EXPECT_REFUSED(SUNLinSolSetup(square.S.get(), A.get()), "the solver needs a square matrix");
  EXPECT_REFUSED(SUNMatCopy(A.get(), square.A.get()), "the source has 1 of size 2 x 3");
  EXPECT_REFUSED(SUNMatCopy(compressed({1, 2, 3, {{0, 1}}, {5}}).get(), A.get()), "entry (0, 1)");
}

Listed listed_from_file(const std::string& path) {
  const mtxsolve::Triplets file = mtxsolve::read_matrix_market(path);
  Listed a{1, file.rows, file.columns, {}, {}};
  for (const auto [row, column, value] : file.entries) {
    a.slots.push_back({row, column});
    a.values.push_back(value);
  }
  return a;
}

TEST_P(Product, ARectangleIsWrittenWithItsShape) {
  const Scratch scratch;
  const Listed a = Listed::with_rows(1, 7, {3, 0, 9}, 7);
  const std::string path = scratch.path("a.mtx");
  support::check(SUNMatrix_GpuSparse_WriteBlock(compressed(a).get(), 0, path.c_str()));
  expect_equal(compressed(listed_from_file(path)), a);
}

// Each as CSR, CSC and, if square, DIA. One more column makes a small matrix a rectangle, which on
// the GPU takes the kernel of a large one.
TEST_P(Product, AgreesWithAPlainLoopOnPublishedMatrices) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  int files = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(outside_file("matrices"))) {
    if (file.path().extension() != ".mtx" || file.path().stem() == "complex") continue;
    SCOPED_TRACE(file.path().string());
    ++files;
    Listed a = listed_from_file(file.path());
    const auto expect_close = [&](const support::Matrix& A) {
      std::vector<double> x = random_vector(a.columns);
      const std::vector<double> actual = product(A, x);
      const std::vector<double> expected = a.times(x);
      Listed sizes = a;
      for (double& value : sizes.values) value = std::abs(value);
      for (double& value : x) value = std::abs(value);
      const std::vector<double> size = sizes.times(x);
      for (int i = 0; i < a.rows; ++i) ASSERT_NEAR(actual[i], expected[i], 1e-14 * size[i]) << i;
    };
    if (a.rows == a.columns) {
      expect_close(own(SUNMatrix_GpuSparse_ToDIA(compressed(a).get(), HUGE_VAL)));
    }
    for (int round = 0; round < 2; ++round, ++a.columns) {
      expect_close(compressed(a));
      expect_close(compressed(a, SUNGPUSPARSE_CSC, 1));
    }
  }
  EXPECT_GT(files, 0);
}

#if SUPPORT_HAVE_DEVICE
// A stream under capture refuses to be waited for, and a graph records every allocation.
TEST_P(Product, OnlyQueuesItsKernels) {
  if (!on_device()) return;
  using sungpu::cuda::check;
  cudaStream_t stream = nullptr;
  sungpu::cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const std::unique_ptr<CUstream_st, sungpu::cuda::Release> owner(stream);
  const Listed a = Listed::with_rows(1, 3000, std::vector<int>(3000, 2), 2);
  const Listed with_long_rows = ragged(1);
  const support::Matrix A = compressed(a);
  const support::Matrix D = own(SUNMatrix_GpuSparse_ToDIA(A.get(), 0));
  const support::Matrix L = compressed(with_long_rows);
  const std::vector<double> values = whole_numbers(3000);
  const support::Vector x = vector(values), y = poisoned(3000);
  SUNCudaThreadDirectExecPolicy streaming(256, stream);
  SUNCudaBlockReduceExecPolicy reducing(256, 0, stream);
  for (N_Vector v : {x.get(), y.get()}) N_VSetKernelExecPolicy_Cuda(v, &streaming, &reducing);
  for (SUNMatrix M : {A.get(), D.get(), L.get()}) SUNMatrix_GpuSparse_SetStream(M, stream);

  cudaGraph_t graph = nullptr;
  sungpu::cuda::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal),
                      "begin a capture");
  EXPECT_EQ(SUNMatScaleAdd(1, D.get(), A.get()), 0);
  EXPECT_EQ(SUNMatMatvec(D.get(), x.get(), y.get()), 0);
  EXPECT_EQ(SUNMatrix_GpuSparse_Multiply(L.get(), 1, x.get(), 1, y.get()), 0);
  sungpu::cuda::check(cudaStreamEndCapture(stream, &graph), "end the capture");
  std::size_t nodes = 0;
  cudaGraphExec_t executable = nullptr;
  sungpu::cuda::check(cudaGraphGetNodes(graph, nullptr, &nodes), "count the nodes");
  sungpu::cuda::check(cudaGraphInstantiate(&executable, graph, 0), "instantiate the graph");
  sungpu::cuda::check(cudaGraphLaunch(executable, stream), "launch the graph");
  EXPECT_EQ(nodes, 4);
  EXPECT_EQ(values_of(y.get()), with_long_rows.times(values, 1, 0, 2, a.times(values)));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}
#endif

ON_BOTH_BACKENDS(Product);

#if SUNGPU_HAVE_BENCH
using ProductBenchmark = ProgramTest;

TEST_P(ProductBenchmark, AcceptsEveryAnswer) {
  scratch.write("wide.mtx",
                "%%MatrixMarket matrix coordinate real general\n2 3 3\n1 3 4\n1 1 2\n1 3 1\n");
  const Run result =
      run_here("bench", "--large --scale 0.001 --every-method --mtx wide.mtx --csv bench.csv");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("geometric mean"));
  const std::string csv = sungpu::read_file(scratch.path("bench.csv"));
  EXPECT_THAT(csv, HasSubstr("banded,500,20080,,1," + backend() + ",GpuSparse,dia_product_ns,"));
  EXPECT_THAT(csv, HasSubstr("wide,2,2,,1," + backend() + ",GpuSparse,csr_product_ns,"));
  for (const char* row : {",GpuSparse,triangular_solve_ns,", ",ILU(0),bicgstab_with_ilu(0)_ns,"}) {
    EXPECT_THAT(csv, HasSubstr(backend() + row));
  }
  expect_one_line(run_here("bench", "--large grid-5,grid-6"), "grid-6");
}

ON_BOTH_BACKENDS(ProductBenchmark);
#endif

}  // namespace
}  // namespace tests
