#include "chemistry/kpp/sums.hpp"

#include <algorithm>
#include <cmath>

#include "chemistry/kpp/limits.hpp"

namespace sungpu::kinetics::kpp {
namespace {

// Removes `symbol` and the blanks around it from the front of the text, if it is there.
bool take_symbol(std::string_view& text, char symbol) {
  text = trimmed(text);
  if (text.empty() || text[0] != symbol) return false;
  text = trimmed(text.substr(1));
  return true;
}

std::size_t end_of_run(std::string_view text, std::size_t start, std::string_view characters) {
  return std::min(text.find_first_not_of(characters, start), text.size());
}

}  // namespace

void SumReader::count_terms(std::size_t terms, const Place& place) {
  if ((terms_ += terms) > kMostTerms) {
    place.fail("the equations and families exceed the limit of {} terms", kMostTerms);
  }
}

// Returns whether the text begins with a known name, after which the term ends.
bool SumReader::starts_with_last_name_of_term(std::string_view text) const {
  const std::string_view name = leading_word(text);
  std::string_view rest = trimmed(text.substr(name.size()));
  return (is_dummy(name) || species_->find(name)) &&
         (rest.empty() || take_symbol(rest, '+') || take_symbol(rest, '-'));
}

// Without a blank after the number, an E or a D may begin either an exponent or a name, as in
// 2E1O2. KPP sees an exponent after an E in an equation, and a name otherwise. Its reading wins
// whenever it leads to a declared species, so that every file that KPP accepts keeps its meaning.
std::size_t SumReader::coefficient_length(std::string_view term, Section section) const {
  const std::size_t mantissa = end_of_run(term, 0, "0123456789.");
  const std::string letter = lowercase(term.substr(mantissa, 1));
  if (mantissa == 0 || (letter != "e" && letter != "d")) return mantissa;
  const std::string_view sign = term.substr(mantissa + 1, 1);
  const std::size_t digits = mantissa + (sign == "+" || sign == "-" ? 2 : 1);
  const std::size_t whole = end_of_run(term, digits, "0123456789");
  if (whole == digits) return mantissa;

  std::string_view after_exponent = term.substr(whole);
  take_symbol(after_exponent, '*');
  if (!starts_with_last_name_of_term(after_exponent)) {
    // The choice here only decides which name an error reports, unless the short reading is valid.
    const bool name_follows_blank =
        term.substr(whole, 1) == " " && !after_exponent.empty() && starts_name(after_exponent[0]);
    return name_follows_blank ? whole : mantissa;
  }
  if (letter == "e" && section == Section::equations) return whole;
  return starts_with_last_name_of_term(term.substr(mantissa)) ? mantissa : whole;
}

Amounts SumReader::read(std::string_view sum, const Statement& statement) {
  const auto refuse = [&](const std::string& cause) {
    const bool foreign = sum.find(kForeignByte) != std::string_view::npos;
    statement.place.fail("cannot read '{}': {}", statement.text,
                         foreign ? "it has a character that is not printable ASCII" : cause);
  };
  Amounts amounts;
  std::string_view rest = trimmed(sum);
  for (bool first = true; !rest.empty(); first = false) {
    count_terms(1, statement.place);
    const bool plus = take_symbol(rest, '+');
    const bool minus = take_symbol(rest, '-');
    if (!first && !plus && !minus) refuse(fmt::format("+ or - is missing before '{}'", rest));

    double coefficient = 1;
    if (const std::size_t length = coefficient_length(rest, statement.section); length > 0) {
      const std::optional<double> number = parse_number(rest.substr(0, length));
      if (!number || *number > kMostCoefficient) {
        refuse(fmt::format("'{}' is not a number within the limit of {}", rest.substr(0, length),
                           kMostCoefficient));
      }
      coefficient = *number;
      rest.remove_prefix(length);
      take_symbol(rest, '*');
    }

    const std::string_view name = leading_word(rest);
    if (!is_name(name)) {
      refuse(rest.empty() ? "a species is missing after the last sign or number"
                          : fmt::format("a species is expected at '{}'", rest));
    }
    rest.remove_prefix(name.size());
    if (take_symbol(rest, '*')) refuse(fmt::format("the coefficient '{}' is not a number", name));
    if (is_dummy(name)) continue;
    const std::optional<int> index = species_->find(name);
    if (!index) refuse(fmt::format("the species '{}' is not declared", name));
    amounts[*index] += minus ? -coefficient : coefficient;
  }
  return amounts;
}

double net_amount(double gained, double lost) {
  constexpr double kRounding = 1e-13;
  const double net = gained - lost;
  return std::abs(net) <= kRounding * std::abs(lost) ? 0 : net;
}

}  // namespace sungpu::kinetics::kpp
