// The KPP reader refuses a file properly, or returns a network that keeps its promises.
#include "chemistry/network.hpp"

#include <cmath>

#include "fuzz/fuzz.hpp"

namespace {

using fuzz::expect;

// A mechanism can include other files. Those outside our folder would make a finding unrepeatable.
// Only a path with a slash can name such a file.
bool may_leave_the_folder(std::string_view text) {
  const std::string lower = sungpu::lowercase(text);
  if (lower.find("include") == std::string::npos && lower.find("model") == std::string::npos) {
    return false;
  }
  return text.find('/') != std::string_view::npos;
}

void check(const kinetics::Network& network) {
  const int species = static_cast<int>(network.species.size());
  expect(network.variable > 0 && network.fixed() >= 0, "some species are variable");
  expect(static_cast<int>(network.is_counter.size()) == network.variable, "counters are marked");
  for (const kinetics::NetworkReaction& reaction : network.reactions) {
    for (const int reactant : reaction.reactants) {
      expect(reactant >= 0 && reactant < species, "reactants are species");
      expect(reactant >= network.variable || !network.is_counter[reactant],
             "no rate depends on a counter");
    }
    for (const auto& [index, amount] : reaction.change) {
      expect(index >= 0 && index < network.variable, "only variable species change");
      expect(std::isfinite(amount) && amount != 0, "changes are finite and not zero");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = fuzz::as_text(data, size);
  if (may_leave_the_folder(text)) return 0;
  const auto network = fuzz::unless_refused(
      fuzz::save("m.kpp", text), [](const auto& path) { return kinetics::read_network(path); });
  if (!network) return 0;
  check(*network);
  const std::vector<std::string> backwards(network->species.rend() - network->variable,
                                           network->species.rend());
  check(network->reordered(network->order_of(backwards)));
  return 0;
}
