#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "chemistry/model/tolerances.hpp"
#include "reactors/flow_cells.hpp"
#include "reactors/reactor_states.hpp"
#include "support/handles.hpp"

namespace bench {
namespace {

std::vector<double> states_of_file(const kinetics::Mechanism& mechanism,
                                   const kinetics::Model& model, const std::string& path,
                                   int cells) {
  reactors::States read = reactors::read_states(reactors::open_states(path, mechanism), mechanism);
  const std::vector<double> once = reactors::from_mass_fractions(model, read);
  std::vector<double> states(std::size_t{1} * cells * model.size.unknowns());
  for (std::size_t k = 0; k < states.size(); ++k) states[k] = once[k % once.size()];
  return states;
}

std::vector<double> column_of(const support::CsvTable& table, const std::string& name) {
  std::vector<double> values(table.rows());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = table.number(row, name);
  return values;
}

}  // namespace

Workload gas_cells(const std::string& mechanism_path, const std::string& phase,
                   const std::string& states_path, int cells) {
  const kinetics::Mechanism mechanism = kinetics::read_mechanism(mechanism_path, phase);
  const kinetics::Model model = kinetics::build_model(mechanism);
  const int species = model.size.species;
  Workload work;
  work.cells = cells;
  work.states =
      !states_path.empty()
          ? states_of_file(mechanism, model, states_path, cells)
          : draw_cells(mechanism, model, default_fuel(mechanism), cells, /*seed=*/1).states;
  for (std::size_t first = 0; first < work.states.size(); first += species + 1) {
    const double* state = &work.states[first];
    double density = 0;
    for (int k = 0; k < species; ++k) density += state[k] * model.molar_mass[k];
    for (int k = 0; k < species; ++k)
      work.species.push_back(state[k] * model.molar_mass[k] / density);
    work.temperature.push_back(state[species]);
    work.pressure.push_back(kinetics::kGasConstant * state[species] *
                            kinetics::molar_density(state, species));
  }
  return work;
}

Workload network_cells(SUNGpuChemistry network, const std::string& species_path,
                       const std::string& constants_path, int cells) {
  const support::CsvTable table(species_path, {"species", "concentration"});
  std::vector<const char*> names(table.rows());
  for (std::size_t row = 0; row < names.size(); ++row)
    names[row] = table.text(row, "species").c_str();
  support::check(
      SUNGpuChemistry_SetSpeciesOrder(network, static_cast<int>(names.size()), names.data()));
  const std::vector<double> amounts = column_of(table, "concentration");
  const std::vector<double> constants =
      column_of(support::CsvTable(constants_path, {"rate_constant"}), "rate_constant");
  const int variable = SUNGpuChemistry_SpeciesCount(network);
  const int reactions = SUNGpuChemistry_ReactionCount(network);
  if (static_cast<int>(amounts.size()) != variable + SUNGpuChemistry_FixedCount(network) ||
      static_cast<int>(constants.size()) != reactions) {
    throw std::runtime_error("the files need a row for each species and for each reaction");
  }

  Workload work;
  work.cells = cells;
  for (int j = 0; j < cells; ++j) {
    for (int i = 0; i < variable; ++i) {
      work.species.push_back(amounts[i] * (1 + std::sin(i + 37.0 * j) / 2));
    }
    for (int r = 0; r < reactions; ++r) {
      work.rate_constants.push_back(constants[r] * (1 + std::sin(r + 101.0 * j) / 2));
    }
    work.fixed.insert(work.fixed.end(), amounts.begin() + variable, amounts.end());
  }
  work.states = work.species;
  return work;
}

}  // namespace bench
