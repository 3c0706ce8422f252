// Chemistry at its edges: odd mechanisms, concentrations near zero, and cold or thin gas. The
// expected values are Cantera 3.2.0's, or closed forms.
#include <fmt/core.h>

#include <cmath>
#include <mutex>

#include "common/reactors.hpp"
#include "core/text/text.hpp"
#include "reactors/common/faults.hpp"
#include "reactors/cvode/job.hpp"
#include "reactors/flow_cells.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using kinetics::Outcome;
using kinetics::Settings;
using testing::DoubleNear;

class ChemistryEdges : public DeviceVectorTest {
 protected:
  struct Start {
    double temperature, pressure;
    std::string composition;
    double end_time;
  };

  static std::string fault_file(const std::string& name) {
    return project_file("tests/chemistry/data/faults/" + name);
  }

  // These mechanisms take species and reactions from an h2o2.yaml beside them.
  std::string beside_hydrogen(const std::string& name) const {
    scratch.write("h2o2.yaml", sungpu::read_file(carried_file("h2o2.yaml")));
    return scratch.write(name, sungpu::read_file(fault_file(name)));
  }

  // Species A, B and C, which differ only in their enthalpies over R, in K. Each has c_v = 1.5 R.
  std::string isomers(const std::vector<double>& enthalpies, const std::string& reactions) const {
    std::string text = "phases: [{name: gas, thermo: ideal-gas, kinetics: gas}]\nspecies:\n";
    for (std::size_t k = 0; k < enthalpies.size(); ++k) {
      text += fmt::format(
          "- {{name: {}, composition: {{Ar: 1}}, thermo: {{model: NASA7, "
          "temperature-ranges: [10, 6000], data: [[2.5, 0, 0, 0, 0, {:g}, 0]]}}}}\n",
          "ABC"[k], enthalpies[k]);
    }
    return scratch.write("m.yaml",
                         text + "units: {activation-energy: K}\nreactions: [" + reactions + "]");
  }

  static std::vector<Outcome> run(const Loaded& m, const std::vector<Start>& starts,
                                  const Settings& settings) {
    std::vector<kinetics::Case> cases;
    cases.reserve(starts.size());
    for (const Start& s : starts) {
      cases.push_back(
          {s.temperature, s.pressure, m.mechanism.mole_fractions(s.composition), s.end_time});
    }
    return ignite(*m.chemistry, settings, cases).outcomes;
  }

  static Outcome run_one(const std::string& path, const Start& start, const Settings& settings) {
    return run({GetParam(), path}, {start}, settings).at(0);
  }

  static void expect_outcome(const Outcome& outcome, double delay, double temperature) {
    EXPECT_EQ(outcome.error, "");
    EXPECT_THAT(outcome.ignition_delay,
                testing::NanSensitiveDoubleNear(delay, std::isnan(delay) ? 0 : 3e-4 * delay));
    EXPECT_NEAR(outcome.final_temperature, temperature, 0.05);
  }

  // The rates of one cell, and the entries of its Jacobian.
  std::pair<std::vector<double>, std::vector<double>> evaluate(
      const Loaded& m, const std::vector<double>& state) const {
    const support::Vector y = vector(state);
    const support::Vector scale = vector({1});
    const support::Vector rates = poisoned(state.size());
    const support::Vector jacobian = poisoned(m.model.size.entries);
    const kinetics::Cells cell{1, support::data_of(y.get()), support::data_of(scale.get())};
    m.chemistry->rates(cell, support::data_of(rates.get()));
    m.chemistry->jacobian(cell, support::data_of(jacobian.get()));
    return {values_of(rates.get()), values_of(jacobian.get())};
  }

  Scratch scratch;
};

TEST_P(ChemistryEdges, OddMechanismsGiveCanterasResultsOrAreRefused) {
  const support::CsvTable table(fault_file("expected.csv"));
  ASSERT_EQ(table.rows(), 16);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string& name = table.text(row, "file");
    SCOPED_TRACE(name);
    const std::string path = beside_hydrogen(name);
    const std::string& delay = table.text(row, "ignition_delay");
    if (delay == "refused") {
      EXPECT_THAT([&] { kinetics::read_mechanism(path); },
                  testing::ThrowsMessage<std::runtime_error>(
                      testing::ContainsRegex(name + ":[0-9]+: .*repeats")));
      continue;
    }
    with_each_method([&](const Settings& settings) {
      expect_outcome(run_one(path,
                             {table.number(row, "T0"), table.number(row, "P0"),
                              table.text(row, "X0"), table.number(row, "t_end")},
                             settings),
                     delay == "nan" ? NAN : table.number(row, "ignition_delay"),
                     table.number(row, "T_end"));
    });
  }
}

TEST_P(ChemistryEdges, MultipliersScaleEveryRateLaw) {
  const std::string plain = project_file("tests/chemistry/data/rate_laws.yaml");
  std::string text = sungpu::read_file(plain);
  text.insert(text.find("  kinetics: gas"), "  rate-multipliers: {default: 0.25}\n");
  const std::vector<double> state{1e-3, 2e-3, 3e-3, 4e-3, 5e-3, 1200};
  const std::vector<double> full = evaluate({GetParam(), plain}, state).first;
  const std::vector<double> scaled =
      evaluate({GetParam(), scratch.write("m.yaml", text)}, state).first;
  for (std::size_t k = 0; k < full.size(); ++k) {
    EXPECT_NEAR(scaled[k], full[k] / 4, 1e-9 * std::abs(full[k])) << k;
  }
}

TEST_P(ChemistryEdges, NegativeConcentrationsFeedNoReaction) {
  const auto rate_of_c = [&](const std::string& reaction, double a, double b) {
    const Loaded m(GetParam(),
                   isomers({0, 0, 0}, "{rate-constant: [2, 0, 0], equation: " + reaction + "}"));
    return evaluate(m, {a, b, 1, 1000}).first[2];
  };
  EXPECT_EQ(rate_of_c("A + B => 2 C", 3, 5), 60);
  EXPECT_EQ(rate_of_c("A + B => 2 C", -3, -5), 0);
  EXPECT_EQ(rate_of_c("2 A => 2 C", -3, 5), 0);
  EXPECT_EQ(rate_of_c("2 A + B => 3 C", -3, 5), 0);
  EXPECT_EQ(rate_of_c("2 A + 2 B => 4 C", 3, -5), 0);
  EXPECT_EQ(rate_of_c("A + B => 2 C, orders: {A: 1.5}", -3, 5), 0);
  EXPECT_EQ(rate_of_c("A + B => 2 C, orders: {A: 0.5}", -3, -5), 0);
  EXPECT_EQ(rate_of_c("A + B => C + B, type: three-body", -3, -5), 0);
  // With one negative reactant the reaction runs backwards and restores it, unless running
  // backwards would make that reactant more negative.
  EXPECT_EQ(rate_of_c("A + B => 2 C", -3, 5), -60);
  EXPECT_LT(rate_of_c("A + B => 2 C, orders: {A: 0}", -3, 5), 0);
  EXPECT_EQ(rate_of_c("A + C => 2 A", -3, 5), 0);
}

TEST_P(ChemistryEdges, IonsThatRecombineDoNotRunAway) {
  with_each_method([&](const Settings& settings) {
    expect_outcome(run_one(beside_hydrogen("recombining_ions.yaml"),
                           {900, 1e6, "H2:1 O2:1 N2:3.76", 1}, settings),
                   0.14916444, 2432.6412);
  });
}

TEST_P(ChemistryEdges, AReactantOfFractionalOrderRunsOut) {
  const Loaded m(GetParam(), beside_hydrogen("fractional_order.yaml"));
  with_each_method([&](const Settings& settings) {
    const std::vector<Outcome> outcomes = run(m,
                                              {{1400, 101325, "H2:1.3 O2:1 N2:3.76", 0.01},
                                               {1400, 101325, "H2:4 O2:1 N2:3.76", 0.01},
                                               {700, 1000, "H2:0.3 O2:1 N2:3.76", 10}},
                                              settings);
    expect_outcome(outcomes[0], 2.794512e-9, 3225.057);
    expect_outcome(outcomes[1], 3.984901e-9, 3356.970);
    expect_outcome(outcomes[2], 3.407897e-3, 1289.238);
  });
}

// At first B is made faster than its constant loss of 0.3 a second, but it is used up after 3.2 s.
// From then on it is consumed as fast as it is made. Complete conversion heats the gas by 1000 K.
TEST_P(ChemistryEdges, AnIntermediateOfOrderZeroComesAndRunsOut) {
  const Loaded m(GetParam(),
                 isomers({1500, 1500, 0},
                         "{equation: A => B, rate-constant: [1, 0, 0]},"
                         "{equation: B => C, rate-constant: [0.3, 0, 0], orders: {B: 0}}"));
  with_each_method([&](const Settings& settings) {
    const double pressure = 1000 * kinetics::kGasConstant;  // for 1 kmol/m^3
    const std::vector<Outcome> outcomes =
        run(m, {{1000, pressure, "A:1", 2}, {1000, pressure, "A:1", 5}}, settings);
    expect_outcome(outcomes[0], 4.0 / 3, 1600);
    expect_outcome(outcomes[1], 4.0 / 3, 2000 - 1000 * std::exp(-5));
  });
}

TEST_P(ChemistryEdges, AtomsRecombineInAColdGas) {
  with_each_method([&](const Settings& settings) {
    const Outcome outcome = run_one(beside_hydrogen("cold_recombination.yaml"),
                                    {85, 101325, "O:0.001 N2:1", 1e-3}, settings);
    EXPECT_NEAR(outcome.final_temperature, 97.33679, 1e-3);
  });
}

// The steps last years while some equilibria are fast, so the Newton matrices are singular to
// working precision.
TEST_P(ChemistryEdges, AnIgnitionThatTakesCenturiesIsReached) {
  with_each_method([&](const Settings& settings) {
    const Outcome outcome =
        run_one(carried_file("h2o2.yaml"), {450, 5e6, "H2:2 O2:1 N2:3.76", 1e10}, settings);
    EXPECT_NEAR(outcome.final_temperature, 2996.7, 0.1);
  });
}

// The expected temperature is that of a run which ends soon after the ignition.
TEST_P(ChemistryEdges, AnEquilibriumDoesNotDriftOverLongSteps) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  with_each_method([&](const Settings& settings) {
    for (const double pressure : {1e5, 7e5, 2e6, 4.9e6, 1e7}) {
      const auto final_temperature = [&](double end_time, const Settings& own) {
        const Outcome outcome = run(m, {{1200, pressure, "H2:2 O2:1 N2:4", end_time}}, own)[0];
        EXPECT_EQ(outcome.error, "");
        return outcome.final_temperature;
      };
      const double expected = final_temperature(0.01, settings);
      for (const double tolerance : {1e-3, 1e-6}) {
        Settings chosen = settings;
        chosen.relative_tolerance = tolerance;
        EXPECT_NEAR(final_temperature(1e10, chosen), expected, 2 * tolerance * expected)
            << pressure << " Pa, " << tolerance;
      }
    }
  });
}

TEST_P(ChemistryEdges, LostAtomsAndEnergyAreNoticedBeyondTheTolerance) {
  const Loaded m(GetParam(), isomers({0, 0}, "{equation: A <=> B, rate-constant: [1, 0, 0]}"));
  const auto fault = [&](std::vector<double> after) {
    const std::vector<double> before{2, 0, 300};
    return kinetics::broken_balance(m.chemistry->model(), before.data(), after.data(), 1e-6);
  };
  EXPECT_EQ(fault({1, 1.00001, 300}), "");
  EXPECT_THAT(fault({1, 0.999, 300}), testing::HasSubstr("number of atoms"));
  EXPECT_THAT(fault({1, 1, 300.1}), testing::HasSubstr("energy"));
}

// The fit's enthalpy over R jumps by 30 K at 1,000 K.
TEST_P(ChemistryEdges, AJumpInAThermodynamicFitExplainsOnlyItsOwnEnergy) {
  const Loaded m(GetParam(),
                 scratch.write("m.yaml",
                               "phases: [{name: gas, thermo: ideal-gas}]\n"
                               "species:\n- {name: A, composition: {Ar: 1}, thermo: {model: NASA7, "
                               "temperature-ranges: [10, 1000, 6000], data: "
                               "[[2.5, 0, 0, 0, 0, 0, 0], [2.5, 0, 0, 0, 0, 30, 0]]}}\n"));
  const auto fault = [&](double from, double to) {
    const std::vector<double> before{1, from}, after{1, to};
    return kinetics::broken_balance(m.model, before.data(), after.data(), 1e-6);
  };
  EXPECT_EQ(fault(1000, 999.99), "");
  EXPECT_THAT(fault(999, 1100), testing::HasSubstr("energy"));
}

// B lies 60,000 K above A, and every forward rate has that activation temperature. So the reverse
// rate coefficient is 5 at any temperature, although the forward one underflows below 80 K.
TEST_P(ChemistryEdges, EveryRateLawKeepsItsReverseRateWhenTheForwardOneUnderflows) {
  const std::string limits =
      "low-P-rate-constant: [10, 0, 6e4], high-P-rate-constant: [10, 0, 6e4]";
  for (const std::string& reaction : {
           std::string("A <=> B, rate-constant: [5, 0, 6e4]"),
           std::string("A + M <=> B + M, rate-constant: [5, 0, 6e4]"),
           "A (+M) <=> B (+M), type: falloff, " + limits,
           "A (+M) <=> B (+M), type: chemically-activated, " + limits,
           std::string("A <=> B, type: pressure-dependent-Arrhenius, rate-constants: [{P: 1, A: 5, "
                       "b: 0, Ea: 6e4},"
                       "{P: 1e9, A: 7, b: 0, Ea: 6e4}, {P: 1e9, A: -2, b: 0, Ea: 6e4}]"),
           fmt::format("A <=> B, type: Chebyshev, temperature-range: [50, 100], "
                       "pressure-range: [1, 1e9], data: [[{}], [{}]]",
                       (std::log(5) - 900) / std::log(10), 300 / std::log(10)),
       }) {
    const Loaded m(GetParam(), isomers({0, 6e4}, "{equation: " + reaction + "}"));
    for (const double temperature : {20, 85, 300}) {
      SCOPED_TRACE(fmt::format("{} at {:g}", reaction, temperature));
      const auto [rates, jacobian] = evaluate(m, {0, 1, temperature});
      EXPECT_NEAR(rates[0], 5, 1e-9);
      EXPECT_NEAR(jacobian.at(2), 0, 1e-9);  // the derivative of A's rate by temperature
    }
  }
}

TEST_P(ChemistryEdges, AThinGasIgnitesUnlessTheUsersToleranceHidesItsRadicals) {
  const std::string air = "H2:2 O2:1 N2:3.76";
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  with_each_method([&](const Settings& settings) {
    const std::vector<Outcome> outcomes =
        run(m, {{800, 1000, air, 10}, {600, 30, air, 1e4}, {700, 1, air, 1e4}}, settings);
    expect_outcome(outcomes[0], 0.1005074, 2473.944);
    expect_outcome(outcomes[1], 91.54594, 2196.995);
    expect_outcome(outcomes[2], 2398.043, 1505.868);
    expect_outcome(run_one(carried_file("gri30.yaml"), {800, 1000, air, 10}, settings), 0.1005068,
                   2467.927);

    Settings loose = settings;
    loose.absolute_tolerance = 1e-12;
    expect_outcome(run(m, {{800, 1000, air, 10}}, loose)[0], NAN, 800);
  });
}

TEST_P(ChemistryEdges, AThinCellOfAFlowIsAsAccurateAsADenseOne) {
  const Loaded m(GetParam(), isomers({0, 0}, "{equation: A => B, rate-constant: [1, 0, 0]}"));
  with_each_method([&](const Settings& settings) {
    // The second cell is dense, and does not react.
    std::vector<double> thin{1e-16, 0, 1000, 0, 1, 1000};
    advance_cells(*m.chemistry, settings, thin, 3);
    EXPECT_NEAR(thin[0] / 1e-16, std::exp(-3), 1e-5);
  });
}

// The PLOG sum is negative above 60,000 K / ln 1e12, which is 2171.47 K.
TEST_P(ChemistryEdges, ANegativePlogSumIsNamedAndCostsOtherCasesNothing) {
  const Loaded m(GetParam(),
                 isomers({1500, 0, 0},
                         "{equation: A => B, rate-constant: [1, 0, 0]},"
                         "{equation: B => C, type: pressure-dependent-Arrhenius, rate-constants: ["
                         "{P: 1e5, A: 1, b: 0, Ea: 0}, {P: 1e5, A: -1e12, b: 0, Ea: 6e4}]}"));
  with_each_method([&](const Settings& settings) {
    const std::vector<Outcome> outcomes =
        run(m, {{2500, 1e5, "B:1", 20}, {1500, 1e5, "A:1", 20}, {1000, 1e5, "A:1", 20}}, settings);
    const std::string cause = "'B => C' .*m.yaml:7. add up to a negative rate at ";
    EXPECT_THAT(outcomes[0].error, testing::ContainsRegex(cause + "2500 K and 100000 Pa"));
    EXPECT_THAT(outcomes[1].error, testing::ContainsRegex(cause + "2171"));
    expect_outcome(outcomes[2], -std::log(0.6), 2000);
  });
}

TEST_P(ChemistryEdges, AConcentrationThatANegativeRateDrivesBelowZeroIsNoResult) {
  with_each_method([&](const Settings& settings) {
    const Outcome outcome =
        run_one(isomers({0, 0}, "{equation: A => B, rate-constant: [-1, 0, 0], negative-A: true}"),
                {1000, 1e5, "A:1", 1}, settings);
    EXPECT_THAT(outcome.error, HasSubstr("the concentration of B has become -"));
    EXPECT_TRUE(std::isnan(outcome.final_temperature));
  });
}

// The added reaction's rate is negative above 3,000 K, which only the hotter ignitions reach.
TEST_P(ChemistryEdges, CellsAreDrawnFromTheIgnitionsThatSucceed) {
  const auto draw = [&](double limit) {
    const std::string path = scratch.write(
        "m.yaml",
        sungpu::read_file(carried_file("h2o2.yaml")) +
            fmt::format(
                "- {{equation: H2O2 => H2 + O2, type: pressure-dependent-Arrhenius, "
                "rate-constants: [{{P: 1, A: 1, b: 0, Ea: 0}}, {{P: 1, A: {:g}, b: 1, Ea: 0}}]}}\n",
                -1 / limit));
    const Loaded m(GetParam(), path);
    kinetics::FlowCells cells = kinetics::draw_cells(m.mechanism, m.model, "H2:1", 20, 1);
    advance_cells(*m.chemistry, {}, cells.states, 1e-9);
    return cells;
  };
  const kinetics::FlowCells cells = draw(3000);
  EXPECT_EQ(cells.step_sizes.size(), 20);
  EXPECT_THAT(cells.failures, testing::AllOf(testing::Not(testing::IsEmpty()),
                                             testing::Each(HasSubstr("negative rate"))));
  EXPECT_THAT([&] { draw(2001); },
              testing::ThrowsMessage<kinetics::IntegrationError>(HasSubstr("all the ignitions")));
}

TEST_P(ChemistryEdges, ACurvePassesThroughTheTemperaturesOfShorterRuns) {
  const Loaded m(GetParam(), carried_file("h2o2.yaml"));
  with_each_method([&](const Settings& settings) {
    const std::vector<Outcome> outcomes =
        ignite(*m.chemistry, settings, {hydrogen(m, 1500, 4e-5), hydrogen(m, 1500, 2e-5)}, 10)
            .outcomes;
    ASSERT_EQ(outcomes[0].curve.size(), 10);
    EXPECT_NEAR(outcomes[0].curve[4], outcomes[1].final_temperature, 0.1);
    EXPECT_NEAR(outcomes[0].curve[9], outcomes[0].final_temperature, 1e-9);
  });
}

TEST_P(ChemistryEdges, ACvodeJobThatIsCutShortKeepsItsFinishedCases) {
  const Loaded m(GetParam(), isomers({1500, 0}, "{equation: A => B, rate-constant: [1, 0, 0]}"));
  Settings one_by_one = settings_for(kinetics::Method::cvode);
  one_by_one.batch_size = 1;
  const std::vector<kinetics::Case> cases(1000, {1000, 1e5, {1, 0}, 20});
  // Each thread has at most one unfinished case.
  const double enough = kinetics::most_at_once(GetParam()) + 1;
  std::mutex mutex;
  double done = 0;
  const kinetics::Ignitions result = ignite(*m.chemistry, one_by_one, cases, 0, [&](double more) {
    const std::lock_guard lock(mutex);
    if ((done += more) > enough) throw std::runtime_error("the machine has failed");
  });
  EXPECT_TRUE(result.cut_short());
  EXPECT_THAT(result.outcomes, testing::Contains(testing::Field(&Outcome::final_temperature,
                                                                DoubleNear(2000, 0.05))));
  EXPECT_EQ(result.outcomes.back().error, "the machine has failed");
}

ON_BOTH_BACKENDS(ChemistryEdges);

}  // namespace
}  // namespace tests
