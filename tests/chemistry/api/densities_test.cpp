// Cells that are given by their partial densities and their energy.
//
// In h2o2_with_sources.csv, SciPy's Radau method at rtol 1e-10 has advanced the partial densities
// by 0.2 ms. The rates were those of Cantera 3.2.0, at the temperature that gives the energy.
#include <cmath>

#include "chemistry/api/harness.hpp"
#include "chemistry/mechanism.hpp"
#include "support/csv.hpp"

namespace tests::chemistry {
namespace {

constexpr double kJoulesPerKelvinAndKilomole = 8314.46261815324;

class ChemistryDensities : public ChemistryTest {
 protected:
  void expect_round_trips(const std::string& path, const std::string& phase) const;
};
IN_EVERY_PLACE(ChemistryDensities);

TEST_P(ChemistryDensities, ConstantSourcesMatchSciPyWithEveryMethod) {
  Subject gas = hydrogen();
  const support::CsvTable table(reference_file("h2o2_with_sources.csv"));
  for (const Form form : kDensityForms) {
    const std::string column = form == Form::enthalpy ? "enthalpy_end" : "internal_energy_end";
    for (const SUNGpuMethod method : kMethods) {
      SCOPED_TRACE(column + ", method " + std::to_string(method));
      check(SUNGpuChemistry_SetMethod(gas.get(), method));
      const Cells first{cell_with_sources(form)};
      const Cell in_one_step = gas.advance(form, first)[0];
      const Cell in_two = gas.advance(form, gas.advance(form, first, 5e-5), 1.5e-4)[0];
      for (const Cell& cell : {in_one_step, in_two}) {
        for (std::size_t k = 0; k < cell.species.size(); ++k) {
          const double expected = table.number(k, column);
          EXPECT_NEAR(cell.species[k], expected, 1e-4 * expected) << k;
        }
        EXPECT_NEAR(cell.energy / table.number(10, column), 1, 1e-12);
        EXPECT_NEAR(cell.temperature, table.number(11, column), 0.02);
      }
    }
  }
}

TEST_P(ChemistryDensities, EitherSourceMayBeLeftOut) {
  Subject gas = hydrogen();
  for (const auto member : {&Cell::species_sources, &Cell::energy_source}) {
    Cell zeros = cell_with_sources(Form::enthalpy), absent = zeros;
    for (double& source : zeros.*member) source = 0;
    (absent.*member).clear();
    EXPECT_TRUE(
        same_results(gas.advance(Form::enthalpy, {absent}), gas.advance(Form::enthalpy, {zeros})));
  }
}

TEST_P(ChemistryDensities, ATemperatureMayStandForTheEnergy) {
  Subject gas = hydrogen();
  check(SUNGpuChemistry_SetScalarTolerances(gas.get(), 1e-9, 0));
  for (const Form form : kDensityForms) {
    gas.passes_energy = true;
    Cells cells = varied_cells(gas, form, 6);
    for (Cell& cell : cells) cell.species_sources = cell.energy_source = {};
    const Cells expected = gas.advance(form, cells), unmoved = gas.advance(form, cells, 0);
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k].temperature = unmoved[k].temperature;
    cells[4].temperature = 0;
    cells[5].temperature = NAN;

    gas.passes_energy = false;
    const Cells after = gas.attempt(form, cells);
    ASSERT_EQ(gas.code, SUNGPU_CELLS_FAILED);
    for (int k = 0; k < 4; ++k) {
      EXPECT_NEAR(after[k].temperature, expected[k].temperature, 1e-2) << k;
      const int water = gas.index("H2O");
      EXPECT_NEAR(after[k].species[water], expected[k].species[water], 1e-6) << k;
    }
    EXPECT_EQ(after[4].status, SUNGPU_CELL_BAD_TEMPERATURE);
    EXPECT_EQ(after[5].status, SUNGPU_CELL_NOT_FINITE);
    gas.attempt(form, {cell_with_sources(form)});
    EXPECT_REFUSED(gas.code, "only with an energy");
  }
}

TEST_P(ChemistryDensities, MaskedCellsCostNothingAndTheCostsAddUp) {
  Subject gas = hydrogen();
  Cells cells = varied_cells(gas, Form::internal_energy, 6);
  cells[2].skip = cells[3].skip = -1;
  const Cells after = gas.advance(Form::internal_energy, cells);
  long long evaluations = 0;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    EXPECT_EQ(static_cast<bool>(same_state(after[k], cells[k])), cells[k].skip != 0);
    EXPECT_EQ(after[k].evaluations == 0, cells[k].skip != 0);
    evaluations += after[k].evaluations;
  }
  EXPECT_EQ(gas.statistics().evaluations, evaluations);
}

TEST_P(ChemistryDensities, AColdCellGetsOnlyItsSources) {
  Subject gas = hydrogen();
  check(SUNGpuChemistry_SetMinTemperature(gas.get(), 1101));
  const Cell before = cell_with_sources(Form::enthalpy);
  const Cell after = gas.advance(Form::enthalpy, {before})[0];
  for (std::size_t k = 0; k < before.species.size(); ++k) {
    EXPECT_NEAR(after.species[k], before.species[k] + before.dt * before.species_sources[k], 1e-15);
  }
  EXPECT_DOUBLE_EQ(after.energy, before.energy + before.dt * before.energy_source[0]);
  EXPECT_GT(after.temperature, 1101);
  EXPECT_EQ(after.evaluations, 0);
}

// Adds `moles` of a species to a cell, with the energy that its NASA polynomials give.
void add_species(Cell& cell, Form form, const kinetics::Mechanism& mechanism, std::size_t k,
                 double moles, double t) {
  const kinetics::Species& species = mechanism.species[k];
  const auto* range = &species.thermo.front();
  for (const auto& higher : species.thermo) range = t >= higher.from ? &higher : range;
  const auto& a = range->a;
  double energy = -a[0] / t + a[1] * std::log(t) + a[7] - (form == Form::enthalpy ? 0 : t);
  for (int power = 1; power <= 5; ++power) energy += a[power + 1] * std::pow(t, power) / power;
  cell.species.resize(mechanism.species.size());
  cell.species[k] += moles * species.molar_mass;
  cell.energy += moles * kJoulesPerKelvinAndKilomole * energy;
}

// The mixtures are air with a little of every species, and burnt gas.
void ChemistryDensities::expect_round_trips(const std::string& path,
                                            const std::string& phase) const {
  SCOPED_TRACE(path);
  const kinetics::Mechanism mechanism = kinetics::read_mechanism(path, phase);
  const std::size_t species = mechanism.species.size();
  Subject gas = load(path, phase);
  Values temperatures{999.999, 1000, 1000.001};
  for (int kelvin = 50; kelvin <= 5000; kelvin += 50) temperatures.push_back(kelvin);
  for (const Form form : kDensityForms) {
    Cells cells;
    for (const double t : temperatures) {
      Cell fresh, burnt;
      add_species(fresh, form, mechanism, gas.index("N2"), 0.03, t);
      add_species(fresh, form, mechanism, gas.index("O2"), 0.008, t);
      for (std::size_t k = 0; k < species; ++k) {
        add_species(fresh, form, mechanism, k, 1e-3 / static_cast<double>(species), t);
      }
      add_species(burnt, form, mechanism, gas.index("N2"), 3e-9, t);
      add_species(burnt, form, mechanism, gas.index("H2O"), 1e-9, t);
      cells.insert(cells.end(), {fresh, burnt});
    }
    const Cells after = gas.advance(form, cells);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      // Where two ranges overlap, an energy near the joint has two temperatures.
      const double expected = temperatures[k / 2];
      EXPECT_NEAR(after[k].temperature, expected, std::fabs(expected - 1000) < 1 ? 0.05 : 1e-7);
      EXPECT_EQ(after[k].species, cells[k].species);
    }
  }
}

TEST_P(ChemistryDensities, EveryTemperatureIsFoundFromItsEnergy) {
  expect_round_trips(carried_file("h2o2.yaml"), "");
  expect_round_trips(carried_file("gri30.yaml"), "");
}

TEST_P(ChemistryDensities, EveryTemperatureIsFoundInPublishedMechanisms) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& published : published_mechanisms()) {
    if (!published.has_ignitions) continue;
    expect_round_trips(outside_file("mechanisms/" + published.name + ".yaml"), published.phase);
  }
}

TEST_P(ChemistryDensities, AnEnergyInAGapOrOverlapOfTheFitsGivesATemperatureNearTheJoint) {
  // The enthalpy over R is 4 T below 1,000 K, and 4 T + jump above.
  for (const int jump : {40, -40}) {
    Subject gas = load_text(
        "phases: [{name: gas, thermo: ideal-gas}]\n"
        "species:\n"
        "- {name: A, composition: {Ar: 1}, thermo: {model: NASA7,\n"
        "   temperature-ranges: [200, 1000, 5000],\n"
        "   data: [[4, 0, 0, 0, 0, 0, 0], [4, 0, 0, 0, 0, " +
            std::to_string(jump) + ", 0]]}}\n",
        "joint.yaml");
    const Values shares{0, 1e-9, 0.25, 0.5, 1 - 1e-9, 1};
    Cells cells;
    for (const double share : shares) {
      Cell& cell = cells.emplace_back();
      cell.species = {SUNGpuChemistry_MolarMass(gas.get(), 0)};
      cell.energy = kJoulesPerKelvinAndKilomole * (4000 + share * jump);
    }
    const Cells after = gas.advance(Form::enthalpy, cells, 1e-3);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      const double below = 1000 + shares[k] * jump / 4, above = below - jump / 4.0;
      const double found = after[k].temperature;
      const double miss = jump > 0 ? std::fabs(found - 1000)
                                   : std::fmin(std::fabs(found - below), std::fabs(found - above));
      EXPECT_LT(miss, 1e-8) << found << " for the share " << shares[k] << " of " << jump;
    }
  }
}

}  // namespace
}  // namespace tests::chemistry
