#include "compat/legacy_solver.hpp"

#include <utility>

#include "core/ranks.hpp"

namespace sungpu::compat {

LegacySolver::LegacySolver(N_Vector y, LegacyMatrix& matrix)
    : shape_(matrix.shape()),
      adapter_(make_executor_like(*matrix.executor())),
      own_matrix_(matrix.weak_from_this()) {
  require(shape_.rows == shape_.columns, "the solver needs a square matrix, but this one is ",
          shape_.rows, " x ", shape_.columns);
  // This solver does not tell the other MPI ranks when it fails, so those ranks could hang. It
  // therefore refuses distributed vectors.
  require(!is_distributed(y), "y is an MPIPlusX vector, which needs SUNLinSol_GpuChol");
  locate(y, "y", shape_.all_rows(), executor());
}

// Makes the matrix read its pattern again. Setup would be too late for this, because integrators
// call SUNMatScaleAddI, which uses the pattern, before they call Setup.
void LegacySolver::initialize() {
  if (const auto matrix = own_matrix_.lock()) matrix->doubt_pattern();
  just_initialized_ = true;
}

void LegacySolver::setup(LegacyMatrix& matrix) {
  factored_ = Serial::none;
  const Shape& shape = matrix.shape();
  require(shape.blocks == shape_.blocks && shape.rows == shape_.rows, "the solver was made for ",
          shape_.blocks, " blocks of size ", shape_.rows, ", but the matrix has ", shape.blocks,
          " of size ", shape.rows);
  if (std::exchange(just_initialized_, false) && &matrix != own_matrix_.lock().get()) {
    matrix.doubt_pattern();
  }

  // The matrix reads its index arrays on its own stream, but the user may have written them on the
  // solver's stream. The matrix's stream must therefore wait for the solver's.
  executor().order(executor().stream(), matrix.executor()->stream());
  in_order_with(*matrix.executor(), executor(), [&] {
    const Matrix native = adapter_.around(matrix);
    if (!solver_) solver_.emplace(native.structure());
    factored_ = matrix.version();
    solver_->setup(native,
                   Settings{{SUNGPUCHOL_LU, Precision::full, caller.setup(true).for_newton}});
  });
}

void LegacySolver::solve(N_Vector x, N_Vector b) {
  require(factored_ != Serial::none, "there are no factors: SUNLinSolSetup has not been called, ",
          "or its last call returned a negative code");
  solver_->solve(x, b);
}

}  // namespace sungpu::compat
