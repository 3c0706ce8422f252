// The file of `reactors --states`, as Cantera, pandas and spreadsheets save it.
#include "reactors/states_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "common/data.hpp"
#include "core/text/text.hpp"

namespace tests {
namespace {

class StatesFile : public testing::Test {
 protected:
  StatesFile() {
    mechanism.species = {{"H2", {}, {}, 2}, {"O2", {}, {}, 32}, {"1,3-C4H6", {}, {}, 54}};
  }

  support::CsvTable open(const std::string& text) const {
    return reactors::open_states(scratch.write("in.csv", text), mechanism);
  }

  // Expects one cell with this temperature, pressure and mass fractions.
  void expect_cell(const std::string& text, double temperature, double pressure,
                   const std::vector<double>& fractions) const {
    SCOPED_TRACE(text);
    const reactors::States states = reactors::read_states(open(text), mechanism);
    ASSERT_EQ(states.temperature, std::vector{temperature});
    EXPECT_NEAR(states.pressure.at(0), pressure, 1e-8 * pressure);
    EXPECT_THAT(states.mass_fractions, testing::Pointwise(testing::DoubleNear(1e-14), fractions));
  }

  void expect_refusal(const std::string& text, const std::string& message) const {
    EXPECT_THAT([&] { reactors::read_states(open(text), mechanism); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(message)))
        << text.substr(0, 200);
  }

  std::string output(const std::string& text, const reactors::States& advanced,
                     const std::string& status = "ok") const {
    return reactors::states_csv(open(text), mechanism, advanced, {status}, {12});
  }

  kinetics::Mechanism mechanism;
  Scratch scratch;
};

// Each file holds 0.008 kmol/m^3 of H2 and 0.002 of O2 at 1000 K.
TEST_F(StatesFile, GivesOneStateHoweverItIsSavedAndWritesItBack) {
  const double pressure = 10 * kinetics::kGasConstant;
  for (const char* text : {
           "T,D,Y_H2,Y_O2,\"Y_1,3-C4H6\",t,label\n1000,0.08,0.2,0.8,0,1.5,\"a,b\"\n",
           "grid,velocity,T,D,X_H2,X_O2\n0,1,1000,0.08,0.8,0.2\n",
           ",t,T,density,Y_H2,Y_O2\n0,0.0,1000.0,0.08,0.2,0.8\n",
           "X_O2,X_H2,P,T,d,x_c,y_o2\n0.2,0.8,83144.626,1000,5,6,7\n",
           "T,P,density,Y_H2,Y_O2,X_H2,X_O2\n1000,83144.626,0.0801,0.2,0.8,0.801,0.199\n",
           "T,D,X_H2,X_O2,Y_H2\n1000,0.08,0.8,0.2,0.2\n",
           "\xEF\xBB\xBFRun 5;T\r\n\r\nT (K);p [Pa];Y_H2;Y_O2;\r\n1000;83.144,626;0,2;0,8;\r\n;;;;",
           "Temperature\trho (kg/m^3)\ty_h2\ty_o2\tx_wall\n1000\t8D-2\t0.2\t0.8\t3",
           "D,Y_H2,Y_O2,T,\n0.08,0.2,0.8,1000.0,7\n",
           "T,D,Y_H2,Y_O2\n1000,0.08,0.199,0.796\n",
           "H2,O2,\"1,3-C4H6\",T\n0.008,0.002,0,1000\n",
           ",H2,o2,T,cell\n0,0.008,0.002,1000,7\n",
       }) {
    expect_cell(text, 1000, pressure, {0.2, 0.8, 0});
    expect_cell(output(text, {{1234.5}, {2e5}, {0.1, 0.3, 0.6}}), 1234.5, 2e5, {0.1, 0.3, 0.6});
  }
}

TEST_F(StatesFile, KeepsSlightlyNegativeFractionsAndScalesRoundedOnes) {
  const std::string header = "T,P,Y_H2,Y_O2,\"Y_1,3-C4H6\"\n";
  expect_cell(header + "900,1e5,0.5,0.505,-0.005", 900, 1e5, {0.5, 0.505, -0.005});
  expect_cell(header + "900,1e5,0.33,0.33,0.33", 900, 1e5, {1. / 3, 1. / 3, 1. / 3});
}

TEST_F(StatesFile, TellsDeuteriumFromTheDensity) {
  mechanism.species = {{"H2", {}, {}, 2}, {"D", {}, {}, 2}};
  expect_cell("H2,D,T\n0.005,0.005,1000", 1000, 10 * kinetics::kGasConstant, {0.5, 0.5});
  expect_cell("T,D,Y_D\n1000,0.02,1", 1000, 10 * kinetics::kGasConstant, {0, 1});
}

TEST_F(StatesFile, RefusesAnUnclearHeaderWithItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"T,P,Y_H2,Y_FOO\n900,1e5,1,0", "column Y_FOO: the mechanism has no species 'FOO'"},
           {"T,P,y_h2,y_foo\n900,1e5,1,0", "column y_foo: the mechanism has no species 'foo'"},
           {"H2,FOO,T\n0.1,0.1,900", "column FOO: the mechanism has no species 'FOO'"},
           {"t,P,Y_H2\n900,1e5,1", "the header has no column T"},
           {"T (C),P,Y_H2\n900,1e5,1", "the header has no column T"},
           {"T,P (atm),Y_H2\n900,1,1", "the header has neither P"},
           {"T,P\n900,1e5", "the header has no species"},
           {"T,P,H2\n900,1e5,1", "the species' columns could hold mass or mole fractions"},
           {"T,H2,O2\n900,0.5,0.5", "bare species names stand for concentrations"},
           {"T,P,Y_H2,Y_h2\n900,1e5,1,0", "the columns Y_H2 and Y_h2 mean the same"},
           {"T,P,pressure,Y_H2\n900,1e5,1e5,1", "the columns P and pressure mean the same"},
           {"T,P,Y_H2\n", "no cells follow the header"},
       }) {
    expect_refusal("Title\n" + text, "in.csv:2: " + message);
  }
}

TEST_F(StatesFile, RefusesAnImpossibleStateWithItsLine) {
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"0,1e5,1,0", "T is 0 K, but must be positive"},
           {"900,-1,1,0", "P is -1 Pa, but must be positive"},
           {"nan,1e5,1,0", "T is 'nan', which is not a number"},
           {"900,1e5,1,", "X_O2 is '', which is not a number"},
           {"900,1e5,1", "the row has 3 fields and the header 4"},
           {"900,1e5,0.5,0.48", "the mole fractions add up to 0.98, but"},
           {"900,1e5,80,20", "the mole fractions add up to 100, but must be within 0.01 of 1; div"},
           {"900,1e5,1.02,-0.02", "the negative mole fractions exceed 0.01 of the mixture"},
           {"1e-300,1e300,1,0", "the state is out of range"},
       }) {
    expect_refusal("T,P,X_H2,X_O2\n900,1e5,1,0\n\n" + row, "in.csv:4: " + message);
  }
  expect_refusal("H2,T\n0,900", "in.csv:2: the concentrations add up to 0");
  expect_refusal("T,P,D,Y_H2\n900,1e5,1,1", "in.csv:2: the density is 1 kg/m^3, but the pressure");
  expect_refusal("T,P,Y_H2,X_H2\n900,1e5,1,0.9", "in.csv:2: X_H2 is 0.9, but the other kind");
  mechanism.species[1].molar_mass = 400;
  expect_refusal("T,P,X_H2,X_O2\n900,1e5,1.009,-0.009", "without a positive molar mass");
}

TEST_F(StatesFile, CopiesOtherColumnsAndReplacesAnEarlierReport) {
  EXPECT_EQ(output(",status,note,T,p,Y_O2,note,evaluations,\n7,ok,=A1,900,1e5,1,\"a,b\",3,",
                   {{1000.25}, {2e5}, {0.1, 0.9, 0}}, "too many steps,\nat 1 s"),
            ",note,T,P,Y_H2,Y_O2,\"Y_1,3-C4H6\",note,status,evaluations\n"
            "7,'=A1,1000.25,2e+05,0.1,0.9,0,\"a,b\",\"too many steps, at 1 s\",12\n");
}

TEST_F(StatesFile, ReadsItsOwnConcentrationsEvenIfTheyAddUpToOne) {
  const double pressure = 1000 * kinetics::kGasConstant;
  expect_cell(output("H2,T\n0.5,900", {{1000}, {pressure}, {1, 0, 0}}), 1000, pressure, {1, 0, 0});
}

TEST_F(StatesFile, RefusesWhatIsTooLarge) {
  for (int k = 0; k < 10'000; ++k) mechanism.species.push_back({std::to_string(k), {}, {}, 1});
  std::string text = "T,P,Y_H2\n";
  for (int k = 0; k < 4000; ++k) text += "900,1e5,1\n";
  expect_refusal(text, "would exceed the limit of 40000000 fields; split the 4000 cells");

  const std::string huge = scratch.write("huge.csv", "");
  std::filesystem::resize_file(huge, 1024 * sungpu::kMebibyte + 1);
  EXPECT_THAT([&] { reactors::open_states(huge, mechanism); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("exceeds the limit")));
}

}  // namespace
}  // namespace tests
