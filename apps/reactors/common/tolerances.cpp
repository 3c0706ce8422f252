#include "reactors/common/tolerances.hpp"

#include <cstdint>

#include "chemistry/advance/evaluating.hpp"
#include "core/cpu/parallel.hpp"

namespace sungpu::kinetics {
namespace {

// Returns value(cell, index of its state) for each cell.
template <class Value>
std::vector<double> by_cell(const Model& model, const std::vector<double>& states,
                            const Value& value) {
  const int n = model.size.unknowns();
  std::vector<double> values(states.size() / n);
  cpu::parallel_for(static_cast<std::int64_t>(values.size()), n,
                    [&](std::int64_t cell) { values[cell] = value(cell, cell * n); });
  return values;
}

}  // namespace

std::vector<double> flow_tolerances(const Model& model, const std::vector<double>& states,
                                    double duration) {
  if (duration > kQuickestIgnition) {
    const std::vector<double> durations(states.size() / model.size.unknowns(), duration);
    return ignition_tolerances(model, states, durations);
  }
  return by_cell(model, states, [&](std::int64_t, std::int64_t first) {
    return tolerance_for_density(molar_density(&states[first], model.size.species));
  });
}

std::vector<double> ignition_tolerances(const Model& model, const std::vector<double>& states,
                                        const std::vector<double>& durations) {
  if (durations.empty()) return {};
  const int n = model.size.unknowns();
  std::vector<double> rates(states.size());
  const Cells cells{static_cast<int>(durations.size()), states.data(), nullptr};
  evaluate_in_parallel(*make_cpu_chemistry(model), Quantity::rates,
                       ItemList::of(cells, n, rates.data(), n));
  return by_cell(model, states, [&](std::int64_t cell, std::int64_t first) {
    return tolerance_for_ignition(&states[first], &rates[first], model.size.species,
                                  durations[cell]);
  });
}

std::vector<double> trace_concentrations(const Model& model, const std::vector<double>& states,
                                         const std::vector<double>& absolute_tolerances) {
  return by_cell(model, states, [&](std::int64_t cell, std::int64_t first) {
    return trace_concentration(absolute_tolerances[cell],
                               molar_density(&states[first], model.size.species));
  });
}

}  // namespace sungpu::kinetics
