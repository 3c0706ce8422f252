// The species that a KPP mechanism declares, whether or not a reaction uses them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "chemistry/kpp/statement.hpp"

namespace sungpu::kinetics::kpp {

// Returns whether a name is hv or PROD, which may stand in an equation but are not species.
bool is_dummy(std::string_view name);

struct DeclaredSpecies {
  std::string name;
  Place place;
  bool fixed = false;
  bool counter = false;
};

class SpeciesTable {
 public:
  // Carries out the statements of #DEFVAR, #DEFFIX, #SETVAR and #SETFIX in their order.
  explicit SpeciesTable(const std::vector<Statement>& statements);

  int size() const { return static_cast<int>(species_.size()); }
  const DeclaredSpecies& operator[](int index) const { return species_[index]; }
  DeclaredSpecies& operator[](int index) { return species_[index]; }

  std::optional<int> find(std::string_view name) const;

  // Adds a species and returns its index.
  int declare(std::string_view name, bool fixed, const Place& place);

 private:
  void read_definition(const Statement& statement);
  void read_change_of_kind(const Statement& statement);

  std::vector<DeclaredSpecies> species_;
  std::unordered_map<std::string, int> index_;  // by the name in lower case
  std::size_t generic_names_ = 0;
};

}  // namespace sungpu::kinetics::kpp
