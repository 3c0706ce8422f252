// Rates and Jacobians against Cantera's.
#include <algorithm>
#include <cmath>

#include "common/loaded.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using kinetics::JacobianKind;
using support::CsvTable;

// Reads the states from a file of rates, which has one row for each species of each state.
std::vector<double> states_of_rates_file(const CsvTable& table, std::size_t species) {
  std::vector<double> states;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    states.push_back(table.number(row, "concentration"));
    if (row % species == species - 1) states.push_back(table.number(row, "T"));
  }
  return states;
}

class Model : public DeviceVectorTest {
 protected:
  template <class Member>
  std::vector<double> evaluate(const Loaded& m, Member what, std::size_t width,
                               const std::vector<double>& states, double time_scale) const {
    const std::size_t count = states.size() / m.n();
    const support::Vector y = vector(states);
    const support::Vector scale = vector(std::vector<double>(count, time_scale));
    const support::Vector out = poisoned(count * width);
    (*m.chemistry.*what)(
        {static_cast<int>(count), support::data_of(y.get()), support::data_of(scale.get())},
        support::data_of(out.get()));
    return values_of(out.get());
  }

  std::vector<double> rates(const Loaded& m, const std::vector<double>& states,
                            double time_scale = 1) const {
    return evaluate(m, &kinetics::Chemistry::rates, m.n(), states, time_scale);
  }

  System jacobians(const Loaded& m, const std::vector<double>& states,
                   double time_scale = 1) const {
    return {static_cast<int>(states.size() / m.n()),
            static_cast<int>(m.n()),
            {m.model.row_start.begin(), m.model.row_start.end()},
            {m.model.column.begin(), m.model.column.end()},
            evaluate(m, &kinetics::Chemistry::jacobian, m.model.size.entries, states, time_scale)};
  }

  // A net rate is a difference of large terms, so its error is measured against the gross rate.
  void expect_canteras_rates(const Loaded& m, const std::string& path) const {
    SCOPED_TRACE(path);
    const CsvTable table(path);
    const std::size_t species = m.n() - 1;
    const std::vector<double> actual = rates(m, states_of_rates_file(table, species));
    ASSERT_EQ(table.rows(), 4 * species);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double* cell = &actual[row / species * m.n()];
      ASSERT_EQ(m.mechanism.species[row % species].name, table.text(row, "species"));
      EXPECT_NEAR(cell[row % species], table.number(row, "net_rate"),
                  1e-9 * table.number(row, "gross_rate"))
          << row;
      EXPECT_NEAR(cell[species] / table.number(row, "dTdt"), 1, 1e-9) << row;
    }
  }

  // The error in entry (i, j) is multiplied by y_j, and measured against the largest |J_ij y_j| in
  // its row.
  static void expect_near(const System& actual, const System& expected,
                          const std::vector<double>& states, double tolerance) {
    const std::size_t n = actual.n;
    for (int b = 0; b < actual.blocks; ++b) {
      std::vector<double> difference(n * n);
      std::vector<double> size(n, 1e-200);
      const double* y = &states[b * n];
      actual.for_each_slot([&](int i, int j, std::size_t k) {
        difference[i * n + j] = actual.values[b * actual.nnz() + k];
      });
      expected.for_each_slot([&](int i, int j, std::size_t k) {
        const double value = expected.values[b * expected.nnz() + k];
        difference[i * n + j] -= value;
        size[i] = std::max(size[i], std::abs(value * y[j]));
      });
      for (std::size_t k = 0; k < n * n; ++k) {
        ASSERT_LE(std::abs(difference[k] * y[k % n]), tolerance * size[k / n])
            << "state " << b << ", entry " << k / n << ", " << k % n;
      }
    }
  }

  void expect_jacobian_of_differences(const Loaded& m, const std::string& rates_path) const {
    SCOPED_TRACE(rates_path);
    const std::size_t n = m.n();
    const std::size_t species = m.model.size.species;
    std::vector<double> states = states_of_rates_file(CsvTable(rates_path), species);
    for (std::size_t at = species; m.model.size.expands() && at < states.size(); at += n) {
      states.insert(states.begin() + static_cast<std::ptrdiff_t>(at), 1.7);
    }
    // The factor moves the temperatures away from the ends of the NASA fits' ranges.
    for (double& value : states) value = 1.013 * std::max(value, 1e-9);
    System expected = full_system(4, static_cast<int>(n), {});
    for (std::size_t j = 0; j < n; ++j) {
      const auto moved = [&](double factor) {
        std::vector<double> y = states;
        for (std::size_t k = j; k < y.size(); k += n) y[k] *= factor;
        return rates(m, y, 3);
      };
      const std::vector<double> up = moved(1 + 1e-6);
      const std::vector<double> down = moved(1 - 1e-6);
      for (std::size_t k = 0; k < up.size(); ++k) {
        expected.values[k * n + j] = (up[k] - down[k]) / (2e-6 * states[k / n * n + j]);
      }
    }
    expect_near(jacobians(m, states, 3), expected, states, 1e-7);
  }
};

TEST_P(Model, TheCarriedMechanismsGiveCanterasRates) {
  for (const std::string name : {"h2o2", "gri30"}) {
    expect_canteras_rates({GetParam(), carried_file(name + ".yaml")},
                          carried_file(name + "_rates.csv"));
  }
}

TEST_P(Model, EveryRateLawGivesCanterasRatesAndTheirDerivatives) {
  using kinetics::ReactorKind;
  for (const std::string name : {"rate_laws", "more_laws"}) {
    const std::string stem = project_file("tests/chemistry/data/" + name);
    expect_canteras_rates({GetParam(), stem + ".yaml"}, stem + "_rates.csv");
    for (const ReactorKind reactor : {ReactorKind::constant_volume, ReactorKind::constant_pressure,
                                      ReactorKind::constant_volume_and_enthalpy}) {
      SCOPED_TRACE(static_cast<int>(reactor));
      expect_jacobian_of_differences({GetParam(), stem + ".yaml", "", JacobianKind::exact, reactor},
                                     stem + "_rates.csv");
    }
  }
}

TEST_P(Model, ConstantPressureAddsOneRowAndColumnToTheJacobian) {
  const std::string path = carried_file("gri30.yaml");
  for (const JacobianKind kind : {JacobianKind::approximate, JacobianKind::exact}) {
    const Loaded fixed(GetParam(), path, "", kind);
    const Loaded m(GetParam(), path, "", kind, kinetics::ReactorKind::constant_pressure);
    EXPECT_EQ(m.model.size.entries, fixed.model.size.entries + 2 * m.n() - 1);
    if (kind == JacobianKind::exact)
      expect_jacobian_of_differences(m, carried_file("gri30_rates.csv"));
  }
}

// At moderate temperatures, reverse rates come from products that would overflow at others. A model
// with no such range takes the safe way everywhere. Each state holds few species, so that a rate
// that is wrongly lost or infinite is not hidden behind a larger one.
TEST_P(Model, BothWaysToReverseRatesAgreeFromColdToHot) {
  for (const std::string& path :
       {carried_file("gri30.yaml"), project_file("tests/chemistry/data/rate_laws.yaml")}) {
    const Loaded m(GetParam(), path);
    EXPECT_LT(m.model.size.coldest_moderate, 300);
    Loaded safe(GetParam(), path);
    safe.model.size.hottest_moderate = safe.model.size.coldest_moderate = 1;
    safe.chemistry = kinetics::make_chemistry(safe.model, GetParam());
    std::vector<double> states;
    for (const kinetics::Reaction& reaction : m.mechanism.reactions) {
      for (const double kelvin : {40.0, 0.99 * m.model.size.coldest_moderate,
                                  1.001 * m.model.size.coldest_moderate, 1000.0, 6000.0}) {
        states.resize(states.size() + m.n());
        for (const auto& product : reaction.products)
          states[states.size() - m.n() + product.first] = 1e-9;
        states.back() = kelvin;
      }
    }
    const std::vector<double> actual = rates(m, states), expected = rates(safe, states);
    for (std::size_t first = 0; first < states.size(); first += m.n()) {
      double largest = 1e-60;
      for (std::size_t k = 0; k + 1 < m.n(); ++k)
        largest = std::max(largest, std::abs(expected[first + k]));
      for (std::size_t k = first; k + 1 < first + m.n(); ++k) {
        ASSERT_NEAR(actual[k], expected[k], 1e-10 * largest) << path << ", state " << first / m.n();
      }
    }
  }
}

TEST_P(Model, PublishedMechanismsGiveCanterasRates) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    expect_canteras_rates({GetParam(), p}, outside_file("reference/" + p.name + "_rates.csv"));
  }
  for (const std::string name : {"chemically-activated-reaction", "explicit-third-bodies", "frac",
                                 "pdep-test", "sri-falloff"}) {
    const std::string stem = outside_file("rate-laws/" + name);
    const Loaded m(GetParam(), stem + ".yaml");
    expect_canteras_rates(m, stem + "_rates.csv");
    expect_jacobian_of_differences(m, stem + "_rates.csv");
  }
}

// Cantera's derivatives by concentration are analytic; those by temperature are differences.
TEST_P(Model, PublishedMechanismsGiveCanterasJacobians) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const Published& p : published_mechanisms()) {
    for (const JacobianKind kind : {JacobianKind::exact, JacobianKind::approximate}) {
      const std::string name = p.name + (kind == JacobianKind::exact ? "" : "_approx");
      SCOPED_TRACE(name);
      const Loaded m(GetParam(), p, kind);
      const CsvTable table(outside_file("jacobians/" + p.name + "_states.csv"));
      std::vector<double> states;
      for (std::size_t row = 0; row < table.rows(); ++row) {
        for (const kinetics::Species& s : m.mechanism.species) {
          states.push_back(table.number(row, s.name));
        }
        states.push_back(table.number(row, "T"));
      }
      const System expected = JacobianSamples(outside_file("jacobians/" + name + ".bin")).jacobians;
      const System actual = jacobians(m, states);
      EXPECT_EQ(actual.indices, expected.indices);
      expect_near(actual, expected, states, 1e-6);
    }
  }
}

TEST_P(Model, ACellsResultDoesNotDependOnItsBatch) {
  const Loaded m(GetParam(), carried_file("gri30.yaml"));
  const std::vector<double> few =
      states_of_rates_file(CsvTable(carried_file("gri30_rates.csv")), m.n() - 1);
  std::vector<double> many(4301 * m.n());
  for (std::size_t k = 0; k < many.size(); ++k) many[k] = few[k % few.size()];
  const auto expect_repeats = [](const std::vector<double>& all,
                                 const std::vector<double>& period) {
    for (std::size_t k = 0; k < all.size(); ++k) ASSERT_EQ(all[k], period[k % period.size()]) << k;
  };
  expect_repeats(rates(m, many), rates(m, few));
  expect_repeats(jacobians(m, many).values, jacobians(m, few).values);
}

TEST_P(Model, TheDenseJacobianHasTheSparseOnesEntriesAndWritesNoOthers) {
  const Loaded m(GetParam(), carried_file("gri30.yaml"));
  const std::size_t n = m.n();
  const std::vector<double> states =
      states_of_rates_file(CsvTable(carried_file("gri30_rates.csv")), n - 1);
  const System sparse = jacobians(m, states, 2);
  std::vector<double> expected(sparse.blocks * n * n, NAN);
  for (std::size_t b = 0; b < states.size() / n; ++b) {
    sparse.for_each_slot([&](int i, int j, std::size_t k) {
      expected[(b * n + j) * n + i] = sparse.values[b * sparse.nnz() + k];
    });
  }
  EXPECT_THAT(evaluate(m, &kinetics::Chemistry::dense_jacobian, n * n, states, 2),
              testing::Pointwise(testing::NanSensitiveDoubleEq(), expected));
}

TEST_P(Model, AColdCellWithoutRadicalsHasFiniteRatesAndJacobian) {
  for (const std::string& path :
       {carried_file("gri30.yaml"), project_file("tests/chemistry/data/rate_laws.yaml")}) {
    const Loaded m(GetParam(), path);
    std::vector<double> state(m.n());
    state[m.n() - 2] = 0.04;
    state.back() = 100;
    const auto finite =
        testing::Each(testing::Truly([](double value) { return std::isfinite(value); }));
    EXPECT_THAT(rates(m, state), finite);
    EXPECT_THAT(jacobians(m, state).values, finite);
  }
}

ON_BOTH_BACKENDS(Model);

}  // namespace
}  // namespace tests
