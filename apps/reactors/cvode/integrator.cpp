#include "reactors/cvode/integrator.hpp"

#include <algorithm>

#include "reactors/common/tolerances.hpp"
#include "reactors/cvode/grouping.hpp"
#include "reactors/cvode/ignition.hpp"

namespace sungpu::kinetics {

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
                share.turn, flow_tolerances(chemistry_.model(), mine, duration));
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

// If some cells fail, they are split in half and each half is run again, until every failing cell
// is alone. Cells that were advanced together are each given their average cost.
Ignitions BatchIntegrator::advance_each(std::vector<double>& states, double duration,
                                        const Progress& progress) {
  const std::size_t n = chemistry_.model().size.unknowns();
  Ignitions result;
  result.outcomes.resize(states.size() / n);
  for (std::vector pending{std::pair(std::size_t{0}, result.outcomes.size())}; !pending.empty();) {
    const auto [low, high] = pending.back();
    pending.pop_back();
    if (low == high) continue;
    std::vector<double> part(states.data() + low * n, states.data() + high * n);
    try {
      const Statistics work = advance(part, duration, progress);
      std::copy(part.begin(), part.end(), states.data() + low * n);
      for (std::size_t cell = low; cell < high; ++cell) {
        result.outcomes[cell].evaluations = static_cast<int>(work.cell_evaluations / (high - low));
      }
      result.statistics += work;
    } catch (const IntegrationError& error) {
      if (high - low == 1) {
        result.outcomes[low].error = error.what();
      } else {
        pending.insert(pending.end(), {{low, (low + high) / 2}, {(low + high) / 2, high}});
      }
    }
  }
  return result;
}

Ignitions BatchIntegrator::ignite(const std::vector<Case>& cases, int curve_samples,
                                  const Progress& progress) {
  return ignite_in_batches(chemistry_, settings_, cases, curve_samples, progress);
}

void BatchIntegrator::warm_up() {
  if (chemistry_.space() == MemorySpace::host) return;
  const Case artificial = artificial_case(chemistry_.model().size.species);
  try {
    Batch(chemistry_, settings_, artificial.state(chemistry_.model().size), {artificial.end_time})
        .step();
  } catch (const IntegrationError&) {
    // The error is ignored: this cell is artificial, so the user's cells may still succeed.
    return;
  }
}

}  // namespace sungpu::kinetics
