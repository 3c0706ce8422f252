// bench_ranks: measures the time that MPI ranks spend telling each other whether each Setup and
// Solve has succeeded.
#include <fmt/core.h>
#include <mpi.h>
#include <nvector/nvector_mpiplusx.h>

#include <vector>

#include "measure.hpp"
#include "support/ranks_program.hpp"

#if SUPPORT_HAVE_DEVICE
#include <cuda_runtime_api.h>
#endif

namespace bench {
namespace {

using support::check;
using support::own;

constexpr int kCalls = 1 + kSolvesPerCycle;

struct Options {
  std::string backend;
  std::vector<int> blocks{8, 512};
  int size = 54;
  int repeats = 200;
};

void define_options(CLI::App& app, Options& o) {
  app.description(
      "Under mpirun, times a Setup and seven Solves on dense blocks, with a rank's own vectors and "
      "with MPIPlusX vectors around them.");
  app.option_defaults()->always_capture_default();
  support::add_backend_option(app, o.backend);
  app.add_option("--blocks", o.blocks, "The number of blocks on each rank")
      ->check(support::positive());
  app.add_option("--size", o.size, "The number of unknowns in a block")->check(support::positive());
  app.add_option("--repeats", o.repeats, "The times are medians of this many runs")
      ->check(support::positive());
}

// Returns the microseconds that the slowest rank takes for `work`.
template <class Work>
double time_on_all_ranks(const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return 1e6 * seconds;
}

// Returns blocks I + E / n, where every entry of E is 1. If every value of the right-hand side is
// 2, every value of the solution is 1.
support::Matrix make_matrix(int blocks, int n, sungpu::MemorySpace space, SUNContext context) {
  support::Matrix A = own(
      SUNMatrix_GpuSparseDense(blocks, n, sungpu::memory_type(space), nullptr, nullptr, context));
  const std::vector<double> values(std::size_t{1} * blocks * n * n, 1.0 / n);
  check(SUNMatrix_GpuSparse_SetValues(A.get(), values.data()));
  check(SUNMatScaleAddI(1, A.get()));
  return A;
}

void measure(const Options& options, int blocks, sungpu::MemorySpace space, support::Ranks& ranks) {
  const support::Context context = support::make_context();
  const support::Matrix A = make_matrix(blocks, options.size, space, context.get());
  const std::vector<double> twos(std::size_t{1} * blocks * options.size, 2);
  const support::Vector b = support::make_vector(space, twos, context.get());
  const support::Vector x = support::make_vector(space, twos, context.get());
  const auto solver_for = [&](N_Vector model) {
    support::LinearSolver S = own(SUNLinSol_GpuChol(model, A.get(), context.get()));
    check(SUNLinSol_GpuChol_SetMethod(S.get(), SUNGPUCHOL_LU));
    check(SUNLinSolSetup(S.get(), A.get()));
    return S;
  };
  const support::LinearSolver alone = solver_for(x.get());
  ranks.meet();
  const support::Vector shared_b(N_VMake_MPIPlusX(MPI_COMM_WORLD, b.get(), context.get()));
  const support::Vector shared_x(N_VMake_MPIPlusX(MPI_COMM_WORLD, x.get(), context.get()));
  const support::LinearSolver together = solver_for(shared_x.get());

  // If one rank threw during the timings, the other ranks would hang in a collective call. A
  // failure or a wrong answer is therefore only recorded here, and reported at the end.
  bool correct = true;
  const auto cycle = [&](SUNLinearSolver S, N_Vector solution, N_Vector right) {
    N_VConst(0, x.get());
    const double time = time_on_all_ranks([&] {
      correct &= SUNLinSolSetup(S, A.get()) == 0;
      for (int k = 0; k < kSolvesPerCycle; ++k)
        correct &= SUNLinSolSolve(S, A.get(), solution, right, 0) == 0;
#if SUPPORT_HAVE_DEVICE
      if (space == sungpu::MemorySpace::device) correct &= cudaDeviceSynchronize() == cudaSuccess;
#endif
    });
    N_VAddConst(x.get(), -1, x.get());
    correct &= N_VL1Norm(x.get()) <= 1e-13 * static_cast<double>(twos.size());
    return time;
  };
  const auto reductions = [] {
    double value = 0;
    for (int k = 0; k < kCalls; ++k) {
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
  };

  // The measurements alternate, so that a change in the machine's speed affects all of them alike.
  std::vector<double> own_times, shared_times, differences, bare_times;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    own_times.push_back(cycle(alone.get(), x.get(), b.get()));
    shared_times.push_back(cycle(together.get(), shared_x.get(), shared_b.get()));
    differences.push_back(shared_times.back() - own_times.back());
    bare_times.push_back(time_on_all_ranks(reductions));
  }
  if (!correct) throw std::runtime_error("a solve failed, or gave a wrong answer");
  fmt::print("{:8} {:>12.1f} {:>12.1f} {:>14.2f} {:>14.2f}\n", blocks, median(own_times),
             median(shared_times), median(differences) / kCalls, median(bare_times) / kCalls);
}

void run(const Options& options, support::Ranks& ranks) {
  if (!ranks.uses_mpi()) throw std::runtime_error("start this through mpirun");
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  support::use_own_device(space);
  fmt::print("ranks: {} on {}; blocks of {}; microseconds\n{:>8} {:>12} {:>12} {:>14} {:>14}\n",
             ranks.count(), support::describe(space), options.size, "blocks", "own vectors",
             "MPIPlusX", "more per call", "MPI_Allreduce");
  for (const int blocks : options.blocks) measure(options, blocks, space, ranks);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_on_ranks("bench_ranks", argc, argv, bench::define_options, bench::run);
}
