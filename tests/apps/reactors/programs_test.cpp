// reactors, the Robertson examples and the benchmark, run as a user runs them.
#include <fmt/format.h>

#include <array>
#include <sstream>

#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

class Programs : public ProgramTest {
 protected:
  Run run_on_hydrogen(const std::string& program, const std::string& arguments) const {
    return run_here(program, fmt::format("'{}' {}", carried_file("h2o2.yaml"), arguments));
  }

  Run run_cases(const std::string& csv, const std::string& arguments = "") const {
    scratch.write("in.csv", csv);
    return run_on_hydrogen("reactors", "--cases in.csv --out out.csv " + arguments);
  }
};

TEST_P(Programs, ReactorsWritesResultsInInputOrder) {
  const Run result = run_cases(
      "\xEF\xBB\xBFt_end,note,X0,P0,T0\r\n"
      "0.00013,\"a \"\"b\"\"\",\"AR:0.0082644628, H2:0.17355372, N2:0.6446281, "
      "O2:0.17355372\",101325,1150\r\n"
      ",,,,\r\n"
      "1e-6,cold,H2:2 O2:1,1e5,300",
      "--plot plot.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("back end    " + backend()));
  const std::string text = sungpu::read_file(scratch.path("out.csv"));
  EXPECT_THAT(text, testing::StartsWith(
                        "T0,P0,X0,t_end,ignition_delay,T_end,steepest_rise\n1150,101325,\"AR:"));
  EXPECT_THAT(text, HasSubstr("\n300,1e5,H2:2 O2:1,1e-6,nan,"));
  const support::CsvTable table(scratch.path("out.csv"));
  EXPECT_NEAR(table.number(0, "ignition_delay"), 6.2854e-05, 1e-8);
  EXPECT_NEAR(table.number(0, "T_end"), 2508.356, 0.01);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("1150 K, 1 atm"));
}

TEST_P(Programs, ReactorsAdvancesCells) {
  const Run result = run_on_hydrogen("reactors", "--cells 50 --dt 1e-8 --out cells.csv");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("cells per second"));
  const support::CsvTable table(scratch.path("cells.csv"));
  ASSERT_EQ(table.rows(), 50);
  EXPECT_GT(table.number(49, "T"), 890);
}

TEST_P(Programs, ReactorsCountsTheBlocksThatItFactoredAndRepaired) {
  const auto expect_counts = [](const Run& result, int cells) {
    long repaired = -1;
    long factored = -1;
    long setups = -1;
    std::string word;
    std::istringstream(result.out.substr(result.out.find("\nrepairs"))) >> word >> repaired >>
        word >> factored;
    std::istringstream(result.out.substr(result.out.find(" solves, "))) >> word >> setups;
    EXPECT_EQ(factored, cells * setups) << result.out;
    EXPECT_THAT(repaired, testing::AllOf(testing::Ge(0), testing::Le(factored)));
  };
  expect_counts(run_on_hydrogen("reactors", "--cells 7 --integrator cvode"), 7);
  expect_counts(run_cases("T0,P0,X0,t_end\n1500,1e5,H2:2 O2:1,1e-6\n1600,1e5,H2:2 O2:1,1e-6\n",
                          "--integrator cvode"),
                2);
}

TEST_P(Programs, NumbersInOptionsAreDecimal) {
  EXPECT_EQ(run_on_hydrogen("reactors", "--cells 0100 --dt 01e-9").figure("speed"), 100);
  EXPECT_THAT(run_here("battery", "--members 010").out, HasSubstr(" 10 cells of"));
  for (const char* option : {"--seed 0x10", "--batch-size 0X8", "--dt 0x1p-20"}) {
    expect_one_line(run_on_hydrogen("reactors", fmt::format("--cells 1 {}", option)),
                    "is not a decimal number");
  }
  expect_one_line(run_here("heat", "--grid 0x4"), "is not a decimal number");
  expect_one_line(run_here("fronts", "--grid 0351"), "351");
#if SUNGPU_HAVE_BENCH
  expect_one_line(run_here("bench", "--dense 2 --blocks default,0x10"), "is not a decimal number");
  expect_one_line(run_here("bench", "--dense 2 --bad-pivots 1,0101"), "101");
#endif
}

TEST_P(Programs, ReactorsGivesTheSameCellsHoweverItSolves) {
  const auto last_temperature = [&](const std::string& options, const std::string& report) {
    const Run result = run_here("reactors", fmt::format("'{}' --cells 20 --out cells.csv {}",
                                                        carried_file("gri30.yaml"), options));
    EXPECT_EQ(result.code, 0) << result.err;
    EXPECT_THAT(result.out, testing::ContainsRegex(report));
    const bool is_cvode = result.out.find("integrator cvode") != std::string::npos;
    EXPECT_GE(result.figure(is_cvode ? "newton" : "evaluations"), 1);
    return support::CsvTable(scratch.path("cells.csv")).number(19, "T");
  };
  const double expected = last_temperature("", "integrator bdf");
  for (const auto& [options, report] : {
           std::pair("--precision single", "precision +[0-9]+ of [1-9][0-9]* factorisations"),
           {"--jacobian differences", "differences 54 colours"},
           {"--jacobian approximate", "and [1-9][0-9]* for the hardest"},
           {"--jacobian exact --memory 1", "memory +[01][.][0-9] MiB"},
           {"--integrator rodas3", "integrator rodas3"},
           {"--integrator RODAS4 --jacobian differences", "integrator rodas4"},
           {"--integrator rodas5p", "factorisations and [0-9.]+ Jacobians"},
           {"--integrator cvode --precision single", "precision +[1-9][0-9]* of"},
           {"--integrator cvode --jacobian differences", "differences 55 evaluations"},
           {"--no-fused-setup --no-grouping", "integrator cvode, solver gpuchol"},
       }) {
    EXPECT_NEAR(last_temperature(options, report), expected, 0.01) << options;
  }
  if (on_device()) {
    EXPECT_NEAR(last_temperature("--solver dense", "solver dense"), expected, 0.01);
  } else {
    expect_one_line(run_on_hydrogen("reactors", "--cells 5 --solver dense"),
                    "dense LU needs the cuda back end");
  }
}

TEST_P(Programs, OptionsOfCvodeSelectItAndAreRefusedBesideAnotherIntegrator) {
  for (const std::string option :
       {"--solver gpuchol", "--batch-size 2", "--no-grouping", "--no-fused-setup"}) {
    EXPECT_THAT(run_on_hydrogen("reactors", "--cells 3 " + option).out,
                HasSubstr("integrator cvode"));
    expect_one_line(run_on_hydrogen("reactors", "--cells 3 --integrator bdf " + option),
                    option.substr(0, option.find(' ')) + " needs --integrator cvode");
  }
  expect_one_line(run_on_hydrogen("reactors", "--cells 3 --integrator euler"), "--integrator");
  for (const std::string option : {"--jacobian approximate", "--precision single"}) {
    expect_one_line(run_on_hydrogen("reactors", "--cells 3 --integrator rodas4 " + option),
                    option + " needs --integrator bdf or cvode");
  }
}

TEST_P(Programs, ReactorsNamesACellThatFails) {
  expect_one_line(run_on_hydrogen("reactors", "--cells 3 --rtol 1e-30 --atol 1e-60"),
                  "cell 1 of 3: the integration stops at ");
}

TEST_P(Programs, ReactorsNamesTheFaultInACasesFileAndKeepsOldResults) {
  const std::string header = "T0,P0,X0,t_end\n";
  scratch.write("out.csv", "earlier results");
  expect_one_line(run_cases(""), "in.csv is empty");
  expect_one_line(run_cases("T0,P0,X0,T_end\n1000,1e5,H2:1,1\n"),
                  "in.csv:1: the header has no column t_end");
  expect_one_line(run_cases(header + "\n1000,1e5,CH4:1,1\n"),
                  "in.csv:3: X0: phase h2o2 has no species 'CH4'");
  expect_one_line(run_cases(header + "1000,1 atm,H2:1,1\n"), "in.csv:2: P0 is '1 atm'");
  expect_one_line(run_cases(header + "1000,1e5,H2:1,0\n"),
                  "in.csv:2: t_end is 0 s, but must be positive");
  expect_one_line(run_cases(header + "1000,1e5,H2:1,O2:1,1\n"), "a field with commas needs quotes");
  expect_one_line(run_cases(header + "1000,1e5,\"H2:1,1\n"), "in.csv:2: a quote is never closed");
  expect_one_line(run_cases(header + "\"10\n00\",1e5,H2:1,1\n"), "T0 is '10 00'");
  EXPECT_EQ(sungpu::read_file(scratch.path("out.csv")), "earlier results");

  expect_one_line(run_cases(header + "300,1e5,N2:1,1\n1e200,1e5,H2:1,1\n"),
                  "in.csv:3: this is the first case without");
  EXPECT_THAT(sungpu::read_file(scratch.path("out.csv")),
              HasSubstr("300,1e5,N2:1,1,nan,300,nan\n"));
}

TEST_P(Programs, ReactorsNamesTheFaultInItsOptions) {
  scratch.write("in.csv", "T0,P0,X0,t_end\n");
  expect_one_line(run_on_hydrogen("reactors", ""), "give --cases, --cells or --states");
  expect_one_line(run_on_hydrogen("reactors", "--cells 0"),
                  "--cells: '0' is not a positive number");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --dt nan"), "--dt");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --solver magic"), "--solver");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --precision half"), "--precision");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --precision single --solver dense"),
                  "--precision single needs --solver gpuchol");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --jacobian differences --solver dense"),
                  "--jacobian differences needs --solver gpuchol");
  expect_one_line(run_on_hydrogen("reactors", "--cells 5 --fuel N2:1"), "does not burn");
  expect_one_line(run_on_hydrogen("reactors", "--cases in.csv"), "--out");
  expect_one_line(run_on_hydrogen("reactors", "--cases in.csv --out in.csv"), "is an input");
  expect_one_line(run_on_hydrogen("reactors", "--cases in.csv --out no/out.csv"),
                  "cannot write no/out.csv");
  expect_one_line(run("reactors", "absent.yaml --cells 5"), "cannot read absent.yaml");
  EXPECT_THAT(run("reactors", "--help").out, HasSubstr("--cases"));
}

// The values are those of SciPy's Radau method at a tolerance of 1e-11.
TEST_P(Programs, RobertsonMatchesAnotherIntegrator) {
  const Run result = run("robertson_" + backend());
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("block     0 at t = 40: 0.71583 9.1855e-06 0.28416"));
  EXPECT_THAT(result.out, HasSubstr("block  9999 at t = 40: 0.58015 1.0297e-05 0.41984"));
}

// The values are SciPy's again, for rate constants of 0.04 and 0.08.
TEST_P(Programs, TheSweepMatchesAnotherIntegrator) {
  const Run result = run("sweep_" + backend());
  ASSERT_EQ(result.code, 0) << result.err;
  std::istringstream lines(result.out);
  for (const auto& state : {std::array{7.158271e-1, 9.185535e-6, 2.841637e-1},
                            std::array{5.801421e-1, 1.029678e-5, 4.198477e-1}}) {
    lines.ignore(100, ':');
    for (const double expected : state) {
      double value = 0;
      lines >> value;
      EXPECT_NEAR(value / expected, 1, 1e-5);
    }
  }
}

#if SUNGPU_HAVE_BENCH
TEST_P(Programs, TheBenchmarkAcceptsEveryAnswer) {
  const Run result = run_on_hydrogen(
      "bench", "--dense 3 --grid 4x3,3x3x8 --blocks 100 --csv bench.csv --chart bench.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr(on_device() ? "cuBLAS" : "KLU"));
  EXPECT_THAT(result.out, HasSubstr(on_device() ? "cuSOLVER" : "CHOLMOD"));
  EXPECT_THAT(sungpu::read_file(scratch.path("bench.csv")),
              HasSubstr("h2o2,11,103,103,100," + backend() + ",GpuChol,cycle_ns,"));
}

TEST_P(Programs, TheBenchmarkReadsStoredJacobiansAndRefusesDamagedOnes) {
  const auto bytes = [](const auto& array) {
    return std::string(reinterpret_cast<const char*>(array.data()), sizeof array);
  };
  const auto run_on = [&](const std::string& content) {
    scratch.write("j.bin", content);
    return run_here("bench", "--jacobians j.bin --blocks 5 --no-peers --csv bench.csv");
  };
  const std::string values = bytes(std::array{0.5, -1.0, 2.0, -3.0});
  const std::string whole = bytes(std::array{2, 3, 1, 0, 2, 3, 0, 1, 1}) + values;
  ASSERT_EQ(run_on(whole).code, 0);
  EXPECT_THAT(sungpu::read_file(scratch.path("bench.csv")), HasSubstr("j,2,3,3,5,"));
  for (const std::string& damaged :
       {whole.substr(0, whole.size() - 1), whole + "x", std::string("species,value\n"),
        bytes(std::array{2, 3, 1, 0, 2, 3, 0, 2, 1}) + values}) {
    expect_one_line(run_on(damaged), "j.bin is not a binary file of Jacobians");
  }
}

TEST_P(Programs, TheChemistrysBenchmarkAdvancesTheCellsThatReactorsDoes) {
  const std::string job = "--cells 40 --dt 1e-6 --reactor constant-pressure";
  const Run timed = run_on_hydrogen("bench_chemistry", job),
            plain = run_on_hydrogen("reactors", job);
  ASSERT_EQ(timed.code, 0) << timed.err;
  EXPECT_NEAR(std::stod(timed.out.substr(timed.out.rfind("mean T ") + 7)),
              std::stod(plain.out.substr(plain.out.rfind(" K to ") + 6)), 0.01);
}

// Speed must not be bought with accuracy, nor with more evaluations than CVODE needs for one cell.
TEST_P(Programs, BdfIsAsAccurateAndAsFrugalAsCvodeOnEachCellAlone) {
  const Run result = run_on_hydrogen(
      "bench_cells", "--cells 300 --sample 300 --dt 1e-7 --rtol 1e-6,1e-9 --integrator bdf");
  ASSERT_EQ(result.code, 0) << result.err;
  const auto ratio_after = [&](const std::string& text) {
    return std::stod(result.out.substr(result.out.find(text) + text.size()));
  };
  EXPECT_LE(ratio_after("CVODE's batches; "), 2) << result.out;
  EXPECT_LE(ratio_after("the median error, "), 2) << result.out;
  EXPECT_LE(ratio_after("the 99% error and "), 1.3) << result.out;
  EXPECT_THAT(result.out,
              HasSubstr("bdf reaches the 99% error of CVODE's batches with --rtol 1e-09"));
}

TEST_P(Programs, TheBenchmarkTimesEveryVariantOfEachBatchInOneRun) {
  const Run result = run_on_hydrogen(
      "bench",
      "--both-jacobians --dense 2,9 --blocks 40,100 --single --species-major "
      "--creation --no-operations --peers cublas,klu --csv bench.csv --chart c.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  const std::string peer = on_device() ? "cuBLAS" : "KLU";
  const std::string csv = sungpu::read_file(scratch.path("bench.csv"));
  for (const char* problem : {"h2o2,11,103,103,", "h2o2_approx,11,", "dense,2,4,4,", "dense,9,"}) {
    EXPECT_THAT(csv, HasSubstr(problem));
  }
  for (const int blocks : {40, 100}) {
    for (const char* who : {"GpuChol", "single", "species-major", peer.c_str()}) {
      EXPECT_THAT(csv, HasSubstr(fmt::format("103,{},{},{},cycle_ns,", blocks, backend(), who)));
    }
  }
  EXPECT_THAT(csv, HasSubstr("GpuChol,with_creation_us,"));
  for (const char* left_out : {"batchQR", "matvec_ns"}) {
    EXPECT_EQ(csv.find(left_out), std::string::npos) << left_out;
  }
  EXPECT_THAT(result.out, HasSubstr("\nSummary"));
  EXPECT_THAT(sungpu::read_file(scratch.path("c.svg")), HasSubstr(">" + peer + "<"));

  expect_one_line(run_here("bench", "--dense 2 --blocks default,0"), "--blocks");
  expect_one_line(run_here("bench", "--dense 2 --peers magma"), "magma");
}
#endif

ON_BOTH_BACKENDS(Programs);

}  // namespace
}  // namespace tests
