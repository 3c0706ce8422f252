#include "chemistry/reader/known_fields.hpp"

#include <algorithm>
#include <cstddef>

namespace sungpu::kinetics {
namespace {

// Returns the name in lower case, without the marks that separate its words. A plural in "ies"
// becomes the singular, from which it differs by too many letters to count as a slip.
std::string letters_of(std::string_view name) {
  std::string letters = lowercase(name);
  const auto separates = [](char c) { return c == '-' || c == '_' || c == ' '; };
  letters.erase(std::remove_if(letters.begin(), letters.end(), separates), letters.end());
  const std::size_t stem = letters.size() - std::min<std::size_t>(letters.size(), 3);
  return letters.substr(stem) == "ies" ? letters.substr(0, stem) + "y" : letters;
}

// Returns whether at most `slips` typing errors turn one text into the other. An error adds, drops
// or replaces a letter, or swaps two neighbours.
// NOLINTNEXTLINE(misc-no-recursion): the depth is at most `slips`
bool within_slips(std::string_view a, std::string_view b, int slips) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return a.size() + b.size() <= static_cast<std::size_t>(slips);
  if (slips == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return within_slips(a.substr(1), b, slips - 1) || within_slips(a, b.substr(1), slips - 1) ||
         within_slips(a.substr(1), b.substr(1), slips - 1) ||
         (swapped && within_slips(a.substr(2), b.substr(2), slips - 1));
}

// Many ordinary words are one letter away from a short name, as `date` is from `data`. So a short
// name tolerates a slip only if it is `awaited`: the map could have that field, but does not.
int tolerated_slips(std::string_view known, bool awaited) {
  return known.size() >= 9 ? 2 : known.size() >= 5 || awaited ? 1 : 0;
}

bool is_among(const FieldNames& names, const std::string& name) {
  return std::any_of(names.begin(), names.end(),
                     [&](auto known) { return equal_ignoring_case(known, name); });
}

}  // namespace

void check_known_fields(const Node& node, const FieldNames& used, const FieldNames& foreign,
                        const std::string& owner) {
  const auto fields = node.fields();
  FieldNames given;
  for (const auto& field : fields) {
    if (is_among(used, field.first)) given.emplace_back(field.first);
  }
  for (const auto& [name, value] : fields) {
    if (is_among(used, name)) continue;
    if (is_among(foreign, name)) value.fail("the field '{}' has no meaning in {}", name, owner);
    const std::string letters = letters_of(name);
    for (const FieldNames* names : {&used, &foreign}) {
      for (const std::string_view known : *names) {
        const bool awaited = names == &used && !is_among(given, std::string(known));
        if (within_slips(letters, letters_of(known), tolerated_slips(known, awaited))) {
          value.fail("the field '{}' looks like a misspelling of '{}'; correct or rename it", name,
                     known);
        }
      }
    }
  }
}

}  // namespace sungpu::kinetics
