#include "chemistry/mechanism.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/text/text.hpp"

namespace sungpu::kinetics {

std::optional<int> Mechanism::find_species(std::string_view name) const {
  const int count = static_cast<int>(species.size());
  for (int k = 0; k < count; ++k) {
    if (species[k].name == name) return k;
  }
  std::optional<int> found;
  for (int k = 0; k < count; ++k) {
    if (!equal_ignoring_case(species[k].name, name)) continue;
    if (found) return std::nullopt;
    found = k;
  }
  return found;
}

std::size_t Mechanism::end_of_name(std::string_view composition, std::size_t start) const {
  std::size_t longest_name = 0;
  for (const Species& s : species) longest_name = std::max(longest_name, s.name.size());
  const std::string_view reach = composition.substr(0, start + longest_name + 1);
  std::size_t end = composition.find(':', start);
  for (std::size_t colon = end; colon != std::string_view::npos;
       colon = reach.find(':', colon + 1)) {
    if (find_species(trimmed(composition.substr(start, colon - start)))) end = colon;
  }
  return end;
}

// A species name may hold commas, so the name is read up to its colon. The amount that follows is
// read up to the next blank, comma or semicolon.
std::vector<double> Mechanism::mole_fractions(std::string_view composition) const {
  constexpr std::string_view kSeparators = " \t\r\n,;";
  constexpr auto kEnd = std::string_view::npos;
  std::vector<double> fractions(species.size(), 0);
  std::vector<bool> seen(species.size(), false);

  for (std::size_t at = 0; (at = composition.find_first_not_of(kSeparators, at)) != kEnd;) {
    const std::size_t colon = end_of_name(composition, at);
    const std::string_view name = trimmed(composition.substr(at, colon - at));
    if (colon == kEnd) throw std::invalid_argument(fmt::format("'{}' is not species:amount", name));
    const std::optional<int> k = find_species(name);
    if (!k) throw std::invalid_argument(fmt::format("phase {} has no species '{}'", phase, name));
    if (seen[*k]) throw std::invalid_argument(fmt::format("species {} is given twice", name));

    at = composition.find_first_of(kSeparators, composition.find_first_not_of(" \t", colon + 1));
    const std::string_view text = composition.substr(colon + 1, at - colon - 1);
    const std::optional<double> amount = parse_number(text);
    if (!amount || *amount < 0) {
      throw std::invalid_argument(
          fmt::format("the amount of {} is '{}', which is not a number of at least 0", name, text));
    }
    seen[*k] = true;
    fractions[*k] = *amount;
  }

  const double total = std::accumulate(fractions.begin(), fractions.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw std::invalid_argument(fmt::format("the amounts add up to {:g}", total));
  }
  for (double& fraction : fractions) fraction /= total;
  return fractions;
}

}  // namespace sungpu::kinetics
