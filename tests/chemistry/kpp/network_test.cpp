#include "chemistry/network.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "common/data.hpp"
#include "common/refusal.hpp"
#include "core/text/text.hpp"

namespace tests {
namespace {

using kinetics::Network;
using testing::ElementsAre;
using testing::HasSubstr;

// Its equations start on line 4.
const std::string kSpecies =
    "#DEFVAR A = IGNORE; B = 2H + O; C; D = IGNORE; E = IGNORE; E2B; D2O;\n"
    "#DEFFIX M = IGNORE;\n"
    "#EQUATIONS\n";

// Describes each reaction as its reactants and then its changes, as in "A M > -1 A 2 B".
std::string summary(const Network& network) {
  std::string text;
  for (const kinetics::NetworkReaction& reaction : network.reactions) {
    if (!text.empty()) text += "; ";
    for (const int reactant : reaction.reactants) text += network.species[reactant] + " ";
    text += ">";
    for (const auto& [index, amount] : reaction.change) {
      text += fmt::format(" {:g} {}", amount, network.species[index]);
    }
  }
  return text;
}

// Joins copies of a text, in each of which {0} stands for its number.
std::string numbered(const std::string& text, int times) {
  std::string result;
  for (int k = 0; k < times; ++k) result += fmt::format(fmt::runtime(text), k);
  return result;
}

class Kpp : public testing::Test {
 protected:
  Network read(const std::string& text) const {
    return kinetics::read_network(scratch.write("m.kpp", text));
  }
  Network open(const std::string& name) const { return kinetics::read_network(scratch.path(name)); }
  std::string refusal(const std::string& text) const {
    return thrown_by([&] { read(text); });
  }

  Scratch scratch;
};

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST_F(Kpp, ReadsCoefficientsAndSides) {
  for (const auto& [equation, expected] : Cases{
           {"A + hv = 2B + .5 C + 1.5*D", "A > -1 A 2 B 0.5 C 1.5 D"},
           {"a+A+m=b+M", "A A M > -2 A 1 B"},
           {"2.0 A = PROD", "A A > -2 A"},
           {"C + C =", "C C > -2 C"},
           {"hv = E", "> 1 E"},
           {"= E", "> 1 E"},
           {"A + B = - 0.5 B - C + -2D", "A B > -1 A -1.5 B -1 C -2 D"},
           {"A = 0.1A + 0.2A + 0.4A + 0.3A + B", "A > 1 B"},
           {"A = 1.0E-3 B + 0.5D0 C + 1e1D", "A > -1 A 0.001 B 0.5 C 10 D"},
           {"A=2D+3B", "A > -1 A 3 B 2 D"},
           {"A = 2E + 3D + 2D2O", "A > -1 A 3 D 2 E 2 D2O"},
           {"A = 2E2B + 2 E2B", "A > -1 A 200 B 2 E2B"},
           {"A=2E+0.5B", "A > -1 A 0.5 B 2 E"},
       }) {
    const std::string found = summary(read(kSpecies + equation + " : k;"));
    EXPECT_EQ(found, expected) << equation;
  }
}

TEST_F(Kpp, KeepsEqualEquationsWithTheirLabelsAndText) {
  const Network network = read(kSpecies +
                               "<R1> A {+ O2} =\n\tB : f(k(1:2), n=3) {a; b} * 2; // c; {\n"
                               "{2:x} A = B : T > 0 ? 1 : 2;;");
  EXPECT_EQ(summary(network), "A > -1 A 1 B; A > -1 A 1 B");
  EXPECT_EQ(network.reactions[0].label, "R1");
  EXPECT_EQ(network.reactions[0].equation, "A = B");
  EXPECT_EQ(network.reactions[1].label, "");
}

TEST_F(Kpp, SkipsOptionsListsAndInlineCode) {
  const Network network = read(
      "A title\n#include atoms.kpp\n#LANGUAGE Fortran90 { \xA7 #DEFVAR }\n#WRFCONFORM\n"
      "#INTEGRATOR WRF_conform/rosenbrock\n#FLUX off\n#ATOMS H; O;\n#DEFVAR\n = IGNORE ;\n" +
      kSpecies +
      "A = B : 1;\n#INLINE C_INIT\n#include \"x.h\"\nif (a) { b = 1; // }\n{ #endinline {x}\n"
      "#LOOKATALL\n#MONITOR A;B;\n#CHECK O;\n#INITVALUES CFACTOR = 1.; A = 2e3;\n#LUMP A + B : A\n"
      "# equations B = A : 2;");
  EXPECT_EQ(summary(network), "A > -1 A 1 B; B > 1 A -1 B");
}

TEST_F(Kpp, ListsUsedSpeciesWithTheFixedOnesLast) {
  const std::string text = kSpecies + "C + B = A + M : 1;";
  EXPECT_THAT(read(text).species, ElementsAre("A", "B", "C", "M"));
  const Network network = read(text + "#SETVAR FIX_SPEC; #SETFIX a;");
  EXPECT_THAT(network.species, ElementsAre("B", "C", "M", "A"));
  EXPECT_EQ(network.fixed(), 1);
  EXPECT_EQ(network.find_species("m"), 2);
  EXPECT_EQ(network.find_species("D"), std::nullopt);
  EXPECT_EQ(read(text + "#SETFIX ALL_SPEC; #SETVAR C;").variable, 1);
}

TEST_F(Kpp, CountersGainTheNetProductionOrLossOfTheirFamily) {
  const Network network = read(kSpecies +
                               "A = B : 1; B = 0.5A : 1; A + M = A - B : 1;"
                               "#FAMILIES PX : A + 2B; LX : A + 2B; LM : M; PC : C;");
  EXPECT_EQ(summary(network), "A > -1 A 1 B 1 PX; B > 0.5 A -1 B 1.5 LX; A M > -1 B 1 LM");
  EXPECT_THAT(network.species, ElementsAre("A", "B", "PX", "LX", "LM", "M"));
  EXPECT_THAT(network.is_counter, ElementsAre(false, false, true, true, true));
}

TEST_F(Kpp, AFamilyCountsTheEquationsBeforeItOrElseAll) {
  EXPECT_EQ(summary(read("#DEFVAR PB; #FAMILIES PB : B;" + kSpecies +
                         "A = B : 1; #FAMILIES LA : A; #EQUATIONS A = B : 1;")),
            "A > 1 PB -1 A 1 B 1 LA; A > 1 PB -1 A 1 B");
}

TEST_F(Kpp, RefusesWithFileLineAndCause) {
  for (const auto& [text, cause] : Cases{
           {"A = X : 1;", "'X' is not declared"},
           {"A = 1E-3 X : 1;", "'X' is not declared"},
           {"A = B : 1\nB = C : 2;", "semicolon is missing"},
           {"A = B : f(1\nB = C : 2;", "semicolon is missing"},
           {"A = B : 1", "does not end in a semicolon"},
           {"A = B;", "lacks the colon"},
           {"A = B = C : 1;", "exactly one ="},
           {"A = B C : 1;", "+ or - is missing"},
           {"A = B + : 1;", "species is missing"},
           {"A => B : 1;", "species is expected"},
           {"A = 1.2.3 B : 1;", "not a number"},
           {"A = y*B : 1;", "'y' is not a number"},
           {"A = B \xE2\x88\x92 C : 1;", "not printable ASCII"},
           {"0.5 A = B : 1;", "cannot be its order"},
           {"A - B = C : 1;", "cannot be its order"},
           {"<R1 A = B : 1;", "no closing >"},
           {"{ A = B : 1;", "no closing }"},
           {"#INLINE X\n#EQUATIONS A = B : 1;\n#INLINE X\n#ENDINLINE", "no #ENDINLINE"},
           {"#EQUATION A = B : 1;", "unknown command '#EQUATION'"},
           {"#FLUX ON", "#FLUX"},
           {"#LOOKATALL A = B : 1;", "outside of any section"},
           {"#INITVALUES A = B : 1;", "not in an #EQUATIONS"},
           {"#INCLUDE other.eqn", "cannot find the file 'other.eqn'"},
           {"#INCLUDE atoms other.eqn", "one argument"},
           {"#INCLUDE m.kpp", "includes itself"},
           {"#DEFFIX a;", "already declared"},
           {"#DEFVAR X = O\nY = O;", "semicolon"},
           {"#DEFVAR 1X;", "not a name"},
           {"#DEFVAR hv;", "dummy"},
           {"#SETFIX X;", "'X' has not been declared"},
           {"A = B : 1; #FAMILIES X : A;", "starts with P"},
           {"A = B : 1; #FAMILIES PX : A; px : B;", "declared twice"},
           {"A = B : 1; #FAMILIES PX : B; LX : PX;", "is a counter"},
           {"#DEFVAR P; #EQUATIONS P = B : 1; #FAMILIES P : B;", "name of a reactant"},
       }) {
    EXPECT_THAT(refusal(kSpecies + text), testing::AllOf(HasSubstr("m.kpp:4: "), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal("#MEX OFF\nINCLUDE x.eqn"), HasSubstr("m.kpp:2: 'INCLUDE x.eqn' is outside"));
  EXPECT_THAT(refusal(kSpecies), HasSubstr("no equations"));
  EXPECT_THAT(refusal("#EQUATIONS A = B : 1;"), HasSubstr("no species are declared"));
  EXPECT_THAT(refusal(kSpecies + "M = PROD : 1;"), HasSubstr("variable species"));
}

TEST_F(Kpp, FollowsModelsAndIncludes) {
  std::filesystem::create_directory(scratch.path("models"));
  scratch.write("models/x.def", "#include x.spc\n#include x.eqn\n");
  scratch.write("models/x.spc", "#include atoms\n#DEFVAR A; B;");
  scratch.write("models/x.eqn", "#EQUATIONS\nA = B : 1;");
  EXPECT_EQ(summary(read("#MODEL models/x")), "A > -1 A 1 B");
  EXPECT_THAT(refusal("#MODEL models/x\n#INCLUDE models/x.eqn"), HasSubstr("included twice"));
  scratch.write("models/x.eqn", "#EQUATIONS\nA = X : 1;");
  EXPECT_THAT(refusal("#MODEL models/x"), HasSubstr("x.eqn:2: "));
}

TEST_F(Kpp, JoinsCompanionsUnlessAMainFileSaysOtherwise) {
  scratch.write("x.spc", "#DEFVAR A; B;");
  scratch.write("x.eqn", "#EQUATIONS A = B : 1;");
  scratch.write("x.def", "#include x.spc\n#include x.eqn\n#LOOKATALL");
  for (const char* name : {"x.spc", "x.eqn", "x.def"}) {
    EXPECT_EQ(summary(open(name)), "A > -1 A 1 B") << name;
  }
  scratch.write("x.kpp", "#MODEL x\n#SETFIX B;");
  EXPECT_THAT(thrown_by([&] { open("x.eqn"); }), HasSubstr("open the .kpp file"));

  scratch.write("y.spc", "#DEFVAR A; B;");
  scratch.write("y.eqn", "#include y.spc\n#EQUATIONS A = B : 1;");
  EXPECT_EQ(summary(open("y.spc")), "A > -1 A 1 B");
  scratch.write("y.eqn", "#DEFVAR C; #EQUATIONS A = C : 1;");
  EXPECT_EQ(summary(open("y.spc")), "A > -1 A 1 C");
}

TEST_F(Kpp, ReadsTextInPlaceOfAFile) {
  scratch.write("x.spc", "#DEFVAR A; B;");
  const Network network = kinetics::read_network(
      scratch.path("absent.kpp"),
      "\xEF\xBB\xBF#INCLUDE x.spc\r\n// \xB0\r#EQUATIONS\r\nA\xC2\xA0= B : 1;\r\n\x1A");
  EXPECT_EQ(summary(network), "A > -1 A 1 B");
}

TEST_F(Kpp, RefusesWhatExceedsALimit) {
  for (int k = 0; k < 21; ++k) scratch.write(std::to_string(k), fmt::format("#INCLUDE {}", k + 1));
  scratch.write("large", "{" + std::string(11 * sungpu::kMebibyte, ' ') + "}");
  for (const auto& [text, limit] : Cases{
           {"#INCLUDE 0", "20 levels"},
           {numbered("#INCLUDE atoms\n", 1001), "1000 includes"},
           {"#INCLUDE large\n#INCLUDE large", "20 MiB"},
           {numbered("A=B:1;", 100'001), "100000 equations"},
           {"#DEFVAR " + numbered("X{0};", 100'000), "100000 statements"},
           {"#SETVAR " + numbered("ALL_SPEC;", 101), "100 uses"},
           {"#FAMILIES " + numbered("P{0}:A;", 1001), "1000 families"},
           {numbered("A=B:1;", 2000) + "#FAMILIES " + numbered("P{0}:A;", 1000), "2000000 terms"},
           {"17 A = B : 1;", "16 reacting molecules"},
           {"A = 1e31 B : 1;", "1e+30"},
       }) {
    EXPECT_THAT(refusal(kSpecies + text), HasSubstr("limit of " + limit));
  }
}

TEST_F(Kpp, TakesTheOrderOfSpeciesByName) {
  const Network network = read(kSpecies + "A + M = 2B + C : 1; #SETFIX C; #FAMILIES PB : B;");
  EXPECT_THAT(network.order_of({"b  ", "PB", " A"}), ElementsAre(1, 2, 0, 3, 4));
  const Network sorted = network.reordered(network.order_of({"PB", "B", "A", "M", "C"}));
  EXPECT_EQ(summary(sorted), "A M > 2 PB 2 B -1 A");
  EXPECT_THAT(sorted.is_counter, ElementsAre(true, false, false));

  const auto refusal_of = [&](const std::vector<std::string>& names) {
    return thrown_by<std::invalid_argument>([&] { network.order_of(names); });
  };
  EXPECT_THAT(refusal_of({"A", "B"}), HasSubstr("lacks the counter 'PB'"));
  EXPECT_THAT(refusal_of({"A", "B", "a"}), HasSubstr("twice"));
  EXPECT_THAT(refusal_of({"A", "B", "PB", "D"}), HasSubstr("no reaction uses"));
  EXPECT_THAT(refusal_of({"A", "B", "PB", "M"}), HasSubstr("lacks 'C'"));
  EXPECT_THAT(refusal_of({"A", "B", "M", "PB", "C"}), HasSubstr("before a variable one"));
}

TEST(KppFile, IsKnownByItsExtension) {
  for (const char* path : {"a.kpp", "a.DEF", "b/a.Spc", "a.eqn"}) {
    EXPECT_TRUE(kinetics::is_kpp_file(path)) << path;
  }
  EXPECT_FALSE(kinetics::is_kpp_file("a.kpp/b.yaml"));
}

TEST(KppFile, GeosChemHasTheSpeciesOfItsHostModel) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const std::string path = outside_file("atmosphere/fullchem.kpp");
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "SUNGPU_TEST_DATA has no atmosphere/";
  const Network network = kinetics::read_network(path);
  EXPECT_EQ(network.reactions.size(), 894U);
  EXPECT_EQ(network.variable, 291);
  EXPECT_EQ(network.fixed(), 4);
  EXPECT_EQ(std::count(network.is_counter.begin(), network.is_counter.end(), true), 7);

  std::istringstream table(sungpu::read_file(outside_file("atmosphere/species.csv")));
  std::vector<std::string> names;
  for (std::string row; std::getline(table, row);) names.push_back(row.substr(0, row.find(',')));
  names.erase(names.begin());
  EXPECT_EQ(network.reordered(network.order_of(names)).species, names);
}

}  // namespace
}  // namespace tests
