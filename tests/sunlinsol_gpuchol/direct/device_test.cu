// Streams, threads and devices.
#include <algorithm>
#include <array>

#include "core/buffer.hpp"
#include "sunlinsol_gpuchol/direct/device_test.cuh"

namespace tests {
namespace {

TEST_P(Device, WorkIsOrderedWithTheMatrixsAndTheVectorsStreams) {
  const Stream matrix_stream = make_stream();
  const Stream vector_stream = make_stream();
  const System system = random_system(500, 12);
  const auto values = sungpu::to_device(system.values);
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
  sungpu::cuda::check(cudaMemcpyAsync(SUNMatrix_GpuSparse_Data(clone.get()), values.data(),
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
  sungpu::cuda::check(cudaStreamSynchronize(own_stream.get()), "finish its work");
  EXPECT_EQ(cudaStreamQuery(unrelated.get()), cudaErrorNotReady);
  gate.open();
  EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-15);
}

// The Solves of a small batch share one CUDA graph, whose arguments change while it is queued.
TEST_P(Device, QueuedSolvesOfASmallBatchKeepTheirVectorsAndOutliveTheSolver) {
  constexpr int kSolves = 100;
  const Stream stream = make_stream();
  const System system = random_system(500, 11);
  Factored f = factor(system);
  ASSERT_THAT(f.kernel(), HasSubstr("small batch"));
  solve(f, random_vector(system.length()));  // loading a kernel may wait for the device
  for (int k = 0; k < kSetupsForGraphs; ++k) ASSERT_EQ(f.setup(), 0);
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);
  std::vector<support::Vector> x;
  for (int k = 0; k < kSolves; ++k) {
    x.push_back(vector(random_vector(system.length(), k)));
    put_on_stream(x[k].get(), stream.get());
  }

  Gate gate(stream.get());
  for (const support::Vector& v : x) {
    EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), v.get(), v.get(), 0), 0);
  }
  f.S.reset();
  EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady);
  gate.open();
  for (int k = 0; k < kSolves; ++k) {
    EXPECT_LE(system.backward_error(values_of(x[k].get()), random_vector(system.length(), k)),
              1e-15);
  }
}

TEST_P(Device, ThreadsWithAStreamEachGetTheBitsOfOneAlone) {
  for (const int n : {23, 71}) {
    const System system = random_system(500, n);
    const std::vector<double> right = random_vector(system.length());
    const auto work = [&] {
      const Stream stream = make_stream();
      const support::Context mine = support::make_context();
      const support::Matrix A = system.matrix(memory(), mine.get());
      const support::Vector x = support::make_vector(MemorySpace::device, right, mine.get());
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
  sungpu::cuda::check(cudaGetDeviceCount(&devices), "count the GPUs");
  if (devices < 2) GTEST_SKIP() << "this needs two GPUs";
  const System system = random_system(40, 12);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector x = vector(right);
  const Factored f = prepare(system);

  sungpu::cuda::check(cudaSetDevice(1), "change the GPU");
  EXPECT_EQ(f.setup(), 0) << last_error();
  EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), 0) << last_error();
  int current = 0;
  sungpu::cuda::check(cudaGetDevice(&current), "name the current GPU");
  EXPECT_EQ(current, 1);
  sungpu::cuda::check(cudaSetDevice(0), "change the GPU");
  EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-15);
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
  sungpu::cuda::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0),
                      "query");
  const support::Vector x = own(N_VClone(b[0].get()), "a vector");
  const std::size_t length = N_VGetLength(x.get());
  std::vector<sungpu::Buffer<double>> expected;
  for (const support::Vector& right : b) {
    ASSERT_EQ(solve(x.get(), right.get()), 0);
    expected.push_back(sungpu::to_device(values_of(x.get())));
  }
  const auto differences = sungpu::to_device(std::vector{0});
  int overlapped = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const int thread_blocks = multiprocessors * (1 + repeat % 7);
    occupy<<<thread_blocks, 256, 32 << 10, busy.get()>>>(100'000 + repeat % 11 * 30'000);
    ASSERT_EQ(solve(x.get(), b[repeat % 2].get()), 0);
    count_differences<<<length / 256 + 1, 256>>>(
        N_VGetDeviceArrayPointer(x.get()), expected[repeat % 2].data(), length, differences.data());
    overlapped += cudaStreamQuery(busy.get()) == cudaErrorNotReady ? 1 : 0;
    if (repeat % 4 == 3)
      sungpu::cuda::check(cudaDeviceSynchronize(), "keep the two streams in step");
  }
  EXPECT_THAT(to_host(differences.data(), 1), ElementsAre(0));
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

TEST_P(Device, AnErrorThatTheUserLeftPendingIsNotOurs) {
  const Factored f = prepare(random_system(3, 3));
  ASSERT_NE(cudaSetDevice(-1), cudaSuccess);
  EXPECT_EQ(f.setup(), 0);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);

  const System system = grid_system(1, 40, 40, 1);
  const support::Matrix A = matrix(system);
  const std::vector<double> right = random_vector(system.length());
  const support::Vector b = vector(right), x = poisoned(right.size());
  std::vector<std::vector<double>> solutions;
  for (const bool pending : {true, false}) {
    if (pending) cudaSetDevice(-1);
    const support::Triangle T = own(SUNGpuTriangle_Create(A.get(), SUNGPUTRIANGLE_LOWER));
    EXPECT_EQ(SUNGpuTriangle_Update(T.get(), A.get()), 0) << last_error();
    EXPECT_EQ(SUNGpuTriangle_Solve(T.get(), x.get(), b.get()), 0) << last_error();
    EXPECT_EQ(cudaGetLastError(), pending ? cudaErrorInvalidDevice : cudaSuccess);
    solutions.push_back(values_of(x.get()));
  }
  EXPECT_TRUE(solutions[0] == solutions[1]);
}

TEST_P(Device, AVectorOnPinnedMemoryIsReadAfterItsStreamsWork) {
  const Stream stream = make_stream();
  const System system = random_system(100, 5);
  const std::size_t length = system.length();
  double* pinned = nullptr;
  sungpu::cuda::check(cudaMallocHost(&pinned, sizeof(double) * length), "allocate");
  const std::unique_ptr<double, cudaError_t (*)(void*)> owner(pinned, cudaFreeHost);
  const Factored f = factor(system);
  const support::Vector x = poisoned(length);
  const support::Vector b = own(N_VMake_Cuda(length, pinned, pinned, context()), "a vector");
  put_on_stream(b.get(), stream.get());

  std::fill_n(pinned, length, NAN);
  delay(stream.get());
  N_VConst(1, b.get());
  ASSERT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), b.get(), 0), 0) << last_error();
  EXPECT_LE(system.backward_error(values_of(x.get()), std::vector<double>(length, 1)), 1e-14);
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

INSTANTIATE_TEST_SUITE_P(, Device, testing::Values(MemorySpace::device), backend_name);

}  // namespace
}  // namespace tests
