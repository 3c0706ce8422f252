// What only the CUDA back end has: streams, graphs, device vectors and the memory pool.
#include <nvector/nvector_cuda.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

#include "solver/solver_test.hpp"
#include "support/device.hpp"

namespace tests {
namespace {

using support::check_cuda;
using Device = SolverTest;
using Stream = std::unique_ptr<CUstream_st, support::CudaRelease>;

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

void put_on_stream(N_Vector vector, cudaStream_t stream) {
  SUNCudaThreadDirectExecPolicy streaming(256, stream);
  SUNCudaBlockReduceExecPolicy reducing(256, 0, stream);
  support::check(N_VSetKernelExecPolicy_Cuda(vector, &streaming, &reducing),
                 "set a vector's stream");
}

// Holds a stream back, so that work which is not ordered after it runs too early.
void delay(cudaStream_t stream) {
  const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  check_cuda(cudaLaunchHostFunc(stream, sleep, nullptr), "delay a stream");
}

// Holds a stream still until it is opened, or until the test has plainly waited for that stream.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto stand_still = [](void* opened) {
      static_cast<std::future<void>*>(opened)->wait_for(std::chrono::seconds(20));
    };
    check_cuda(cudaLaunchHostFunc(stream, stand_still, &opened_), "hold a stream");
  }

  void open() {
    opening_.set_value();
    check_cuda(cudaStreamSynchronize(stream_), "finish its work");
  }

 private:
  cudaStream_t stream_;
  std::promise<void> opening_;
  std::future<void> opened_ = opening_.get_future();
};

template <class T>
std::vector<T> to_host(const T* device, std::size_t count) {
  std::vector<T> host(count);
  check_cuda(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDefault), "copy");
  return host;
}

// A stream under capture refuses to be waited for, and a graph records every allocation.
class Capture {
 public:
  template <class Work>
  Capture(cudaStream_t stream, const Work& work) : stream_(stream) {
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "begin a capture");
    work();
    check_cuda(cudaStreamEndCapture(stream, &graph_), "end the capture");
    check_cuda(cudaGraphInstantiate(&executable_, graph_, 0), "instantiate the graph");
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  std::size_t nodes() const {
    std::size_t count = 0;
    check_cuda(cudaGraphGetNodes(graph_, nullptr, &count), "count the nodes");
    return count;
  }
  void replay() const { check_cuda(cudaGraphLaunch(executable_, stream_), "launch the graph"); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

TEST_P(Device, WorkIsOrderedWithTheMatrixsAndTheVectorsStreams) {
  const Stream matrix_stream = make_stream();
  const Stream vector_stream = make_stream();
  const System system = random_system(500, 12);
  const auto values = support::to_device(system.values);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector source = vector(right);
  const support::Vector b = poisoned(right.size());
  const support::Vector x = poisoned(right.size());
  for (N_Vector v : {source.get(), b.get(), x.get()}) put_on_stream(v, vector_stream.get());

  const Factored f = factor(system);
  const support::Matrix clone = own(SUNMatClone(f.A.get()));
  solve(f, right);  // loading a kernel may wait for the device
  N_VScale(1, x.get(), b.get());
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), matrix_stream.get()), 0);
  EXPECT_EQ(SUNMatrix_GpuSparse_Stream(clone.get()), matrix_stream.get());

  delay(matrix_stream.get());
  check_cuda(cudaMemcpyAsync(SUNMatrix_GpuSparse_Data(clone.get()), values.get(),
                             system.values.size() * sizeof(double), cudaMemcpyDefault,
                             matrix_stream.get()),
             "copy");
  ASSERT_EQ(SUNLinSolSetup(f.S.get(), clone.get()), 0) << last_error();

  for (cudaStream_t slow : {vector_stream.get(), matrix_stream.get()}) {
    N_VConst(0, x.get());
    delay(slow);
    N_VScale(1, source.get(), b.get());
    ASSERT_EQ(SUNLinSolSolve(f.S.get(), clone.get(), x.get(), b.get(), 0), 0);
    EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-15);
  }
}

TEST_P(Device, SetupAndSolveDoNotWaitForAnUnrelatedStream) {
  const Stream own_stream = make_stream();
  const Stream unrelated = make_stream();
  const System system = random_system(500, 12);
  const Factored f = factor(system);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector x = vector(right);
  put_on_stream(x.get(), own_stream.get());
  solve(f, right);  // loading a kernel may wait for the device
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), own_stream.get()), 0);

  Gate gate(unrelated.get());
  EXPECT_EQ(f.setup(), 0);
  EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  check_cuda(cudaStreamSynchronize(own_stream.get()), "finish its work");
  EXPECT_EQ(cudaStreamQuery(unrelated.get()), cudaErrorNotReady);
  gate.open();
  EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-15);
}

TEST_P(Device, ThreadsWithAStreamEachGetTheBitsOfOneAlone) {
  for (const int n : {23, 71}) {
    const System system = random_system(500, n);
    const std::vector<double> right = random_vector(system.length());
    const auto work = [&] {
      const Stream stream = make_stream();
      const support::Context mine = support::make_context();
      const support::Matrix A = system.matrix(memory(), mine.get());
      const support::Vector x = support::make_vector(Place::device, right, mine.get());
      put_on_stream(x.get(), stream.get());
      support::check(SUNMatrix_GpuSparse_SetStream(A.get(), stream.get()));
      const support::LinearSolver S = own(SUNLinSol_GpuChol(x.get(), A.get(), mine.get()));
      support::check(SUNLinSolSetup(S.get(), A.get()));
      support::check(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0));
      return values_of(x.get());
    };
    std::array<std::future<std::vector<double>>, 8> results;
    for (auto& result : results) result = std::async(std::launch::async, work);
    for (auto& result : results) result.wait();
    const std::vector<double> alone = solve(factor(system), right);
    for (auto& result : results) EXPECT_TRUE(result.get() == alone);
  }
}

TEST_P(Device, AnotherDeviceMayBeCurrentAndStaysSo) {
  int devices = 0;
  check_cuda(cudaGetDeviceCount(&devices), "count the GPUs");
  if (devices < 2) GTEST_SKIP() << "this needs two GPUs";
  const System system = random_system(40, 12);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector x = vector(right);
  const Factored f = prepare(system);

  check_cuda(cudaSetDevice(1), "change the GPU");
  EXPECT_EQ(f.setup(), 0) << last_error();
  EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0) << last_error();
  int current = 0;
  check_cuda(cudaGetDevice(&current), "name the current GPU");
  EXPECT_EQ(current, 1);
  check_cuda(cudaSetDevice(0), "change the GPU");
  EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-15);
}

TEST_P(Device, SolveAndMatrixOperationsOnlyQueueWork) {
  const Stream stream = make_stream();
  const System system = random_system(100, 12);
  const Factored f = factor(system);
  const support::Matrix B = own(SUNMatClone(f.A.get()));
  const std::vector<double> right = random_vector(system.length());
  const support::Vector b = vector(right);
  const support::Vector x = poisoned(right.size());
  const support::Vector y = poisoned(right.size());
  for (N_Vector v : {b.get(), x.get(), y.get()}) put_on_stream(v, stream.get());
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);

  const Capture capture(stream.get(), [&] {
    EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0);
    EXPECT_EQ(SUNMatZero(B.get()), 0);
    EXPECT_EQ(SUNMatScaleAddI(1, B.get()), 0);
    EXPECT_EQ(SUNMatCopy(f.A.get(), B.get()), 0);
    EXPECT_EQ(SUNMatScaleAdd(0, B.get(), f.A.get()), 0);
    EXPECT_EQ(SUNMatMatvec(B.get(), x.get(), y.get()), 0);
  });
  EXPECT_EQ(capture.nodes(), 7);
  capture.replay();
  EXPECT_LE(relative_error(values_of(y.get()), right), 1e-14);
}

// Holds its multiprocessor's threads and shared memory for a while.
__global__ void occupy(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void count_differences(const double* x, const double* expected, std::size_t length,
                                  int* count) {
  const std::size_t k = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (k < length && __double_as_longlong(x[k]) != __double_as_longlong(expected[k]))
    atomicAdd(count, 1);
}

// Calls solve(x, b) again and again. Two right-hand sides alternate, so that a value left from the
// solve before cannot pass.
template <class Solve>
void expect_same_bits_beside_a_busy_stream(int repeats, const std::array<support::Vector, 2>& b,
                                           const Solve& solve) {
  const Stream busy = make_stream();
  int multiprocessors = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0), "query");
  const support::Vector x = own(N_VClone(b[0].get()), "a vector");
  const std::size_t length = N_VGetLength(x.get());
  std::vector<support::DeviceArray<double>> expected;
  for (const support::Vector& right : b) {
    ASSERT_EQ(solve(x.get(), right.get()), 0);
    expected.push_back(support::to_device(values_of(x.get())));
  }
  const auto differences = support::to_device(std::vector{0});
  int overlapped = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const int thread_blocks = multiprocessors * (1 + repeat % 7);
    occupy<<<thread_blocks, 256, 32 << 10, busy.get()>>>(100'000 + repeat % 11 * 30'000);
    ASSERT_EQ(solve(x.get(), b[repeat % 2].get()), 0);
    count_differences<<<length / 256 + 1, 256>>>(
        N_VGetDeviceArrayPointer(x.get()), expected[repeat % 2].get(), length, differences.get());
    overlapped += cudaStreamQuery(busy.get()) == cudaErrorNotReady ? 1 : 0;
    if (repeat % 4 == 3) check_cuda(cudaDeviceSynchronize(), "keep the two streams in step");
  }
  EXPECT_THAT(to_host(differences.get(), 1), ElementsAre(0));
  EXPECT_GT(overlapped, repeats / 2);
}

TEST_P(Device, TheTaskGraphRepeatsItsBitsBesideABusyStream) {
  for (const System& system :
       {grid_system(1, 100'000, 1, 1), grid_system(3, 2000, 1, 1), grid_system(2, 18, 18, 18)}) {
    const Factored f = factor(system);
    const std::vector<double> right = random_vector(system.length());
    ASSERT_LE(system.backward_error(solve(f, right), right), 1e-14);
    expect_same_bits_beside_a_busy_stream(
        10'000, {vector(right), vector(random_vector(system.length(), 2))},
        [&](N_Vector x, N_Vector b) { return SUNLinSolSolve(f.S.get(), f.A.get(), x, b, 0); });
  }
}

TEST_P(Device, IncompleteFactorsRepeatTheirBitsBesideABusyStream) {
  const System system = grid_system(1, 60, 60, 60);
  const support::Matrix A = matrix(system);
  const support::Preconditioner P = own(SUNGpuPrec_ILU0(A.get()));
  int calls = 0;
  expect_same_bits_beside_a_busy_stream(
      2000, {vector(random_vector(system.length())), vector(random_vector(system.length(), 2))},
      [&](N_Vector z, N_Vector r) {
        if (calls++ % 9 == 0) support::check(SUNGpuPrec_Setup(P.get(), A.get()));
        return SUNGpuPrec_Apply(P.get(), z, r);
      });
}

TEST_P(Device, SolvesThatWaitOnThemselvesCanBeCapturedAndReplayed) {
  const Stream stream = make_stream();
  const System system = grid_system(3, 12, 12, 12);
  const Factored f = factor(system);
  const support::Triangle T = own(SUNGpuTriangle_Create(f.A.get(), SUNGPUTRIANGLE_LOWER));
  ASSERT_EQ(SUNGpuTriangle_SetMethod(T.get(), SUNGPUTRIANGLE_SYNC_FREE, 0), 0);
  ASSERT_EQ(SUNGpuTriangle_Update(T.get(), f.A.get()), 0);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector b = vector(right);
  const support::Vector x = poisoned(right.size());
  const support::Vector y = poisoned(right.size());
  ASSERT_EQ(SUNGpuTriangle_Solve(T.get(), y.get(), b.get()), 0);
  const std::vector<double> of_triangle = values_of(y.get());
  for (N_Vector v : {b.get(), x.get(), y.get()}) put_on_stream(v, stream.get());
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);

  const Capture capture(stream.get(), [&] {
    EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0);
    EXPECT_EQ(SUNGpuTriangle_Solve(T.get(), y.get(), b.get()), 0);
  });
  // Repaired blocks, clearing the counters and two sweeps; then clearing the solution and one leaf.
  EXPECT_EQ(capture.nodes(), 6);
  for (int replay = 0; replay < 2; ++replay) {
    for (N_Vector v : {x.get(), y.get()}) N_VConst(0, v);
    capture.replay();
    EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-14);
    EXPECT_TRUE(values_of(y.get()) == of_triangle);
  }
}

TEST_P(Device, ACapturedSolveGivesTheBitsOfADirectOneAfterLaterSetups) {
  const Stream stream = make_stream();
  const auto check_replay = [&](System system, SUNGpuCholPrecision precision,
                                SUNGpuSparseVectorLayout layout) {
    SCOPED_TRACE(testing::Message()
                 << "n " << system.n << ", precision " << precision << ", layout " << layout);
    const Factored f = prepare(system);
    const support::Vector b = poisoned(system.length());
    const support::Vector x = poisoned(system.length());
    for (N_Vector v : {b.get(), x.get()}) put_on_stream(v, stream.get());
    support::check(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()));
    support::check(SUNMatrix_GpuSparse_SetVectorLayout(f.A.get(), layout));
    support::check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), precision));
    support::check(f.setup());
    const Capture capture(stream.get(), [&] {
      EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0) << last_error();
    });
    // The second is for the blocks that a later Setup may repair.
    if (system.n <= 64) {
      EXPECT_EQ(capture.nodes(), 2);
    }

    for (const unsigned seed : {2, 3}) {
      for (double& value : system.values) value *= 1.5;
      ASSERT_EQ(f.setup(system), 0);
      const std::vector<double> right = random_vector(system.length(), seed);
      support::set_values(b.get(), right);
      capture.replay();
      EXPECT_TRUE(values_of(x.get()) == solve(f, right));
    }
  };
  for (const int n : {2, 11, 54, 101, 300}) {
    for (const auto precision : {SUNGPUCHOL_DOUBLE, SUNGPUCHOL_SINGLE}) {
      for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
        check_replay(random_system(40, n), precision, layout);
      }
    }
  }
}

TEST_P(Device, ACapturedSolveFollowsLaterRepairs) {
  for (const int n : {12, 170}) {
    const Stream stream = make_stream();
    const System healthy = random_system(40, n, {1});
    const Factored f = factor(healthy);
    const std::vector<double> right = random_vector(healthy.length());
    const support::Vector b = vector(right);
    const support::Vector x = poisoned(right.size());
    for (N_Vector v : {b.get(), x.get()}) put_on_stream(v, stream.get());
    ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);
    const Capture capture(stream.get(), [&] {
      EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0);
    });

    for (const int repairs : {2, 17, 0, 1}) {
      System system = healthy;
      for (int block = 0; block < repairs; ++block) system.block(2 * block)[0] = 0;
      ASSERT_EQ(f.setup(system), 0);
      EXPECT_EQ(f.repaired(), repairs);
      capture.replay();
      EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-14);
    }
  }
}

TEST_P(Device, ACapturedSolveRefinesAgainstTheLatestShift) {
  const Stream stream = make_stream();
  const System system = random_system(40, 12, {1});
  const Factored f = prepare(system);
  ASSERT_EQ(SUNLinSol_GpuChol_SetRefinementSteps(f.S.get(), 1), 0);
  ASSERT_EQ(f.setup(), 0);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector b = vector(right);
  const support::Vector x = poisoned(right.size());
  for (N_Vector v : {b.get(), x.get()}) put_on_stream(v, stream.get());
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);
  const Capture capture(stream.get(), [&] {
    EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0);
  });

  ASSERT_EQ(SUNLinSol_GpuChol_SetupShifted(f.S.get(), f.A.get(), 5, 1), 0);
  capture.replay();
  EXPECT_LE(relative_error(values_of(x.get()), system.solve_with_klu(right, 5)), 1e-13);
}

TEST_P(Device, ABatchWhoseFrontsOutgrowTheWorkSpaceIsFactoredInParts) {
  const System system = grid_system(1501, 12, 12, 12);
  const std::vector<double> b = random_vector(system.length());
  EXPECT_LE(system.backward_error(solve(factor(system), b), b), 1e-14);
}

TEST_P(Device, OnlyTheDeviceArrayIsTouchedAndOnlyWithinItsBounds) {
  for (const int n : {3, 11, 33, 70}) {
    const System system = random_system(33, n);
    const Factored f = factor(system);
    const std::vector<double> b = random_vector(system.length());
    std::vector<double> guarded{7};  // which also leaves the array aligned to 8 bytes only
    guarded.insert(guarded.end(), b.begin(), b.end());
    guarded.push_back(7);
    const auto device = support::to_device(guarded);
    std::vector<double> mirror(b.size(), NAN);
    const support::Vector x(N_VMake_Cuda(static_cast<sunindextype>(b.size()), mirror.data(),
                                         device.get() + 1, context()));

    ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
    EXPECT_LE(system.backward_error(values_of(x.get()), b), 1e-14);
    ASSERT_EQ(SUNMatMatvec(f.A.get(), vector(b).get(), x.get()), 0);
    guarded = to_host(device.get(), guarded.size());
    EXPECT_EQ(guarded.front(), 7);
    EXPECT_EQ(guarded.back(), 7);
  }
}

TEST_P(Device, ManagedVectorsWorkButAHostMatrixRefusesDeviceOnes) {
  const System system = full_system(1, 1, {2});
  const Factored f = factor(system);
  const support::Vector x(N_VNewManaged_Cuda(1, context()));
  N_VConst(6, x.get());
  ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0);
  EXPECT_THAT(values_of(x.get()), ElementsAre(3));

  const support::Matrix host = system.matrix(SUNMEMTYPE_HOST, context());
  EXPECT_EQ(SUNLinSol_GpuChol(vector({1}).get(), host.get(), context()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("y is in device memory, but the matrix is in host memory"));
  EXPECT_REFUSED(SUNMatCopy(host.get(), f.A.get()), "same host or device");
}

TEST_P(Device, ThePatternIsInDeviceMemory) {
  const support::Matrix A = matrix({1, 2, {0, 2, 3}, {1, 0, 0}, {1, 2, 3}});
  cudaPointerAttributes where{};
  check_cuda(cudaPointerGetAttributes(&where, SUNMatrix_GpuSparse_EntryRows(A.get())), "classify");
  EXPECT_EQ(where.type, cudaMemoryTypeDevice);
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_IndexPointers(A.get()), 3), ElementsAre(0, 2, 3));
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_EntryRows(A.get()), 3), ElementsAre(0, 0, 1));
  EXPECT_THAT(to_host(SUNMatrix_GpuSparse_EntryColumns(A.get()), 3), ElementsAre(1, 0, 0));
}

TEST_P(Device, AnErrorThatTheUserLeftPendingIsNotOurs) {
  const Factored f = prepare(random_system(3, 3));
  ASSERT_NE(cudaSetDevice(-1), cudaSuccess);
  EXPECT_EQ(f.setup(), 0);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
}

std::size_t free_memory() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check_cuda(cudaDeviceSynchronize(), "finish its work");
  check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "ask for free memory");
  return free_bytes;
}

TEST_P(Device, HugeMatricesLeaveLittleInThePoolAndThatYieldsToTheUser) {
  const auto matrix_of_size = [&](std::size_t bytes) {
    constexpr int kN = 64;
    const auto blocks = static_cast<sunindextype>(bytes / (sizeof(double) * kN * kN));
    return support::Matrix(
        SUNMatrix_GpuSparseDense(blocks, kN, SUNMEMTYPE_DEVICE, nullptr, nullptr, context()));
  };
  const std::size_t at_first = free_memory();
  EXPECT_EQ(matrix_of_size(2 * at_first), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("cannot allocate"));
  const std::size_t with_empty_pool = free_memory();
  EXPECT_GE(with_empty_pool, at_first - at_first / 100);

  ASSERT_NE(matrix_of_size(at_first / 4), nullptr);
  const std::size_t kept = with_empty_pool - free_memory();
  EXPECT_LE(kept, at_first / 16);
  ASSERT_NE(matrix_of_size(at_first / 64), nullptr);
  const std::size_t left = free_memory();
  EXPECT_GE(with_empty_pool - left, at_first / 100);
  EXPECT_NO_THROW(support::make_device_array<char>(left + at_first / 200));

  cudaMemPool_t users = nullptr;
  std::uint64_t threshold = 1;
  check_cuda(cudaDeviceGetDefaultMemPool(&users, 0), "name the default pool");
  check_cuda(cudaMemPoolGetAttribute(users, cudaMemPoolAttrReleaseThreshold, &threshold), "query");
  EXPECT_EQ(threshold, 0);
}

// What a process keeps for later matrices depends on the tests that it has run.
template <class Body>
void in_a_new_process(const Body& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((body(), std::_Exit(testing::Test::HasFailure() ? 1 : 0)), testing::ExitedWithCode(0),
              "");
}

TEST_P(Device, AKnownPatternIsMadeAndDestroyedWithoutWaitingOrUploading) {
  in_a_new_process([&] {
    const Stream stream = make_stream();
    const System system = random_system(4096, 12, {1, System::Format::dense});
    const Factored known = factor(system);
    const support::Vector y = poisoned(system.length());

    Gate gate(stream.get());
    for (int box = 0; box < 3; ++box) {
      const support::Matrix A(SUNMatrix_GpuSparseDense(system.blocks, system.n, SUNMEMTYPE_DEVICE,
                                                       nullptr, stream.get(), context()));
      const support::LinearSolver S(SUNLinSol_GpuChol(y.get(), A.get(), context()));
      EXPECT_NE(S, nullptr) << last_error();
      EXPECT_EQ(SUNMatrix_GpuSparse_EntryRows(A.get()),
                SUNMatrix_GpuSparse_EntryRows(known.A.get()));
    }
    EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady);
    gate.open();
  });
}

TEST_P(Device, WhatIsKeptForLaterMatricesSurvivesAReset) {
  in_a_new_process([&] {
    for (int round = 0; round < 3; ++round) {
      for (const System& system : {random_system(40, 12), random_system(40, 70)}) {
        expect_solves_like_klu(factor(system), system);
      }
      check_cuda(cudaDeviceReset(), "reset the device");
    }
  });
}

TEST_P(Device, SetupReportsItsOwnOutcomeBehindASlowStream) {
  const Stream stream = make_stream();
  const System healthy = random_system(40, 12);
  System spoilt = healthy;
  spoilt.block(7)[0] = NAN;
  const Factored f = factor(healthy);
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);
  for (const bool slow : {false, true}) {
    for (const bool fails : {true, false}) {
      ASSERT_EQ(SUNMatrix_GpuSparse_SetValues(f.A.get(), (fails ? spoilt : healthy).values.data()),
                0);
      if (slow) delay(stream.get());
      EXPECT_EQ(f.setup(), fails ? SUNLS_LUFACT_FAIL : 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Device, testing::Values(Place::device), backend_name);

}  // namespace
}  // namespace tests
