// What the reactions of a gas need to know of one cell, and the products of its concentrations.
#pragma once

#include "chemistry/model/evaluation.hpp"
#include "chemistry/model/rate_laws.hpp"

namespace sungpu::kinetics {

// A reverse coefficient is the forward one times the exponential of the change in chemical
// potential. At a moderate temperature (see Sizes), the rates form that exponential as a product of
// one factor for each species, which saves most calls of exp.
template <class Real>
struct SpeciesValues {
  Real concentration;
  // At a moderate temperature the rates store exp(-potential) here, which is the concentration in
  // an equilibrium. Otherwise, and always for the Jacobian, it is the potential itself.
  Real equilibrium;
  // For the rates, the concentration over `equilibrium`. For the Jacobian, the molar heat capacity
  // over R, at the reactor's constant volume or pressure.
  Real second;
  // The molar energy that the reactor keeps, over RT: the internal energy or the enthalpy.
  Real energy;
};

template <class Real>
struct Mixture {
  using Member = Real SpeciesValues<Real>::*;

  template <class AnySide>
  SUNGPU_HOST_DEVICE Real sum(Member member, const AnySide& side) const {
    Real result = species[side.species[0]].*member;
    for (int k = 1; k < AnySide::kMolecules; ++k) result += species[side.species[k]].*member;
    return result;
  }

  // Both sides have equally many molecules if the dummy species is counted, so a constant that is
  // added to the values of all species, the dummy included, cancels.
  template <class Entry>
  SUNGPU_HOST_DEVICE Real change(Member member, const Entry& entry) const {
    return sum(member, entry.products) - sum(member, entry.reactants);
  }

  template <class AnySide>
  SUNGPU_HOST_DEVICE Real product(Member member, const AnySide& side) const {
    Real result = species[side.species[0]].*member;
    for (int k = 1; k < AnySide::kMolecules; ++k) result *= species[side.species[k]].*member;
    return result;
  }

  // Returns the product of concentrations on one side of a reaction, or zero if at least two of
  // them are negative, as Cantera does. Two negative concentrations would have a positive product,
  // so the reaction would drive them further below zero. If `by` is the position of a molecule, the
  // function returns the product's derivative with respect to that molecule's concentration.
  template <class AnySide>
  SUNGPU_HOST_DEVICE Real mass_action(const AnySide& side, int by = -1,
                                      Member member = &SpeciesValues<Real>::concentration) const {
    Negatives<Real> negatives;
    Real result = 1;
    for (int k = 0; k < AnySide::kMolecules; ++k) {
      const Real c = species[side.species[k]].*member;
      negatives.include(c);
      if (k != by) result *= c;
    }
    return negatives.zero_if_two(result);
  }

  // Does the same for the Factors of one direction of a reaction, where `by` is a Factor's index.
  // trace() returns what CellData says.
  template <class Trace>
  SUNGPU_HOST_DEVICE Real mass_action(const ModelView& model, int list, const Trace& trace,
                                      int by = -1) const {
    Negatives<Real> negatives;
    Real result = 1;
    for (int f = model.factor_start[list]; f < model.factor_start[list + 1]; ++f) {
      const Factor factor = model.factors[f];
      const Real c = species[factor.species].concentration;
      negatives.include(c);
      if (factor.form != Factor::Form::linear) {
        const auto one = [&](double own, double least) {
          return curved(factor, own, least, f == by);
        };
        result *= lane_by_lane(one, c, trace());
      } else if (f != by) {
        result *= c;
      }
    }
    return negatives.zero_if_two(result);
  }

  // Returns the third body's concentration in reaction r.
  template <class Team>
  SUNGPU_HOST_DEVICE Real collider(const ModelView& model, int r, const Real& total) const {
    if (r >= model.size.collider_reactions) return 0;
    const Real extra = weighted_sum<Team>(model.extra_efficiency, r,
                                          [&](int k) { return species[k].concentration; });
    return at_least(0, model.default_efficiency[r] * total + extra);
  }

  // Returns the enthalpy of reaction r over R.
  template <class Team>
  SUNGPU_HOST_DEVICE Real enthalpy_change(const ModelView& model, int r) const {
    const double work = model.size.keeps_enthalpy() ? 0 : 1;
    return temperature.value *
           weighted_sum<Team>(model.net_change, r, [&](int k) { return species[k].energy + work; });
  }

  // Returns the value of a Factor that is not linear, at the concentration c. If `slope` is set, it
  // returns the derivative with respect to c instead. For an order below 1 that derivative is
  // infinite at c = 0, so near zero it is taken at the small concentration `trace` instead.
  __attribute__((noinline)) SUNGPU_HOST_DEVICE static double curved(Factor factor, double c,
                                                                    double trace, bool slope) {
    const bool straight = factor.form == Factor::Form::depleting && c < trace;
    if (!straight && c <= 0) return 0;
    const bool at_trace = straight || (slope && factor.order < 1 && c < trace);
    const double power = std::pow(at_trace ? trace : c, factor.order - (slope || straight ? 1 : 0));
    if (straight) return slope ? power : power * c;
    return slope ? power * factor.order : power;
  }

  SpeciesValues<Real>* species;  // the dummy species is the last
  Temperature<Real> temperature;
};

}  // namespace sungpu::kinetics
