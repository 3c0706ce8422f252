#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include <array>
#include <climits>
#include <thread>

#include "compat/compat_test.hpp"
#include "compat/cusparse_matrix.hpp"

#if SUPPORT_HAVE_DEVICE
#include <nvector/nvector_cuda.h>
#endif

namespace tests {
namespace {

using sungpu::compat::CusparseMatrix;
using sungpu::compat::Shape;
using Handle = sungpu::compat::MatrixHandle<CusparseMatrix>;

std::vector<int> ints(const std::vector<sunindextype>& indices) {
  return {indices.begin(), indices.end()};
}

// The same matrix with each row stored backwards: another pattern with the same count.
System backwards(System system) {
  for (int i = 0; i < system.n; ++i) {
    const sunindextype first = system.pointers[i], end = system.pointers[i + 1];
    std::reverse(system.indices.begin() + first, system.indices.begin() + end);
    for (int b = 0; b < system.blocks; ++b)
      std::reverse(system.block(b) + first, system.block(b) + end);
  }
  return system;
}

System scaled(System system, double factor) {
  for (double& value : system.values) value *= factor;
  return system;
}

// A cuSPARSE handle and a cuSOLVER handle, on a stream that does not wait for any other.
struct Handles {
  explicit Handles(bool on_device) {
    if (!on_device) return;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    check(cusparseCreate(&sparse), "start cuSPARSE");
    check(cusolverSpCreate(&solver), "start cuSOLVER");
    check(cusparseSetStream(sparse, stream), "give cuSPARSE its stream");
    check(cusolverSpSetStream(solver, stream), "give cuSOLVER its stream");
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    if (solver != nullptr) cusolverSpDestroy(solver);
    if (sparse != nullptr) cusparseDestroy(sparse);
    if (stream != nullptr) cudaStreamDestroy(stream);
  }

  cudaStream_t stream = nullptr;
  cusparseHandle_t sparse = nullptr;
  cusolverSpHandle_t solver = nullptr;
};

class Cusparse : public CompatTest {
 protected:
  const Handles& handles() {
    if (!handles_) handles_.emplace(on_device());
    return *handles_;
  }

  template <class Arrays>
  support::Matrix inside(const Arrays& arrays, const Shape& shape,
                         SUNMemoryHelper helper = nullptr) {
    return own(Handle::construct("the test", context(), [&] {
      return std::make_shared<CusparseMatrix>(
          arrays, shape, sungpu::make_executor(memory(), helper, handles().stream));
    }));
  }

  support::Matrix blank(int blocks, int n, int count) {
    if (!on_device()) return inside(SUNMAT_CUSPARSE_BCSR, {blocks, n, n, count});
    return own(SUNMatrix_cuSparse_NewBlockCSR(blocks, n, n, count, handles().sparse, context()));
  }
  support::Matrix blank(const System& s) { return blank(s.blocks, s.n, static_cast<int>(s.nnz())); }

  support::Matrix single(int rows, int columns, int count) {
    if (!on_device()) return inside(SUNMAT_CUSPARSE_CSR, {1, rows, columns, count});
    return own(SUNMatrix_cuSparse_NewCSR(rows, columns, count, handles().sparse, context()));
  }

  // The arrays are in pageable memory, so they may be freed as soon as the call returns.
  static void upload(SUNMatrix A, System s) {
    check(SUNMatrix_cuSparse_CopyToDevice(A, s.values.data(), ints(s.pointers).data(),
                                          ints(s.indices).data()));
  }

  static void rewrite(SUNMatrix A, const System& s) {
    write(SUNMatrix_cuSparse_IndexPointers(A), ints(s.pointers));
    write(SUNMatrix_cuSparse_IndexValues(A), ints(s.indices));
    write(SUNMatrix_cuSparse_Data(A), s.values);
  }

  support::Matrix filled(const System& s, bool fixed = true) {
    support::Matrix A = blank(s);
    check(SUNMatrix_cuSparse_SetFixedPattern(A.get(), fixed ? SUNTRUE : SUNFALSE));
    upload(A.get(), s);
    return A;
  }

  support::LinearSolver solver_for(SUNMatrix A) {
    return own(SUNLinSol_cuSolverSp_batchQR(poisoned(SUNMatrix_cuSparse_Rows(A)).get(), A,
                                            handles().solver, context()));
  }

  void expect_factors(SUNLinearSolver S, SUNMatrix A, const System& s, double shift = 0) const {
    ASSERT_EQ(SUNLinSolSetup(S, A), 0) << last_error();
    expect_solves(S, A, s, shift);
  }

  const System system = random_system(33, 7);
  const int nnz = static_cast<int>(system.nnz());

 private:
  std::optional<Handles> handles_;
};
ON_BOTH_BACKENDS(Cusparse);

TEST_P(Cusparse, DescribesItselfAsSundialsDoes) {
  const support::Matrix matrix = filled(system);
  SUNMatrix A = matrix.get();
  EXPECT_EQ(SUNMatGetID(A), SUNMATRIX_CUSPARSE);
  EXPECT_THAT((std::array{SUNMatrix_cuSparse_SparseType(A), SUNMatrix_cuSparse_Rows(A),
                          SUNMatrix_cuSparse_Columns(A), SUNMatrix_cuSparse_NNZ(A),
                          SUNMatrix_cuSparse_NumBlocks(A), SUNMatrix_cuSparse_BlockRows(A),
                          SUNMatrix_cuSparse_BlockColumns(A), SUNMatrix_cuSparse_BlockNNZ(A)}),
              ElementsAre(SUNMAT_CUSPARSE_BCSR, 231, 231, 33 * nnz, 33, 7, 7, nnz));
  EXPECT_EQ(SUNMatrix_cuSparse_BlockData(A, 32) - SUNMatrix_cuSparse_Data(A), 32 * nnz);
  EXPECT_EQ(SUNMatrix_cuSparse_BlockData(A, 33), nullptr);
  EXPECT_EQ(cusparseGetMatIndexBase(SUNMatrix_cuSparse_MatDescr(A)), CUSPARSE_INDEX_BASE_ZERO);

  std::vector<double> values(system.values.size());
  std::vector<int> rowptr(8), colind(nnz);
  check(SUNMatrix_cuSparse_CopyFromDevice(A, values.data(), nullptr, nullptr));
  check(SUNMatrix_cuSparse_CopyFromDevice(A, nullptr, rowptr.data(), colind.data()));
  EXPECT_EQ(read(SUNMatrix_cuSparse_Data(A), values.size()), system.values);
  EXPECT_EQ(values, system.values);
  EXPECT_EQ(rowptr, ints(system.pointers));
  EXPECT_EQ(colind, ints(system.indices));

  const support::LinearSolver S = solver_for(A);
  EXPECT_EQ(SUNLinSolGetID(S.get()), SUNLINEARSOLVER_CUSOLVERSP_BATCHQR);
  EXPECT_EQ(SUNLinSolGetType(S.get()), SUNLINEARSOLVER_DIRECT);
  char* description = nullptr;
  SUNLinSol_cuSolverSp_batchQR_SetDescription(S.get(), "chemistry");
  SUNLinSol_cuSolverSp_batchQR_GetDescription(S.get(), &description);
  EXPECT_STREQ(description, "chemistry");
  expect_factors(S.get(), A, system);
  std::size_t internal = 0, workspace = 1;
  SUNLinSol_cuSolverSp_batchQR_GetDeviceSpace(S.get(), &internal, &workspace);
  EXPECT_GE(internal, sizeof(double) * values.size());
  EXPECT_EQ(workspace, 0);
}

TEST_P(Cusparse, OperatesOnUnsortedRowsAndAbsentDiagonals) {
  RandomOptions options;
  options.messy = options.diagonal_gaps = true;
  const System messy = random_system(40, 9, options);
  const support::Matrix A = filled(messy);
  const support::Matrix B = own(SUNMatClone(A.get()));
  check(SUNMatScaleAddI(0.01, A.get()));
  check(SUNMatCopy(A.get(), B.get()));
  check(SUNMatScaleAdd(2, B.get(), A.get()));
  expect_multiplies(A.get(), scaled(messy, 0.01), 1);
  expect_multiplies(B.get(), scaled(messy, 0.03), 3);
  expect_factors(solver_for(A.get()).get(), B.get(), scaled(messy, 0.03), 3);
  upload(B.get(), messy);
  expect_multiplies(B.get(), messy);
}

TEST_P(Cusparse, WritesNothingPastTheProduct) {
  const support::Matrix A = filled(system);
  const std::size_t length = system.length(), guard = system.values.size();
  const support::Vector padded = vector(std::vector<double>(guard + length + guard, 7));
  const support::Vector y = poisoned(length);
  double* middle = support::data_of(padded.get()) + guard;
  const support::Vector view = own(
#if SUPPORT_HAVE_DEVICE
      on_device()
          ? N_VMake_Cuda(N_VGetLength(y.get()), N_VGetArrayPointer(y.get()), middle, context())
          :
#endif
          N_VMake_Serial(N_VGetLength(y.get()), middle, context()),
      "a vector");

  const std::vector<double> x = random_vector(length);
  check(SUNMatMatvecSetup(A.get()));
  check(SUNMatMatvec(A.get(), vector(x).get(), view.get()));
  EXPECT_LT(relative_error(read(middle, length), system.multiply(x)), 1e-14);
  EXPECT_THAT(read(middle - guard, guard), Each(7));
  EXPECT_THAT(read(middle + length, guard), Each(7));
}

TEST_P(Cusparse, MultipliesByARectangleWithRoomToSpare) {
  const support::Matrix A = single(2, 3, 5);
  rewrite(A.get(), {1, 2, {0, 2, 3}, {2, 0, 1}, {1, 2, 3}});
  const support::Matrix B = single(2, 3, 6);
  check(SUNMatCopy(A.get(), B.get()));
  const support::Vector y = poisoned(2);
  check(SUNMatMatvec(B.get(), vector({1, 10, 100}).get(), y.get()));
  EXPECT_THAT(values_of(y.get()), ElementsAre(102, 30));
  EXPECT_EQ(SUNMatrix_cuSparse_SparseType(A.get()), SUNMAT_CUSPARSE_CSR);
  EXPECT_REFUSED(SUNMatCopy(B.get(), A.get()), "5 values in a block, but the source has 6");
  EXPECT_EQ(SUNLinSol_cuSolverSp_batchQR(y.get(), A.get(), handles().solver, context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("square"));
}

TEST_P(Cusparse, ClonesOutliveAnOriginalThatHadNoPatternYet) {
  support::Matrix A = blank(system);
  const support::Matrix B = own(SUNMatClone(A.get()));
  const support::Matrix C = own(SUNMatClone(B.get()));
  const support::LinearSolver S = solver_for(A.get());
  check(SUNMatCopy(A.get(), B.get()));
  upload(A.get(), system);
  check(SUNMatCopy(A.get(), B.get()));
  A.reset();

  check(SUNMatCopy(B.get(), C.get()));
  check(SUNMatCopy(B.get(), B.get()));
  check(SUNMatScaleAdd(2, B.get(), B.get()));
  check(SUNLinSolInitialize(S.get()));
  expect_factors(S.get(), B.get(), scaled(system, 3));
  expect_factors(S.get(), C.get(), system);
}

TEST_P(Cusparse, FreesSolverMatrixAndIntegratorInAnyOrder) {
  CountingHelper helper(context());
  const System decay = full_system(4, 1, {-1});
  const auto rates = [](sunrealtype, N_Vector y, N_Vector f, void*) {
    N_VScale(-1, y, f);
    return 0;
  };
  const auto jacobian = [](sunrealtype, N_Vector, N_Vector, SUNMatrix J, void* given, N_Vector,
                           N_Vector, N_Vector) {
    upload(J, *static_cast<const System*>(given));
    return 0;
  };
  std::array order{0, 1, 2};
  do {
    const support::Vector y = vector({1, 1, 1, 1});
    support::Matrix A = inside(SUNMAT_CUSPARSE_BCSR, {4, 1, 1, 1}, helper.get());
    support::LinearSolver S = solver_for(A.get());
    void* cvode = CVodeCreate(CV_BDF, context());
    CVodeInit(cvode, rates, 0, y.get());
    CVodeSStolerances(cvode, 1e-6, 1e-9);
    CVodeSetUserData(cvode, const_cast<System*>(&decay));
    CVodeSetLinearSolver(cvode, S.get(), A.get());
    CVodeSetJacFn(cvode, jacobian);
    double t = 0;
    EXPECT_EQ(CVode(cvode, 1, y.get(), &t, CV_NORMAL), 0) << last_error();
    EXPECT_THAT(values_of(y.get()), Each(testing::DoubleNear(std::exp(-1), 1e-4)));
    for (const int which : order)
      which == 0 ? A.reset() : which == 1 ? S.reset() : CVodeFree(&cvode);
    EXPECT_EQ(helper.live, 0);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_P(Cusparse, WatchesBorrowedArraysAndLeavesThemToTheirOwner) {
  const System one = random_system(1, 12);
  const int count = static_cast<int>(one.nnz());
  const support::Matrix owner = single(12, 12, count + 1);
  const CusparseMatrix::Borrowed arrays{
      SUNMatrix_cuSparse_MatDescr(owner.get()), SUNMatrix_cuSparse_IndexPointers(owner.get()),
      SUNMatrix_cuSparse_IndexValues(owner.get()), SUNMatrix_cuSparse_Data(owner.get()) + 1};
  const auto borrow = [&] {
    if (!on_device()) return inside(arrays, {1, 12, 12, count});
    return own(SUNMatrix_cuSparse_MakeCSR(arrays.descriptor, 12, 12, count, arrays.rowptr,
                                          arrays.colind, arrays.values, handles().sparse,
                                          context()));
  };
  support::Matrix A = borrow();
  EXPECT_EQ(SUNMatrix_cuSparse_Data(A.get()), arrays.values);
  check(SUNMatrix_cuSparse_SetFixedPattern(A.get(), SUNTRUE));
  const support::LinearSolver S = solver_for(A.get());
  for (const System& version : {backwards(one), one}) {
    rewrite(A.get(), version);
    expect_factors(S.get(), A.get(), version);
  }

  const support::Matrix B = own(SUNMatClone(A.get()));
  check(SUNMatCopy(A.get(), B.get()));
  check(SUNMatScaleAddI(1, B.get()));
  A.reset();
  expect_multiplies(B.get(), one, 1);
  expect_multiplies(borrow().get(), one);
  check(cusparseSetMatIndexBase(arrays.descriptor, CUSPARSE_INDEX_BASE_ONE), "set the base");
  EXPECT_THAT(borrow, testing::ThrowsMessage<std::runtime_error>(HasSubstr("INDEX_BASE_ZERO")));
}

// With a helper, each new analysis shows as requests for tables and factors.
TEST_P(Cusparse, AnalysesAgainExactlyWhenThePatternChanges) {
  CountingHelper helper(context());
  const support::Matrix A = inside(SUNMAT_CUSPARSE_BCSR, {33, 7, 7, nnz}, helper.get());
  const support::Matrix saved = own(SUNMatClone(A.get()));
  const support::LinearSolver S = solver_for(A.get());
  const auto analyses = [&](const System& version) {
    const int before = helper.requests;
    check(SUNMatZero(A.get()));
    rewrite(A.get(), version);
    check(SUNMatScaleAddI(1, A.get()));
    expect_factors(S.get(), A.get(), version, 1);
    return helper.requests > before;
  };
  EXPECT_TRUE(analyses(system));
  EXPECT_FALSE(analyses(scaled(system, 2)));
  check(SUNMatCopy(A.get(), saved.get()));
  EXPECT_TRUE(analyses(backwards(system)));
  EXPECT_FALSE(analyses(backwards(system)));

  check(SUNMatCopy(saved.get(), A.get()));
  expect_multiplies(A.get(), scaled(system, 2), 1);
  expect_factors(S.get(), A.get(), scaled(system, 2), 1);
  check(SUNMatrix_cuSparse_SetFixedPattern(A.get(), SUNTRUE));
  check(SUNLinSolInitialize(S.get()));
  EXPECT_FALSE(analyses(system));
}

TEST_P(Cusparse, ReadsAFixedPatternOnlyAfterAnUploadOrInitialize) {
  const support::Matrix A = filled(system);
  const support::LinearSolver S = solver_for(A.get());
  expect_factors(S.get(), A.get(), system);
  write(SUNMatrix_cuSparse_IndexValues(A.get()), std::vector<int>(nnz, -1));
  expect_factors(S.get(), A.get(), system);

  upload(A.get(), backwards(system));
  expect_factors(S.get(), A.get(), system);

  rewrite(A.get(), system);
  check(SUNLinSolInitialize(S.get()));
  check(SUNMatScaleAddI(1, A.get()));
  expect_factors(S.get(), A.get(), system, 1);
}

TEST_P(Cusparse, IntegratesHoweverThePatternArrives) {
  enum Habit { uploads_once, rewrites, alternates };
  for (const Habit habit : {uploads_once, rewrites, alternates}) {
    SCOPED_TRACE(habit);
    const support::Vector y = poisoned(30);
    const support::Matrix A = habit == uploads_once
                                  ? filled(full_system(10, 3, std::vector<double>(9)))
                                  : blank(10, 3, 9);
    int calls = 0;
    expect_robertson(
        y.get(), solver_for(A.get()).get(), A.get(),
        [&](SUNMatrix J, const std::vector<double>& rows) {
          const System jacobian = full_system(10, 3, rows);
          if (habit == uploads_once) return write(SUNMatrix_cuSparse_Data(J), jacobian.values);
          rewrite(J, habit == alternates && ++calls % 2 == 0 ? backwards(jacobian) : jacobian);
        });
    EXPECT_TRUE(habit != alternates || calls > 2);
  }
}

TEST_P(Cusparse, SolvesWithValuesThatChangedSinceSetup) {
  const support::Matrix A = filled(system);
  const support::LinearSolver S = solver_for(A.get());
  const support::Vector x = vector(random_vector(system.length()));
  EXPECT_REFUSED(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), "no factors");
  expect_factors(S.get(), A.get(), system);
  write(SUNMatrix_cuSparse_Data(A.get()), scaled(system, 2).values);
  expect_solves(S.get(), A.get(), scaled(system, 2));
  check(SUNMatScaleAddI(1, A.get()));
  expect_solves(S.get(), A.get(), scaled(system, 2), 1);
  expect_solves(S.get(), filled(backwards(system)).get(), system);

  write(SUNMatrix_cuSparse_BlockData(A.get(), 20), std::vector<double>(nnz));
  EXPECT_EQ(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), SUNLS_LUFACT_FAIL);
  EXPECT_THAT(last_error(), HasSubstr("block 20"));
  EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(SUNLinSolLastFlag(S.get()), SUNLS_LUFACT_FAIL);
  upload(A.get(), system);
  expect_factors(S.get(), A.get(), system);
}

TEST_P(Cusparse, NamesWhatIsWrongWithAPattern) {
  const support::Matrix A = blank(2, 2, 3);
  const support::LinearSolver S = solver_for(A.get());
  const auto setup = [&](std::vector<int> rowptr, std::vector<int> colind) {
    check(SUNMatrix_cuSparse_CopyToDevice(A.get(), std::vector<double>(6, 1).data(), rowptr.data(),
                                          colind.data()));
    return SUNLinSolSetup(S.get(), A.get());
  };
  EXPECT_REFUSED(SUNLinSolSetup(S.get(), A.get()), "has no pattern");
  EXPECT_REFUSED(setup({1, 3, 4}, {1, 2, 2}), "zero-based");
  EXPECT_REFUSED(setup({0, 4, 3}, {0, 1, 1}), "decreases at row 1");
  EXPECT_REFUSED(setup({0, 2, 3}, {0, 1, 2}), "row 1 has column 2");
  EXPECT_REFUSED(setup({0, 2, 900}, {0, 1, 1}), "ends at 900");
  EXPECT_REFUSED(setup({0, 1, 2}, {0, 1, 1}), "ends at 2");
  EXPECT_EQ(setup({0, 2, 3}, {0, 1, 1}), 0);

  check(SUNMatZero(A.get()));
  EXPECT_REFUSED(SUNMatScaleAddI(1, A.get()), "SetFixedPattern");
  EXPECT_REFUSED(SUNLinSolSetup(S.get(), A.get()), "has no pattern");
  const support::Vector x = vector({1, 1, 1, 1});
  EXPECT_REFUSED(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), "no factors");
}

TEST_P(Cusparse, RefusesBadArguments) {
  const auto refused = [](const void* result, const char* cause) {
    EXPECT_EQ(result, nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  cusparseHandle_t sparse = handles().sparse;
  refused(SUNMatrix_cuSparse_NewBlockCSR(0, 2, 2, 4, sparse, context()), "number of blocks");
  refused(SUNMatrix_cuSparse_NewBlockCSR(1, 2, 3, 4, sparse, context()), "square");
  refused(SUNMatrix_cuSparse_NewCSR(2, 2, -1, sparse, context()), "at least 0");
  refused(SUNMatrix_cuSparse_NewCSR(2, 2, 4, nullptr, context()), "cusp is NULL");
  refused(SUNMatrix_cuSparse_NewCSR(2, 2, 4, sparse, nullptr), "sunctx is NULL");
  refused(SUNMatrix_cuSparse_NewBlockCSR(INT_MAX, 9, 9, INT_MAX, sparse, context()), "exceed");

  const support::Matrix A = filled(system);
  const support::Matrix native = matrix(system);
  refused(SUNLinSol_cuSolverSp_batchQR(poisoned(5).get(), A.get(), handles().solver, context()),
          "length 5");
  refused(SUNMatrix_cuSparse_Data(native.get()), "not a cuSparse matrix");
  EXPECT_EQ(SUNMatrix_cuSparse_Rows(nullptr), -1);
  EXPECT_REFUSED(SUNMatCopy(A.get(), native.get()), "the destination is not");
  EXPECT_REFUSED(SUNMatCopy(A.get(), blank(3, 7, nnz).get()), "3 blocks");
  EXPECT_REFUSED(SUNLinSolSetup(solver_for(A.get()).get(), blank(3, 7, nnz).get()), "made for 33");
}

TEST_P(Cusparse, SurvivesACloneWithoutMemory) {
  CountingHelper helper(context());
  const support::Matrix A = inside(SUNMAT_CUSPARSE_BCSR, {33, 7, 7, nnz}, helper.get());
  const int live = helper.live;
  for (int request = 0; request < live; ++request) {
    helper.refused_request = helper.requests + request;
    EXPECT_REFUSED(SUNMatCopy(A.get(), own(SUNMatClone(A.get())).get()), "could not be allocated");
    EXPECT_EQ(helper.live, live);
  }
}

#if SUPPORT_HAVE_DEVICE
class CusparseStreams : public Cusparse {
 protected:
  static void hold_up(cudaStream_t stream) {
    const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
    check(cudaLaunchHostFunc(stream, pause, nullptr), "hold up a stream");
  }

  // Doubles A's values on the stream, well after the host has moved on.
  void double_late(SUNMatrix A, cudaStream_t stream) {
    if (!doubled_) doubled_ = filled(scaled(system, 2));
    check(cudaDeviceSynchronize(), "finish the GPU's work");
    hold_up(stream);
    check(cudaMemcpyAsync(SUNMatrix_cuSparse_Data(A), SUNMatrix_cuSparse_Data(doubled_.get()),
                          sizeof(double) * system.values.size(), cudaMemcpyDefault, stream),
          "copy");
  }

 private:
  support::Matrix doubled_;
};
INSTANTIATE_TEST_SUITE_P(, CusparseStreams, testing::Values(MemorySpace::device), backend_name);

TEST_P(CusparseStreams, SolverFollowsItsHandleAndTheMatrix) {
  const Handles other(true);
  const support::Matrix A = filled(system);
  const support::LinearSolver S = solver_for(A.get());
  check(cusolverSpSetStream(handles().solver, other.stream), "give cuSOLVER its stream");
  for (cudaStream_t stream : {handles().stream, other.stream}) {
    write(SUNMatrix_cuSparse_Data(A.get()), system.values);
    expect_factors(S.get(), A.get(), system);
    double_late(A.get(), stream);
    expect_factors(S.get(), A.get(), scaled(system, 2));
  }
  check(cusolverSpSetStream(handles().solver, handles().stream), "give cuSOLVER its stream back");
}

TEST_P(CusparseStreams, APolicyMovesOneMatrixAndCopiesKeepTheirOrder) {
  const Handles other(true);
  const support::Matrix A = filled(system);
  const support::Matrix B = own(SUNMatClone(A.get()));
  SUNCudaThreadDirectExecPolicy policy(64, other.stream);
  check(SUNMatrix_cuSparse_SetKernelExecPolicy(A.get(), &policy));
  check(SUNMatrix_cuSparse_SetKernelExecPolicy(A.get(), nullptr));
  EXPECT_EQ(Handle::of(B.get()).executor()->stream(), handles().stream);
  double_late(A.get(), other.stream);
  check(SUNMatCopy(A.get(), B.get()));
  expect_multiplies(B.get(), scaled(system, 2));
}

TEST_P(CusparseStreams, ThreadsMakeEverythingAnewForEachBox) {
  std::array<std::thread, 8> threads;
  for (std::size_t t = 0; t < threads.size(); ++t) {
    threads[t] = std::thread([t] {
      const Handles mine(true);
      const support::Context own_context = support::make_context();
      for (int box = 0; box < 10; ++box) {
        const System s = random_system(100 + 10 * static_cast<int>(t) + box, 7);
        const std::vector<double> b = random_vector(s.length());
        const support::Vector x = support::make_host_vector(b, own_context.get());
        const support::Matrix A = own(SUNMatrix_cuSparse_NewBlockCSR(
            s.blocks, 7, 7, static_cast<int>(s.nnz()), mine.sparse, own_context.get()));
        const support::LinearSolver S =
            own(SUNLinSol_cuSolverSp_batchQR(x.get(), A.get(), mine.solver, own_context.get()));
        upload(A.get(), s);
        EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), 0) << last_error();
        EXPECT_EQ(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), 0) << last_error();
        EXPECT_LT(s.backward_error(values_of(x.get()), b), 1e-14);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}
#endif

}  // namespace
}  // namespace tests
