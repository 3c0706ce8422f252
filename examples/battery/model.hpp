// A cell model that is chosen at run time, with what an integrator must know about it.
#pragma once

#include <sundials/sundials_types.h>

#include <variant>
#include <vector>

#include "battery/models/doyle_fuller_newman.hpp"
#include "battery/models/single_particle.hpp"

namespace battery {

struct Tolerances {
  double relative = 1e-6, absolute = 1e-8;
};

// Returns a time by which a cell has certainly reached its cut-off.
inline double longest_discharge(double current) { return 1.5 * 3600 * kCapacity / current; }

struct Model {
  using Equations = std::variant<SingleParticle, DoyleFullerNewman>;

  explicit Model(const Equations& chosen);

  int unknowns() const { return static_cast<int>(mass.size()); }
  std::vector<double> guess(double current) const;

  // These evaluate one cell on the host.
  void rates(double current, const double* y, double* f) const;
  void jacobian(double current, const double* y, double* entries) const;

  Equations equations;
  Terminal terminal;
  std::vector<double> mass;                  // the diagonal of M
  std::vector<sunindextype> rowptr, colind;  // the Jacobian's pattern, which holds the diagonal
};

}  // namespace battery
