#include "chemistry/reader/rate_multipliers.hpp"

#include <cmath>
#include <optional>

namespace sungpu::kinetics {
namespace {

double read_multiplier(const Node& value) {
  if (value.number() < 0) value.fail("a rate multiplier cannot be negative");
  return value.number();
}

// Multiplies the reaction's rate by `multiplier`. For a falloff rate it scales both the
// low-pressure and the high-pressure limit, so that their ratio does not change.
void scale(Reaction& reaction, double multiplier, const Node& where) {
  const auto scale_term = [&](Arrhenius& term) {
    term.a *= multiplier;
    if (!std::isfinite(term.a)) where.fail("the rate of {} is out of range", reaction.source);
  };
  const auto scale_rate = [&](Rate& rate) {
    scale_term(rate.rate);
    scale_term(rate.low_pressure);
    for (PlogTerm& term : rate.plog) scale_term(term.rate);
    if (rate.law == RateLaw::chebyshev) rate.chebyshev.coefficients[0][0] += std::log10(multiplier);
  };
  scale_rate(reaction);
  for (Rate& rate : reaction.burke_rates) scale_rate(rate);
}

}  // namespace

void apply_rate_multipliers(const Node& phase, std::vector<Reaction>& reactions) {
  const std::optional<Node> field = phase.find("rate-multipliers");
  if (!field) return;
  const std::optional<Node> fallback = field->find("default");
  std::vector<double> multipliers(reactions.size(), fallback ? read_multiplier(*fallback) : 1);
  for (const auto& [key, value] : field->fields()) {
    if (equal_ignoring_case(key, "default")) continue;
    const double index = parse_number(key).value_or(-1);
    if (index < 0 || index != std::floor(index) || index >= static_cast<double>(reactions.size())) {
      value.fail(
          "a rate multiplier is for '{}', which is neither 'default' nor one of the {} reactions, "
          "counted from 0",
          key, reactions.size());
    }
    multipliers[static_cast<std::size_t>(index)] = read_multiplier(value);
  }

  for (std::size_t r = 0; r < reactions.size(); ++r) {
    reactions[r].switched_off = multipliers[r] == 0;
    if (!reactions[r].switched_off) scale(reactions[r], multipliers[r], *field);
  }
}

}  // namespace sungpu::kinetics
