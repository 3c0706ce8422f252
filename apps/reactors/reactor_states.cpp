#include "reactors/reactor_states.hpp"

#include <stdexcept>
#include <string>

#include "chemistry/advance/gas_cell.hpp"

namespace reactors {
namespace {

// Calls visit(the library's view of a cell, the index of its state) for each cell.
template <class Visit>
void for_each_gas_cell(const kinetics::Model& model, States& cells, const Visit& visit) {
  const kinetics::ModelView view = model.view();
  kinetics::CallerArrays arrays{};
  arrays.temperature = cells.temperature.data();
  arrays.pressure = cells.pressure.data();
  arrays.species = cells.mass_fractions.data();
  arrays.count = static_cast<long long>(cells.temperature.size());
  for (long long cell = 0; cell < arrays.count; ++cell) {
    visit(kinetics::GasCell(view, arrays, cell), cell * model.size.unknowns());
  }
}

}  // namespace

std::vector<double> from_concentrations(const kinetics::Sizes& size, std::vector<double> cells) {
  if (!size.expands()) return cells;
  std::vector<double> states;
  for (auto cell = cells.begin(); cell != cells.end(); cell += size.species + 1) {
    states.insert(states.end(), cell, cell + size.species);
    states.insert(states.end(), {1, cell[size.species]});
  }
  return states;
}

std::vector<double> to_concentrations(const kinetics::Sizes& size, std::vector<double> states) {
  if (!size.expands()) return states;
  std::vector<double> cells;
  for (auto state = states.begin(); state != states.end(); state += size.unknowns()) {
    for (int k = 0; k < size.species; ++k) cells.push_back(state[k] / state[size.volume()]);
    cells.push_back(state[size.temperature()]);
  }
  return cells;
}

std::vector<double> from_mass_fractions(const kinetics::Model& model, States& cells) {
  std::vector<double> states(cells.temperature.size() * model.size.unknowns());
  for_each_gas_cell(model, cells, [&](const kinetics::GasCell& cell, long long first) {
    if (const int refusal = cell.load(&states[first]); refusal != 0) {
      throw std::runtime_error("cell " + std::to_string(first / model.size.unknowns() + 1) + ": " +
                               SUNGpuChemistry_StatusText(refusal));
    }
  });
  return states;
}

void update_mass_fractions(const kinetics::Model& model, const std::vector<double>& states,
                           double duration, States& cells) {
  for_each_gas_cell(model, cells, [&](const kinetics::GasCell& cell, long long first) {
    cell.store(&states[first], duration);
  });
}

}  // namespace reactors
