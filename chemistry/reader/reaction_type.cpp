#include "chemistry/reader/reaction_type.hpp"

#include <map>
#include <optional>
#include <string_view>

namespace sungpu::kinetics {
namespace {

// Cantera infers the type of a surface reaction from its phase, so only its fields may betray it.
void refuse_surface_fields(const Node& reaction) {
  for (const char* key : {"sticking-coefficient", "sticking-species", "Motz-Wise",
                          "coverage-dependencies", "exchange-current-density-formulation"}) {
    if (const std::optional<Node> field = reaction.find(key)) {
      field->fail("the field '{}' belongs to surface chemistry, which is not supported", key);
    }
  }
}

[[noreturn]] void refuse_reaction_type(const Node& type) {
  const std::string name = lowercase(type.text());
  const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (mentions("interface") || mentions("sticking")) {
    type.fail("the reaction type '{}' belongs to surface chemistry, which is not supported",
              type.text());
  }
  if (mentions("plasma")) {
    type.fail("the reaction type '{}' belongs to plasma chemistry, which is not supported",
              type.text());
  }
  type.fail(
      "the reaction type '{}' is not supported: it is none of Cantera's built-in rate laws, and "
      "custom or extensible rates need code outside the file",
      type.text());
}

}  // namespace

ReactionType read_reaction_type(const Node& reaction, const std::string& otherwise) {
  static const std::map<std::string, RateLaw> kLaws{
      {"elementary", RateLaw::elementary},
      {"arrhenius", RateLaw::elementary},
      {"three-body", RateLaw::elementary},
      {"blowers-masel", RateLaw::elementary},
      {"falloff", RateLaw::falloff},
      {"lindemann", RateLaw::falloff},
      {"troe", RateLaw::falloff},
      {"sri", RateLaw::falloff},
      {"tsang", RateLaw::falloff},
      {"chemically-activated", RateLaw::chemically_activated},
      {"pressure-dependent-arrhenius", RateLaw::plog},
      {"chebyshev", RateLaw::chebyshev},
      {"linear-burke", RateLaw::linear_burke}};
  constexpr std::string_view kPrefix = "three-body-";
  std::string name = reaction.text("type", otherwise);
  const bool three_body = lowercase(name + "-").rfind(kPrefix, 0) == 0;
  if (three_body && name.size() > kPrefix.size()) name.erase(0, kPrefix.size());

  const auto law = kLaws.find(lowercase(name));
  if (law == kLaws.end()) refuse_reaction_type(reaction["type"]);
  refuse_surface_fields(reaction);
  return {name, law->second, three_body};
}

}  // namespace sungpu::kinetics
