#include "chemistry/kpp/species_table.hpp"

#include "chemistry/kpp/limits.hpp"

namespace sungpu::kinetics::kpp {

bool is_dummy(std::string_view name) {
  return equal_ignoring_case(name, "hv") || equal_ignoring_case(name, "prod");
}

SpeciesTable::SpeciesTable(const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    if (statement.section == Section::set_variable || statement.section == Section::set_fixed) {
      read_change_of_kind(statement);
    } else {
      read_definition(statement);
    }
  }
}

std::optional<int> SpeciesTable::find(std::string_view name) const {
  const auto found = index_.find(lowercase(name));
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

int SpeciesTable::declare(std::string_view name, bool fixed, const Place& place) {
  if (!is_name(name)) {
    place.fail(
        "'{}' is not a name: a name has ASCII letters, digits and underscores, and does not start "
        "with a digit",
        name);
  }
  if (is_dummy(name)) place.fail("'{}' is KPP's dummy species, and cannot be declared", name);
  const auto [entry, is_new] = index_.emplace(lowercase(name), size());
  if (!is_new) {
    const DeclaredSpecies& first = species_[entry->second];
    place.fail("the species '{}' is already declared, as '{}' at {}:{}", name, first.name,
               *first.place.path, first.place.line);
  }
  species_.push_back({std::string(name), place});
  species_.back().fixed = fixed;
  return entry->second;
}

// The atoms after the equals sign only serve KPP's check of the balance, so they are skipped.
void SpeciesTable::read_definition(const Statement& statement) {
  const std::string_view text = statement.text;
  const std::size_t equals = text.find('=');
  if (equals != std::string_view::npos) {
    if (text.find_first_of("=:", equals + 1) != std::string_view::npos) {
      statement.place.fail("cannot read the species '{}': a semicolon or #EQUATIONS is missing",
                           text);
    }
    // Some exports of the Master Chemical Mechanism declare the empty product in this way.
    if (equals == 0 && equal_ignoring_case(trimmed(text.substr(1)), "ignore")) {
      return;
    }
  }
  declare(trimmed(text.substr(0, equals)), statement.section == Section::define_fixed,
          statement.place);
}

void SpeciesTable::read_change_of_kind(const Statement& statement) {
  const bool fixed = statement.section == Section::set_fixed;
  const std::string name = lowercase(statement.text);
  if (name == "all_spec" || name == "var_spec" || name == "fix_spec") {
    if (++generic_names_ > kMostGenericNames) {
      statement.place.fail("ALL_SPEC, VAR_SPEC and FIX_SPEC exceed the limit of {} uses",
                           kMostGenericNames);
    }
    for (DeclaredSpecies& species : species_) {
      if (name == "all_spec" || species.fixed == (name == "fix_spec")) species.fixed = fixed;
    }
    return;
  }
  const std::optional<int> index = find(name);
  if (!index) statement.place.fail("the species '{}' has not been declared", statement.text);
  species_[*index].fixed = fixed;
}

}  // namespace sungpu::kinetics::kpp
