#include "reactors/common/statistics.hpp"

#include <algorithm>

namespace sungpu::kinetics {

CellWork& CellWork::operator+=(const CellWork& other) {
  cells += other.cells;
  steps += other.steps;
  rejected_steps += other.rejected_steps;
  evaluations += other.evaluations;
  jacobians += other.jacobians;
  single_factorisations += other.single_factorisations;
  most_evaluations = std::max(most_evaluations, other.most_evaluations);
  colours = std::max(colours, other.colours);
  bytes = std::max(bytes, other.bytes);
  return *this;
}

Statistics& Statistics::operator+=(const Statistics& other) {
  own_steps += other.own_steps;
  batches += other.batches;
  steps += other.steps;
  newton_iterations += other.newton_iterations;
  setups += other.setups;
  jacobians += other.jacobians;
  cell_steps += other.cell_steps;
  cell_iterations += other.cell_iterations;
  cell_evaluations += other.cell_evaluations;
  single_setups += other.single_setups;
  factored_blocks += other.factored_blocks;
  repaired_blocks += other.repaired_blocks;
  rates_for_jacobians += other.rates_for_jacobians;
  seconds += other.seconds;
  rates_seconds += other.rates_seconds;
  jacobian_seconds += other.jacobian_seconds;
  setup_seconds += other.setup_seconds;
  solve_seconds += other.solve_seconds;
  return *this;
}

}  // namespace sungpu::kinetics
