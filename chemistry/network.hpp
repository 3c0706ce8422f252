// A network of reactions with mass-action rates, whose rate constants the caller supplies. KPP's
// files describe such networks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chemistry/mechanism.hpp"

namespace sungpu::kinetics {

// The rate of progress is the rate constant times the product of the reactants' concentrations.
struct NetworkReaction {
  std::string equation;  // on one line, without comments or the rate expression
  std::string label;     // the tag in angle brackets, or empty
  // The index of each reacting molecule, fixed ones included. A species occurs as often as its
  // order says. The list is empty for a source such as hv = A.
  std::vector<int> reactants;
  // What a unit of progress adds to each variable species, counters included. No amount is zero.
  Amounts change;
};

struct Network {
  int fixed() const { return static_cast<int>(species.size()) - variable; }

  // Returns the index of a species. KPP ignores upper and lower case.
  std::optional<int> find_species(std::string_view name) const;

  // Returns the index that each of `names` has now, followed by the indices of the fixed species if
  // it lists only the variable ones. Blanks around a name are ignored. Throws std::invalid_argument
  // unless every variable species is named once, followed by all of the fixed ones or by none.
  std::vector<int> order_of(const std::vector<std::string>& names) const;

  // Returns the same network, in which species k is this one's species order[k].
  Network reordered(const std::vector<int>& order) const;

  std::vector<std::string> species;  // the variable species, and then the fixed ones
  int variable = 0;
  // For each variable species: whether it only counts the production or loss of a family. No rate
  // depends on such a counter.
  std::vector<bool> is_counter;
  std::vector<NetworkReaction> reactions;  // in the order of the files
};

// Returns whether a file's name ends in one of KPP's extensions, in upper or lower case.
bool is_kpp_file(const std::string& path);

// Reads a network from any of its KPP files. If `text` is given, it stands for the content of the
// file `path`. Input that is wrong or not supported causes an exception, whose message gives the
// file, the line and the cause.
Network read_network(const std::string& path, std::optional<std::string_view> text = {});

}  // namespace sungpu::kinetics
