// Integrates a Cube with CVODE, using GMRES and one of the preconditioners.
#pragma once

#include <string>
#include <vector>

#include "fronts/cube.hpp"

namespace fronts {

struct Integration {
  std::vector<std::vector<double>> states;  // at the start, half way and the end
  double seconds = 0;                       // includes making the preconditioner
  long steps = 0, iterations = 0, setups = 0;
};

// `preconditioner` is none, jacobi, ilu0 or ic0.
Integration integrate(const Cube& cube, const std::string& preconditioner, int krylov_vectors);

}  // namespace fronts
