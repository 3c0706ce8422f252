// Looks up the species of a phase by the names that its reactions may use for them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

class SpeciesIndex {
 public:
  // Gives the name the next species index. Returns false if the name has already been added.
  bool add(const std::string& name) {
    const auto index = static_cast<int>(by_name_.size());
    if (!by_name_.emplace(name, index).second) return false;
    by_lowercase_name_.emplace(lowercase(name), index);
    return true;
  }

  // Returns the index of the named species. As in Cantera, if no name matches exactly, upper and
  // lower case are ignored. If several species then match, it throws with the file and line of
  // `where`.
  std::optional<int> find(const std::string& name, const Node& where) const {
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
    const auto [first, end] = by_lowercase_name_.equal_range(lowercase(name));
    if (first == end) return std::nullopt;
    if (std::next(first) != end) {
      where.fail("'{}' could mean several species, whose names differ only in case", name);
    }
    return first->second;
  }

 private:
  std::map<std::string, int> by_name_;
  std::multimap<std::string, int> by_lowercase_name_;
};

}  // namespace sungpu::kinetics
