// The files that the programs read and write: cases as people save them, limits, and escaping.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "common/data.hpp"
#include "common/refusal.hpp"
#include "core/text/text.hpp"
#include "reactors/cases_file.hpp"
#include "support/chart.hpp"

namespace tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CasesFile : public testing::Test {
 protected:
  CasesFile() {
    for (const char* name : {"H2", "O2", "C3H51-2,3OOH", "1,3-C4H6", "=A1"}) {
      mechanism.species.push_back({name, {}, {}});
    }
  }

  support::CsvTable open(const std::string& text) const {
    return reactors::open_cases(scratch.write("in.csv", text));
  }

  // T0, P0, t_end and the mole fractions of the only case.
  std::vector<double> read(const std::string& text) const {
    const std::vector<kinetics::Case> cases = reactors::read_cases(open(text), mechanism);
    EXPECT_EQ(cases.size(), 1);
    const kinetics::Case& c = cases.at(0);
    std::vector<double> values{c.temperature, c.pressure, c.end_time};
    values.insert(values.end(), c.mole_fractions.begin(), c.mole_fractions.end());
    return values;
  }

  std::string refusal(const std::string& text) const {
    return thrown_by([&] { read(text); });
  }

  std::string output(const std::string& text) const {
    return reactors::results_csv(open(text), mechanism, {{0.125, 2500, 0.0625, 0, {}, ""}});
  }

  kinetics::Mechanism mechanism;
  Scratch scratch;
};

TEST_F(CasesFile, GivesOneResultHoweverItIsSaved) {
  for (const char* text : {
           "T0,P0,X0,t_end\n1400.5,101325,H2:0.75 O2:0.25,0.01\n",
           "\xEF\xBB\xBFT0,P0,X0,t_end\r\n1400.5,101325,H2:3 O2:1,0.01\r\n",
           "T0,P0,X0,t_end\r1400.5,101325,H2:3\xC2\xA0O2:1,1D-2",
           "T0;P0;X0;t_end\n1400,5;101325;H2:0,75 O2:0,25;0,01\n",
           "T0;P0;X0;t_end\n1400,5;1,01325E+05;H2:0,75,O2:2,5e-1;1,00E-02\n",
           "T0;P0;X0;t_end\n1400.5;101325;H2:3, O2:1;0.01\n",
           "T_0,P 0,X0,T End\n1400.5,101325,H2:3 O2:1,0.01\n",
           "T0\tP0\tX0\tt_end\n1400,5\t101325\tH2:3,O2:1\t0,01\n",
           "T0,P0,X0,t_end\n\"1400,5\",101325,\"H2:0,75; O2:0,25\",\"0,01\"\n",
           "A; 5\" tube, T0\n\nT0,P0,X0,t_end\n,,,\n \n1400.5,101325,H2:3 O2:1,0.01\n,,,",
           "sep=;\n\"Title, long\";;;\n;;;\nT0;P0;X0;t_end\n1400,5;101325;H2:3 O2:1;0,01\n;;;\n",
           ",T_END, x0 ,Note,p0,t0,\n,0.01,h2:3 o2:1,a;b;c;d;e;f;g;h,101325,1400.5,\n",
           "\"T0\", \"P0\", \"X0\", \"t_end\"\n\"1400.5\", \"101325\", \"H2:3,\nO2:1\", \"0.01\"\n",
       }) {
    EXPECT_THAT(read(text), ElementsAre(1400.5, 101325, 0.01, 0.75, 0.25, 0, 0, 0)) << text;
  }
}

TEST_F(CasesFile, ReadsUtf16AndKeepsTheBytesOfOtherText) {
  mechanism.species = {{"\u00C5", {}, {}}, {"\xC5", {}, {}}};
  // The title is so long that the file is decoded in several pieces.
  const std::u16string text = u"\uFEFF" + std::u16string(100'000, u'\u6C34') +
                              u"\r\nT0\tP0\tX0\tt_end\r\n900\t1e5\t\u00C5:1\t2";
  for (const int first_shift : {0, 8}) {
    std::string bytes;
    for (const char16_t unit : text) {
      bytes +=
          {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    }
    EXPECT_THAT(read(bytes), ElementsAre(900, 1e5, 2, 1, 0));
    EXPECT_THAT(output(bytes), HasSubstr("\n900,1e5,\u00C5:1,2,"));
    EXPECT_THAT(refusal(bytes + '5'), HasSubstr("not a number"));
  }
  const std::string windows_1252 = "At 627 \xB0\nT0,P0,X0,t_end,\xB5s\n900,1e5,\xC5:1,2,\xE9";
  EXPECT_THAT(read(windows_1252), ElementsAre(900, 1e5, 2, 0, 1));
  EXPECT_THAT(output(windows_1252), HasSubstr("\n900,1e5,\xC5:1,2,"));
}

TEST_F(CasesFile, LosesNoRowToStrayQuotes) {
  const support::CsvTable table = open(
      "\"Run 5\" of the tube\nT0,P0,X0,t_end,note\n1,1,H2:1,1,\"lean, hot\" case\n\n"
      "2,1,H2:1,1,5\" tube\n3,1,H2:1,1,\"a \"\"b\"\"\"\n4,1,H2:1,1,");
  ASSERT_EQ(table.rows(), 4);
  EXPECT_EQ(table.text(0, "note"), "lean, hot case");
  EXPECT_EQ(table.text(1, "note"), "5\" tube");
  EXPECT_EQ(table.text(2, "note"), "a \"b\"");
  EXPECT_THAT(thrown_by([&] { table.fail(1, "x"); }), HasSubstr("in.csv:5: x"));
}

TEST_F(CasesFile, TellsCommasInNamesFromThoseInNumbers) {
  for (const std::string x0 :
       {"H2:2,C3H51-2,3OOH:1,1,3-C4H6:1", "H2:0,5 C3H51-2,3OOH:0,25 1,3-C4H6:0,25",
        "H2:0,5,C3H51-2,3OOH:0,25,1,3-C4H6:0,25"}) {
    EXPECT_THAT(read("T0;P0;X0;t_end\n900;1e5;" + x0 + ";1"),
                ElementsAre(900, 1e5, 1, 0.5, 0, 0.25, 0.25, 0))
        << x0;
  }
  EXPECT_THAT(refusal("T0;P0;X0;t_end\n900;1e5;H2:1,2-C4H8:1;1"), HasSubstr("no species '2-C4H8'"));
}

TEST_F(CasesFile, TellsColonsInNamesFromThoseBeforeAmounts) {
  mechanism.species = {{"C18", {}, {}}, {"C18:1", {}, {}}};
  for (const std::string x0 : {"C18:1 C18:1:3", "C18:1:0,75,C18:0,25", "c18:1: 3, C18:1"}) {
    EXPECT_THAT(read("T0;P0;X0;t_end\n900;1e5;" + x0 + ";1"), ElementsAre(900, 1e5, 1, 0.25, 0.75))
        << x0;
  }
}

TEST_F(CasesFile, NoticesAFieldThatSpillsIntoSpareColumns) {
  for (const char* text : {
           "T0,P0,t_end,X0,,\n900,1e5,1,H2:2,O2:1,",
           "T0,P0,t_end,X0,,\n900,1e5,1,H2:2,,XX:1",
           "T0,P0,t_end,X0,,\n900,1e5,1,H2:2,C3H51-2,3OOH:1",
           "T0,P0,t_end,X0,\n900,1e5,1,H2:1 O2:1,5",
           "T0,P0,t_end,X0,note\n900,1e5,1,H2:2,O2:1",
           "T0;P0;t_end;X0;\n900;1e5;1;H2:2;O2:1",
           "T0,P0,X0,t_end,\n900,1e5,H2:2,1,5",
           "X0,T0,P0,t_end,\nH2:2,900,101,325,1e-3",
       }) {
    EXPECT_THAT(refusal(text),
                testing::ContainsRegex("in.csv:2: .* seems to go on .* needs quotes"))
        << text;
  }
  for (const char* text : {
           "T0,P0,t_end,X0,,\n900,1e5,1,H2:2,,",
           "T0,P0,t_end,X0,\n900,1e5,1,H2:2,note: lean",
           "T0,P0,t_end,X0,fuel,phi\n900,1e5,1,H2:2,H2:1,5",
           "T0,P0,t_end,X0,other\n900,1e5,1,\"H2:2\",O2:1",
           "T0,P0,X0,t_end,run\n900,1e5,H2:2,1,5",
       }) {
    EXPECT_THAT(read(text), ElementsAre(900, 1e5, 1, 1, 0, 0, 0, 0)) << text;
  }
}

TEST_F(CasesFile, NeverGuessesBetweenThousandsAndDecimals) {
  const std::string header = "T0;P0;X0;t_end\n";
  EXPECT_THAT(refusal(header + "900;101,325;H2:1;1"),
              HasSubstr("in.csv:2: P0 has '101,325', where ',' could mark thousands or decimals; "
                        "write 101325 or 101,3250"));
  for (const char* row : {"900;101.325;H2:1;0,5", "900;101,325;H2:1;0.5", "1.400;1e5;H2:1;1",
                          "900;1e5;H2:1,000 O2:500;1"}) {
    EXPECT_THAT(refusal(header + row), HasSubstr("could mark thousands")) << row;
  }
  EXPECT_THAT(refusal("T0,P0,X0,t_end\n900,\"101,325\",H2:1,1"), HasSubstr("could mark thousands"));
  EXPECT_THAT(refusal(header + "900;1.01.325,0;H2:1;1"),
              HasSubstr("leave out thousands separators"));

  for (const char* p0 : {"1.013.250,0", "1,013,250.00", "1,013,250", "1 013 250,0", "1'013'250"}) {
    EXPECT_EQ(read(header + "900;" + p0 + ";H2:1;1")[1], 1013250) << p0;
  }
  EXPECT_EQ(read(header + "900;101.325,0;H2:1;1")[1], 101325);
  EXPECT_EQ(read(header + "900,125;1e5;H2:1;0,5")[0], 900.125);
  EXPECT_EQ(read(header + "900.125;1e5;H2:1;0.5")[0], 900.125);
  EXPECT_EQ(read("T0,P0,X0,t_end\n900.125,1e5,H2:1,1")[0], 900.125);
}

TEST_F(CasesFile, KeepsTheEndTimeApartFromTheFinalTemperature) {
  const auto file = [](const std::string& names) {
    return "T0,P0,X0,ignition_delay," + names + "\n900,1e5,H2:1,NaN,2500,0.5";
  };
  for (const char* names : {"T_end,t_end", "T_END,t_end", "T_end,T_END"}) {
    EXPECT_EQ(read(file(names))[2], 0.5) << names;
    EXPECT_EQ(reactors::read_reference(open(file(names))).at(0).final_temperature, 2500) << names;
  }
  for (const char* names : {"T_END,T_END", "t_end,t_end", "T_End,T_END"}) {
    EXPECT_THAT(refusal(file(names)),
                HasSubstr("in.csv:1: the header has two columns that could be t_end"));
  }
  EXPECT_THAT(refusal(file("T_end,note")), HasSubstr("no column t_end; its T_end names another"));
  EXPECT_THAT(thrown_by([&] { reactors::read_reference(open(file("note,T_END"))); }),
              HasSubstr("no column T_end"));
}

TEST_F(CasesFile, NamesTheLineOfAFaultBelowATitle) {
  EXPECT_THAT(refusal("Title\n\nT0;P0;t_end\n"),
              HasSubstr("in.csv:3: the header has no column X0"));
  EXPECT_THAT(
      refusal("\"Two\r\nlines\"\r\nT0;P0;X0;t_end\r\n900;1e5;H2:1;O2:1;1"),
      HasSubstr("in.csv:4: the row has 5 fields and the header 4; a field with semicolons"));
}

TEST_F(CasesFile, WritesPlainCsvThatReadsBack) {
  const std::string input = "t0;p0;x0;t_end\n900,5;+1e5;=A1:0,5 H2:1,5;0,25";
  EXPECT_EQ(output(input),
            "T0,P0,X0,t_end,ignition_delay,T_end,steepest_rise\n"
            "900.5,+1e5,'=A1:0.5 H2:1.5,0.25,0.125,2500,0.0625\n");
  EXPECT_THAT(read(output(input)), ElementsAre(900.5, 1e5, 0.25, 0.75, 0, 0, 0, 0.25));
}

TEST_F(CasesFile, RefusesWhatIsTooLargeOrNoText) {
  EXPECT_THAT(refusal(std::string("T\0", 2)), HasSubstr("in.csv is binary, or UTF-16"));
  EXPECT_THAT(refusal(std::string(5'000'001, '\n')),
              HasSubstr("exceeds the limit of 5000000 lines"));
  EXPECT_THAT(refusal("T0,P0,X0,t_end\n\n900,1e5,\"H2:1,1\n"),
              HasSubstr("in.csv:3: a quote is never closed"));
  EXPECT_THAT(thrown_by([] { reactors::open_cases("/dev/zero"); }), HasSubstr("is binary"));
  EXPECT_THAT(refusal(std::string(2 * sungpu::kMebibyte, 'x')),
              HasSubstr("in.csv:1: the row exceeds the limit of 1 MiB"));

  const std::string huge = scratch.write("huge.csv", "");
  std::filesystem::resize_file(huge, 256 * sungpu::kMebibyte + 1);
  EXPECT_THAT(thrown_by([&] { reactors::open_cases(huge); }),
              HasSubstr("huge.csv exceeds the limit of 256 MiB"));
}

TEST(WrittenText, IsNoFormulaInCsv) {
  EXPECT_EQ(support::csv_row({"=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "'=1", "-1.5e-3", "H3O+"}),
            "'=1+1,'+A1,'-A1,'@SUM(A1),' =1,''=1,-1.5e-3,H3O+\n");
  EXPECT_EQ(support::csv_row({"a,b", "a;=1", "\t=1", "=\"a\""}),
            "\"a,b\",\"a;=1\",\"'\t=1\",\"'=\"\"a\"\"\"\n");
}

TEST(WrittenText, IsNoMarkupInSvg) {
  const auto shown = [](const std::string& text) { return support::Chart{text, {}, {}, {}}.svg(); };
  EXPECT_THAT(shown("</text><script>&"), HasSubstr(">&lt;/text&gt;&lt;script&gt;&amp;<"));
  EXPECT_THAT(shown("é\t水\n🔥"), HasSubstr(">é 水 🔥<"));
  // A control, Latin-1, a cut character, a surrogate and a non-character.
  for (const std::string bad : {"\x1B", "\xE9", "\xE6\xB0", "\xED\xA0\x80", "\xEF\xBF\xBF"}) {
    std::string replaced;
    for (std::size_t k = 0; k < bad.size(); ++k) replaced += "\uFFFD";
    EXPECT_THAT(shown("x" + bad), HasSubstr(">x" + replaced + "<"));
  }
}

TEST(WrittenText, StaysShortInAMessage) {
  const std::string line = sungpu::on_one_line("file:\n" + std::string(100'000, 'x') + " cause");
  EXPECT_LT(line.size(), 3000);
  EXPECT_THAT(line, testing::AllOf(testing::StartsWith("file: x"), testing::EndsWith("x cause")));
}

}  // namespace
}  // namespace tests
