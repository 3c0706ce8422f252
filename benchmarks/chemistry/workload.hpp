// The cells on which the chemistry is timed. Each array holds one cell after another.
#pragma once

#include <sungpu/chemistry.h>

#include <string>
#include <vector>

namespace bench {

struct Workload {
  int cells = 0;
  std::vector<double> species;  // mass fractions, or a network's concentrations
  std::vector<double> states;   // what SUNGpuChemistry_Rates() takes
  std::vector<double> temperature, pressure;
  std::vector<double> rate_constants, fixed;
};

// Returns the cells of reactors --cells, or those of a states file in turn if one is named.
Workload gas_cells(const std::string& mechanism_path, const std::string& phase,
                   const std::string& states_path, int cells);

// Varies one cell of a network. `species_path` has the columns species and concentration, and gives
// the network its order. `constants_path` has the column rate_constant. Cell j scales variable
// species i by 1 + sin(i + 37 j) / 2, and rate constant r by 1 + sin(r + 101 j) / 2.
Workload network_cells(SUNGpuChemistry network, const std::string& species_path,
                       const std::string& constants_path, int cells);

}  // namespace bench
