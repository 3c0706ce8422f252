#include "mechanism.hpp"

#include <error.H>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace sungpu::foam {
namespace {

// Numbers are written with as many digits as give back their bits.
using fmt::format;

// Returns the text as a scalar of YAML, whatever its characters.
std::string quoted(const std::string& text) {
  std::string result = "'";
  for (const char letter : text) result.append(letter == '\'' ? 2 : 1, letter);
  return result + "'";
}

// The numbers that a reaction writes after each keyword, in their order. A rate with two Arrhenius
// expressions has each of their keywords twice.
std::map<std::string, std::vector<double>> numbers_of(const Foam::List<Foam::token>& entries) {
  std::map<std::string, std::vector<double>> numbers;
  std::string keyword;
  for (const Foam::token& token : entries) {
    if (token.isWord() && keyword != "coeffs") keyword = token.wordToken();
    if (token.isScalar()) numbers[keyword].push_back(token.scalarToken());
    if (token == Foam::token::END_STATEMENT) keyword.clear();
  }
  return numbers;
}

class ReactionWriter {
 public:
  ReactionWriter(const std::vector<Species>& species, const Reaction& reaction)
      : species_(species), reaction_(reaction), numbers_(numbers_of(reaction.entries)) {}

  // OpenFOAM's name of a type is that of its direction, followed by that of its rate.
  std::string text() const {
    const Side &reactants = reaction_.reactants, &products = reaction_.products;
    if (const auto rate = rate_after("irreversible")) return entry(*rate, reactants, products, 0);
    if (const auto rate = rate_after("nonEquilibriumReversible")) {
      return entry(*rate, reactants, products, 0) + entry(*rate, products, reactants, 1);
    }
    const auto rate = rate_after("reversible");
    if (!rate) refuse("its type");
    if (!orders(reactants).empty() || !orders(products).empty()) {
      refuse("a reversible reaction with orders other than its coefficients");
    }
    return entry(*rate, reactants, products, 0, "<=>");
  }

 private:
  [[noreturn]] void refuse(const char* what) const {
    FatalErrorInFunction << "The chemistry solver sungpu cannot take the reaction "
                         << reaction_.name.c_str() << ", " << side(reaction_.reactants, "").c_str()
                         << " = " << side(reaction_.products, "").c_str() << ", of the type "
                         << reaction_.type.c_str() << ": it lacks " << what << '.'
                         << Foam::exit(Foam::FatalError);
    std::abort();  // exit() never returns, but does not say so.
  }

  std::optional<std::string> rate_after(const std::string& direction) const {
    if (reaction_.type.rfind(direction, 0) != 0) return std::nullopt;
    return reaction_.type.substr(direction.size());
  }

  // `which` is 1 for the explicit reverse rate.
  std::string entry(const std::string& rate, const Side& from, const Side& to, int which,
                    const char* arrow = "=>") const {
    const auto [collider, fields] = rate_fields(rate, which);
    const std::string equation =
        format("{} {} {}", side(from, collider), arrow, side(to, collider));
    const std::string own_orders = orders(from);
    return format("- {{id: {}, equation: {}, {}, negative-A: true{}}}\n", quoted(reaction_.name),
                  quoted(equation), fields, own_orders);
  }

  // Returns what joins each side of the equation, and the fields of the rate.
  std::pair<std::string, std::string> rate_fields(const std::string& rate, int which) const {
    if (rate == "ArrheniusReaction")
      return {"", "type: elementary, rate-constant: " + arrhenius(which)};
    if (rate == "thirdBodyArrheniusReaction") {
      return {" + M", format("type: three-body, rate-constant: {}, {}", arrhenius(which),
                             efficiencies(which))};
    }
    for (const std::string form : {"Lindemann", "Troe", "SRI"}) {
      const bool falls_off = rate == "Arrhenius" + form + "FallOffReaction";
      if (!falls_off && rate != "Arrhenius" + form + "ChemicallyActivatedReaction") continue;
      return {" (+M)", format("type: {}, low-P-rate-constant: {}, high-P-rate-constant: {}, {}{}",
                              falls_off ? "falloff" : "chemically-activated", arrhenius(0),
                              arrhenius(1), efficiencies(0), broadening(form))};
    }
    refuse("its type");
  }

  double number(const char* keyword, std::size_t which = 0) const {
    const auto found = numbers_.find(keyword);
    if (found == numbers_.end() || which >= found->second.size())
      refuse("this form of its entries");
    return found->second[which];
  }

  std::string arrhenius(int which) const {
    return format("[{}, {}, {}]", number("A", which), number("beta", which), number("Ta", which));
  }

  std::string efficiencies(std::size_t which) const {
    std::vector<std::string> unusual;
    for (std::size_t k = 0; k < species_.size(); ++k) {
      const double efficiency = number("coeffs", which * species_.size() + k);
      if (efficiency != 1)
        unusual.push_back(format("{}: {}", quoted(species_[k].name), efficiency));
    }
    return format("efficiencies: {{{}}}", fmt::join(unusual, ", "));
  }

  // In Cantera's format a T2 of 0 leaves its term out, where OpenFOAM makes it exp(0).
  std::string broadening(const std::string& form) const {
    if (form == "Troe") {
      return format(", Troe: {{A: {}, T3: {}, T1: {}, T2: {}}}", number("alpha"), number("Tsss"),
                    number("Ts"), number("Tss") != 0 ? number("Tss") : 1e-30);
    }
    if (form == "Lindemann") return "";
    return format(", SRI: {{A: {}, B: {}, C: {}, D: {}, E: {}}}", number("a"), number("b"),
                  number("c"), number("d"), number("e"));
  }

  std::string side(const Side& shares, const std::string& collider) const {
    std::vector<std::string> terms;
    for (const auto& [k, share] : shares) {
      if (share.coefficient != 0)
        terms.push_back(format("{} {}", share.coefficient, species_[k].name));
    }
    return format("{}{}", fmt::join(terms, " + "), collider);
  }

  std::string orders(const Side& shares) const {
    std::vector<std::string> unusual;
    for (const auto& [k, share] : shares) {
      if (share.order == share.coefficient) continue;
      unusual.push_back(format("{}: {}", quoted(species_[k].name), share.order));
    }
    if (unusual.empty()) return "";
    return format(", orders: {{{}}}, negative-orders: true, nonreactant-orders: true",
                  fmt::join(unusual, ", "));
  }

  const std::vector<Species>& species_;
  const Reaction& reaction_;
  std::map<std::string, std::vector<double>> numbers_;
};

// As in OpenFOAM, the polynomials also serve beyond their ranges, so only the common limit matters.
std::string entry_of(const Species& species) {
  return format(
      "- {{name: {}, composition: {{Mass: {}}}, thermo: {{model: NASA7, reference-pressure: {}, "
      "temperature-ranges: [{}, {}, {}], data: [{}, {}]}}}}\n",
      quoted(species.name), species.molar_mass, Foam::constant::thermodynamic::Pstd,
      std::min(species.lowest, species.common / 2), species.common,
      std::max(species.highest, 2 * species.common), species.below, species.above);
}

}  // namespace

std::string in_yaml(const std::vector<Species>& species, const std::vector<Reaction>& reactions) {
  std::string text =
      "units: {length: m, quantity: kmol, activation-energy: K}\n"
      "elements: [{symbol: Mass, atomic-weight: 1}]\n"
      "phases:\n"
      "- {name: gas, thermo: ideal-gas, elements: [Mass], species: all, kinetics: gas,\n"
      "   unmarked-duplicates: add-up}\n"
      "species:\n";
  for (const Species& one : species) text += entry_of(one);
  text += reactions.empty() ? "reactions: []\n" : "reactions:\n";
  for (const Reaction& reaction : reactions) text += ReactionWriter(species, reaction).text();
  return text;
}

}  // namespace sungpu::foam
