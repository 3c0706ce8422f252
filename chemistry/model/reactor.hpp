// The adiabatic ideal-gas reactors of ReactorKind: their right-hand sides and sparse Jacobians.
// evaluation.hpp explains the teams.
//
// With the amounts n, their rates f = V w(n / V, T) + sources, the molar energies R T e and the
// molar heat capacities R c, the other equations are
//
//   dT/dt = (source of energy / R - T sum(e f)) / sum(c n)
//   dV/dt = V (sum(f) / sum(n) + (dT/dt) / T),  or V = 1 if the volume is fixed.
#pragma once

#include "chemistry/model/progress.hpp"
#include "chemistry/model/slopes.hpp"
#include "chemistry/model/thermo.hpp"

namespace sungpu::kinetics {

struct GasEquations {
  // Names the sums over all species, each per unit volume. The last three are for the Jacobian.
  enum Sum {
    kMoles,          // sum(n)
    kCapacity,       // sum(c n)
    kHeat,           // sum(e f)
    kMoleRate,       // sum(f)
    kCapacityRate,   // sum(c f)
    kCapacitySlope,  // sum(n dc/dT)
    kCommonHeat,     // the sum of e times Sizes::common_slope()
    kSums
  };

  // Each such sum is split into this many parts, so that several threads can work on it.
  static constexpr int kParts = 8;

  // Where the arrays of a cell's scratch memory start. The SpeciesValues come first.
  //
  // What the rates do not take of a GPU's shared memory caches their tables, so they reuse arrays.
  // The pieces replace the SpeciesValues. The progress holds the species' heat capacities before
  // the reactions, and their rates afterwards.
  struct Layout {
    SUNGPU_HOST_DEVICE Layout(const Sizes& size, Quantity what) {
      const auto take = [this](int count, int other = 0) {
        const int first = end;
        end += count > other ? count : other;
        return first;
      };
      const int species = size.species + 1;
      const bool rates = what == Quantity::rates;
      take(4 * species, rates ? size.pieces : 0);
      parts = take(kParts * (rates ? kCapacityRate : kSums));
      progress = take(size.reactions, species);
      by_species = take(rates ? species : 2 * size.species + size.unknowns());
      if (rates) return;
      slopes = take(size.slopes());
      pieces = take(size.pieces, size.entry_parts);
    }

    int parts, progress, by_species, pieces = 0, slopes = 0, end = 0;
  };

  // Returns how many numbers of scratch memory one cell needs.
  SUNGPU_HOST_DEVICE static int workspace_size(const Sizes& size, Quantity what) {
    return Layout(size, what).end;
  }

  template <Quantity What, class Team, class Cell>
  class Evaluator;
};

template <Quantity What, class Team, class Cell>
class GasEquations::Evaluator : Evaluation<Team, Cell> {
  using Base = Evaluation<Team, Cell>;
  using Base::cell_, Base::each, Base::model_, Base::team_;
  using typename Base::Real;
  using Values = SpeciesValues<Real>;

 public:
  SUNGPU_HOST_DEVICE Evaluator(const ModelView& model, const Team& team, Real* workspace,
                               const Cell& cell)
      : Base(model, team, cell),
        workspace_(workspace),
        layout_(model.size, What),
        mixture_{reinterpret_cast<Values*>(workspace),
                 Temperature<Real>(cell.state(model.size.temperature()))} {}

  SUNGPU_HOST_DEVICE void evaluate() const {
    if constexpr (What == Quantity::rates) {
      set_rates();
    } else {
      set_jacobian();
    }
  }

 private:
  SUNGPU_HOST_DEVICE void set_rates() const {
    const Sizes& size = model_.size;
    const ProgressRates<Team, Cell> reactions(model_, mixture_, cell_);
    Real *const capacity = progress(), *const rate = progress();
    Real* const energy = workspace_ + layout_.by_species;
    load_species([&](int k, Values& values, const Thermo<Real>& thermo) {
      reactions.prepare(values, thermo.potential);
      capacity[k] = thermo.cp - work();
      energy[k] = values.energy;
    });
    sum_species(kMoles, 2, [&](Sum which, int k) {
      return mixture_.species[k].concentration * (which == kMoles ? Real(1) : capacity[k]);
    });
    react(reactions);
    if (cell_.wants_progress()) return Base::set_progress(progress());

    Base::sum_production(progress(), pieces());
    const Real scale = cell_.time_scale() * volume();
    each(size.species, [&](int k) {
      const Real own = rate[k] = species_rate(k);
      cell_.set(k, scale * own);
    });
    sum_species(kHeat, size.expands() ? 2 : 1,
                [&](Sum which, int k) { return rate[k] * (which == kHeat ? energy[k] : Real(1)); });
    // The next cell writes the parts only after its first wait, so none is needed here.
    team_.for_each(1, [&](int) {
      const Real dt_dt = heating();
      cell_.set(size.temperature(), cell_.time_scale() * dt_dt);
      if (size.expands()) cell_.set(size.volume(), scale * dilation(dt_dt));
    });
  }

  SUNGPU_HOST_DEVICE void set_jacobian() const {
    const Sizes& size = model_.size;
    Real* const slopes = workspace_ + layout_.slopes;
    Real* const rate = workspace_ + layout_.by_species;
    Real* const capacity_slope = rate + size.species;
    Real* const mole_slope = capacity_slope + size.species;
    const ProgressSlopes<Team, Cell> reactions(model_, mixture_, cell_, volume(), slopes);
    load_species([&](int k, Values& values, const Thermo<Real>& thermo) {
      values.equilibrium = thermo.potential;
      values.second = thermo.cp - work();
      if (k < size.species) capacity_slope[k] = thermo.cp_slope;
      if (k == size.nothing()) slopes[size.zero_slope()] = 0;
    });
    sum_species(kMoles, 2, [&](Sum which, int k) {
      const Values& own = mixture_.species[k];
      return own.concentration * (which == kMoles ? Real(1) : own.second);
    });
    react(reactions);
    team_.for_each(size.species + 1, [&](int row) {
      slopes[size.common_slope(row)] = Base::sum(model_.common_sums, row, slopes);
    });
    Base::sum_production(progress(), pieces());
    each(size.species, [&](int k) { rate[k] = species_rate(k); });

    team_.for_each(size.expands() ? size.unknowns() : 0,
                   [&](int j) { mole_slope[j] = Base::sum(model_.mole_sums, j, slopes); });
    const Real time_scale = cell_.time_scale();
    team_.set_species_rows(model_, slopes, cell_, time_scale);
    sum_species(kHeat, kSums - kHeat, [&](Sum which, int k) -> Real {
      const Values& own = mixture_.species[k];
      if (which == kCapacitySlope) return own.concentration * capacity_slope[k];
      if (which == kCommonHeat) return own.energy * slopes[size.common_slope(k)];
      return rate[k] * (which == kHeat ? own.energy : which == kMoleRate ? Real(1) : own.second);
    });
    each(size.reactions, [&](int r) { reactions.weigh_by_energy(r); });
    Base::sum_pieces(model_.heat_sums, slopes, pieces());
    each(size.unknowns(), [&](int j) {
      set_last_rows(j, Base::join_pieces(model_.heat_sums, j, pieces()), mole_slope[j], time_scale);
    });
  }

  // Sets column j of the rows of the temperature and the volume. `heat` is sum(e df/dy_j) without
  // the common slopes, and `moles` is sum(df/dy_j).
  SUNGPU_HOST_DEVICE void set_last_rows(int j, const Real& heat, const Real& moles,
                                        const Real& time_scale) const {
    const Sizes& size = model_.size;
    const Temperature<Real>& t = mixture_.temperature;
    const Real v = volume(), dt_dt = heating();
    Real by_heating = t.value * heat, by_dilation = 0;
    if (j < size.species) {
      by_heating += t.value * total(kCommonHeat) + dt_dt * mixture_.species[j].second;
      by_dilation = -total(kMoleRate) / (total(kMoles) * total(kMoles));
    } else if (j == size.temperature()) {
      by_heating += v * (total(kCapacityRate) + dt_dt * total(kCapacitySlope));
      by_dilation = -v * dt_dt * t.inverse * t.inverse;
    } else {
      by_dilation = dilation(dt_dt);
    }
    const Real heating_slope = -by_heating / (v * total(kCapacity));
    cell_.set_entry(model_.row_start[size.temperature()] + j, time_scale * heating_slope);
    if (!size.expands()) return;
    cell_.set_entry(
        model_.row_start[size.volume()] + j,
        time_scale * (by_dilation + moles / total(kMoles) + v * heating_slope * t.inverse));
  }

  // Stores the values of each species and of the dummy. finish(k, values, thermo) adds those that
  // depend on the Quantity.
  template <class Finish>
  SUNGPU_HOST_DEVICE void load_species(const Finish& finish) const {
    const Sizes& size = model_.size;
    const ThermoFits<Real> fits{mixture_.temperature};
    const Real dilution = size.expands() ? 1 / volume() : 1;
    each(size.species + 1, [&](int k) {
      Values values{1, 0, 0, 0};
      Thermo<Real> thermo{};
      thermo.h = 1;  // The dummy has no internal energy.
      if (k < size.species) {
        values.concentration = cell_.state(k) * dilution;
        thermo = fits.of(model_, k);
      }
      values.energy = thermo.h - work();
      finish(k, values, thermo);
      mixture_.species[k] = values;
    });
  }

  template <class Reactions>
  SUNGPU_HOST_DEVICE void react(const Reactions& reactions) const {
    const int general = model_.size.general_reactions;
    team_.for_each(general, [&](int r) { progress()[r] = reactions.of_general(r, total(kMoles)); });
    // The threads with the least of that work get the most of this.
    team_.after(general).for_each(model_.size.reactions - general, [&](int r) {
      progress()[general + r] = reactions.of_plain(general + r);
    });
    team_.sync();
  }

  // Forms `count` sums from `first` on, of term(sum, k) over the species k.
  template <class Term>
  SUNGPU_HOST_DEVICE void sum_species(Sum first, int count, const Term& term) const {
    each(count * kParts, [&](int part) {
      const auto which = static_cast<Sum>(first + part / kParts);
      Real result = 0;
      for (int k = part % kParts; k < model_.size.species; k += kParts) result += term(which, k);
      workspace_[layout_.parts + first * kParts + part] = result;
    });
  }

  SUNGPU_HOST_DEVICE Real total(Sum which) const {
    const Real* p = workspace_ + layout_.parts + which * kParts;
    static_assert(kParts == 8);
    return ((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]));
  }

  SUNGPU_HOST_DEVICE Real with_source(int unknown, const Real& rate) const {
    return cell_.has_constants() ? rate + cell_.constant(unknown, model_.size.unknowns()) : rate;
  }

  // Returns the rate of species k per unit volume.
  SUNGPU_HOST_DEVICE Real species_rate(int k) const {
    return with_source(k, Base::production(k, pieces()));
  }

  // Returns dT/dt.
  SUNGPU_HOST_DEVICE Real heating() const {
    return with_source(model_.size.temperature(), -mixture_.temperature.value * total(kHeat)) /
           total(kCapacity);
  }

  // Returns (dV/dt) / V.
  SUNGPU_HOST_DEVICE Real dilation(const Real& dt_dt) const {
    return total(kMoleRate) / total(kMoles) + dt_dt * mixture_.temperature.inverse;
  }

  SUNGPU_HOST_DEVICE Real volume() const {
    return model_.size.expands() ? cell_.state(model_.size.volume()) : Real(1);
  }

  // Returns the molar enthalpy minus the energy that the reactor keeps, over RT.
  SUNGPU_HOST_DEVICE double work() const { return model_.size.keeps_enthalpy() ? 0 : 1; }

  SUNGPU_HOST_DEVICE Real* progress() const { return workspace_ + layout_.progress; }
  SUNGPU_HOST_DEVICE Real* pieces() const { return workspace_ + layout_.pieces; }

  Real* workspace_;
  Layout layout_;
  Mixture<Real> mixture_;
};

}  // namespace sungpu::kinetics
