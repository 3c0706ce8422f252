#include "ours.hpp"

#include <chrono>
#include <cmath>
#include <vector>

#include "placement.hpp"

#include "queued/kernel_table.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;
using support::check;
using support::own;

// Makes the batch's matrix. The pattern is converted to sunindextype beforehand, as a real caller
// would have it, so that the conversion is not timed.
class MatrixMaker {
 public:
  MatrixMaker(const Batch& batch, MemorySpace space)
      : batch_(batch),
        space_(space),
        rowptr_(batch.problem.row_start.begin(), batch.problem.row_start.end()),
        colind_(batch.problem.column.begin(), batch.problem.column.end()) {}

  SUNContext context() const { return context_.get(); }

  support::Matrix zeros() const {
    return own(SUNMatrix_GpuSparse(batch_.blocks, batch_.problem.n, rowptr_.data(), colind_.data(),
                                   sungpu::memory_type(space_), context()));
  }
  void fill(SUNMatrix A) const {
    repeat_into(space_, SUNMatrix_GpuSparse_Data(A), batch_.stored_values(), batch_.problem.values);
  }
  support::Matrix filled() const {
    support::Matrix A = zeros();
    fill(A.get());
    return A;
  }

 private:
  const Batch& batch_;
  MemorySpace space_;
  std::vector<sunindextype> rowptr_, colind_;
  support::Context context_ = support::make_context();
};

OurSolver describe(SUNLinearSolver solver, SUNMatrix A) {
  OurSolver ours;
  const char* kernel = nullptr;
  std::size_t solver_bytes = 0;
  SUNGpuCholPrecision precision = SUNGPUCHOL_DOUBLE;
  check(SUNLinSol_GpuChol_GetKernelName(solver, &kernel));
  check(SUNLinSol_GpuChol_GetFactorEntries(solver, &ours.factor_entries));
  check(SUNLinSol_GpuChol_GetMemoryBytes(solver, &solver_bytes));
  check(SUNMatrix_GpuSparse_GetMemoryBytes(A, &ours.bytes));
  check(SUNLinSol_GpuChol_GetNumRepairedBlocks(solver, &ours.repaired));
  check(SUNLinSol_GpuChol_GetPrecisionUsed(solver, &precision));
  ours.kernel = kernel;
  ours.bytes += solver_bytes;
  ours.single = precision == SUNGPUCHOL_SINGLE;
  return ours;
}

// Creates our solver and times it. configure(solver, matrix) is called before the first Setup, to
// change the settings.
template <class Configure>
OurSolver measure_configured(const char* who, const Batch& batch, MemorySpace space,
                             const Configure& configure) {
  const MatrixMaker maker(batch, space);
  const support::Matrix A = maker.filled();
  const SolveVectors vectors(batch, space, maker.context());

  const auto start = std::chrono::steady_clock::now();
  const support::LinearSolver solver =
      own(SUNLinSol_GpuChol(vectors.x.get(), A.get(), maker.context()));
  check(SUNLinSolInitialize(solver.get()));
  configure(solver.get(), A.get());
  check(SUNLinSolSetup(solver.get(), A.get()));
  const double first_setup = support::seconds_since(start);

  const SolverTimes times = measure_solver(who, vectors, solver.get(), A.get());
  OurSolver ours = describe(solver.get(), A.get());
  ours.times = times;
  ours.times.analysis = std::max(0.0, first_setup - 1e-9 * times.setup * batch.blocks);
  return ours;
}

// Returns the largest relative difference between an entry of `matrix` and that of c A + shift I,
// where A is the batch's original matrix.
double distance(const Batch& batch, SUNMatrix matrix, double c, double shift) {
  const Problem& p = batch.problem;
  std::vector<double> actual(batch.stored_values());
  check(SUNMatrix_GpuSparse_GetValues(matrix, actual.data()));
  double worst = 0;
  auto value = actual.begin();
  for (int block = 0; block < batch.blocks; ++block) {
    const double* a = &p.values[block % p.samples() * p.nnz()];
    for (int i = 0; i < p.n; ++i) {
      for (int k = p.row_start[i]; k < p.row_start[i + 1]; ++k, ++value) {
        const double expected = c * a[k] + (p.column[k] == i ? shift : 0);
        if (!std::isfinite(*value)) return HUGE_VAL;
        if (*value != expected) worst = std::max(worst, std::abs(*value / expected - 1));
      }
    }
  }
  return worst;
}

// Times `work` by the host's clock. The GPU is idle when the clock starts and when it stops.
template <class Work>
double microseconds_of(MemorySpace space, const Work& work) {
  finish_work(space);
  const auto start = std::chrono::steady_clock::now();
  work();
  finish_work(space);
  return 1e6 * support::seconds_since(start);
}

}  // namespace

OurSolver measure_ours(const Batch& batch, MemorySpace space) {
  return measure_configured("GpuChol", batch, space, [](SUNLinearSolver, SUNMatrix) {});
}

std::vector<OurSolver> measure_other_kernels(const Batch& batch, MemorySpace space,
                                             const OurSolver& chosen) {
  std::vector<OurSolver> others;
  for (const sungpu::Kernel& kernel : sungpu::kernel_table(space == MemorySpace::device)) {
    if (kernel.name == chosen.kernel) continue;
    const sungpu::ForcedKernel forced(kernel);
    OurSolver other = measure_ours(batch, space);
    if (other.kernel == kernel.name) others.push_back(std::move(other));
  }
  return others;
}

OurSolver measure_single(const Batch& batch, MemorySpace space) {
  const Problem problem = in_units_of_weights(batch.problem);
  const Batch weighted{problem, batch.blocks};
  const support::Context context = support::make_context();
  const support::Vector weights =
      support::make_vector(space, weighted.repeated(problem.weights, problem.n), context.get());
  return measure_configured("single", weighted, space, [&](SUNLinearSolver solver, SUNMatrix) {
    check(SUNLinSol_GpuChol_SetPrecision(solver, SUNGPUCHOL_SINGLE));
    check(SUNLinSol_GpuChol_SetInNewtonIteration(solver, SUNTRUE));
    check(SUNLinSolSetScalingVectors(solver, weights.get(), weights.get()));
  });
}

OurSolver measure_species_major(const Batch& batch, MemorySpace space) {
  const Batch by_species{batch.problem, batch.blocks, /*species_major=*/true};
  return measure_configured("species-major", by_species, space, [](SUNLinearSolver, SUNMatrix A) {
    check(SUNMatrix_GpuSparse_SetVectorLayout(A, SUNGPUSPARSE_UNKNOWN_MAJOR));
  });
}

Operations measure_operations(const Batch& batch, MemorySpace space) {
  const auto time = [&](const auto& call) {
    return median_time(space, batch.blocks, kSolvesPerCycle, [&] { check(call()); });
  };
  const MatrixMaker maker(batch, space);
  const support::Matrix A = maker.filled();
  const support::Matrix B = own(SUNMatClone(A.get()));
  Operations results;
  results.copy = {time([&] { return SUNMatCopy(A.get(), B.get()); }),
                  distance(batch, B.get(), 1, 0)};

  check(SUNMatScaleAddI(-0.5, B.get()));
  results.scale_add_identity.error = distance(batch, B.get(), -0.5, 1);
  results.scale_add_identity.time = time([&] { return SUNMatScaleAddI(-1, B.get()); });

  const SolveVectors vectors(batch, space, maker.context());
  results.product = {
      time([&] { return SUNMatMatvec(A.get(), vectors.b.get(), vectors.x.get()); }),
      batch.error(batch.right_hand_side(), support::values_of(vectors.x.get())).componentwise};
  return results;
}

// The matrix's values are written outside the timed intervals. Otherwise GPU work that the creation
// has queued could overlap with the writing, and its cost would not be measured.
Creation measure_creation(const Batch& batch, MemorySpace space) {
  constexpr int kRuns = 15;
  const MatrixMaker maker(batch, space);
  const SolveVectors vectors(batch, space, maker.context());
  support::Matrix A;
  support::LinearSolver solver;
  const auto create = [&] {
    A = maker.zeros();
    solver = own(SUNLinSol_GpuChol(vectors.x.get(), A.get(), maker.context()));
    check(SUNLinSolInitialize(solver.get()));
  };
  const auto use = [&] {
    check(SUNLinSolSetup(solver.get(), A.get()));
    check(SUNLinSolSolve(solver.get(), A.get(), vectors.x.get(), vectors.b.get(), 0));
  };
  const auto use_and_destroy = [&] {
    use();
    solver.reset();
    A.reset();
  };
  const auto prepare = [&] {
    maker.fill(A.get());
    N_VConst(NAN, vectors.x.get());
  };

  std::vector<double> alone(kRuns);
  create();
  for (double& run : alone) {
    prepare();
    run = microseconds_of(space, use);
  }
  use_and_destroy();

  std::vector<double> with_creation(kRuns);
  for (double& run : with_creation) {
    run = microseconds_of(space, create);
    prepare();
    run += microseconds_of(space, use_and_destroy);
  }
  return {batch.blocks, median(alone), median(with_creation), vectors.error()};
}

}  // namespace bench
