// The derivatives of the rates of progress of a gas's reactions in one cell: the slopes of Sizes.
//
// In a reactor that expands, they are those of the progress in the whole volume, with respect to
// the species' amounts, the volume and the temperature.
#pragma once

#include "chemistry/model/mixture.hpp"

namespace sungpu::kinetics {

template <class Team, class Cell>
class ProgressSlopes {
 public:
  using Real = typename Cell::Real;
  using Values = SpeciesValues<Real>;

  SUNGPU_HOST_DEVICE ProgressSlopes(const ModelView& model, const Mixture<Real>& mixture,
                                    const Cell& cell, const Real& volume, Real* slopes)
      : volume_(volume), model_(model), mixture_(mixture), cell_(cell), slope_(slopes) {}

  // These two functions store the slopes of reaction r, and return its rate of progress.
  SUNGPU_HOST_DEVICE Real of_plain(int r) const {
    const PlainEntry entry = Team::read(model_.plain[r - model_.size.general_reactions]);
    const Temperature<Real>& t = mixture_.temperature;
    const Coefficient<Real> k = arrhenius(entry.rate, t);
    const auto molecules_beyond_one = [&](const ShortSide& side) {
      return side.species[1] != model_.size.nothing() ? 1.0 : 0.0;
    };
    Real* const slope = slope_ + model_.factor_start[Sizes::forward(r)];
    const auto direction = [&](const ShortSide& side, const Real& coefficient, Real* own) {
      own[0] = coefficient * mixture_.mass_action(side, 0);
      own[1] = coefficient * mixture_.mass_action(side, 1);
      return coefficient * mixture_.mass_action(side);
    };

    Real progress =
        direction(entry.reactants, is_constant(entry.rate) ? k.factor : k.forward(), slope);
    Real by_volume = -molecules_beyond_one(entry.reactants) * progress, of_equilibrium = 0;
    if (r < model_.size.reversible_reactions) {
      const Real reverse_k = k.reverse(mixture_.change(&Values::equilibrium, entry));
      const Real reverse = direction(entry.products, -reverse_k, slope + 2);
      progress += reverse;
      by_volume = by_volume - molecules_beyond_one(entry.products) * reverse;
      // For each species, d(potential)/dT = -(internal energy over RT) / T.
      of_equilibrium = reverse * mixture_.change(&Values::energy, entry);
    }
    const Real of_rate = progress * (entry.rate.b + entry.rate.activation * t.inverse);
    store(r, (of_rate - of_equilibrium) * t.inverse, by_volume);
    return progress;
  }

  // `total` is the sum of all concentrations.
  SUNGPU_HOST_DEVICE Real of_general(int r, const Real& total) const {
    const RateEntry& entry = model_.general[r];
    const Dual<Real> log_ratio = entry.reversible ? potential_change(r) : Dual<Real>();
    const auto trace = [&] { return cell_.trace(); };
    const auto product = [&](const LongSide& side, int list) {
      return entry.has_sides ? mixture_.mass_action(side)
                             : mixture_.mass_action(model_, list, trace);
    };
    const Real forward = product(entry.reactants, Sizes::forward(r));
    const Real reverse = product(entry.products, Sizes::reverse(r));
    const Real collider = mixture_.template collider<Team>(model_, r, total);

    // A dual number has room for one concentration. A reaction with Burke's rule therefore takes a
    // pass for each of its colliders, before the last pass, which is for the total concentration.
    const bool is_burke = Team::kHasBurke && entry.law == RateLaw::linear_burke;
    const int last_pass = is_burke ? BurkeRange(model_, entry).reference : 0;
    Dual<Real> forward_k, reverse_k, progress;
    Real growth = 0;  // the sum of each slope times its concentration
    for (int pass = is_burke ? BurkeRange(model_, entry).first : 0; pass <= last_pass; ++pass) {
      const Coefficient<Dual<Real>> k =
          is_burke ? burke_coefficient(entry, collider, pass) : coefficient(r, entry, collider);
      forward_k = k.forward();
      if (entry.reversible) reverse_k = k.reverse(log_ratio);
      progress = forward_k.times(forward) - reverse_k.times(reverse);
      if (pass == last_pass) break;
      slope_[model_.size.burke_slope(pass)] = progress.by_collider;
      growth += progress.by_collider * burke_concentration(pass);
    }
    if (r < model_.size.collider_reactions) {
      slope_[model_.size.collider_slope(r)] = progress.by_collider;
      growth += progress.by_collider * collider;
    }

    const auto direction = [&](const LongSide& side, int list, const Real& k) {
      const int first = model_.factor_start[list], end = model_.factor_start[list + 1];
      const auto set = [&](int f, int species, const Real& derivative) {
        slope_[f] = k * derivative;
        growth += k * derivative * mixture_.species[species].concentration;
      };
      for (int m = 0; m < LongSide::kMolecules; ++m) {
        if (entry.has_sides && first + m < end)
          set(first + m, side.species[m], mixture_.mass_action(side, m));
      }
      for (int f = first; !entry.has_sides && f < end; ++f) {
        set(f, model_.factors[f].species, mixture_.mass_action(model_, list, trace, f));
      }
    };
    direction(entry.reactants, Sizes::forward(r), forward_k.value);
    direction(entry.products, Sizes::reverse(r), -reverse_k.value);
    store(r, progress.by_temperature, progress.value - growth);
    return progress.value;
  }

  // Multiplies the slopes of reaction r by the change in energy that it makes.
  SUNGPU_HOST_DEVICE void weigh_by_energy(int r) const {
    const Sizes& size = model_.size;
    const Real energy =
        weighted_sum<Team>(model_.net_change, r, [&](int k) { return mixture_.species[k].energy; });
    const int end = model_.factor_start[Sizes::forward(r + 1)];
    for (int f = model_.factor_start[Sizes::forward(r)]; f < end; ++f) slope_[f] *= energy;
    slope_[size.temperature_slope(r)] *= energy;
    if (size.expands()) slope_[size.volume_slope(r)] *= energy;
    if (r >= size.collider_reactions) return;
    slope_[size.collider_slope(r)] *= energy;
    if (!Team::kHasBurke || model_.general[r].law != RateLaw::linear_burke) return;
    const BurkeRange range(model_, model_.general[r]);
    for (int k = range.first; k < range.reference; ++k) slope_[size.burke_slope(k)] *= energy;
  }

 private:
  SUNGPU_HOST_DEVICE void store(int r, const Real& by_temperature, const Real& by_volume) const {
    slope_[model_.size.temperature_slope(r)] = volume_ * by_temperature;
    if (model_.size.expands()) slope_[model_.size.volume_slope(r)] = by_volume;
  }

  // Returns ln(k_reverse / k_forward), which is the chemical potential of the products minus that
  // of the reactants, over RT.
  SUNGPU_HOST_DEVICE Dual<Real> potential_change(int r) const {
    const double work = model_.size.keeps_enthalpy() ? 1 : 0;
    return weighted_sum<Team>(model_.net_change, r, [&](int k) {
      const Values& own = mixture_.species[k];
      return Dual<Real>(own.equilibrium, (work - own.energy) * mixture_.temperature.inverse, 0);
    });
  }

  SUNGPU_HOST_DEVICE Coefficient<Dual<Real>> coefficient(int r, const RateEntry& entry,
                                                         const Real& collider) const {
    const Temperature<Dual<Real>> t = with_derivatives(mixture_.temperature);
    auto k = rate_coefficient(entry, model_.parameters, t, Dual<Real>(collider, 0, 1));
    if (entry.blowers_masel) {
      const double work = model_.size.keeps_enthalpy() ? 0 : 1;
      const Real capacity = weighted_sum<Team>(model_.net_change, r, [&](int species) {
        return mixture_.species[species].second + work;
      });
      const Dual<Real> enthalpy(mixture_.template enthalpy_change<Team>(model_, r), capacity, 0);
      k.exponent =
          k.exponent - blowers_masel(model_.parameters + entry.parameters, enthalpy) * t.inverse;
    }
    return k;
  }

  SUNGPU_HOST_DEVICE Real burke_concentration(int collider) const {
    return mixture_.species[model_.burke_colliders[collider].species].concentration;
  }

  // Differentiates with respect to the concentration of collider `by`, or to the total one if that
  // is the reference collider.
  SUNGPU_HOST_DEVICE Coefficient<Dual<Real>> burke_coefficient(const RateEntry& entry,
                                                               const Real& total, int by) const {
    const BurkeRange range(model_, entry);
    const auto seeded = [&](const Real& value, int k) {
      return Dual<Real>(value, 0, k == by ? 1 : 0);
    };
    return linear_burke(model_, range, with_derivatives(mixture_.temperature),
                        seeded(total, range.reference),
                        [&](int k) { return seeded(burke_concentration(k), k); });
  }

  Real volume_;
  const ModelView& model_;
  const Mixture<Real>& mixture_;
  const Cell& cell_;
  Real* slope_;
};

}  // namespace sungpu::kinetics
