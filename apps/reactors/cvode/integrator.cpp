#include "reactors/cvode/integrator.hpp"

#include <algorithm>

#include "reactors/cvode/grouping.hpp"
#include "reactors/cvode/ignition.hpp"

namespace kinetics {

BatchIntegrator::BatchIntegrator(const Chemistry& chemistry, const Settings& settings)
    : chemistry_(chemistry), settings_(settings) {
  require_solver(settings.solver, chemistry.space());
}

Statistics BatchIntegrator::advance(std::vector<double>& states, double duration,
                                    const Progress& progress) {
  const std::size_t n = chemistry_.model().size.unknowns();
  const Grouping grouping = group_cells(chemistry_, settings_, states, duration);
  return for_each_batch(grouping.schedule, [&](const Share& share) {
    const auto state_of = [&](std::size_t k) {
      return &states[grouping.order[share.first + k] * n];
    };
    std::vector<double> mine;
    mine.reserve(share.size() * n);
    for (std::size_t k = 0; k < share.size(); ++k) {
      mine.insert(mine.end(), state_of(k), state_of(k) + n);
    }
    Batch batch(chemistry_, settings_, mine, std::vector<double>(share.size(), duration),
                share.turn);
    while (!batch.finished()) {
      const double before = batch.time();
      batch.step();
      progress(static_cast<double>(share.size()) * (batch.time() - before));
    }
    batch.fetch(mine);
    for (std::size_t k = 0; k < share.size(); ++k) std::copy_n(&mine[k * n], n, state_of(k));
    return batch.statistics();
  });
}

Ignitions BatchIntegrator::ignite(const std::vector<Case>& cases, int curve_samples,
                                  const Progress& progress) {
  return ignite_in_batches(chemistry_, settings_, cases, curve_samples, progress);
}

void BatchIntegrator::warm_up() {
  if (chemistry_.space() == sungpu::MemorySpace::host) return;
  const Case artificial = artificial_case(chemistry_.model().size.species);
  try {
    Batch(chemistry_, settings_, artificial.state(), {artificial.end_time}).step();
  } catch (const IntegrationError&) {
    // The error is ignored: this cell is artificial, so the user's cells may still succeed.
    return;
  }
}

}  // namespace kinetics
