#include <cmath>

#include "chemistry/reader/reader_fixture.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

TEST_F(Reader, GivesCanterasThermoAndMolarMassesForEveryModel) {
  const std::string stem = project_file("tests/chemistry/data/more_laws");
  const kinetics::Mechanism m = kinetics::read_mechanism(stem + ".yaml");
  const support::CsvTable table(stem + "_thermo.csv");
  ASSERT_EQ(table.rows(), 36);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    SCOPED_TRACE(row);
    const kinetics::Species& species =
        m.species.at(m.find_species(table.text(row, "species")).value());
    const double t = table.number(row, "T");
    std::size_t range = species.thermo.size() - 1;
    while (range > 0 && t < species.thermo[range].from) --range;
    const double* a = species.thermo[range].a;

    double cp = a[0] / (t * t) + a[1] / t + a[2];
    double h = -a[0] / (t * t) + a[1] * std::log(t) / t + a[2] + a[7] / t;
    double s = -a[0] / (2 * t * t) - a[1] / t + a[2] * std::log(t) + a[8];
    for (int power = 1; power <= 4; ++power) {
      const double term = a[2 + power] * std::pow(t, power);
      cp += term;
      h += term / (power + 1);
      s += term / power;
    }
    EXPECT_NEAR(cp, table.number(row, "cp_R"), 1e-11);
    EXPECT_NEAR(h, table.number(row, "h_RT"), 1e-11);
    EXPECT_NEAR(s - std::log(1e5 / kinetics::kGasConstant), table.number(row, "s_R"), 1e-11);
    EXPECT_DOUBLE_EQ(species.molar_mass, table.number(row, "molar_mass"));
  }
}

class SpeciesReader : public Reader {
 protected:
  static std::string one_species(const std::string& composition,
                                 const std::string& phase_fields = "",
                                 const std::string& thermo = "constant-cp") {
    return "phases: [{name: gas, thermo: ideal-gas, " + phase_fields +
           "}]\n"
           "species: [{name: A, composition: {" +
           composition + "}, thermo: {model: " + thermo +
           "}}]\n"
           "elements: [{symbol: C, atomic-weight: 13}, {symbol: Q, atomic-weight: 5}]";
  }

  double molar_mass(const std::string& composition, const std::string& phase_fields = "") const {
    return read(one_species(composition, phase_fields)).species.at(0).molar_mass;
  }
};

TEST_F(SpeciesReader, RefusesMistakesInThermo) {
  const auto with = [&](const std::string& thermo) {
    return refusal(one_species("H: 1", "", thermo));
  };
  EXPECT_THAT(with("constant-cp, T0: 0"), HasSubstr("m.yaml:2: T0 must be positive"));
  EXPECT_THAT(with("constant-cp, cp0: 1 J/mol"), HasSubstr("per mole and kelvin"));
  EXPECT_THAT(with("piecewise-Gibbs, data: {298.15: 1}"), HasSubstr("one other temperature"));
  EXPECT_THAT(with("piecewise-Gibbs, data: {298: 1, 500: 2}"), HasSubstr("at 298.15 K"));
  EXPECT_THAT(with("piecewise-Gibbs, data: {298.15: 1, hot: 2}"),
              HasSubstr("'hot' is not a positive"));
  EXPECT_THAT(with("piecewise-Gibbs, data: {298.15: 1, 298.150: 2}"), HasSubstr("given twice"));
  EXPECT_THAT(with("Shomate, temperature-ranges: [1, 2], data: [[0, 0, 0, 0, 1e308, 0, 0]]"),
              HasSubstr("out of range"));
}

TEST_F(SpeciesReader, KnowsCanterasAtomicWeights) {
  EXPECT_DOUBLE_EQ(molar_mass("C: 1, H: 4"), 16.043);
  EXPECT_DOUBLE_EQ(molar_mass("D: 1, Tr: 1"), 5.0301510601);
  EXPECT_NEAR(molar_mass("U: 1, E: -1"), 238.02891 - 5.48579909e-4, 1e-12);
  EXPECT_EQ(molar_mass(""), 1e-20);
  EXPECT_THAT(read(one_species("Argon: 2")).species.at(0).elements,
              testing::ElementsAre(testing::Pair("ar", 2)));
}

TEST_F(SpeciesReader, TakesWeightsFromTheSectionsThatThePhaseNames) {
  scratch.write("other.yaml", "isotopes: [{symbol: H, atomic-weight: 2}]");
  EXPECT_DOUBLE_EQ(molar_mass("C: 1, Q: 1, H: 1", "elements: [C, Q, H]"), 19.008);
  EXPECT_DOUBLE_EQ(molar_mass("C: 1, Q: 1, H: 1",
                              "elements: [default: [C], elements: [Q], other.yaml/isotopes: [H]]"),
                   19.011);
}

TEST_F(SpeciesReader, RefusesUnknownElements) {
  for (const char* composition : {"Q: 1", "Tc: 1"}) {
    EXPECT_THAT(refusal(one_species(composition)), HasSubstr("has no standard atomic weight"));
  }
  EXPECT_THAT(refusal(one_species("AR: 1")),
              HasSubstr("m.yaml:2: the element 'AR' is unknown; the symbol of argon is Ar"));
  EXPECT_THAT(refusal(one_species("H: 1", "elements: [C]")), HasSubstr("not among the phase's"));
  EXPECT_THAT(refusal(one_species("H: 1", "elements: [elements: [H]]")),
              HasSubstr("has no element 'H'"));
  EXPECT_THAT(refusal(one_species("C: 1", "elements: [elements: [C], default: [C]]")),
              HasSubstr("different weights"));
}

}  // namespace
}  // namespace tests
