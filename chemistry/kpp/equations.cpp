#include "chemistry/kpp/equations.hpp"

#include <cmath>

#include "chemistry/kpp/limits.hpp"

namespace sungpu::kinetics::kpp {
namespace {

// Returns whether a rate expression has run on into the next equation, whose colon it then holds.
// A colon of the expression's own stands in brackets, as in k(1:2), or answers a question mark.
bool hides_an_equation(std::string_view rate) {
  int depth = 0;
  int questions = 0;
  for (const char c : rate) {
    if (c == '(' || c == '[') ++depth;
    if (c == ')' || c == ']') --depth;
    if (depth > 0) continue;
    if (c == '?') ++questions;
    if (c == ':' && --questions < 0) return true;
  }
  return depth != 0 && rate.find(':') != std::string_view::npos;
}

// Removes the label from the front of the text, and returns it.
std::string take_label(std::string_view& text, const Place& place) {
  if (text[0] != '<') return "";
  const std::size_t end = text.find_first_of("<>=", 1);
  if (end == std::string_view::npos || text[end] != '>') {
    place.fail("the label in '{}' has no closing >", text);
  }
  const std::string_view label = trimmed(text.substr(1, end - 1));
  if (label.find(kForeignByte) != std::string_view::npos) {
    place.fail("the label '{}' has a character that is not printable ASCII", label);
  }
  text.remove_prefix(end + 1);
  return std::string(label);
}

// KPP cuts a fractional coefficient down to a whole order in the rate, but not in the Jacobian.
// Since that is hardly what an author means, such reactants are refused.
void check_orders(const Equation& equation, const Place& place) {
  double molecules = 0;
  for (const auto& [species, order] : equation.left) {
    if (order < 0 || order != std::floor(order)) {
      place.fail(
          "a reactant of '{}' has the coefficient {}, which cannot be its order; write consumption "
          "that does not affect the rate as a negative product",
          equation.text, order);
    }
    molecules += order;
  }
  if (molecules > kMostReactants) {
    place.fail("'{}' exceeds the limit of {} reacting molecules", equation.text, kMostReactants);
  }
}

}  // namespace

Equation read_equation(const Statement& statement, SumReader& sums) {
  const Place& place = statement.place;
  std::string_view text = statement.text;
  Equation equation;
  equation.label = take_label(text, place);

  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    place.fail("the equation '{}' lacks the colon before its rate", statement.text);
  }
  const bool runs_on = hides_an_equation(text.substr(colon + 1));
  text = trimmed(text.substr(0, colon));
  if (runs_on) place.fail("a semicolon is missing after the rate of '{}'", text);
  equation.text = text;

  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals != text.rfind('=')) {
    place.fail("the equation '{}' needs exactly one =", text);
  }
  if (text == "=") place.fail("the equation has no species");
  equation.left = sums.read(text.substr(0, equals), statement);
  equation.right = sums.read(text.substr(equals + 1), statement);
  check_orders(equation, place);
  return equation;
}

}  // namespace sungpu::kinetics::kpp
