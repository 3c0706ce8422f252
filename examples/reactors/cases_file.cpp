#include "reactors/cases_file.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "support/text.hpp"

namespace reactors {

using kinetics::Outcome;

std::vector<kinetics::Case> read_cases(const support::CsvTable& table,
                                       const kinetics::Mechanism& mechanism) {
  table.require_columns({"T0", "P0", "X0", "t_end"});
  std::vector<kinetics::Case> cases;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto positive = [&](const char* column, const char* unit) {
      const double value = table.number(row, column);
      if (value <= 0) {
        table.fail(row,
                   support::concat(column, " is ", value, " ", unit, ", but must be positive"));
      }
      return value;
    };
    try {
      cases.push_back({positive("T0", "K"), positive("P0", "Pa"),
                       mechanism.mole_fractions(table.text(row, "X0")), positive("t_end", "s")});
    } catch (const std::invalid_argument& error) {
      table.fail(row, support::concat("X0: ", error.what()));
    }
  }
  return cases;
}

std::string results_csv(const support::CsvTable& table, const std::vector<Outcome>& outcomes) {
  std::string text = support::csv_row({"T0", "P0", "X0", "t_end", "ignition_delay", "T_end"});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += support::csv_row({table.text(row, "T0"), table.text(row, "P0"), table.text(row, "X0"),
                              table.text(row, "t_end"),
                              support::format_number(outcomes[row].ignition_delay),
                              support::format_number(outcomes[row].final_temperature)});
  }
  return text;
}

std::vector<Outcome> read_reference(const support::CsvTable& table) {
  std::vector<Outcome> reference(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.text(row, "ignition_delay") != "nan") {
      reference[row].ignition_delay = table.number(row, "ignition_delay");
    }
    reference[row].final_temperature = table.number(row, "T_end");
  }
  return reference;
}

Deviation worst_deviation(const std::vector<Outcome>& outcomes,
                          const std::vector<Outcome>& reference) {
  const auto raise = [](double& worst, double error) {
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, std::abs(error));
  };
  Deviation worst;
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    if (!std::isnan(outcomes[k].ignition_delay) || !std::isnan(reference[k].ignition_delay)) {
      raise(worst.delay, outcomes[k].ignition_delay / reference[k].ignition_delay - 1);
    }
    raise(worst.temperature, outcomes[k].final_temperature - reference[k].final_temperature);
  }
  return worst;
}

}  // namespace reactors
