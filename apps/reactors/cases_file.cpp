#include "reactors/cases_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "core/text/text.hpp"

namespace reactors {

using kinetics::Outcome;

namespace {

constexpr std::string_view kSeparators = " \t\n,;";
constexpr auto kEnd = std::string_view::npos;

// Returns the species if the text starts with its name and a colon, as in "O2:".
std::optional<int> leading_species(std::string_view text, const kinetics::Mechanism& mechanism) {
  const std::size_t colon = mechanism.end_of_name(text, 0);
  if (colon == kEnd) return std::nullopt;
  return mechanism.find_species(sungpu::trimmed(text.substr(0, colon)));
}

// Returns the row's initial composition, the column X0, with decimal points in place of decimal
// commas. In "H2:0,5 O2:1" the comma is decimal. In "H2:1,2-C4H8:1" it is not, because it precedes
// a species whose name starts with a digit.
std::string composition(const support::CsvTable& table, std::size_t row,
                        const kinetics::Mechanism& mechanism) {
  constexpr std::string_view kDigits = "0123456789";
  std::string result = table.text(row, "X0");
  const std::string_view text = table.text(row, "X0");
  for (std::size_t at = 0; (at = text.find_first_not_of(kSeparators, at)) != kEnd;) {
    const std::size_t colon = mechanism.end_of_name(text, at);
    if (colon == kEnd) break;
    const std::size_t start = text.find_first_not_of(" \t", colon + 1);
    at = text.find_first_of(kSeparators, start);
    const std::size_t comma = text.find_first_not_of(kDigits, start);
    if (comma == kEnd || text[comma] != ',') continue;
    if (text.substr(comma + 1, 1).find_first_of(kDigits) == kEnd) continue;
    if (leading_species(text.substr(comma + 1), mechanism)) continue;

    const std::size_t end = text.find_first_of(" \t\n,;:", comma + 1);
    if (end != kEnd && text[end] == ':') continue;  // an unknown species, reported later
    at = end;
    const std::string_view amount = text.substr(start, end - start);
    result.replace(start, amount.size(), table.with_decimal_point(row, "X0", amount));
  }
  return result;
}

// Returns whether the composition X0 seems to have been cut at an unquoted separator, so that its
// remainder lies in the next columns. `rest` is the text there, and `fractions` is what X0 itself
// gave. Text in an unnamed column counts as a remainder if it starts with a number or with
// name:number. A named column may hold a composition of its own, so its text counts only if it
// starts with a species that X0 lacks.
bool is_cut(const support::CsvTable::Sequel& rest, const std::vector<double>& fractions,
            const kinetics::Mechanism& mechanism) {
  const std::string_view text = rest.text;
  if (rest.has_name) {
    const std::optional<int> k = leading_species(text, mechanism);
    return k && fractions[*k] == 0;
  }
  const auto is_number_at = [&](std::size_t start) {
    const std::string_view from = sungpu::trimmed(text.substr(start));
    return sungpu::parse_number(from.substr(0, from.find_first_of(kSeparators))).has_value();
  };
  const std::size_t colon = mechanism.end_of_name(text, 0);
  return is_number_at(0) || (colon != kEnd && is_number_at(colon + 1));
}

}  // namespace

support::CsvTable open_cases(const std::string& path) {
  return support::CsvTable(path, {"T0", "P0", "X0", "t_end"},
                           {"ignition_delay", "T_end", "steepest_rise"});
}

std::vector<kinetics::Case> read_cases(const support::CsvTable& table,
                                       const kinetics::Mechanism& mechanism) {
  std::vector<kinetics::Case> cases;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto positive = [&](const char* column, const char* unit) {
      const double value = table.number(row, column);
      if (value <= 0) {
        table.fail(row, fmt::format("{} is {:g} {}, but must be positive", column, value, unit));
      }
      return value;
    };
    try {
      cases.push_back({positive("T0", "K"), positive("P0", "Pa"),
                       mechanism.mole_fractions(composition(table, row, mechanism)),
                       positive("t_end", "s")});
    } catch (const std::invalid_argument& error) {
      table.fail(row, fmt::format("X0: {}", error.what()));
    }
    if (is_cut(table.sequel(row, "X0"), cases.back().mole_fractions, mechanism)) {
      table.refuse_cut_field(row, "X0");
    }
  }
  return cases;
}

std::string results_csv(const support::CsvTable& table, const kinetics::Mechanism& mechanism,
                        const std::vector<Outcome>& outcomes) {
  std::string text =
      support::csv_row({"T0", "P0", "X0", "t_end", "ignition_delay", "T_end", "steepest_rise"});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto numeral = [&](const char* column) {
      return table.with_decimal_point(row, column, table.text(row, column));
    };
    text +=
        support::csv_row({numeral("T0"), numeral("P0"), composition(table, row, mechanism),
                          numeral("t_end"), sungpu::shortest_numeral(outcomes[row].ignition_delay),
                          sungpu::shortest_numeral(outcomes[row].final_temperature),
                          sungpu::shortest_numeral(outcomes[row].steepest_rise)});
  }
  return text;
}

std::vector<Outcome> read_reference(const support::CsvTable& table) {
  std::vector<Outcome> reference(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!sungpu::equal_ignoring_case(table.text(row, "ignition_delay"), "nan")) {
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
