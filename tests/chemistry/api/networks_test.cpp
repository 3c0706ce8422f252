// Cells of the networks that KPP's files describe.
#include <algorithm>
#include <array>
#include <cmath>

#include "chemistry/api/harness.hpp"
#include "support/csv.hpp"

namespace tests::chemistry {
namespace {

class ChemistryNetworks : public ChemistryTest {
 protected:
  Subject network(const std::string& text) const { return load_text(text, "network.kpp"); }

  // A decays at the rate k0 M, and C at the rate k1 N.
  Subject two_decays() const {
    return network(
        "#DEFVAR A = IGNORE; B = IGNORE; C = IGNORE; #DEFFIX M = IGNORE; N = IGNORE;\n"
        "#EQUATIONS <first> A + M = B : 1; C + N = 2 B : 1;");
  }
};
IN_EVERY_PLACE(ChemistryNetworks);

Cell network_cell(const Values& species, const Values& rate_constants, const Values& fixed = {}) {
  Cell cell;
  cell.species = species;
  cell.rate_constants = rate_constants;
  cell.fixed = fixed;
  cell.dt = 1;
  return cell;
}

TEST_P(ChemistryNetworks, RepeatedEquationsSinksAndSourcesMatchTheirClosedForms) {
  Subject air = network(
      "#DEFVAR A = IGNORE; B = IGNORE; C = IGNORE; E = IGNORE;\n"
      "#EQUATIONS A = B : 1; A = B : 1; C + C = : 1; hv = E : 1;");
  const Values expected{std::exp(-3), 1 - std::exp(-3), 0.75, 4}, constants{1, 2, 0.5, 4};
  check(SUNGpuChemistry_SetScalarTolerances(air.get(), 1e-8, 0));
  for (const SUNGpuMethod method : kMethods) {
    check(SUNGpuChemistry_SetMethod(air.get(), method));
    const Cells after = air.advance(Form::network, {network_cell({1, 0, 3, 0}, constants),
                                                    network_cell({0, 0, 0, 0}, constants),
                                                    network_cell({0, 0, 0, 0}, {1, 1, 1, 0})});
    for (int k = 0; k < 4; ++k) {
      EXPECT_NEAR(after[0].species[k], expected[k], 5e-7) << method;
      EXPECT_NEAR(after[1].species[k], k == 3 ? 4 : 0, 1e-12) << method;
      EXPECT_EQ(after[2].species[k], 0) << method;
    }
  }
}

TEST_P(ChemistryNetworks, CountersChangeNeitherTheStepsNorTheValues) {
  const std::string decay = "#DEFVAR A = IGNORE; B = IGNORE; #EQUATIONS A = B : 1;";
  std::string families = "#FAMILIES";
  for (int k = 0; k < 50; ++k) families += " P" + std::to_string(k) + " : B;";
  Subject plain = network(decay), counted = network(decay + families);
  Values start(52, 0);
  start[0] = 1;
  const Cell without = plain.advance(Form::network, {network_cell({1, 0}, {1})})[0];
  const Cell with = counted.advance(Form::network, {network_cell(start, {1})})[0];
  EXPECT_EQ(counted.statistics().steps, plain.statistics().steps);
  EXPECT_NEAR(without.species[0], std::exp(-1), 1e-4);
  EXPECT_NEAR(with.species[0], without.species[0], 1e-12);
  EXPECT_NEAR(with.species[51], 1 - without.species[0], 1e-12);
}

TEST_P(ChemistryNetworks, EachCellHasItsOwnConstantsInEitherLayoutAndInChunks) {
  Subject air = two_decays();
  Cells cells;
  for (int k = 0; k < 150; ++k) {
    const double unit = std::pow(10, k % 30 - 15);
    cells.push_back(network_cell({unit, 0, 2 * unit}, {0.01 * k, 0.5}, {0.7, 0.02 * k}));
  }
  const Cells after = air.advance(Form::network, cells);
  for (int k = 0; k < 150; ++k) {
    EXPECT_NEAR(after[k].species[0] / cells[k].species[0], std::exp(-0.007 * k), 2e-4);
    EXPECT_NEAR(after[k].species[2] / cells[k].species[2], std::exp(-0.01 * k), 2e-4);
  }
  air.set_layout(SUNGPUSPARSE_UNKNOWN_MAJOR);
  check(SUNGpuChemistry_SetMemoryLimit(air.get(), 96 << 10));
  EXPECT_TRUE(same_results(air.advance(Form::network, cells), after));
}

TEST_P(ChemistryNetworks, EachSpeciesHasItsOwnToleranceWhichMovesWithIt) {
  // A is scarce and fast, so only a tolerance of its own makes it accurate.
  Subject air = two_decays();
  const Cell cell = network_cell({1e-10, 1, 1}, {5, 1e-3}, {1, 2});
  const auto error = [](double amount) { return std::fabs(amount / (1e-10 * std::exp(-5)) - 1); };
  check(SUNGpuChemistry_SetTolerances(air.get(), 1e-6, Values{1e-3, 1e-3, 1e-22}.data()));
  EXPECT_GT(error(air.advance(Form::network, {cell})[0].species[0]), 1e-2);
  check(SUNGpuChemistry_SetTolerances(air.get(), 1e-6, Values{1e-22, 1e-3, 1e-3}.data()));
  EXPECT_LT(error(air.advance(Form::network, {cell})[0].species[0]), 1e-4);

  const std::array<const char*, 5> names{"B  ", " c", "A", "N", "M"};
  check(SUNGpuChemistry_SetSpeciesOrder(air.get(), 5, names.data()));
  EXPECT_EQ(air.index("A"), 2);
  EXPECT_STREQ(SUNGpuChemistry_SpeciesName(air.get(), 3), "N");
  const Cell after =
      air.advance(Form::network, {network_cell({1, 1, 1e-10}, {5, 1e-3}, {2, 1})})[0];
  EXPECT_LT(error(after.species[2]), 1e-4);
  EXPECT_NEAR(after.species[1], std::exp(-2e-3), 1e-8);
}

TEST_P(ChemistryNetworks, AWarmStartSavesSteps) {
  Subject air = two_decays();
  Cells cells(2, air.advance(Form::network, {network_cell({1, 0, 1}, {1, 1}, {1, 1})})[0]);
  cells[1].step = 0;
  const Cells after = air.advance(Form::network, cells);
  EXPECT_LT(after[0].evaluations, after[1].evaluations);
  EXPECT_NEAR(after[0].species[0], std::exp(-2), 1e-4);
}

TEST_P(ChemistryNetworks, ACellThatIsNotFiniteFailsAlone) {
  Subject air = two_decays();
  Cells cells(6, network_cell({1, 0, 1}, {1, 1}, {1, 1}));
  cells[1].species[1] = NAN;
  cells[2].species[0] = INFINITY;
  cells[3].rate_constants[1] = NAN;
  cells[4].fixed[0] = INFINITY;
  cells[5].dt = NAN;
  const Cells after = air.attempt(Form::network, cells);
  EXPECT_EQ(air.code, SUNGPU_CELLS_FAILED);
  for (int k = 1; k < 6; ++k) {
    EXPECT_EQ(after[k].status, SUNGPU_CELL_NOT_FINITE) << k;
    EXPECT_TRUE(same_state(after[k], cells[k]));
  }
  EXPECT_TRUE(same_results({after[0]}, air.advance(Form::network, {cells[0]})));
}

TEST_P(ChemistryNetworks, RatesAndJacobiansMatchTheirClosedForms) {
  Subject air = two_decays();
  const Cells cells{network_cell({2, 9, 3}, {5, 7}, {10, 100}),
                    network_cell({1, 9, 4}, {0, 2}, {10, 3})};
  for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
    air.set_layout(layout);
    EXPECT_EQ(air.reaction_rates(cells), (std::vector<Values>{{100, 2100}, {0, 24}}));
    EXPECT_EQ(air.rates(cells), (std::vector<Values>{{-100, 4300, -2100}, {0, 48, -24}}));

    // The rates are linear, so the Jacobian times the state gives them too.
    const support::Matrix matrix = own(SUNGpuChemistry_NewMatrix(air.get(), 2));
    check(air.jacobian(cells, matrix.get()));
    const bool by_cell = layout == SUNGPUSPARSE_BLOCK_MAJOR;
    EXPECT_EQ(
        times(matrix.get(), by_cell ? Values{2, 9, 3, 1, 9, 4} : Values{2, 1, 9, 9, 3, 4}),
        (by_cell ? Values{-100, 4300, -2100, 0, 48, -24} : Values{-100, 0, 4300, 48, -2100, -24}));
  }
}

TEST_P(ChemistryNetworks, GeosChemMatchesSciPy) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  Subject air = load(outside_file("atmosphere/fullchem.kpp"));
  const support::CsvTable species(outside_file("atmosphere/species.csv"));
  const support::CsvTable constants(outside_file("atmosphere/rate_constants.csv"));
  const std::size_t variable = SUNGpuChemistry_SpeciesCount(air.get());
  std::vector<const char*> names(species.rows());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = species.text(i, "species").c_str();
  check(SUNGpuChemistry_SetSpeciesOrder(air.get(), static_cast<int>(names.size()), names.data()));

  const auto factor = [](std::size_t k) { return 1 + std::sin(static_cast<double>(k)) / 2; };
  Cells cells(4);
  for (std::size_t j = 0; j < cells.size(); ++j) {
    for (std::size_t i = 0; i < species.rows(); ++i) {
      const double amount = species.number(i, "concentration");
      if (i < variable) cells[j].species.push_back(amount * factor(i + 37 * j));
      if (i >= variable) cells[j].fixed.push_back(amount);
    }
    for (std::size_t r = 0; r < constants.rows(); ++r) {
      cells[j].rate_constants.push_back(constants.number(r, "rate_constant") * factor(r + 101 * j));
    }
  }

  // Expects this share of the plentiful species in each cell to be within `error`.
  const auto expect_accuracy = [&](double rtol, double share, double error) {
    check(SUNGpuChemistry_SetScalarTolerances(air.get(), rtol, 1e-2));
    const Cells after = air.advance(Form::network, cells, 900);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      int plentiful = 0, accurate = 0;
      for (std::size_t i = 0; i < variable; ++i) {
        const double expected = species.number(i, "cell_" + std::to_string(j) + "_after_900_s");
        if (expected <= 1e4) continue;
        ++plentiful;
        if (std::fabs(after[j].species[i] / expected - 1) <= error) ++accurate;
      }
      EXPECT_GT(plentiful, 100);
      EXPECT_GE(accurate, share * plentiful) << "in cell " << j << " at rtol " << rtol;
    }
  };
  expect_accuracy(1e-8, 1, 1e-4);
  expect_accuracy(5e-3, 0.95, 0.01);
}

}  // namespace
}  // namespace tests::chemistry
