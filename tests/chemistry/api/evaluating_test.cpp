// The rates and Jacobians of a gas, which serve diagnostics and CVODE.
//
// h2o2_reaction_rates.csv has the rates of progress that Cantera 3.2.0 gives at 1,500 K, if species
// k has a concentration of (k + 1) mol/m^3.
#include <sunmatrix/sunmatrix_dense.h>

#include <cmath>

#include "chemistry/api/harness.hpp"
#include "support/csv.hpp"
#include "support/cvode.hpp"

namespace tests::chemistry {
namespace {

class ChemistryEvaluation : public ChemistryTest {};
IN_EVERY_PLACE(ChemistryEvaluation);

Cell stirred_state(double temperature) {
  Cell cell;
  for (int k = 0; k < 10; ++k) cell.species.push_back(1e-3 * (k + 1));
  cell.species.push_back(temperature);
  return cell;
}

TEST_P(ChemistryEvaluation, RatesMatchCanteraInEitherLayout) {
  Subject gas = load(carried_file("gri30.yaml"));
  const support::CsvTable table(carried_file("gri30_rates.csv"));
  const std::size_t species = 53;
  Cells cells(4);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Values& state = cells.at(row / species).species;
    state.push_back(table.number(row, "concentration"));
    if (state.size() == species) state.push_back(table.number(row, "T"));
  }
  const std::vector<Values> rates = gas.rates(cells);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Values& own_rates = rates[row / species];
    EXPECT_NEAR(own_rates[row % species], table.number(row, "net_rate"),
                1e-10 * table.number(row, "gross_rate"));
    EXPECT_NEAR(own_rates.back() / table.number(row, "dTdt"), 1, 1e-6);
  }
  gas.set_layout(SUNGPUSPARSE_UNKNOWN_MAJOR);
  EXPECT_EQ(gas.rates(cells), rates);
}

TEST_P(ChemistryEvaluation, ReactionRatesKeepTheFilesOrderDespiteASwitchedOffReaction) {
  Subject gas = load_text(R"(
phases:
- name: gas
  thermo: ideal-gas
  kinetics: gas
  species: [{h2o2.yaml/species: all}]
  reactions: [{idle: all}, {h2o2.yaml/reactions: all}]
idle:
- {equation: H2 + O2 => 2 OH, rate-constant: {A: 0, b: 0, Ea: 0}, id: nothing}
)",
                          carried_file("text.yaml"));
  const support::CsvTable table(reference_file("h2o2_reaction_rates.csv"));
  const Cells cells{stirred_state(900), stirred_state(1500), stirred_state(2000)};
  const std::vector<Values> rates = gas.reaction_rates(cells);
  ASSERT_EQ(rates[1].size(), table.rows() + 1);
  EXPECT_EQ(rates[1][0], 0);
  EXPECT_STREQ(SUNGpuChemistry_ReactionLabel(gas.get(), 0), "nothing");
  for (std::size_t r = 0; r < table.rows(); ++r) {
    EXPECT_NEAR(rates[1][r + 1], table.number(r, "net_rate"), 1e-11 * table.number(r, "gross_rate"))
        << r;
  }
  gas.set_layout(SUNGPUSPARSE_UNKNOWN_MAJOR);
  EXPECT_EQ(gas.reaction_rates(cells), rates);
}

TEST_P(ChemistryEvaluation, TheJacobianMatchesDifferences) {
  constexpr std::size_t kUnknowns = 11;
  Subject gas = hydrogen();
  // With host arrays, this limit splits the cells into several chunks.
  check(SUNGpuChemistry_SetMemoryLimit(gas.get(), 4096));
  Cells cells, above, below;
  Values direction(kUnknowns * kUnknowns);
  for (std::size_t j = 0; j < kUnknowns; ++j) {
    const Cell cell = stirred_state(1500 + 10 * static_cast<double>(j));
    const double change = direction[j * kUnknowns + j] = 1e-5 * cell.species[j];
    cells.push_back(cell);
    above.emplace_back(cell).species[j] += change;
    below.emplace_back(cell).species[j] -= change;
  }
  const support::Matrix matrix = own(SUNGpuChemistry_NewMatrix(gas.get(), kUnknowns));
  const support::Matrix clone = own(SUNMatClone(matrix.get()));
  check(gas.jacobian(cells, clone.get()));
  const Values changes = times(clone.get(), direction);
  const std::vector<Values> upper = gas.rates(above), lower = gas.rates(below);
  for (std::size_t j = 0; j < kUnknowns; ++j) {
    for (std::size_t i = 0; i < kUnknowns; ++i) {
      const double expected = (upper[j][i] - lower[j][i]) / 2;
      EXPECT_NEAR(changes[j * kUnknowns + i], expected,
                  1e-7 * std::fabs(expected) + 1e-13 * std::fabs(upper[j][i]))
          << "row " << i << ", column " << j;
    }
  }
}

TEST_P(ChemistryEvaluation, AMatrixOfAnotherKindOrPatternIsRefused) {
  Subject gas = hydrogen();
  const Subject other = load(carried_file("gri30.yaml"));
  const Cells cells{stirred_state(1500)};
  const support::Matrix foreign = own(SUNGpuChemistry_NewMatrix(other.get(), 1));
  EXPECT_REFUSED(gas.jacobian(cells, foreign.get()), "pattern");
  const support::Matrix dense = own(SUNDenseMatrix(11, 11, context()));
  EXPECT_REFUSED(gas.jacobian(cells, dense.get()), "GpuSparse");
  EXPECT_REFUSED(gas.jacobian(cells, nullptr), "J");
  EXPECT_EQ(SUNGpuChemistry_NewMatrix(gas.get(), 0), nullptr);
  EXPECT_EQ(SUNGpuChemistry_NewMatrix(gas.get(), -1), nullptr);
}

TEST_P(ChemistryEvaluation, CvodeWithOurSolverAgreesWithAdvance) {
  const bool device_vectors = GetParam().arrays == SUNMEMTYPE_DEVICE;
  if (device_vectors && !support::why_no_device().empty()) GTEST_SKIP() << support::why_no_device();
  Subject gas = hydrogen();
  const Cells cells{gas.mixture(1200, 1e5, kHydrogenInAir, 1e-4),
                    gas.mixture(1300, 2e5, kHydrogenInAir, 1e-4)};
  Values states;
  for (const Cell& cell : cells) {
    for (const double value : gas.state_of(cell)) states.push_back(value);
  }
  const support::Vector y = support::make_vector(
      device_vectors ? MemorySpace::device : MemorySpace::host, states, context());
  const support::Matrix matrix = own(SUNGpuChemistry_NewMatrix(gas.get(), 2));
  const support::LinearSolver solver = own(SUNLinSol_GpuChol(y.get(), matrix.get(), context()));

  const auto rates = [](sunrealtype, N_Vector state, N_Vector slope, void* c) {
    return SUNGpuChemistry_Rates(static_cast<SUNGpuChemistry>(c), 2, support::data_of(state),
                                 nullptr, support::data_of(slope));
  };
  const auto jacobian = [](sunrealtype, N_Vector state, N_Vector, SUNMatrix result, void* c,
                           N_Vector, N_Vector, N_Vector) {
    return SUNGpuChemistry_Jacobian(static_cast<SUNGpuChemistry>(c), support::data_of(state),
                                    nullptr, result);
  };
  support::IntegratorErrors errors(context());
  const auto cvode = support::make_cvode(rates, y.get(), gas.get(), errors);
  check(CVodeSStolerances(cvode.get(), 1e-7, 1e-16), "set the tolerances");
  check(CVodeSetLinearSolver(cvode.get(), solver.get(), matrix.get()), "set the solver");
  check(CVodeSetJacFn(cvode.get(), jacobian), "set the Jacobian");
  check(CVodeSetMaxNumSteps(cvode.get(), 10000), "allow more steps");
  double t = 0;
  ASSERT_EQ(CVode(cvode.get(), 1e-4, y.get(), &t, CV_NORMAL), CV_SUCCESS) << last_error();

  const Values actual = values_of(y.get());
  std::size_t at = 0;
  for (const Cell& cell : gas.advance(Form::fixed_volume, cells)) {
    EXPECT_GT(cell.temperature, 2000);
    for (const double expected : gas.state_of(cell)) {
      EXPECT_NEAR(actual[at++], expected, 2e-4 * expected + 1e-20);
    }
  }
}

}  // namespace
}  // namespace tests::chemistry
