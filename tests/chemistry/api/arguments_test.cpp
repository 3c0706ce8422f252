// Loading, the queries, and the refusal of bad arguments.
#include <array>
#include <cmath>

#include "chemistry/api/harness.hpp"

namespace tests::chemistry {
namespace {

constexpr const char* kSmallNetwork =
    "#DEFVAR A = IGNORE; B = IGNORE; #DEFFIX M = IGNORE;\n"
    "#EQUATIONS <R1> A + M = B : 1; B = A : 1;";

class ChemistryArguments : public ChemistryTest {};
IN_EVERY_PLACE(ChemistryArguments);

TEST_P(ChemistryArguments, AGasDescribesItself) {
  const Subject gas = hydrogen();
  SUNGpuChemistry c = gas.get();
  EXPECT_EQ(SUNGpuChemistry_IsNetwork(c), 0);
  EXPECT_EQ(SUNGpuChemistry_SpeciesCount(c), 10);
  EXPECT_EQ(SUNGpuChemistry_FixedCount(c), 0);
  EXPECT_EQ(SUNGpuChemistry_ReactionCount(c), 29);
  EXPECT_STREQ(SUNGpuChemistry_SpeciesName(c, 3), "O2");
  EXPECT_EQ(SUNGpuChemistry_SpeciesIndex(c, "o2"), 3);
  EXPECT_DOUBLE_EQ(SUNGpuChemistry_MolarMass(c, 3), 31.998);
  EXPECT_STREQ(SUNGpuChemistry_ReactionEquation(c, 2), "O + H2 <=> H + OH");
  EXPECT_STREQ(SUNGpuChemistry_ReactionLabel(c, 2), "");

  EXPECT_REFUSED(SUNGpuChemistry_SpeciesIndex(c, "CH4"), "'CH4'");
  EXPECT_REFUSED(SUNGpuChemistry_SpeciesIndex(c, nullptr), "name");
  EXPECT_REFUSED(SUNGpuChemistry_MolarMass(c, 10), "no species 10");
  EXPECT_EQ(SUNGpuChemistry_SpeciesName(c, -1), nullptr);
  EXPECT_EQ(SUNGpuChemistry_ReactionEquation(c, 29), nullptr);
  EXPECT_EQ(SUNGpuChemistry_ReactionLabel(c, -1), nullptr);
}

TEST_P(ChemistryArguments, ANetworkDescribesItself) {
  const Subject air = load_text(kSmallNetwork, "small.eqn");
  SUNGpuChemistry c = air.get();
  EXPECT_EQ(SUNGpuChemistry_IsNetwork(c), 1);
  EXPECT_EQ(SUNGpuChemistry_SpeciesCount(c), 2);
  EXPECT_EQ(SUNGpuChemistry_FixedCount(c), 1);
  EXPECT_EQ(SUNGpuChemistry_ReactionCount(c), 2);
  EXPECT_STREQ(SUNGpuChemistry_SpeciesName(c, 2), "M");
  EXPECT_STREQ(SUNGpuChemistry_ReactionEquation(c, 0), "A + M = B");
  EXPECT_STREQ(SUNGpuChemistry_ReactionLabel(c, 0), "R1");
  EXPECT_REFUSED(SUNGpuChemistry_MolarMass(c, 0), "needs a gas");
}

TEST_P(ChemistryArguments, AFailedLoadNamesItsCause) {
  const auto expect_failure = [](SUNGpuChemistry c, const char* cause) {
    EXPECT_EQ(c, nullptr);
    EXPECT_THAT(last_error(), HasSubstr(cause));
  };
  const SUNMemoryType memory = GetParam().work;
  const std::string path = carried_file("h2o2.yaml");
  expect_failure(SUNGpuChemistry_Load(nullptr, nullptr, memory, nullptr), "path");
  expect_failure(SUNGpuChemistry_Load("absent.yaml", nullptr, memory, nullptr), "absent.yaml");
  expect_failure(SUNGpuChemistry_Load("absent.kpp", nullptr, memory, nullptr), "absent.kpp");
  expect_failure(SUNGpuChemistry_Load(path.c_str(), "liquid", memory, nullptr), "liquid");
  expect_failure(SUNGpuChemistry_Load(path.c_str(), nullptr, SUNMEMTYPE_UVM, nullptr), "memory");
  expect_failure(SUNGpuChemistry_LoadText(nullptr, "a.yaml", nullptr, memory, nullptr), "text");
  expect_failure(SUNGpuChemistry_LoadText("[", "a.yaml", nullptr, memory, nullptr), "a.yaml");
  expect_failure(SUNGpuChemistry_LoadText(kSmallNetwork, "a.kpp", "gas", memory, nullptr), "phase");
}

TEST_P(ChemistryArguments, AnObjectCanHaveItsOwnContext) {
  const std::string path = carried_file("h2o2.yaml");
  Subject gas(SUNGpuChemistry_Load(path.c_str(), "h2o2", GetParam().work, nullptr), GetParam());
  const Cells cells = varied_cells(gas, Form::fixed_volume, 1);
  EXPECT_TRUE(same_results(gas.advance(Form::fixed_volume, cells),
                           hydrogen().advance(Form::fixed_volume, cells)));
  EXPECT_NE(own(SUNGpuChemistry_NewMatrix(gas.get(), 1))->sunctx, nullptr);
}

TEST_P(ChemistryArguments, ARefusedSettingChangesNothing) {
  Subject gas = hydrogen();
  SUNGpuChemistry c = gas.get();
  const Cells cells = varied_cells(gas, Form::fixed_volume, 1);
  const Cells expected = gas.advance(Form::fixed_volume, cells);
  Values atol(10, 1e-3);
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_REFUSED(SUNGpuChemistry_SetScalarTolerances(c, bad, 1e-3), "rtol");
    EXPECT_REFUSED(SUNGpuChemistry_SetScalarTolerances(c, 1e-3, bad), "atol");
    atol.back() = bad;
    EXPECT_REFUSED(SUNGpuChemistry_SetTolerances(c, 1e-3, atol.data()), "atol");
  }
  EXPECT_REFUSED(SUNGpuChemistry_SetScalarTolerances(c, 0, 1e-3), "rtol");
  EXPECT_REFUSED(SUNGpuChemistry_SetTolerances(c, 1e-3, nullptr), "atol");
  EXPECT_REFUSED(SUNGpuChemistry_SetMinTemperature(c, -1), "temperature");
  EXPECT_REFUSED(SUNGpuChemistry_SetMaxSteps(c, 0), "max_steps");
  EXPECT_REFUSED(SUNGpuChemistry_SetSpeciesOrder(c, 0, nullptr), "needs a network");
  if (!on_device()) {
    EXPECT_LT(SUNGpuChemistry_SetArrayMemory(c, SUNMEMTYPE_DEVICE), 0);
  }
  EXPECT_TRUE(same_results(gas.advance(Form::fixed_volume, cells), expected));
}

TEST_P(ChemistryArguments, ABadOrderOfSpeciesIsRefused) {
  const Subject air = load_text(kSmallNetwork, "small.kpp");
  const auto set = [&](const std::vector<const char*>& names) {
    return SUNGpuChemistry_SetSpeciesOrder(air.get(), static_cast<int>(names.size()), names.data());
  };
  EXPECT_REFUSED(set({"B", "X"}), "X");
  EXPECT_REFUSED(set({"B", "B"}), "B");
  EXPECT_REFUSED(set({"B", "M", "A"}), "M");
  EXPECT_REFUSED(set({"B", nullptr}), "name");
  EXPECT_LT(set({"B"}), 0);
  EXPECT_EQ(air.index("B"), 1);
  EXPECT_EQ(set({"B", "A"}), 0);
  EXPECT_EQ(air.index("B"), 0);
  EXPECT_EQ(air.index("M"), 2);
}

TEST_P(ChemistryArguments, ARefusedCallChangesNoArray) {
  Subject gas = hydrogen(), air = load_text(kSmallNetwork, "small.kpp");
  const auto expect_refusal = [](Subject& subject, Form form, const Cell& cell, double dt,
                                 const char* cause) {
    EXPECT_TRUE(same_results(subject.attempt(form, {cell}, dt), {cell}));
    EXPECT_REFUSED(subject.code, cause);
  };
  Cell cell = gas.mixture(1200, 1e5, kHydrogenInAir, 0);
  for (const double dt : {-1.0, std::nan(""), HUGE_VAL}) {
    expect_refusal(gas, Form::fixed_volume, cell, dt, "dt");
  }
  expect_refusal(gas, Form::network, cell, 1, "needs a network");
  for (const Form form : kGasForms) expect_refusal(air, form, cell, 1, "needs a gas");
  cell.energy_source = {1};
  expect_refusal(gas, Form::fixed_pressure, cell, 1, "sources");

  cell = {};
  cell.species = {1, 0};
  expect_refusal(air, Form::network, cell, 1, "rate_constants");
  cell.rate_constants = {1, 1};
  expect_refusal(air, Form::network, cell, 1, "fixed");
}

// No call here gets as far as reading its arrays, so they may lie on the host.
TEST_P(ChemistryArguments, MissingArraysAreRefusedUnlessThereAreNoCells) {
  const Subject gas = hydrogen(), air = load_text(kSmallNetwork, "small.kpp");
  SUNGpuChemistry c = gas.get();
  std::array<double, 11> values{};
  double* any = values.data();
  const SUNGpuReactor rigid = SUNGPU_CONSTANT_VOLUME;
  EXPECT_REFUSED(SUNGpuChemistry_Advance(c, rigid, -1, any, any, any, 1, nullptr), "ncells");
  EXPECT_REFUSED(SUNGpuChemistry_Advance(c, rigid, 1, nullptr, any, any, 1, nullptr), "T");
  EXPECT_REFUSED(SUNGpuChemistry_Advance(c, rigid, 1, any, nullptr, any, 1, nullptr), "P");
  EXPECT_REFUSED(SUNGpuChemistry_Advance(c, rigid, 1, any, any, nullptr, 1, nullptr), "Y");
  EXPECT_REFUSED(
      SUNGpuChemistry_AdvanceDensities(c, SUNGPU_ENTHALPY, 1, any, nullptr, nullptr, 1, nullptr),
      "energy");
  EXPECT_REFUSED(SUNGpuChemistry_AdvanceNetwork(air.get(), 1, any, nullptr, 1, nullptr),
                 "constants");
  SUNGpuChemistryPerCell unzeroed{};
  unzeroed.reserved[7] = any;
  EXPECT_REFUSED(SUNGpuChemistry_Advance(c, rigid, 1, any, any, any, 1, &unzeroed), "reserved");
  const SUNGpuNetworkConstants constants{};
  EXPECT_REFUSED(SUNGpuChemistry_Rates(c, 1, any, &constants, any), "constants");
  EXPECT_REFUSED(SUNGpuChemistry_Rates(c, 1, nullptr, nullptr, any), "states");
  EXPECT_REFUSED(SUNGpuChemistry_ReactionRates(c, 1, any, nullptr, nullptr), "rates");
  EXPECT_REFUSED(SUNGpuChemistry_GetStatistics(c, nullptr), "statistics");

  EXPECT_EQ(SUNGpuChemistry_Advance(c, rigid, 0, nullptr, nullptr, nullptr, 1, nullptr), 0);
  EXPECT_EQ(SUNGpuChemistry_AdvanceNetwork(air.get(), 0, nullptr, &constants, 1, nullptr), 0);
  EXPECT_EQ(SUNGpuChemistry_Rates(c, 0, nullptr, nullptr, nullptr), 0);
}

TEST(ChemistryOnTheCpu, TheOptionalArraysMayBeNull) {
  const std::string path = carried_file("h2o2.yaml");
  Subject gas(SUNGpuChemistry_Load(path.c_str(), nullptr, SUNMEMTYPE_HOST, nullptr),
              {SUNMEMTYPE_HOST, SUNMEMTYPE_HOST});
  Cell cell = cell_with_sources(Form::enthalpy);
  cell.species_sources = cell.energy_source = {};
  const Cell expected = gas.advance(Form::enthalpy, {cell})[0];
  EXPECT_EQ(SUNGpuChemistry_AdvanceDensities(gas.get(), SUNGPU_ENTHALPY, 1, cell.species.data(),
                                             &cell.energy, nullptr, cell.dt, nullptr),
            0);
  EXPECT_EQ(cell.species, expected.species);
}

TEST(ChemistryOnTheCpu, AFreedObjectIsNullAndIsRefused) {
  SUNGpuChemistry c =
      SUNGpuChemistry_LoadText(kSmallNetwork, "small.kpp", nullptr, SUNMEMTYPE_HOST, nullptr);
  ASSERT_NE(c, nullptr);
  SUNGpuChemistry_Free(&c);
  ASSERT_EQ(c, nullptr);
  SUNGpuChemistry_Free(&c);
  SUNGpuChemistry_Free(nullptr);
  EXPECT_REFUSED(SUNGpuChemistry_AdvanceNetwork(c, 0, nullptr, nullptr, 1, nullptr), "chemistry");
  EXPECT_REFUSED(SUNGpuChemistry_FixedCount(c), "chemistry");
  EXPECT_REFUSED(SUNGpuChemistry_SetMethod(c, SUNGPU_BDF), "chemistry");
  EXPECT_EQ(SUNGpuChemistry_NewMatrix(c, 1), nullptr);
}

}  // namespace
}  // namespace tests::chemistry
