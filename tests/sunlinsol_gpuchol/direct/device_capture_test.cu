// Solves and matrix operations in CUDA graphs.
#include <algorithm>
#include <array>

#include "sunlinsol_gpuchol/direct/device_test.cuh"

namespace tests {
namespace {

// A stream under capture refuses to be waited for, and a graph records every allocation.
class Capture {
 public:
  template <class Work>
  Capture(cudaStream_t stream, const Work& work) : stream_(stream) {
    sungpu::cuda::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal),
                        "begin a capture");
    work();
    sungpu::cuda::check(cudaStreamEndCapture(stream, &graph_), "end the capture");
    sungpu::cuda::check(cudaGraphInstantiate(&executable_, graph_, 0), "instantiate the graph");
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  std::size_t nodes() const {
    std::size_t count = 0;
    sungpu::cuda::check(cudaGraphGetNodes(graph_, nullptr, &count), "count the nodes");
    return count;
  }
  void replay() const {
    sungpu::cuda::check(cudaGraphLaunch(executable_, stream_), "launch the graph");
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

template <class Factored>
Capture capture_solve(const Factored& f, N_Vector x, N_Vector b, cudaStream_t stream) {
  for (N_Vector v : {b, x}) put_on_stream(v, stream);
  EXPECT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream), 0);
  return {stream, [&] { EXPECT_EQ(SUNLinSolSolve(f.S.get(), f.A.get(), x, b, 0), 0); }};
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
  // The Solve has four nodes: the repaired blocks, clearing the counters, and two sweeps. The
  // triangular solve has two: clearing the solution, and one leaf.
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
    // The second node solves for the blocks that a later Setup may repair.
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
    const Capture capture = capture_solve(f, x.get(), b.get(), stream.get());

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
  const Capture capture = capture_solve(f, x.get(), b.get(), stream.get());

  ASSERT_EQ(SUNLinSol_GpuChol_SetupShifted(f.S.get(), f.A.get(), 5, 1), 0);
  capture.replay();
  EXPECT_LE(relative_error(values_of(x.get()), system.solve_with_klu(right, 5)), 1e-13);
}

TEST_P(Device, ACapturedSolveOutlivesMoreSidesAndAnotherMatrix) {
  const Stream stream = make_stream();
  for (System system : {random_system(40, 12), grid_system(3, 12, 12, 12)}) {
    const Factored f = factor(system);
    const std::vector<double> right = random_vector(system.length());
    const support::Vector b = vector(right);
    const support::Vector x = poisoned(right.size());
    const Capture capture = capture_solve(f, x.get(), b.get(), stream.get());
    const auto expect_replay_solves = [&] {
      N_VConst(0, x.get());
      capture.replay();
      EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-14);
    };

    std::vector<support::Vector> owners;
    std::vector<N_Vector> sides;
    for (int k = 0; k < 8; ++k) sides.push_back(owners.emplace_back(vector(right)).get());
    ASSERT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), 8, sides.data(), sides.data()), 0);
    expect_replay_solves();

    for (double& value : system.values) value *= 3;
    ASSERT_EQ(SUNLinSolSetup(f.S.get(), matrix(system).get()), 0);
    expect_replay_solves();
  }
}

TEST_P(Device, ACaptureWithAVectorOnTheDefaultStreamIsRefusedAndSurvives) {
  const Stream stream = make_stream();
  const System system = random_system(40, 12);
  const Factored f = factor(system);
  const support::Vector x = poisoned(system.length());
  ASSERT_EQ(SUNMatrix_GpuSparse_SetStream(f.A.get(), stream.get()), 0);
  const Capture capture(stream.get(), [&] {
    EXPECT_REFUSED(SUNLinSolSolve(f.S.get(), f.A.get(), x.get(), x.get(), 0), "default stream");
  });
  EXPECT_EQ(capture.nodes(), 0);
}

TEST_P(Device, AnotherThreadsGlobalCaptureAndANewSolverLeaveEachOtherAlone) {
  const Stream theirs = make_stream(), ours = make_stream();
  for (const System& system : {random_system(40, 13), grid_system(2, 13, 12, 11)}) {
    const std::vector<double> right = random_vector(system.length());
    const support::Vector x = vector(right), other = vector(right);
    put_on_stream(x.get(), ours.get());
    put_on_stream(other.get(), theirs.get());
    const auto solve_anew = [&] {
      const support::Matrix A(SUNMatrix_GpuSparseWithMemHelp(
          system.blocks, system.n, system.pointers.data(), system.indices.data(), SUNMEMTYPE_DEVICE,
          nullptr, ours.get(), context()));
      const support::LinearSolver S(SUNLinSol_GpuChol(x.get(), A.get(), context()));
      EXPECT_EQ(SUNMatrix_GpuSparse_SetValues(A.get(), system.values.data()), 0) << last_error();
      for (int k = 0; k < kSetupsForGraphs; ++k) {
        EXPECT_EQ(SUNLinSolSetup(S.get(), A.get()), 0) << last_error();
      }
      EXPECT_EQ(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0), 0) << last_error();
    };
    const Capture capture(theirs.get(), [&] {
      N_VConst(2, other.get());
      std::thread(solve_anew).join();
    });
    capture.replay();
    EXPECT_THAT(values_of(other.get()), testing::Each(2));
    EXPECT_LE(system.backward_error(values_of(x.get()), right), 1e-14);
  }
}

}  // namespace
}  // namespace tests
