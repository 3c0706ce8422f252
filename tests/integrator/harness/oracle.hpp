// Solves a problem with CVODE, or with IDA if it has a mass matrix, on SUNDIALS' dense solver.
#pragma once

#include "integrator/harness/problems.hpp"

namespace tests {

struct OracleRun {
  Values outputs;  // the state at each of the problem's times; empty if the run failed
  long evaluations = 0;
};

// The run has the exact Jacobian, or SUNDIALS' own differences.
OracleRun run_oracle(const Problem& problem, double rtol, double atol, double parameter = 0,
                     bool by_differences = false);

}  // namespace tests
