// Writes the species and reactions that OpenFOAM has loaded in Cantera's YAML, for the library.
//
// OpenFOAM keeps its rates in kmol, m, s and K, whichever format it has read, and so does the text.
// A species need not have elements there. Each is therefore made of one element, Mass, in the
// amount of its molar mass, which gives the library exactly OpenFOAM's masses.
#pragma once

#include <OTstream.H>
#include <Reaction.H>
#include <eConstThermo.H>
#include <hConstThermo.H>
#include <janafThermo.H>
#include <thermodynamicConstants.H>

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace sungpu::foam {

// NASA's polynomials below and above a temperature.
struct Species {
  std::string name;
  double molar_mass;
  double lowest, common, highest;
  std::array<double, 7> below, above;
};

// One side of a reaction, by the index of the species.
struct Share {
  double coefficient = 0, order = 0;
};
using Side = std::map<int, Share>;

struct Reaction {
  std::string name, type;
  Side reactants, products;
  Foam::List<Foam::token> entries;  // as it writes them: no other way leads to its parameters
};

// Stops the run if a reaction has no counterpart in the library.
std::string in_yaml(const std::vector<Species>& species, const std::vector<Reaction>& reactions);

template <class EquationOfState>
Species species_of(const Foam::janafThermo<EquationOfState>& thermo) {
  Species species{
      thermo.name(), thermo.W(), thermo.Tlow(), thermo.Tcommon(), thermo.Thigh(), {}, {}};
  for (int k = 0; k < 7; ++k) {
    species.below[k] = thermo.lowCpCoeffs()[k] / thermo.R();
    species.above[k] = thermo.highCpCoeffs()[k] / thermo.R();
  }
  return species;
}

template <class Thermo>
Species with_constant_heat_capacity(const Thermo& thermo) {
  const double p = Foam::constant::thermodynamic::Pstd, t = Foam::constant::thermodynamic::Tstd;
  const double cp = thermo.Cp(p, t) / thermo.R();
  const double h0 = thermo.Ha(p, t) / thermo.R() - cp * t;
  const std::array<double, 7> line{
      cp, 0, 0, 0, 0, h0, thermo.S(p, t) / thermo.R() - cp * std::log(t)};
  return {thermo.name(), thermo.W(), 1, 1000, 1e5, line, line};
}

template <class EquationOfState>
Species species_of(const Foam::hConstThermo<EquationOfState>& thermo) {
  return with_constant_heat_capacity(thermo);
}

template <class EquationOfState>
Species species_of(const Foam::eConstThermo<EquationOfState>& thermo) {
  return with_constant_heat_capacity(thermo);
}

// A species may be listed several times, as in OH + OH.
template <class Terms>
Side side_of(const Terms& terms) {
  Side side;
  for (const auto& term : terms) {
    side[term.index].coefficient += term.stoichCoeff;
    side[term.index].order += term.exponent;
  }
  return side;
}

template <class Thermo>
std::string mechanism_of(const Foam::PtrList<Thermo>& thermos,
                         const Foam::PtrList<Foam::Reaction<Thermo>>& loaded) {
  std::vector<Species> species;
  for (const Thermo& thermo : thermos) species.push_back(species_of(thermo));
  std::vector<Reaction> reactions;
  for (const Foam::Reaction<Thermo>& reaction : loaded) {
    Foam::OTstream entries;
    reaction.write(entries);
    reactions.push_back({reaction.name(), reaction.type(), side_of(reaction.lhs()),
                         side_of(reaction.rhs()), entries.tokens()});
  }
  return in_yaml(species, reactions);
}

}  // namespace sungpu::foam
