// Functions that time other libraries (the "peers"), and the timing loops that are used for those
// libraries and for ours. Times are in nanoseconds per block, and come with the error of the
// answer.
#pragma once

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "placement.hpp"
#include "problem.hpp"
#include "support/memory_space.hpp"
#include "support/stopwatch.hpp"

namespace bench {

// The benchmark's unit of work, a "cycle", is one Setup and this many Solves. CVODE makes about
// that many Solves for each Setup in its batched Robertson example.
inline constexpr int kSolvesPerCycle = 7;

struct SolverTimes {
  double cycle() const { return setup + kSolvesPerCycle * solve; }

  std::string who;
  double setup = 0, solve = 0;
  BackwardError error;

  // The time to analyse the pattern, in seconds for the whole batch, or 0 if it was not measured.
  // For our solver it is the time to create the solver and run the first Setup, minus the time of a
  // later Setup.
  double analysis = 0;
};

struct OperationTime {
  double time = 0;
  double error = 0;
};

SolverTimes measure_klu(const Batch& batch);
SolverTimes measure_cholmod(const Batch& batch);

// The next six functions are defined only in a build with CUDA vectors. measure_batch_qr also needs
// SUNDIALS' batchQR solver, and measure_cudss also needs cuDSS.
double measure_bandwidth();  // of a large copy, in bytes read and written per nanosecond
SolverTimes measure_cublas(const Batch& batch);
SolverTimes measure_cusolver(const Batch& batch);
OperationTime measure_cusparse_product(const Batch& batch);
SolverTimes measure_batch_qr(const Batch& batch);
SolverTimes measure_cudss(const Batch& batch);

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// Calls `work` `calls` times, and returns the mean nanoseconds per call. `prepare` is called once,
// before the clock starts.
template <class Prepare, class Work>
double time_run(sungpu::MemorySpace space, int calls, const Prepare& prepare, const Work& work) {
  const auto stopwatch = support::make_stopwatch(space);
  prepare();
  stopwatch->time([&] {
    for (int call = 0; call < calls; ++call) work();
  });
  return 1e9 * stopwatch->seconds() / calls;
}

// Returns the nanoseconds per block of one call of `work`. The result is the median of five runs,
// which follow one run to warm up.
template <class Prepare, class Work>
double median_time(sungpu::MemorySpace space, int blocks, int calls, const Prepare& prepare,
                   const Work& work) {
  std::vector<double> runs(6);
  for (double& run : runs) run = time_run(space, calls, prepare, work);
  return median({runs.begin() + 1, runs.end()}) / blocks;
}

template <class Work>
double median_time(sungpu::MemorySpace space, int blocks, int calls, const Work& work) {
  return median_time(
      space, blocks, calls, [] {}, work);
}

// Returns the nanoseconds of one call of `work`, as the median of five runs that follow one call to
// warm up. A triangular solve with a long chain of dependent rows can take a GPU a second. To bound
// the total time, slower work gets fewer calls in each run, and work that takes over 0.1 s gets
// only one run.
template <class Work>
double time_per_call(sungpu::MemorySpace space, const Work& work) {
  constexpr double kRunTime = 5e6, kSlow = 1e8;  // ns
  constexpr double kMostCalls = 20;
  const auto no_preparation = [] {};
  const double first = time_run(space, 1, no_preparation, work);
  const auto calls = static_cast<int>(std::min(1 + kRunTime / first, kMostCalls));
  std::vector<double> runs(first < kSlow ? 5 : 1);
  for (double& run : runs) run = time_run(space, calls, no_preparation, work);
  return median(runs);
}

// Returns the seconds that `work` takes by the host's clock, so `work` must itself wait for the
// GPU. The time of the first call includes loading kernels, so `undo` is called and a second call
// is timed instead. If the first call took over a second, the loading hardly matters, and that
// call's time is returned.
template <class Work, class Undo>
double seconds_once(const Work& work, const Undo& undo) {
  constexpr double kSlow = 1;
  const auto run = [&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return support::seconds_since(start);
  };
  const double first = run();
  if (first > kSlow) return first;
  undo();
  return run();
}

// Times Setup and Solve of any SUNDIALS solver. The solver must be initialised, and the matrix must
// hold the batch.
inline SolverTimes measure_solver(const std::string& who, const SolveVectors& vectors,
                                  SUNLinearSolver solver, SUNMatrix matrix,
                                  int solves_per_run = kSolvesPerCycle) {
  const auto time = [&](int calls, const auto& call) {
    return median_time(vectors.space, vectors.batch.blocks, calls, [&] {
      if (call() != 0) throw std::runtime_error(who + " failed. " + SUNGpuSparse_LastError());
    });
  };
  return {who, time(1, [&] { return SUNLinSolSetup(solver, matrix); }),
          time(solves_per_run,
               [&] { return SUNLinSolSolve(solver, matrix, vectors.x.get(), vectors.b.get(), 0); }),
          vectors.error()};
}

}  // namespace bench
