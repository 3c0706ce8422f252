// How reactors are integrated.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <optional>

#include "chemistry/mechanism.hpp"
#include "chemistry/model/tolerances.hpp"

namespace sungpu::kinetics {

// With the first four, every cell takes its own steps. With CVODE, a batch of cells shares them.
enum class Method { bdf, rodas3, rodas4, rodas5p, cvode };

enum class SolverKind { gpuchol, batch_qr, dense };

constexpr bool prefers_approximate_jacobian(Method method, double duration) {
  return method == Method::bdf && duration <= kShortDuration;
}

struct Settings {
  Method method = Method::bdf;
  double relative_tolerance = 1e-6;
  std::optional<double> absolute_tolerance;  // kmol/m^3; without it, each cell gets its own

  // These two settings need SolverKind::gpuchol.
  SUNGpuCholPrecision precision = SUNGPUCHOL_DOUBLE;
  bool difference_jacobian = false;  // use finite differences instead of the analytic Jacobian

  int memory_limit = 0;  // MiB of work space, for all methods but CVODE; 0 selects a default

  // The remaining settings apply only to Method::cvode. `fused_setup` attaches our solver with
  // SUNLinSol_GpuChol_AttachCVode or its DQ variant, instead of CVodeSetLinearSolver.
  SolverKind solver = SolverKind::gpuchol;
  int batch_size = 0;       // the most cells that one CVODE integrates; 0 selects a default
  bool group_cells = true;  // whether a flow's cells are batched by their stiffness
  bool fused_setup = true;
};

}  // namespace sungpu::kinetics
