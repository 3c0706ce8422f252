// Discharges one cell after another on IDA alone, as a check that shares only the model.
#pragma once

#include <vector>

#include "battery/model.hpp"
#include "support/ida.hpp"

namespace battery {

// IDA's matrix, which is SUNDIALS' dense or CSR matrix, and a solver for it.
struct LinearSystem {
  support::Matrix matrix;
  support::LinearSolver solver;
};

using MakeLinearSystem = LinearSystem (*)(const Model& model, N_Vector y);

LinearSystem dense_system(const Model& model, N_Vector y);

class IdaCell final : private support::Dae {
 public:
  struct End {
    double time, voltage;
  };

  // The model must outlive this object.
  explicit IdaCell(const Model& model, Tolerances tolerances = {},
                   MakeLinearSystem make_system = dense_system);

  // Discharges a cell to its cut-off, from the model's guess for that current.
  End discharge(double current);

  // Returns whether IDACalcIC finds consistent values from the guess.
  bool starts_from(const std::vector<double>& guess, double current);

  const support::Ida& ida() const { return ida_; }

 private:
  void raise_current_to(double current);
  double potential() const;

  void residual(N_Vector y, N_Vector slope, N_Vector result) override;
  void jacobian(double cj, N_Vector y, SUNMatrix result) override;
  void roots(N_Vector y, double* values) override;

  const Model& model_;
  double current_ = 0;
  std::vector<double> entries_;
  support::Context context_ = support::make_context();
  support::Vector y_, differential_;
  LinearSystem system_;
  support::Ida ida_;
};

}  // namespace battery
