// Cells that are given by their temperature, pressure and mass fractions.
//
// Cantera 3.2.0 computed constant_pressure_ignition.csv with its IdealGasConstPressureReactor, at
// rtol 1e-10 and atol 1e-20. The delay is the first time at which the gas has gained 400 K.
#include <cmath>
#include <map>

#include "chemistry/api/harness.hpp"
#include "chemistry/mechanism.hpp"
#include "support/csv.hpp"

namespace tests::chemistry {
namespace {

class ChemistryReactors : public ChemistryTest {};
IN_EVERY_PLACE(ChemistryReactors);

// Each case is advanced to just before its delay, to just after it, and to its end.
void expect_ignitions(Subject& gas, Form form, const support::CsvTable& table,
                      const std::vector<std::size_t>& rows) {
  ASSERT_FALSE(rows.empty());
  Cells cells;
  for (const std::size_t row : rows) {
    const double delay = table.number(row, "ignition_delay");
    for (const double dt : {0.999 * delay, 1.001 * delay, table.number(row, "t_end")}) {
      cells.push_back(
          gas.mixture(table.number(row, "T0"), table.number(row, "P0"), table.text(row, "X0"), dt));
    }
  }
  const Cells after = gas.advance(form, cells);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    SCOPED_TRACE(rows[k]);
    const Cell &first = cells[3 * k], &last = after[3 * k + 2];
    EXPECT_LT(after[3 * k].temperature, first.temperature + 400);
    EXPECT_GT(after[3 * k + 1].temperature, first.temperature + 400);
    EXPECT_NEAR(last.temperature, table.number(rows[k], "T_end"), 0.5);
    EXPECT_EQ(last.t_reached, last.dt);
    EXPECT_EQ(last.pressure == first.pressure, form == Form::fixed_pressure);
  }
}

void expect_ignitions_at_fixed_pressure(Subject gas, const std::string& mechanism) {
  SCOPED_TRACE(mechanism);
  const support::CsvTable table(reference_file("constant_pressure_ignition.csv"));
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.text(row, "mechanism") == mechanism) rows.push_back(row);
  }
  expect_ignitions(gas, Form::fixed_pressure, table, rows);
}

TEST_P(ChemistryReactors, IgnitionsAtConstantPressureMatchCantera) {
  expect_ignitions_at_fixed_pressure(hydrogen(), "h2o2");
  expect_ignitions_at_fixed_pressure(load(carried_file("gri30.yaml")), "gri30");
}

TEST_P(ChemistryReactors, PublishedIgnitionsAtConstantPressureMatchCantera) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& published : published_mechanisms()) {
    if (!published.has_ignitions || published.name == "h2o2" || published.name == "gri30") continue;
    expect_ignitions_at_fixed_pressure(
        load(outside_file("mechanisms/" + published.name + ".yaml"), published.phase),
        published.name);
  }
}

TEST_P(ChemistryReactors, IgnitionsAtConstantVolumeMatchCanteraWithEveryMethod) {
  Subject gas = hydrogen();
  const support::CsvTable table(carried_file("h2o2_ignition.csv"));
  for (const SUNGpuMethod method : kMethods) {
    SCOPED_TRACE(method);
    check(SUNGpuChemistry_SetMethod(gas.get(), method));
    expect_ignitions(gas, Form::fixed_volume, table, {0, 11, 23});
  }
}

TEST_P(ChemistryReactors, ThePressureAtConstantVolumeKeepsTheDensity) {
  Subject gas = hydrogen();
  const Cell before = gas.mixture(1200, 1e5, kHydrogenInAir, 1e-3);
  const Cell after = gas.advance(Form::fixed_volume, {before})[0];
  const int inert = gas.index("N2");
  EXPECT_GT(after.pressure, 2e5);
  EXPECT_NEAR(gas.state_of(after)[inert] / gas.state_of(before)[inert], 1, 1e-13);
}

// The expected temperatures of the next three tests are Cantera's.
TEST_P(ChemistryReactors, AThinColdGasWithoutRadicalsIgnitesInOneLongStep) {
  Subject gas = hydrogen();
  const auto thin = [&](double dt) { return gas.mixture(800, 1000, kHydrogenInAir, dt); };
  const Cells rigid =
      gas.advance(Form::fixed_volume, {thin(0.999 * 0.10051), thin(1.001 * 0.10051), thin(10)});
  EXPECT_LT(rigid[0].temperature, 1200);
  EXPECT_GT(rigid[1].temperature, 1200);
  EXPECT_NEAR(rigid[2].temperature, 2473.94, 0.05);
  for (const SUNGpuMethod method : kMethods) {
    check(SUNGpuChemistry_SetMethod(gas.get(), method));
    EXPECT_NEAR(gas.advance(Form::fixed_pressure, {thin(0)}, 10)[0].temperature, 2319.74, 0.05);
  }
}

// Branching is quick here, although the first radicals come slowly.
TEST_P(ChemistryReactors, AFreshMixtureStartsToBurnWithinOneStepOfAFlow) {
  Subject gas = load(carried_file("gri30.yaml"));
  const Cell cell = gas.mixture(1200, 1e5, "C2H2:0.4 O2:1", 1e-4);
  EXPECT_NEAR(gas.advance(Form::fixed_volume, {cell})[0].temperature, 1463.59, 1);
}

TEST_P(ChemistryReactors, ANegativeRadicalDoesNotPreventIgnition) {
  Subject gas = hydrogen();
  Cell cell = gas.mixture(1200, 101325, kHydrogenInAir, 1e-3);
  cell.species[gas.index("H2O2")] = -1e-6;
  EXPECT_NEAR(gas.advance(Form::fixed_pressure, {cell})[0].temperature, 2763.3, 0.1);
}

TEST_P(ChemistryReactors, MassAndElementsAreConserved) {
  const std::string path = carried_file("h2o2.yaml");
  const kinetics::Mechanism mechanism = kinetics::read_mechanism(path, "");
  const auto totals = [&](const Cell& cell) {
    std::map<std::string, double> sums;
    for (std::size_t k = 0; k < cell.species.size(); ++k) {
      sums["mass"] += cell.species[k];
      for (const auto& [element, atoms] : mechanism.species[k].elements) {
        sums[element] += atoms * cell.species[k] / mechanism.species[k].molar_mass;
      }
    }
    return sums;
  };
  Subject gas = load(path);
  for (const Form form : kGasForms) {
    Cell first = varied_cells(gas, form, 1)[0];
    first.species_sources = first.energy_source = {};
    first.species[gas.index("OH")] = -1e-5;
    Cells cells;
    for (const double dt : {1e-6, 1e-4, 1e-3, 1.0}) cells.emplace_back(first).dt = dt;
    for (const SUNGpuMethod method : kMethods) {
      SCOPED_TRACE(testing::Message()
                   << "form " << static_cast<int>(form) << ", method " << method);
      check(SUNGpuChemistry_SetMethod(gas.get(), method));
      for (const Cell& cell : gas.advance(form, cells)) {
        for (const auto& [name, total] : totals(first)) {
          EXPECT_NEAR(totals(cell)[name], total, 1e-10 * total) << name << " after " << cell.dt;
        }
        EXPECT_EQ(cell.energy, first.energy);
      }
    }
  }
}

TEST_P(ChemistryReactors, AWarmStartSavesWorkAndKeepsTheAnswer) {
  Subject gas = hydrogen();
  check(SUNGpuChemistry_SetMethod(gas.get(), SUNGPU_RODAS4));
  const Cell burning =
      gas.advance(Form::fixed_pressure, {gas.mixture(1200, 101325, kHydrogenInAir, 1e-4)})[0];
  EXPECT_GT(burning.step, 0);
  Cells cells{burning, burning};
  cells[1].step = 0;
  const Cells after = gas.advance(Form::fixed_pressure, cells, 1e-5);
  EXPECT_LT(after[0].evaluations, after[1].evaluations);
  EXPECT_NEAR(after[0].temperature, after[1].temperature, 0.01);
}

TEST_P(ChemistryReactors, ColdAndMaskedCellsAndThoseWithoutTimeAreLeftAlone) {
  Subject gas = hydrogen();
  check(SUNGpuChemistry_SetMinTemperature(gas.get(), 1200));
  Cells cells(4, gas.mixture(1200, 101325, kHydrogenInAir, 1e-3));
  cells[0].temperature = 1199;
  cells[1].skip = 1;
  cells[1].pressure = NAN;
  cells[2].dt = 0;
  for (const Form form : kReactorForms) {
    const Cells after = gas.advance(form, cells);
    for (int k = 0; k < 3; ++k) {
      EXPECT_TRUE(same_state(after[k], cells[k]));
      EXPECT_EQ(after[k].evaluations, 0);
      EXPECT_EQ(after[k].t_reached, k == 0 ? 1e-3 : 0);
    }
    EXPECT_GT(after[3].temperature, 2700);
  }
}

TEST_P(ChemistryReactors, TheAbsoluteToleranceIsAMassFraction) {
  Subject gas = load_text(R"(
phases: [{name: gas, thermo: ideal-gas, kinetics: gas}]
species:
- {name: A, composition: {Xe: 8}, thermo: {model: constant-cp, cp0: 29 J/mol/K}}
- {name: B, composition: {Xe: 8}, thermo: {model: constant-cp, cp0: 29 J/mol/K}}
reactions: [{equation: A => B, rate-constant: {A: 3, b: 0, Ea: 0}}]
)",
                          "decay.yaml");
  // The density and the molar mass are far from 1, so a tolerance in other units would show.
  check(SUNGpuChemistry_SetScalarTolerances(gas.get(), 1e-13, 1e-9));
  const Cells after = gas.advance(Form::fixed_volume, {gas.mixture(300, 1e-3, "A:1e-5 B:1", 1),
                                                       gas.mixture(300, 1e7, "A:1e-5 B:1", 1)});
  for (const Cell& cell : after) {
    const double error = std::fabs(cell.species[0] - 1e-5 / (1 + 1e-5) * std::exp(-3));
    EXPECT_LT(error, 1e-8);
    EXPECT_GT(error, 1e-11);
  }
}

TEST_P(ChemistryReactors, LooserTolerancesSaveWorkAndCanBeUndone) {
  Subject gas = hydrogen();
  const Cells cells{gas.mixture(1200, 101325, kHydrogenInAir, 1e-4)};
  const Cells by_default = gas.advance(Form::fixed_pressure, cells);
  check(SUNGpuChemistry_SetScalarTolerances(gas.get(), 1e-4, 1e-12));
  const Cells loose = gas.advance(Form::fixed_pressure, cells);
  EXPECT_LT(loose[0].evaluations, by_default[0].evaluations);
  EXPECT_NEAR(loose[0].temperature, by_default[0].temperature, 5);
  check(SUNGpuChemistry_SetTolerances(gas.get(), 1e-4, Values(10, 1e-12).data()));
  EXPECT_TRUE(same_results(gas.advance(Form::fixed_pressure, cells), loose));
  check(SUNGpuChemistry_SetScalarTolerances(gas.get(), 1e-6, 0));
  EXPECT_TRUE(same_results(gas.advance(Form::fixed_pressure, cells), by_default));
}

}  // namespace
}  // namespace tests::chemistry
