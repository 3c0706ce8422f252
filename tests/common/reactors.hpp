// Runs the integrators of the program reactors, for tests.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "common/loaded.hpp"
#include "reactors/integrators.hpp"
#include "support/csv.hpp"

namespace tests {

inline kinetics::Settings settings_for(kinetics::Method method) {
  kinetics::Settings settings;
  settings.method = method;
  return settings;
}

// Calls check(settings) with the default settings of each method.
template <class Check>
void with_each_method(const Check& check) {
  for (const auto& [name, method] : kinetics::methods()) {
    SCOPED_TRACE(name);
    check(settings_for(method));
  }
}

inline kinetics::Ignitions ignite(const kinetics::Chemistry& chemistry,
                                  const kinetics::Settings& settings,
                                  const std::vector<kinetics::Case>& cases, int samples = 0,
                                  const kinetics::Progress& progress = kinetics::ignore_progress) {
  return kinetics::make_integrator(chemistry, settings)->ignite(cases, samples, progress);
}

inline kinetics::Statistics advance_cells(const kinetics::Chemistry& chemistry,
                                          const kinetics::Settings& settings,
                                          std::vector<double>& states, double duration) {
  return kinetics::make_integrator(chemistry, settings)
      ->advance(states, duration, kinetics::ignore_progress);
}

inline kinetics::Case hydrogen(const Loaded& m, double temperature, double end_time) {
  return {temperature, kinetics::kAtmosphere, m.mechanism.mole_fractions("H2:2 O2:1 N2:3.76"),
          end_time};
}

// Returns the cells after a step of CVODE on each alone, at a tight tolerance and on the CPU.
inline std::vector<double> advanced_tightly(const Loaded& m, std::vector<double> states,
                                            double duration) {
  kinetics::Settings tight = settings_for(kinetics::Method::cvode);
  tight.relative_tolerance = 1e-10;
  tight.absolute_tolerance = 1e-20;
  tight.batch_size = 1;
  advance_cells(*kinetics::make_chemistry(m.model, MemorySpace::host), tight, states, duration);
  return states;
}

// Integrates an impossible case between two sound ones. `cause` is part of the message for it.
inline void expect_a_case_to_fail_alone(const Loaded& m, const kinetics::Settings& settings,
                                        const std::string& cause) {
  const std::vector<kinetics::Outcome> outcomes =
      ignite(*m.chemistry, settings,
             {hydrogen(m, 1500, 1e-4), hydrogen(m, 1e200, 1e-4), hydrogen(m, 400, 1e-4)})
          .outcomes;
  EXPECT_GT(outcomes[0].ignition_delay, 0);
  EXPECT_THAT(outcomes[1].error, HasSubstr(cause));
  EXPECT_FALSE(outcomes[1].abandoned);
  EXPECT_TRUE(std::isnan(outcomes[1].final_temperature));
  EXPECT_TRUE(std::isnan(outcomes[2].ignition_delay));
  EXPECT_NEAR(outcomes[2].final_temperature, 400, 1e-6);
}

// Integrates every `stride`-th of the 24 cases in a file of Cantera's ignitions.
inline kinetics::Statistics expect_canteras_ignitions(const Loaded& m, const std::string& path,
                                                      const kinetics::Settings& settings,
                                                      std::size_t stride = 1) {
  SCOPED_TRACE(path);
  const support::CsvTable table(path);
  EXPECT_EQ(table.rows(), 24);
  std::vector<kinetics::Case> cases;
  for (std::size_t row = 0; row < table.rows(); row += stride) {
    cases.push_back({table.number(row, "T0"), table.number(row, "P0"),
                     m.mechanism.mole_fractions(table.text(row, "X0")),
                     table.number(row, "t_end")});
  }
  const auto [outcomes, statistics] = ignite(*m.chemistry, settings, cases);
  for (std::size_t row = 0; row < table.rows(); row += stride) {
    const kinetics::Outcome& outcome = outcomes[row / stride];
    EXPECT_EQ(outcome.error, "") << row;
    EXPECT_NEAR(outcome.ignition_delay / table.number(row, "ignition_delay"), 1, 1e-3) << row;
    EXPECT_NEAR(outcome.final_temperature, table.number(row, "T_end"), 0.5) << row;
  }
  return statistics;
}

}  // namespace tests
