// Measures how much each preconditioner helps on one large matrix.
#include <fmt/core.h>
#include <sunlinsol/sunlinsol_spbcgs.h>

#include <chrono>
#include <optional>
#include <utility>

#include "large_operations.hpp"
#include "measure.hpp"

namespace bench {
namespace {

using support::own;

constexpr int kMostIterations = 1000;
constexpr double kTolerance = 1e-9;  // of the residual's 2-norm, where b is of order 1 in each row
constexpr double kErrorBound = 1e-8;

// The Jacobi blocks have 3 rows, because a node of a solid has three unknowns. If 3 does not divide
// the number of rows, the size is 2 or 1.
SUNGpuPrec block_jacobi(SUNMatrix A) {
  sunindextype size = 3;
  while (SUNMatrix_GpuSparse_BlockSize(A) % size != 0) --size;
  return SUNGpuPrec_BlockJacobi(A, size, SUNGPUSPARSE_BLOCK_MAJOR);
}

std::optional<Timing> time_solve(const LargeMatrix& a, SUNMatrix A, sungpu::MemorySpace space,
                                 const char* name, SUNGpuPrec (*make)(SUNMatrix)) {
  const std::vector<double> b = random_vector(a.rows);
  const support::Vector in = support::make_vector(space, b, A->sunctx);
  const support::Vector out = support::make_vector(space, b, A->sunctx);
  const int preconditioning = make != nullptr ? SUN_PREC_RIGHT : SUN_PREC_NONE;
  support::LinearSolver krylov =
      own(SUNLinSol_SPBCGS(in.get(), preconditioning, kMostIterations, A->sunctx), "BiCGStab");

  const auto start = std::chrono::steady_clock::now();
  const support::LinearSolver solver = support::krylov_solver(
      std::move(krylov), make != nullptr ? own(make(A)) : support::Preconditioner());
  const double analysis = support::seconds_since(start);

  int status = SUNLinSolInitialize(solver.get());
  const double time = time_per_call(space, [&] {
    if (status == 0) status = SUNLinSolSetup(solver.get(), A);
    if (status == 0) status = SUNLinSolSetZeroGuess(solver.get(), SUNTRUE);
    if (status == 0) status = SUNLinSolSolve(solver.get(), A, out.get(), in.get(), kTolerance);
  });
  if (status < 0) support::check(status, "iterate");
  if (status > 0) {
    fmt::print("  No BiCGStab with {}. {}\n", name,
               status == SUNLS_LUFACT_FAIL ? SUNGpuSparse_LastError() : "It does not converge.");
    return std::nullopt;
  }
  return Timing{name, time, backward_error(a, support::values_of(out.get()), b), analysis,
                fmt::format("{} iterations", SUNLinSolNumIters(solver.get()))};
}

}  // namespace

std::vector<Comparison> compare_preconditioners(const LargeMatrix& a, const Testbed& testbed) {
  if (a.rows != a.columns) return {};
  const support::Context context = support::make_context();
  const support::Matrix A = to_library(a, testbed.space, context.get());
  std::optional<Timing> plain;
  if (testbed.with_peers) plain = time_solve(a, A.get(), testbed.space, "none", nullptr);

  std::vector<Comparison> comparisons;
  for (const auto& [name, make] : {std::pair{"ILU(0)", &SUNGpuPrec_ILU0},
                                   {"IC(0)", SUNGpuPrec_IC0},
                                   {"Jacobi", block_jacobi}}) {
    const std::optional<Timing> ours = time_solve(a, A.get(), testbed.space, name, make);
    if (!ours) continue;
    Comparison& comparison =
        comparisons.emplace_back(a, testbed.space, fmt::format("BiCGStab with {}", name));
    comparison.error_bound = kErrorBound;
    comparison.ours = *ours;
    comparison.peer = plain;
  }
  return comparisons;
}

}  // namespace bench
