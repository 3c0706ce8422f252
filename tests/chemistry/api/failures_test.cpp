// Cells of a gas that are refused, or that fail on their way.
#include <cmath>
#include <set>

#include "chemistry/api/harness.hpp"

namespace tests::chemistry {
namespace {

class ChemistryFailures : public ChemistryTest {};
IN_EVERY_PLACE(ChemistryFailures);

// A batch that starts with a sound cell, followed by spoilt copies of it.
class SpoiltCells {
 public:
  explicit SpoiltCells(const Cell& sound) : cells_{sound} {}

  // Returns a copy that the caller must spoil, such that it is refused for this cause.
  Cell& refused_for(int cause) {
    causes_.push_back(cause);
    return cells_.emplace_back(cells_.front());
  }

  void expect_refusals(Subject& gas, Form form) const {
    const Cells after = gas.attempt(form, cells_);
    EXPECT_EQ(gas.code, SUNGPU_CELLS_FAILED);
    EXPECT_THAT(last_error(), HasSubstr(std::to_string(cells_.size() - 1) + " of "));
    EXPECT_EQ(gas.statistics().failed_cells, static_cast<long long>(cells_.size() - 1));
    for (std::size_t k = 1; k < cells_.size(); ++k) {
      SCOPED_TRACE(k);
      EXPECT_EQ(after[k].status, causes_[k]);
      EXPECT_TRUE(same_state(after[k], cells_[k]));
      EXPECT_EQ(after[k].t_reached, 0);
    }
    EXPECT_TRUE(same_results({after[0]}, gas.advance(form, {cells_[0]})));
  }

 private:
  Cells cells_;
  std::vector<int> causes_{0};
};

TEST_P(ChemistryFailures, ABadReactorFailsAloneWithItsCause) {
  Subject gas = hydrogen();
  for (const double dt : {1e-5, 2e-4}) {
    SpoiltCells cells(gas.mixture(1000, 1e5, kHydrogenInAir, dt));
    for (const double not_finite : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
      cells.refused_for(SUNGPU_CELL_NOT_FINITE).temperature = not_finite;
      cells.refused_for(SUNGPU_CELL_NOT_FINITE).pressure = not_finite;
      cells.refused_for(SUNGPU_CELL_NOT_FINITE).species[4] = not_finite;
      cells.refused_for(SUNGPU_CELL_NOT_FINITE).dt = not_finite;
    }
    for (const double not_positive : {0, -300}) {
      cells.refused_for(SUNGPU_CELL_BAD_TEMPERATURE).temperature = not_positive;
      cells.refused_for(SUNGPU_CELL_BAD_PRESSURE).pressure = not_positive;
    }
    cells.refused_for(SUNGPU_CELL_BAD_INPUT).dt = -dt;
    cells.refused_for(SUNGPU_CELL_BAD_COMPOSITION).species = Values(10, 0);
    cells.refused_for(SUNGPU_CELL_BAD_COMPOSITION).species = Values(10, 10);
    cells.refused_for(SUNGPU_CELL_BAD_COMPOSITION).species[0] += 0.02;
    Cell& overdrawn = cells.refused_for(SUNGPU_CELL_BAD_COMPOSITION);
    overdrawn.species[0] += 0.02;
    overdrawn.species[1] -= 0.02;
    for (const Form form : kReactorForms) cells.expect_refusals(gas, form);
  }
}

TEST_P(ChemistryFailures, BadDensitiesFailAloneWithTheirCause) {
  Subject gas = hydrogen();
  for (const Form form : kDensityForms) {
    SpoiltCells cells(cell_with_sources(form));
    cells.refused_for(SUNGPU_CELL_NOT_FINITE).energy = NAN;
    cells.refused_for(SUNGPU_CELL_NOT_FINITE).species[2] = INFINITY;
    cells.refused_for(SUNGPU_CELL_NOT_FINITE).species_sources[9] = NAN;
    cells.refused_for(SUNGPU_CELL_NOT_FINITE).energy_source[0] = INFINITY;
    cells.refused_for(SUNGPU_CELL_BAD_PRESSURE).species = Values(10, 0);
    cells.refused_for(SUNGPU_CELL_BAD_COMPOSITION).species[1] = -0.1;
    for (const double energy : {-1e300, -1e7, 1e12, 1e300}) {
      cells.refused_for(SUNGPU_CELL_BAD_ENERGY).energy = energy;
    }
    cells.refused_for(SUNGPU_CELL_BAD_ENERGY).species = Values(10, 1e-300);
    cells.expect_refusals(gas, form);
  }
}

TEST_P(ChemistryFailures, ASourceThatDrainsAllEnergyFailsTheCell) {
  Subject gas = hydrogen();
  Cell cell = cell_with_sources(Form::internal_energy);
  cell.energy_source = {-1e11};
  const Cell after = gas.attempt(Form::internal_energy, {cell})[0];
  EXPECT_LT(after.status, 0);
  EXPECT_LT(after.t_reached, cell.dt);
  EXPECT_NEAR(after.energy, cell.energy - 1e11 * after.t_reached, 1e-6);
}

TEST_P(ChemistryFailures, ACellWithTooManyStepsResumesFromWhereItStopped) {
  Subject gas = hydrogen();
  const Cells cells{gas.mixture(1200, 101325, kHydrogenInAir, 1e-4)};
  for (const Form form : kReactorForms) {
    check(SUNGpuChemistry_SetMaxSteps(gas.get(), 100));
    Cells stopped = gas.attempt(form, cells);
    EXPECT_EQ(stopped[0].status, SUNGPU_CELL_TOO_MANY_STEPS);
    EXPECT_GT(stopped[0].t_reached, 0);
    stopped[0].dt -= stopped[0].t_reached;
    check(SUNGpuChemistry_SetMaxSteps(gas.get(), 10000));
    EXPECT_NEAR(gas.advance(form, stopped)[0].temperature, gas.advance(form, cells)[0].temperature,
                0.05);
  }
}

TEST_P(ChemistryFailures, ARateThatOverdrawsASpeciesIsReported) {
  Subject gas = load_text(R"(
phases: [{name: gas, thermo: ideal-gas, kinetics: gas}]
species:
- {name: A, composition: {Ar: 1}, thermo: {model: constant-cp, cp0: 29 J/mol/K}}
- {name: B, composition: {Ar: 1}, thermo: {model: constant-cp, cp0: 29 J/mol/K}}
reactions: [{equation: A => B, rate-constant: {A: -1, b: 0, Ea: 0}, negative-A: true}]
)",
                          "negative.yaml");
  EXPECT_EQ(gas.attempt(Form::fixed_pressure, {gas.mixture(300, 1e5, "A:1", 0.1)})[0].status,
            SUNGPU_CELL_UNPHYSICAL);
}

TEST(ChemistryStatus, EachHasItsOwnText) {
  std::set<std::string> texts{SUNGpuChemistry_StatusText(-1000)};
  for (const int status : {0, -1, -2, -3, -4, -5, -6, -7, -20, -21, -22, -23, -24, -25, -26}) {
    EXPECT_TRUE(texts.insert(SUNGpuChemistry_StatusText(status)).second) << status;
  }
}

}  // namespace
}  // namespace tests::chemistry
