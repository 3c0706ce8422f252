#include "battery/ida_cell.hpp"

#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>
#include <sunmatrix/sunmatrix_sparse.h>

#include <algorithm>
#include <stdexcept>

#include "support/memory_space.hpp"

namespace battery {

LinearSystem dense_system(const Model& model, N_Vector y) {
  LinearSystem system;
  system.matrix =
      support::own(SUNDenseMatrix(model.unknowns(), model.unknowns(), y->sunctx), "a dense matrix");
  system.solver =
      support::own(SUNLinSol_Dense(y, system.matrix.get(), y->sunctx), "a dense solver");
  return system;
}

IdaCell::IdaCell(const Model& model, Tolerances tolerances, MakeLinearSystem make_system)
    : model_(model),
      entries_(model.colind.size()),
      y_(support::make_host_vector(model.guess(0), context_.get())),
      differential_(support::make_host_vector(model.mass, context_.get())),
      system_(make_system(model, y_.get())),
      ida_(*this, y_.get(), differential_.get(), system_.matrix.get(), system_.solver.get(),
           tolerances.relative, tolerances.absolute) {
  ida_.stop_at_falling_roots(1);
}

IdaCell::End IdaCell::discharge(double current) {
  if (!starts_from(model_.guess(current), current)) raise_current_to(current);
  if (model_.terminal.margin(potential(), current) > 0 &&
      ida_.advance_to(longest_discharge(current))) {
    throw std::runtime_error("IDA found no cut-off");
  }
  return {ida_.time(), model_.terminal.voltage(potential(), current)};
}

bool IdaCell::starts_from(const std::vector<double>& guess, double current) {
  current_ = current;
  std::copy(guess.begin(), guess.end(), N_VGetArrayPointer(y_.get()));
  ida_.rewind();
  try {
    ida_.restart(/*first_interval=*/1);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

// At a high current even the model's guess can be too poor for IDACalcIC. The current then rises
// from zero in steps, each of which starts from the potentials of the one before.
void IdaCell::raise_current_to(double current) {
  constexpr double kSmallestStep = 1e-4;
  std::vector<double> y = model_.guess(0);
  for (double share = 0, step = 0.125; share < 1;) {
    if (starts_from(y, std::min(share + step, 1.0) * current)) {
      y = support::values_of(y_.get());
      share += step;
      step *= 2;
    } else if ((step /= 2) < kSmallestStep) {
      throw std::runtime_error("IDA found no consistent initial values");
    }
  }
}

double IdaCell::potential() const { return N_VGetArrayPointer(y_.get())[model_.terminal.unknown]; }

// The residual is f - M y'. A state outside the model's domain makes it NaN, which fails IDA's test
// of convergence, so that IDA tries a smaller step.
void IdaCell::residual(N_Vector y, N_Vector slope, N_Vector result) {
  const double* y_slope = N_VGetArrayPointer(slope);
  double* f = N_VGetArrayPointer(result);
  model_.rates(current_, N_VGetArrayPointer(y), f);
  for (int i = 0; i < model_.unknowns(); ++i) f[i] -= model_.mass[i] * y_slope[i];
}

void IdaCell::jacobian(double cj, N_Vector y, SUNMatrix result) {
  const bool dense = SUNMatGetID(result) == SUNMATRIX_DENSE;
  double* entries = dense ? entries_.data() : SUNSparseMatrix_Data(result);
  model_.jacobian(current_, N_VGetArrayPointer(y), entries);
  for (int row = 0; row < model_.unknowns(); ++row) {
    for (sunindextype k = model_.rowptr[row]; k < model_.rowptr[row + 1]; ++k) {
      if (model_.colind[k] == row) entries[k] -= cj * model_.mass[row];
      if (dense) SM_ELEMENT_D(result, row, model_.colind[k]) = entries[k];
    }
  }
  if (dense) return;

  // IDA erases the pattern with the values before each call.
  std::copy(model_.rowptr.begin(), model_.rowptr.end(), SUNSparseMatrix_IndexPointers(result));
  std::copy(model_.colind.begin(), model_.colind.end(), SUNSparseMatrix_IndexValues(result));
}

void IdaCell::roots(N_Vector y, double* values) {
  *values = model_.terminal.margin(N_VGetArrayPointer(y)[model_.terminal.unknown], current_);
}

}  // namespace battery
