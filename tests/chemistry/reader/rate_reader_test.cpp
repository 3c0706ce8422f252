#include "chemistry/reader/reader_fixture.hpp"
#include "core/text/text.hpp"

namespace tests {
namespace {

using kinetics::RateLaw;

// The file's activation energies are in kcal/mol.
constexpr double kKelvinPerKcal = 4.184e6 / kinetics::kGasConstant;

class RateReader : public Reader {
 protected:
  static void expect_arrhenius(const kinetics::Arrhenius& rate, double a, double b, double kcal) {
    EXPECT_NEAR(rate.a / a, 1, 1e-13);
    EXPECT_NEAR(rate.b, b, 1e-13);
    EXPECT_NEAR(rate.activation, kcal * kKelvinPerKcal, 1e-9);
  }

  kinetics::Reaction altered(int index, const std::string& from, const std::string& to) const {
    return read(replaced(sample, from, to)).reactions.at(index);
  }

  std::string refusal_with(const std::string& from, const std::string& to) const {
    return refusal(replaced(sample, from, to));
  }

  std::string sample = sungpu::read_file(project_file("tests/chemistry/data/more_laws.yaml"));
  std::vector<kinetics::Reaction> reactions = read(sample).reactions;
};

TEST_F(RateReader, KeepsTheEquationAndTheLabel) {
  EXPECT_EQ(reactions.at(0).equation, "X + Y (+M) <=> XY (+M)");
  EXPECT_EQ(reactions.at(0).label, "tsang");
  EXPECT_EQ(read(kValid).reactions.at(0).label, "");
}

TEST_F(RateReader, ReadsTsangsBroadening) {
  EXPECT_EQ(reactions.at(0).broadening, kinetics::Broadening::tsang);
  EXPECT_THAT(reactions.at(0).broadening_parameters, testing::ElementsAre(0.9, -2e-4, 0, 0, 0));
  expect_arrhenius(reactions.at(0).low_pressure, 6e12, -1.2, 0.4);
  EXPECT_EQ(reactions.at(1).law, RateLaw::chemically_activated);
  EXPECT_EQ(altered(0, "type: falloff", "type: Tsang").law, RateLaw::falloff);
  EXPECT_THAT(refusal_with("type: falloff", "type: Troe"), HasSubstr("are those of Tsang"));
  EXPECT_THAT(refusal_with("type: falloff", "SRI: {A: 1, B: 1, C: 1}"),
              HasSubstr("both SRI and Tsang"));
}

TEST_F(RateReader, ReadsBlowersAndMaselsEnergies) {
  EXPECT_FALSE(reactions.at(0).bond_energy);
  EXPECT_EQ(reactions.at(2).law, RateLaw::elementary);
  expect_arrhenius(reactions.at(2).rate, 4e3, 1.6, 0.5);
  EXPECT_NEAR(reactions.at(2).bond_energy.value(), 100 * kKelvinPerKcal, 1e-9);
  EXPECT_NEAR(reactions.at(3).bond_energy.value(), 4e8 / kinetics::kGasConstant, 1e-9);
  EXPECT_EQ(reactions.at(4).law, RateLaw::three_body);  // Y is an implied collider
  EXPECT_EQ(reactions.at(5).law, RateLaw::three_body);
  expect_arrhenius(reactions.at(5).rate, 7e13, -1, 12);
  EXPECT_THAT(refusal_with("w: 100", "w: 0.5"), HasSubstr("must differ from Ea0"));
}

TEST_F(RateReader, TakesAMissingActivationEnergyForZero) {
  for (const char* constant : {"{A: 3, b: 1}", "[3, 1]"}) {
    expect_arrhenius(read(replaced(kValid, "{A: 1, b: 0, Ea: 0}", constant)).reactions.at(0).rate,
                     3, 1, 0);
  }
  EXPECT_THAT(refusal(replaced(kValid, "{A: 1, b: 0, Ea: 0}", "[1, 0, 0, 5]")),
              HasSubstr("a list of 3, but it has 4"));
}

TEST_F(RateReader, ReadsBurkesCollidersEachInItsOwnUnits) {
  const kinetics::Reaction& reaction = reactions.at(6);
  EXPECT_EQ(reaction.law, RateLaw::linear_burke);
  ASSERT_EQ(reaction.burke_rates.size(), 3);
  expect_arrhenius(reaction.burke_rates[0].plog.at(0).rate, 2e7, 0.1, 1);
  EXPECT_EQ(reaction.burke_rates[1].broadening, kinetics::Broadening::troe);
  expect_arrhenius(reaction.burke_rates[1].rate, 5e9, 0, 0.6);
  expect_arrhenius(reaction.burke_rates[1].low_pressure, 8e13, -1.1, 0.3);
  EXPECT_NEAR(reaction.burke_rates[2].chebyshev.coefficients.at(0).at(0), 8.2, 1e-13);

  std::vector<std::pair<int, int>> species_and_rates;
  for (const auto& collider : reaction.burke_colliders)
    species_and_rates.emplace_back(collider.species, collider.rate);
  EXPECT_THAT(species_and_rates,
              testing::ElementsAre(std::pair(1, 1), std::pair(5, 0), std::pair(2, 2)));
  expect_arrhenius(reaction.burke_colliders.at(0).efficiency, 0.4, 0.3, -0.2);
  expect_arrhenius(reactions.at(7).burke_colliders.at(0).efficiency, 4.5, -0.1, -0.5);
}

TEST_F(RateReader, DropsTheRatesOfCollidersThatCannotCount) {
  const kinetics::Reaction undeclared = altered(6, "  - name: X2", "  - name: absent");
  EXPECT_EQ(undeclared.burke_colliders.size(), 2);
  EXPECT_EQ(undeclared.burke_rates.size(), 2);
  EXPECT_EQ(altered(6, "{A: 0.4,", "{A: 0,").burke_colliders.at(0).rate, 0);
}

TEST_F(RateReader, AppliesAMultiplierToEveryColliderRate) {
  const kinetics::Reaction reaction =
      altered(6, "species: all", "species: all\n  rate-multipliers: {6: 10}");
  expect_arrhenius(reaction.burke_rates.at(0).plog.at(0).rate, 2e8, 0.1, 1);
  expect_arrhenius(reaction.burke_rates.at(1).low_pressure, 8e14, -1.1, 0.3);
  EXPECT_NEAR(reaction.burke_rates.at(2).chebyshev.coefficients.at(0).at(0), 9.2, 1e-13);
  expect_arrhenius(reaction.burke_colliders.at(0).efficiency, 0.4, 0.3, -0.2);
}

TEST_F(RateReader, RefusesMistakesInColliders) {
  EXPECT_THAT(refusal_with("name: M", "name: Y"), HasSubstr("the first collider must be M"));
  EXPECT_THAT(refusal_with("name: M", "name: M\n    efficiency: {A: 2, b: 0, Ea: 0}"),
              HasSubstr("can only be"));
  EXPECT_THAT(refusal_with("  - name: X2", "  - name: Z"), HasSubstr("Z is listed twice"));
  EXPECT_THAT(refusal_with("{A: 0.4,", "{A: -1,"), HasSubstr("cannot be negative"));
  EXPECT_THAT(refusal_with("efficiency: {A: 0.4", "eig0: {A: 0.4"),
              HasSubstr("either all colliders"));
  EXPECT_THAT(refusal_with("{A: 2.0e-3,", "{A: 0,"), HasSubstr("eig0 is zero"));
  EXPECT_THAT(refusal_with("    type: Chebyshev\n", ""), HasSubstr("a collider without a type"));
  EXPECT_THAT(refusal_with("Troe: {A: 0.6", "SRI: {A: 0.6"), HasSubstr("falloff with Troe"));
  EXPECT_THAT(refusal_with("(+M) <=> YX (+M)", "(+Z) <=> YX (+Z)"), HasSubstr("such as (+Z)"));
  EXPECT_THAT(refusal_with("id: burke-mixed", "efficiencies: {Z: 2}"), HasSubstr("no meaning"));
  EXPECT_THAT(refusal(sample + repeated("  - {name: absent}\n", 1000)),
              HasSubstr("limit of 1000 colliders"));
}

TEST_F(RateReader, FindsDuplicatesOnlyWithinOneLaw) {
  const std::string last = sample.substr(sample.rfind("- equation"));
  EXPECT_THAT(refusal(sample + last), HasSubstr("repeats"));
  EXPECT_EQ(refusal(sample + replaced(replaced(last, " (+M)", ""), " (+M)", "")), "accepted");
  const std::string again = sample + "- {equation: XY <=> YX, rate-constant: [1, 0, 0]";
  EXPECT_EQ(refusal(again + "}"), "accepted");
  EXPECT_THAT(refusal(again + ", type: Blowers-Masel}"), HasSubstr("repeats"));
}

}  // namespace
}  // namespace tests
