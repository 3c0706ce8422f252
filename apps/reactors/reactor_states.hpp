// Converts the cells that the program reads and writes to the states of a reactor, and back.
#pragma once

#include <vector>

#include "chemistry/model/model.hpp"
#include "reactors/states_file.hpp"

namespace reactors {

// These two take and return each cell's concentrations, followed by its temperature.
std::vector<double> from_concentrations(const kinetics::Sizes& size, std::vector<double> cells);
std::vector<double> to_concentrations(const kinetics::Sizes& size, std::vector<double> states);

// These two work as the library's SUNGpuChemistry_Advance() does. `cells` must be valid.
std::vector<double> from_mass_fractions(const kinetics::Model& model, States& cells);
void update_mass_fractions(const kinetics::Model& model, const std::vector<double>& states,
                           double duration, States& cells);

}  // namespace reactors
