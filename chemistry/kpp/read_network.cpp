// The steps from KPP's files to a Network.
#include <filesystem>

#include "chemistry/kpp/companions.hpp"
#include "chemistry/kpp/families.hpp"
#include "chemistry/kpp/limits.hpp"
#include "chemistry/network.hpp"

namespace sungpu::kinetics {
namespace kpp {
namespace {

// Lists the species that occur in an equation, with the variable ones first and otherwise in the
// order of their declarations. Returns the index in the network of each of them.
std::vector<int> list_species(const SpeciesTable& species, const std::vector<Equation>& equations,
                              Network& network) {
  std::vector<bool> occurs(species.size());
  for (const Equation& equation : equations) {
    for (const auto& term : equation.left) occurs[term.first] = true;
    for (const auto& term : equation.right) occurs[term.first] = true;
  }
  std::vector<int> index(species.size(), -1);
  for (const bool fixed : {false, true}) {
    for (int k = 0; k < species.size(); ++k) {
      if (!occurs[k] || species[k].fixed != fixed) continue;
      index[k] = static_cast<int>(network.species.size());
      network.species.push_back(species[k].name);
      if (!fixed) network.is_counter.push_back(species[k].counter);
    }
  }
  network.variable = static_cast<int>(network.is_counter.size());
  return index;
}

NetworkReaction to_reaction(Equation equation, const std::vector<int>& index, int variable) {
  NetworkReaction reaction{std::move(equation.text), std::move(equation.label), {}, {}};
  for (const auto& [species, order] : equation.left) {
    reaction.reactants.insert(reaction.reactants.end(), static_cast<std::size_t>(order),
                              index[species]);
    equation.right[species] = net_amount(equation.right[species], order);
  }
  for (const auto& [species, net] : equation.right) {
    if (net != 0 && index[species] < variable) reaction.change[index[species]] = net;
  }
  return reaction;
}

Network to_network(const Statements& statements, const std::string& path) {
  const auto refuse = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: {}", path, cause));
  };
  SpeciesTable species(statements.species);
  if (statements.equations.empty()) {
    refuse("there are no equations; open the file that has or includes #EQUATIONS");
  }
  if (species.size() == 0) {
    refuse("no species are declared; open the file that has or includes #DEFVAR as well");
  }

  SumReader sums(species);
  std::vector<Equation> equations;
  equations.reserve(statements.equations.size());
  for (const Statement& statement : statements.equations) {
    equations.push_back(read_equation(statement, sums));
  }
  add_counters(statements.families, species, sums, equations);

  Network network;
  const std::vector<int> index = list_species(species, equations, network);
  if (network.variable == 0) refuse("no equation has a variable species");
  for (Equation& equation : equations) {
    network.reactions.push_back(to_reaction(std::move(equation), index, network.variable));
  }
  return network;
}

}  // namespace
}  // namespace kpp

bool is_kpp_file(const std::string& path) {
  const std::string extension = lowercase(std::filesystem::path(path).extension().string());
  return extension == ".kpp" || extension == ".def" || extension == ".spc" || extension == ".eqn";
}

Network read_network(const std::string& path, std::optional<std::string_view> text) {
  const kpp::EntryFile entry{
      path, text ? cleaned_text(*text, path, kpp::kMostBytes) : read_file(path, kpp::kMostBytes)};
  return kpp::to_network(kpp::scan_with_companion(entry), path);
}

}  // namespace sungpu::kinetics
