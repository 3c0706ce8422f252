// SunGpuSparse, through its public interface.
#include <chrono>
#include <cmath>

#include "measure.hpp"

namespace bench {
namespace {

using support::check;
using support::own;

// An output that nobody writes must not pass.
support::Vector poisoned_vector(const Batch& batch, support::Place place, SUNContext context) {
  const std::size_t length = std::size_t{1} * batch.blocks * batch.problem.n;
  return support::make_vector(place, std::vector<double>(length, NAN), context);
}

// The worst relative difference between the matrix and c A + shift I.
double distance(const Batch& batch, SUNMatrix matrix, double c, double shift) {
  const Problem& p = batch.problem;
  std::vector<double> actual(std::size_t{1} * batch.blocks * p.nnz());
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

void measure_operations(const Batch& batch, support::Place place, SUNMatrix A,
                        OurResults& results) {
  const auto time = [&](const auto& call) {
    return median_time(place, batch.blocks, kSolvesPerCycle, [&] { check(call()); });
  };
  const support::Matrix B = own(SUNMatClone(A));
  results.copy = {time([&] { return SUNMatCopy(A, B.get()); }), distance(batch, B.get(), 1, 0)};

  check(SUNMatScaleAddI(-0.5, B.get()));
  results.scale_add_identity.error = distance(batch, B.get(), -0.5, 1);
  results.scale_add_identity.time = time([&] { return SUNMatScaleAddI(-1, B.get()); });

  const support::Vector x = support::make_vector(place, batch.right_hand_side(), A->sunctx);
  const support::Vector y = poisoned_vector(batch, place, A->sunctx);
  results.product = {
      time([&] { return SUNMatMatvec(A, x.get(), y.get()); }),
      batch.error(batch.right_hand_side(), support::values_of(y.get())).componentwise};
}

}  // namespace

SolverTimes measure_solver(const std::string& who, const Batch& batch, support::Place place,
                           SUNLinearSolver solver, SUNMatrix matrix) {
  const support::Vector b = support::make_vector(place, batch.right_hand_side(), matrix->sunctx);
  const support::Vector x = poisoned_vector(batch, place, matrix->sunctx);
  const auto run = [&](int code) {
    if (code != 0) throw std::runtime_error(who + " failed. " + SUNGpuSparse_LastError());
  };
  run(SUNLinSolInitialize(solver));
  return {who, median_time(place, batch.blocks, 1, [&] { run(SUNLinSolSetup(solver, matrix)); }),
          median_time(place, batch.blocks, kSolvesPerCycle,
                      [&] { run(SUNLinSolSolve(solver, matrix, x.get(), b.get(), 0)); }),
          batch.error(support::values_of(x.get()), batch.right_hand_side())};
}

OurResults measure_ours(const Batch& batch, support::Place place) {
  const Problem& p = batch.problem;
  const std::vector<sunindextype> rowptr(p.row_start.begin(), p.row_start.end());
  const std::vector<sunindextype> colind(p.column.begin(), p.column.end());
  const support::Context context = support::make_context();
  const support::Matrix A = own(SUNMatrix_GpuSparse(batch.blocks, p.n, rowptr.data(), colind.data(),
                                                    support::memory_type(place), context.get()));
  check(SUNMatrix_GpuSparse_SetValues(A.get(), batch.values().data()));
  const support::Vector model = poisoned_vector(batch, place, context.get());

  const auto start = std::chrono::steady_clock::now();
  const support::LinearSolver solver = own(SUNLinSol_GpuChol(model.get(), A.get(), context.get()));
  check(SUNLinSolSetup(solver.get(), A.get()));
  const double first_setup = support::seconds_since(start);

  OurResults results;
  results.solver = measure_solver("GpuChol", batch, place, solver.get(), A.get());
  results.solver.analysis = std::max(0.0, first_setup - 1e-9 * results.solver.setup * batch.blocks);
  const char* kernel = nullptr;
  std::size_t solver_bytes = 0;
  check(SUNLinSol_GpuChol_GetKernelName(solver.get(), &kernel));
  check(SUNLinSol_GpuChol_GetFactorEntries(solver.get(), &results.factor_entries));
  check(SUNLinSol_GpuChol_GetMemoryBytes(solver.get(), &solver_bytes));
  check(SUNMatrix_GpuSparse_GetMemoryBytes(A.get(), &results.bytes));
  check(SUNLinSol_GpuChol_GetNumRepairedBlocks(solver.get(), &results.repaired));
  results.kernel = kernel;
  results.bytes += solver_bytes;
  measure_operations(batch, place, A.get(), results);
  return results;
}

}  // namespace bench
