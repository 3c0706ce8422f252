// The rates of progress of a gas's reactions in one cell.
#pragma once

#include "chemistry/model/mixture.hpp"

namespace sungpu::kinetics {

template <class Team, class Cell>
class ProgressRates {
 public:
  using Real = typename Cell::Real;
  using Values = SpeciesValues<Real>;

  SUNGPU_HOST_DEVICE ProgressRates(const ModelView& model, const Mixture<Real>& mixture,
                                   const Cell& cell)
      : margin_((mixture.temperature.value - model.size.coldest_moderate) *
                (model.size.hottest_moderate - mixture.temperature.value)),
        model_(model),
        mixture_(mixture),
        cell_(cell),
        any_extreme_(any_less(margin_, 0)) {}

  // Fills in the two members of `values` that are particular to the rates.
  SUNGPU_HOST_DEVICE void prepare(Values& values, const Real& potential) const {
    const Real equilibrium = exp(-potential);
    values.equilibrium = if_extreme(potential, equilibrium);
    values.second = values.concentration * (1 / equilibrium);
  }

  SUNGPU_HOST_DEVICE Real of_plain(int r) const {
    const PlainEntry entry = Team::read(model_.plain[r - model_.size.general_reactions]);
    const Coefficient<Real> k = arrhenius(entry.rate, mixture_.temperature);
    return with_sides(entry, r < model_.size.reversible_reactions, k,
                      is_constant(entry.rate) ? k.factor : k.forward());
  }

  // `total` is the sum of all concentrations.
  SUNGPU_HOST_DEVICE Real of_general(int r, const Real& total) const {
    const RateEntry& entry = model_.general[r];
    const Coefficient<Real> k = coefficient(r, entry, total);
    const Real forward_k = k.forward();
    if (entry.has_sides) return with_sides(entry, entry.reversible, k, forward_k);

    const auto trace = [&] { return cell_.trace(); };
    const Real forward = forward_k * mixture_.mass_action(model_, Sizes::forward(r), trace);
    if (!entry.reversible) return forward;
    const Real change = weighted_sum<Team>(model_.net_change, r, [&](int species) {
      const Real stored = mixture_.species[species].equilibrium;
      return if_extreme(stored, -log(stored));
    });
    return forward - k.reverse(change) * mixture_.mass_action(model_, Sizes::reverse(r), trace);
  }

 private:
  SUNGPU_HOST_DEVICE Real if_extreme(const Real& then, const Real& otherwise) const {
    return any_extreme_ ? if_less(margin_, Real(0), then, otherwise) : otherwise;
  }

  SUNGPU_HOST_DEVICE Coefficient<Real> coefficient(int r, const RateEntry& entry,
                                                   const Real& total) const {
    const Temperature<Real>& t = mixture_.temperature;
    if (Team::kHasBurke && entry.law == RateLaw::linear_burke) {
      return linear_burke(model_, {model_, entry}, t, total, [&](int collider) {
        return mixture_.species[model_.burke_colliders[collider].species].concentration;
      });
    }
    Coefficient<Real> k = rate_coefficient(entry, model_.parameters, t,
                                           mixture_.template collider<Team>(model_, r, total));
    if (entry.blowers_masel) {
      const Real enthalpy = mixture_.template enthalpy_change<Team>(model_, r);
      k.exponent =
          k.exponent - blowers_masel(model_.parameters + entry.parameters, enthalpy) * t.inverse;
    }
    return k;
  }

  template <class Entry>
  SUNGPU_HOST_DEVICE Real with_sides(const Entry& entry, bool reversible,
                                     const Coefficient<Real>& k, const Real& forward_k) const {
    const Real forward = mixture_.mass_action(entry.reactants);
    if (!reversible) return forward_k * forward;
    const Real moderate =
        forward_k * (forward - mixture_.product(&Values::equilibrium, entry.reactants) *
                                   mixture_.mass_action(entry.products, -1, &Values::second));
    if (!any_extreme_) return moderate;
    const Real reverse_k = k.reverse(mixture_.change(&Values::equilibrium, entry));
    return if_extreme(forward_k * forward - reverse_k * mixture_.mass_action(entry.products),
                      moderate);
  }

  Real margin_;  // negative if the temperature is not moderate
  const ModelView& model_;
  const Mixture<Real>& mixture_;
  const Cell& cell_;
  bool any_extreme_;
};

}  // namespace sungpu::kinetics
