// The contestants. Each returns nanoseconds per block, with the error of its answer.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "placement.hpp"
#include "problem.hpp"
#include "support/memory_space.hpp"
#include "support/stopwatch.hpp"

namespace bench {

// A cycle is one Setup and this many Solves: CVODE's mix on its batched Robertson example.
inline constexpr int kSolvesPerCycle = 7;

struct SolverTimes {
  double cycle() const { return setup + kSolvesPerCycle * solve; }

  std::string who;
  double setup = 0, solve = 0;
  BackwardError error;

  // In seconds, for all blocks; 0 where there is none. Ours is all that making the solver and its
  // first Setup take beyond a later Setup.
  double analysis = 0;
};

struct OperationTime {
  double time = 0;
  double error = 0;
};

SolverTimes measure_klu(const Batch& batch);
SolverTimes measure_cholmod(const Batch& batch);

// Defined only in a build with CUDA vectors; the last two need batchQR and cuDSS too.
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

// Returns the nanoseconds per call of one run, which calls `work` `calls` times. `prepare` is
// called before the clock starts.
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

// Times Setup and Solve of any SUNDIALS solver, initialised, on a matrix that holds the batch.
inline SolverTimes measure_solver(const std::string& who, const Sides& sides,
                                  SUNLinearSolver solver, SUNMatrix matrix,
                                  int solves_per_run = kSolvesPerCycle) {
  const auto time = [&](int calls, const auto& call) {
    return median_time(sides.space, sides.batch.blocks, calls, [&] {
      if (call() != 0) throw std::runtime_error(who + " failed. " + SUNGpuSparse_LastError());
    });
  };
  return {who, time(1, [&] { return SUNLinSolSetup(solver, matrix); }),
          time(solves_per_run,
               [&] { return SUNLinSolSolve(solver, matrix, sides.x.get(), sides.b.get(), 0); }),
          sides.error()};
}

}  // namespace bench
