#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "chemistry/reader/reader_fixture.hpp"
#include "core/text/text.hpp"

namespace tests {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

TEST_F(Reader, RefusesUnsupportedFeaturesWithFileAndLine) {
  for (const auto& [type, cause] : {std::pair{"interface-Arrhenius", "belongs to surface"},
                                    {"sticking-Blowers-Masel", "belongs to surface"},
                                    {"two-temperature-plasma", "belongs to plasma"},
                                    {"electron-collision-plasma", "belongs to plasma"},
                                    {"custom-rate-function", "is not supported: .* custom"},
                                    {"my-rate", "is not supported: .* extensible"}}) {
    EXPECT_THAT(
        reaction_refusal(std::string("2 A <=> B,1\n  type: ") + type),
        testing::ContainsRegex(fmt::format("m.yaml:12: the reaction type '{}' {}", type, cause)));
  }
  EXPECT_THAT(reaction_refusal("2 A <=> B,1\n  sticking-coefficient: [1, 0, 0]"),
              HasSubstr("m.yaml:12: the field 'sticking-coefficient' belongs to surface"));
  EXPECT_THAT(refusal(replaced(kValid, "NASA7", "NASA8")),
              HasSubstr("m.yaml:6: the thermo model 'NASA8'"));
  EXPECT_THAT(refusal(replaced(kValid, "ideal-gas", "plasma")),
              HasSubstr("not supported (plasma chemistry)"));
  EXPECT_THAT(refusal(replaced(kValid, "ideal-gas", "edge")),
              HasSubstr("not supported (surface chemistry)"));
  EXPECT_THAT(refusal(replaced(kValid, "ideal-gas", "Redlich-Kwong")),
              HasSubstr("m.yaml:2: the thermo model 'Redlich-Kwong'"));
  EXPECT_THAT(refusal(replaced(kValid, "kinetics: gas", "kinetics: surface")),
              HasSubstr("m.yaml:2: the kinetics model 'surface'"));
  EXPECT_THAT(refusal(replaced(kValid, "A: 1,", "A: 1 furlong,")),
              HasSubstr("m.yaml:12: the unit 'furlong'"));
}

TEST_F(Reader, RefusesMistakesInReactions) {
  EXPECT_THAT(reaction_refusal("2 A <=> C" + kRate),
              HasSubstr("m.yaml:11: the phase has no species 'C'"));
  EXPECT_THAT(reaction_refusal("A <=> B,1" + kRate), HasSubstr("does not balance element h"));
  EXPECT_THAT(reaction_refusal("2 A<=>B,1" + kRate), HasSubstr("between spaces"));
  EXPECT_THAT(reaction_refusal("2 A + <=> B,1" + kRate), HasSubstr("cannot read the equation"));
  EXPECT_THAT(reaction_refusal("2 A + M <=> B,1" + kRate), HasSubstr("the same on both sides"));
  EXPECT_THAT(reaction_refusal("2 A <=> B,1\n  type: falloff"), HasSubstr("needs a third body"));
  EXPECT_THAT(reaction_refusal("2 A <=> B,1\n  type: three-body" + kRate), HasSubstr("needs M"));
  EXPECT_THAT(reaction_refusal("2 A <=> B,1"), HasSubstr("'rate-constant' is missing"));
  EXPECT_THAT(reaction_refusal("2 A <=> B,1" + kRate + kRate),
              HasSubstr("m.yaml:13: the field 'rate-constant' is given twice"));
  EXPECT_THAT(reaction_refusal("2 A <=> B,1\n  orders: {A: 1}" + kRate),
              HasSubstr("only an irreversible"));
  EXPECT_THAT(reaction_refusal("2 A + M <=> B,1 + M\n  efficiencies: {Z: 1}" + kRate),
              HasSubstr("no species 'Z'"));
  EXPECT_THAT(
      reaction_refusal("2 A (+M) <=> B,1 (+M)\n  SRI: {A: -5, B: 100, C: 300}\n"
                       "  low-P-rate-constant: [1, 0, 0]\n  high-P-rate-constant: [1, 0, 0]"),
      HasSubstr("no positive rate at 500 K"));
  EXPECT_THAT(refusal(replaced(kValid, "A: 1,", "A: -1,")), HasSubstr("negative-A"));
  EXPECT_THAT(refusal(replaced(kValid, "A: 1,", "A: 1 1/s,")),
              HasSubstr("a rate coefficient of order 2"));
  EXPECT_THAT(refusal(replaced(kValid, "b: 0", "b: .nan")),
              HasSubstr("'.nan' is not a finite number"));
}

TEST_F(Reader, RefusesWhatIsNoMechanism) {
  EXPECT_THAT(refusal(""), HasSubstr("not a Cantera YAML file"));
  EXPECT_THAT(refusal("ELEMENTS\nH O\nEND\n"), HasSubstr("not a Cantera YAML file"));
  EXPECT_THAT(refusal("phases: [\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal(kValid, "liquid"),
              HasSubstr("no phase 'liquid'; name one of its ideal-gas phases: gas"));
  EXPECT_THAT(refusal(replaced(kValid, "kinetics: gas, ", "")), HasSubstr("needs 'kinetics: gas'"));
  EXPECT_EQ(refusal(replaced(kValid, "kinetics: gas", "reactions: none")), "accepted");
  EXPECT_THAT(refusal(replaced(kValid, "[A, ", "[A, Z, ")),
              HasSubstr("species 'Z' is not defined"));
  EXPECT_THAT(refusal(replaced(kValid, "2.5, 0, ", "2.5, ")),
              HasSubstr("a list of 7, but it has 6"));
}

TEST_F(Reader, TakesSectionsFromAFileBesideItInThatFilesUnits) {
  scratch.write("other.yaml", "units: {length: cm}\n" + kValid);
  const kinetics::Mechanism m = read(
      "phases:\n- {name: p, thermo: ideal-gas, kinetics: gas, species: [{other.yaml/species: all}],"
      " reactions: [other.yaml/reactions]}");
  ASSERT_EQ(m.reactions.size(), 1);
  EXPECT_DOUBLE_EQ(m.reactions[0].rate.a, 1e-6);
}

TEST_F(Reader, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = "units: {length: cm}\n" + replaced(kValid, "A: 1,", "A: 2500,");
  const auto with_line_ends = [&](const std::string& end) {
    std::string text;
    for (const char c : clean) text += c == '\n' ? end : std::string(1, c);
    return text;
  };
  for (const std::string& text :
       {clean, "\xEF\xBB\xBF" + clean, with_line_ends("\r\n"), with_line_ends("\r"),
        with_line_ends(" \t\n"), replaced(clean, "units: ", "units:\t"),
        replaced(clean, "units: ", "units:\xC2\xA0"), replaced(clean, "units", "Units"),
        replaced(clean, "\nreactions", "\nREACTIONS"), replaced(clean, "Ea", "EA"),
        replaced(clean, "NASA7", "nasa7"), replaced(clean, "ideal-gas", "Ideal-Gas"),
        replaced(clean, "kinetics: gas", "kinetics: GAS, reactions: All"),
        clean + "\n  type: ELEMENTARY", replaced(clean, "2500", "2.5D+03"),
        replaced(clean, "2500", "2.5\tcm^3/mol/s"),
        "k: &k {A: 2500, b: 0, Ea: 0}\n" + replaced(clean, "{A: 2500, b: 0, Ea: 0}", "*k")}) {
    EXPECT_NEAR(read(text).reactions.at(0).rate.a, 2.5e-3, 1e-17) << text;
  }
  EXPECT_THAT(refusal("Units: {}\n" + clean),
              HasSubstr("m.yaml:2: the field 'units' is given twice"));
  EXPECT_EQ(refusal("# 25 \xB0\n" + clean), "accepted");
}

TEST_F(Reader, RefusesOtherEncodingsByName) {
  EXPECT_THAT(refusal(std::string("\xFF\xFEp\0h\0", 6)), HasSubstr("m.yaml is UTF-16LE; save it"));
  EXPECT_THAT(refusal(std::string("\xFE\xFF\0p\0h", 6)), HasSubstr("m.yaml is UTF-16BE"));
  EXPECT_THAT(refusal(std::string("\xFF\xFE\0\0p\0\0\0", 8)), HasSubstr("m.yaml is UTF-32LE"));
  EXPECT_THAT(refusal(std::string("\0\0\xFE\xFF\0\0\0p", 8)), HasSubstr("m.yaml is UTF-32BE"));
  EXPECT_THAT(refusal(std::string("p\0h\0", 4)), HasSubstr("without a byte-order mark"));
}

TEST_F(Reader, TreatsTextInMemoryAsAFile) {
  const auto from_text = [&](const std::string& text) {
    return kinetics::read_mechanism(scratch.path("absent.yaml"), "", text);
  };
  const auto expect_refusal = [&](const std::string& text, const char* message) {
    EXPECT_THAT([&] { from_text(text); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  };
  EXPECT_EQ(from_text("\xEF\xBB\xBF" + replaced(kValid, "\nspecies", "\rspecies")).reactions.size(),
            1);
  scratch.write("other.yaml", kValid);
  for (const std::string file : {"other.yaml", "absent.yaml"}) {
    EXPECT_EQ(
        from_text(replaced(kValid, "[A, 'B,1']", "[" + file + "/species: all]")).species.size(), 2);
  }
  expect_refusal(replaced(kValid, "b: 0", "b: x"), "absent.yaml:12: 'x' is not");
  expect_refusal("", "not a Cantera YAML file");
  expect_refusal(std::string("\xFF\xFEp\0h\0", 6), "absent.yaml is UTF-16LE");
  expect_refusal(std::string(21 * sungpu::kMebibyte, ' '), "exceeds the limit of 20 MiB");
  EXPECT_EQ(kinetics::read_mechanism(scratch.write("m.yaml", "["), "", kValid).phase, "gas");
}

TEST_F(Reader, RefusesDeepNesting) {
  const std::string message = "m.yaml:1: the nesting exceeds the limit of 100 levels";
  EXPECT_EQ(refusal("x: " + repeated("[", 99) + repeated("]", 99) + "\n" + kValid), "accepted");
  EXPECT_THAT(refusal("x: " + repeated("[", 100) + repeated("]", 100)), HasSubstr(message));
  for (const char* level : {"[", "{a: ", "- ", "[']', "}) {
    EXPECT_THAT(refusal(repeated(level, 1'000'000)), HasSubstr(message)) << level;
  }
  EXPECT_THAT(refusal("x: &x [*x]"), HasSubstr(message));
}

TEST_F(Reader, RefusesSmallFilesThatStandForHugeOnes) {
  for (const std::string& seed : {std::string("[]"), std::string("~"), repeated("x", 10'000)}) {
    std::string bomb = "a0: &a0 " + seed + "\n";
    for (int k = 1; k < 20; ++k) {
      bomb += fmt::format("a{}: &a{} [{}]\n", k, k, repeated(fmt::format("*a{}, ", k - 1), 9));
    }
    EXPECT_THAT(refusal(bomb + kValid),
                HasSubstr("m.yaml: its aliases repeat more than the limit"));
  }
  EXPECT_THAT(
      refusal(replaced(kValid, "kinetics: gas",
                       "kinetics: gas, reactions: [" + repeated("reactions, ", 1001) + "]")),
      HasSubstr("m.yaml:2: the list exceeds the limit of 1000 sections"));
  EXPECT_THAT(refusal(replaced(kValid, "[A, 'B,1']", "[{/dev/zero/species: all}]")),
              HasSubstr("m.yaml:2: the file /dev/zero is not beside this one"));
}

TEST_F(Reader, RefusesHugeFilesAtALimit) {
  for (const char* start : {"it's: ", "a#b: ", "x: [\"two\n  lines\", "}) {
    EXPECT_THAT(refusal(start + std::string(2'000'000, '[')), HasSubstr("exceeds the limit"))
        << start;
  }
  EXPECT_THAT(refusal("x: [" + repeated("1,", 300'000) + "]"),
              HasSubstr("m.yaml:1: a list or map exceeds the limit of 200000 values"));
  EXPECT_THAT(reaction_refusal(repeated("A + ", 1000) + "A => A"),
              HasSubstr("limit of 2000 words"));
  std::string elements;
  for (int k = 0; k < 200; ++k) elements += fmt::format("E{}: 1, ", k);
  EXPECT_THAT(refusal(replaced(kValid, "H: 1", elements + "H: 1")),
              HasSubstr("limit of 200 elements"));
  const std::string huge = scratch.write("huge.yaml", "");
  std::filesystem::resize_file(huge, 60'000'000);
  EXPECT_THAT([&] { kinetics::read_mechanism(huge); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("exceeds the limit of 20 MiB")));
}

TEST_F(Reader, ParsesAFileOnceHoweverOftenItIsNamed) {
  std::string species = "species:\n";
  std::string mentions;
  for (int k = 0; k < 2000; ++k) {
    species += fmt::format(
        "- {{name: S{}, composition: {{H: 1}}, thermo: {{model: NASA7, "
        "temperature-ranges: [200, 900], data: [[2.5, 0, 0, 0, 0, 0, 0]]}}}}\n",
        k);
    if (k < 100) mentions += fmt::format("{{{}side.yaml/species: [S{}]}}, ", repeated("./", k), k);
  }
  scratch.write("side.yaml", species + "reactions:\n" +
                                 repeated("- {equation: X => Y, note: [1, 2, 3]}\n", 1000));
  const std::string phase = "phases:\n- {name: p, thermo: ideal-gas, species: [" + mentions + "]";
  const kinetics::Mechanism m = read(phase + "}");
  ASSERT_EQ(m.species.size(), 100);
  EXPECT_EQ(m.species.back().name, "S99");
  EXPECT_THAT(refusal(phase + ", kinetics: gas, reactions: [" +
                      repeated("{side.yaml/reactions: declared-species}, ", 100) + "]}"),
              HasSubstr("repeat more than the limit of 500000 values"));
}

TEST_F(Reader, ReadsThirtyThousandReactionsEvenInOneBracket) {
  const std::string text =
      "{phases: [{name: p, thermo: ideal-gas, kinetics: gas}],\n"
      "species: [{name: A, composition: {H: 1}, thermo: {model: NASA7, temperature-ranges: [200, "
      "900],"
      " data: [[2.5, 0, 0, 0, 0, 0, 0]]}}],\nreactions: [" +
      repeated("{equation: A => A, rate-constant: [1, 0, 0], duplicate: true},\n", 30'000) + "]}";
  EXPECT_EQ(read(text).reactions.size(), 30'000);
}

TEST_F(Reader, RefusesValuesThatOverflowInTheirUnits) {
  EXPECT_THAT(refusal(replaced(kValid, "A: 1,", "A: 1e300 m^3/molec/s,")),
              HasSubstr("m.yaml:12: '1e300 m^3/molec/s' is out of range"));
  EXPECT_THAT(refusal(replaced(kValid, "Ea: 0", "Ea: 1e308 eV")), HasSubstr("is out of range"));
}

TEST_F(Reader, FoldsAReferencePressureIntoTheEntropy) {
  const kinetics::Mechanism m =
      read(replaced(kValid, "model: NASA7,", "model: NASA7, reference-pressure: 1 bar,"));
  EXPECT_NEAR(m.species[0].thermo[0].a[8] - m.species[1].thermo[0].a[8], -0.013162986526, 1e-11);
}

TEST_F(Reader, RefusesRepeatedReactionsUnlessBothAreMarked) {
  const auto pair = [&](const std::string& first, const std::string& second) {
    return reaction_refusal(first + kRate + "\n- equation: " + second + kRate);
  };
  const std::string marked = "\n  duplicate: true";
  for (const char* again : {"A + A => B,1", "B,1 <=> 2 A", "4 A => 2 B,1", "2 a => b,1"}) {
    EXPECT_THAT(pair("2 A => B,1", again),
                testing::ContainsRegex("m.yaml:13: .* repeats .*m.yaml:11"))
        << again;
    EXPECT_THAT(pair("2 A => B,1" + marked, again), HasSubstr("repeats")) << again;
    EXPECT_EQ(pair("2 A => B,1" + marked, again + marked), "accepted") << again;
  }
  EXPECT_EQ(pair("2 A => B,1", "B,1 => 2 A"), "accepted");
  EXPECT_EQ(pair("2 A => B,1", "2 A + M => B,1 + M"), "accepted");
  EXPECT_EQ(pair("3 A => B,1 + A", "2 A + B,1 => 2 B,1"), "accepted");
  EXPECT_THAT(refusal(kValid + marked), HasSubstr("no other like it"));
}

TEST_F(Reader, LetsThePhaseAllowUnmarkedDuplicates) {
  const auto with = [&](const std::string& choice) {
    const std::string reaction = "- equation: 2 A => B,1" + std::string(kRate) + "\n";
    return refusal(
        replaced(kPreamble, "kinetics: gas", "kinetics: gas, unmarked-duplicates: " + choice) +
        reaction + reaction);
  };
  EXPECT_EQ(with("add-up"), "accepted");
  EXPECT_THAT(with("error"), HasSubstr("duplicate: true"));
  EXPECT_THAT(with("yes"), HasSubstr("must be add-up or error"));
}

TEST_F(Reader, LetsThePhaseDecideOnAColliderThatMIncludes) {
  const auto with = [&](const std::string& choice, const std::string& efficiency) {
    return refusal(replaced(kPreamble, "kinetics: gas",
                            "kinetics: gas, explicit-third-body-duplicates: " + choice) +
                   "- equation: 3 A => B,1 + A" + kRate + "\n- equation: 2 A + M => B,1 + M" +
                   kRate + "\n  efficiencies: {A: " + efficiency + "}");
  };
  EXPECT_EQ(with("warn", "1"), "accepted");
  EXPECT_EQ(with("error", "0"), "accepted");
  EXPECT_THAT(with("error", "1"), HasSubstr("repeats"));
  EXPECT_THAT(with("modify-efficiency", "1"), HasSubstr("an efficiency of 0"));
  EXPECT_THAT(with("never", "1"), HasSubstr("must be warn, error"));
}

TEST_F(Reader, CountsMultipliersAmongTheReactionsThatItKeeps) {
  const auto with = [&](const std::string& multipliers) {
    return replaced(
               kPreamble, "kinetics: gas",
               "kinetics: gas, reactions: declared-species, rate-multipliers: " + multipliers) +
           "- equation: A => Z" + kRate + "\n- equation: 2 A => B,1" + kRate +
           "\n  orders: {Z: 1}\n  nonreactant-orders: true\n- equation: 2 A => B,1" + kRate +
           "\n- equation: B,1 => 2 A" + kRate;
  };
  const kinetics::Mechanism m = read(with("{default: 3, 1: 7}"));
  ASSERT_EQ(m.reactions.size(), 2);
  EXPECT_EQ(m.reactions[0].rate.a, 3);
  EXPECT_EQ(m.reactions[1].rate.a, 7);
  using kinetics::Reaction;
  EXPECT_THAT(read(with("{0: 0}")).reactions,
              ElementsAre(testing::Field(&Reaction::switched_off, true),
                          testing::Field(&Reaction::switched_off, false)));
  EXPECT_THAT(refusal(with("{2: 1}")), HasSubstr("nor one of the 2 reactions"));
  EXPECT_THAT(refusal(with("{default: -1}")), HasSubstr("cannot be negative"));
}

TEST_F(Reader, PutsAnExplicitOrderOnTopOfAnImpliedCollider) {
  const std::string rest = kRate + "\n  orders: {A: 0.5}";
  const kinetics::Reaction implied =
      read(kPreamble + "- equation: 3 A => B,1 + A" + rest).reactions.at(0);
  EXPECT_EQ(implied.law, kinetics::RateLaw::three_body);
  EXPECT_EQ(implied.orders.at(0), 0.5);
  EXPECT_EQ(
      read(kPreamble + "- equation: 3 A => B,1 + A\n  type: elementary" + rest).reactions.at(0).law,
      kinetics::RateLaw::elementary);
  const kinetics::Mechanism plog =
      read(kPreamble +
           "- equation: 3 A => B,1 + A\n  orders: {A: 0.5}\n"
           "  type: pressure-dependent-Arrhenius\n  rate-constants: [{P: 1, A: 1, b: 0, Ea: 0}]");
  EXPECT_EQ(plog.reactions.at(0).orders.at(0), 1.5);
}

TEST_F(Reader, RefusesWhatCouldMeanTwoThings) {
  const std::string twins =
      replaced(replaced(kPreamble, "[A, 'B,1']", "all"), "name: A", "name: b,1");
  EXPECT_EQ(refusal(twins + "- equation: 2 b,1 => B,1" + kRate), "accepted");
  EXPECT_THAT(refusal(replaced(replaced(twins, "b,1", "Co"), "B,1", "CO") +
                      "- equation: 2 co => CO" + kRate),
              HasSubstr("'co' could mean several species"));
  EXPECT_THAT(refusal(replaced(kValid, "name: B,1", "name: A")),
              HasSubstr("defined more than once"));
  EXPECT_THAT(reaction_refusal("2 A => B,1\n  orders: {a: 1}" + kRate),
              HasSubstr("in the same case"));
  EXPECT_THAT(
      reaction_refusal("2 A (+M) => B,1 (+M)\n  type: Lindemann\n  Troe: {A: 1, T3: 1, T1: 1}\n"
                       "  low-P-rate-constant: [1, 0, 0]\n  high-P-rate-constant: [1, 0, 0]"),
      HasSubstr("the parameters are those of Troe"));
}

TEST_F(Reader, AcceptsFieldsThatChangeNothing) {
  EXPECT_EQ(refusal("units: {current: A, mass: g}\n" + kValid), "accepted");
  for (const std::string elements : {"", "elements: [{default: [H]}], "}) {
    EXPECT_EQ(
        read(replaced(kValid, "kinetics", elements + "skip-undeclared-elements: true, kinetics"))
            .species.size(),
        2);
  }
  const std::string two_phases =
      replaced(kValid, "- {name: gas,", "- {name: inert, thermo: ideal-gas}\n- {name: gas,");
  EXPECT_THAT(read(two_phases).reactions, testing::IsEmpty());
}

TEST_F(Reader, ReadsCompositionsAsPeopleTypeThem) {
  const kinetics::Mechanism m = read(kValid);
  for (const char* text : {"A:1 B,1:3", "A: 1, B,1: 3", " b,1:0.75,a:2.5e-1 "}) {
    EXPECT_THAT(m.mole_fractions(text), ElementsAre(DoubleEq(0.25), DoubleEq(0.75))) << text;
  }
  for (const char* text : {"", "A", "A:", "A:0", "A:-1", "A:1 A:1", "Z:1", "A:0,5"}) {
    EXPECT_THROW(m.mole_fractions(text), std::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace tests
