// The adiabatic constant-volume ideal-gas reactor: its right-hand side and its sparse Jacobian.
//
// Each cell, that is each reactor, is evaluated by one team of threads (see cpu/serial_team.hpp). A
// team is one thread on the CPU, and part of a thread block on the GPU. Each sum is formed by one
// thread in a fixed order, so the results are identical for every size of team.
//
// A `Cell` (see cells.hpp) supplies the state and takes the results. Its numbers are doubles, or,
// for the rates on the CPU, SIMD vectors that stand for several cells.
#pragma once

#include <utility>

#include "chemistry/model/model.hpp"
#include "chemistry/model/rate_laws.hpp"
#include "chemistry/model/thermo.hpp"

namespace kinetics {

enum class Quantity { rates, jacobian };

// A sum over the species is split into this many parts, so that several threads can work on it.
inline constexpr int kSumParts = 8;

// Returns how many numbers of scratch memory are needed to evaluate one cell. Reactor's constructor
// divides that memory into arrays.
SUNGPU_HOST_DEVICE inline int workspace_size(const Sizes& size, Quantity quantity) {
  return 1 + 3 * kSumParts + 5 * size.unknowns() + size.pieces + size.reactions +
         (quantity == Quantity::jacobian ? size.slopes() : 0);
}

template <class Team, class Cell>
class Reactor {
 public:
  using Real = decltype(std::declval<const Cell&>().state(0));

  SUNGPU_HOST_DEVICE Reactor(const ModelView& model, const Team& team, Real* workspace,
                             const Cell& cell)
      : temperature_(cell.state(model.size.species), 0, 0),
        model_(model),
        team_(team),
        cell_(cell) {
    int used = 0;
    const auto take = [&](int count) { return workspace + (used += count) - count; };
    time_scale_ = take(1);
    parts_ = take(3 * kSumParts);
    concentration_ = take(model.size.unknowns());
    potential_ = take(model.size.unknowns());
    energy_ = take(model.size.unknowns());
    capacity_ = take(model.size.unknowns());
    production_ = take(model.size.unknowns());
    piece_ = take(model.size.pieces);
    progress_ = take(model.size.reactions);
    slope_ = workspace + used;
  }

  // Computes this cell's rates or Jacobian, and sets them as the cell's results.
  template <Quantity What>
  SUNGPU_HOST_DEVICE void evaluate() {
    const Sizes& size = model_.size;
    // The whole state is requested before any of it is used, so that a GPU waits for it only once.
    team_.for_each(size.unknowns(), [&](int k) { load_state(k); });
    temperature_ = Temperature<Real>(temperature_.value);
    each(size.species, [&](int k) { evaluate_thermo(k); });
    each(2 * kSumParts, [&](int part) {
      sum_part(part, [&](int k) {
        return Pair{concentration_[k], part / kSumParts == kTotal ? 1 : capacity_[k]};
      });
    });
    each(size.reactions, [&](int r) {
      if constexpr (What == Quantity::rates) {
        progress_[r] = rate_of_progress(r);
      } else {
        differentiate(r);
      }
    });
    each(size.pieces, [&](int p) { piece_[p] = sum(model_.production, p, progress_); });
    each(size.species, [&](int k) {
      production_[k] = total(piece_, model_.piece_start[k], model_.piece_start[k + 1]);
    });
    each(kSumParts, [&](int part) {
      sum_part(kHeat * kSumParts + part, [&](int k) { return Pair{energy_[k], production_[k]}; });
    });

    if constexpr (What == Quantity::rates) {
      each(size.unknowns(), [&](int k) {
        cell_.set(k, *time_scale_ * (k < size.species ? production_[k] : heating()));
      });
    } else {
      const int last_row = model_.row_start[size.species];
      each(last_row, [&](int s) {
        cell_.set(model_.entry_of_sum[s], *time_scale_ * sum(model_.entry_sums, s, slope_));
      });
      // `direct` gets each species' share of the explicit dependence of dT/dt on temperature (see
      // heating_slope). It reuses the array of chemical potentials, which are no longer needed.
      Real* const direct = potential_;
      each(size.species, [&](int k) {
        direct[k] =
            capacity_[k] * production_[k] + heating() * concentration_[k] * capacity_slope(k);
      });
      each(size.unknowns(), [&](int j) { cell_.set(last_row + j, heating_slope(j, direct)); });
    }
  }

 private:
  using Array = Real*;

  // The two factors of one term of a sum.
  struct Pair {
    Real left, right;
  };

  // Calls visit(k) for every k < count, with the calls divided among the team's threads, and then
  // waits until all of those threads have finished.
  template <class Visit>
  SUNGPU_HOST_DEVICE void each(int count, const Visit& visit) const {
    team_.for_each(count, visit);
    team_.sync();
  }

  // Names three sums over all species, each per unit volume. kTotal is the number of moles.
  // kCapacity is the heat capacity c_v divided by R. kHeat is the rate at which reactions change
  // the species' internal energy, divided by RT.
  enum Sum { kTotal, kCapacity, kHeat };

  template <class Factors>
  SUNGPU_HOST_DEVICE void sum_part(int part, const Factors& factors) {
    parts_[part] =
        Team::template sum_of_products<kSumParts>(part % kSumParts, model_.size.species, factors);
  }

  SUNGPU_HOST_DEVICE static Real total(const Real* values, int first, int end) {
    return Team::template sum_of_products<1>(first, end, [&](int k) { return Pair{values[k], 1}; });
  }

  SUNGPU_HOST_DEVICE Real total(Sum which) const {
    Real result = 0;
    for (int part = 0; part < kSumParts; ++part) result += parts_[which * kSumParts + part];
    return result;
  }

  // Returns dT/dt.
  SUNGPU_HOST_DEVICE Real heating() const {
    return -temperature_.value * total(kHeat) / total(kCapacity);
  }

  SUNGPU_HOST_DEVICE static Real sum(const TermLists<Pointer>& lists, int list,
                                     const Real* values) {
    return Team::sum_over(lists, list, [&](Term term) {
      return Pair{term.weight, values[term.index]};
    });
  }

  SUNGPU_HOST_DEVICE void load_state(int k) {
    if (k < model_.size.species) {
      concentration_[k] = cell_.state(k);
      return;
    }
    concentration_[model_.size.nothing()] = 1;
    potential_[model_.size.nothing()] = 0;
    *time_scale_ = cell_.time_scale();
  }

  SUNGPU_HOST_DEVICE void evaluate_thermo(int k) {
    const auto [cp, h, s] = thermo_of(model_, k, temperature_);
    potential_[k] = h - s + temperature_.logarithm;
    energy_[k] = h - 1;
    capacity_[k] = cp - 1;
  }

  SUNGPU_HOST_DEVICE double capacity_slope(int k) const {
    const double* a = thermo_fit(model_, k, temperature_.value);
    const double t = temperature_.value;
    const double u = temperature_.inverse;
    return -u * u * (2 * u * a[0] + a[1]) + a[3] + t * (2 * a[4] + t * (3 * a[5] + t * 4 * a[6]));
  }

  SUNGPU_HOST_DEVICE Real collider(int r) const {
    if (r >= model_.size.collider_reactions) return 0;
    const Real concentration = model_.default_efficiency[r] * total(kTotal) +
                               sum(model_.extra_efficiency, r, concentration_);
    return if_less(concentration, Real(0), Real(0), concentration);
  }

  // Returns ln(k_reverse / k_forward) for reaction r, which is the chemical potential of its
  // products minus that of its reactants, divided by RT.
  SUNGPU_HOST_DEVICE Real potential_change(int r) const {
    return sum(model_.net_change, r, potential_);
  }

  SUNGPU_HOST_DEVICE Real potential(const ReactionSide& side) const {
    return potential_[side.species[0]] + potential_[side.species[1]] + potential_[side.species[2]];
  }

  // Returns the product of the concentrations on one side of a reaction, or zero if at least two of
  // them are negative, as Cantera does. Two negative concentrations would have a positive product,
  // so the reaction would drive them further below zero. If `by` is the position of a molecule, the
  // function returns the product's derivative with respect to that molecule's concentration.
  SUNGPU_HOST_DEVICE Real product(const ReactionSide& side, int by = -1) const {
    Negatives<Real> negatives;
    const auto factor = [&](int position) -> Real {
      const Real c = concentration_[side.species[position]];
      negatives.include(c);
      return position == by ? 1 : c;
    };
    const Real result = factor(0) * factor(1) * factor(2);
    return negatives.zero_if_two(result);
  }

  // Returns the value of a Factor that is not linear, at the concentration c. If `slope` is set, it
  // returns the derivative with respect to c instead. For an order below 1 that derivative is
  // infinite at c = 0, so near zero it is taken at the small concentration `trace` instead.
  SUNGPU_HOST_DEVICE static double curved(const Factor& factor, double c, double trace,
                                          bool slope) {
    const bool straight = factor.form == Factor::Form::depleting && c < trace;
    if (!straight && c <= 0) return 0;
    const bool at_trace = straight || (slope && factor.order < 1 && c < trace);
    const double power = std::pow(at_trace ? trace : c, factor.order - (slope || straight ? 1 : 0));
    if (straight) return slope ? power : power * c;
    return slope ? power * factor.order : power;
  }

  // Returns the product of the Factors in one list. If `by` is the index of one of them, it returns
  // the product's derivative with respect to that factor's concentration. The result is zero if two
  // or more concentrations are negative, because the reaction would drive them further down.
  SUNGPU_HOST_DEVICE Real product(int list, int by = -1) const {
    Real result = 1;
    Negatives<Real> negatives;
    for (int f = model_.factor_start[list]; f < model_.factor_start[list + 1]; ++f) {
      const Factor factor = model_.factors[f];
      const Real c = concentration_[factor.species];
      negatives.include(c);
      if (factor.form == Factor::Form::linear) {
        result *= f == by ? 1 : c;
      } else {
        const auto one = [&](double own, double trace) {
          return curved(factor, own, trace, f == by);
        };
        result *= lane_by_lane(one, c, cell_.trace());
      }
    }
    return negatives.zero_if_two(result);
  }

  SUNGPU_HOST_DEVICE Real rate_of_progress(int r) const {
    const RateEntry entry = model_.reactions[r];
    const Coefficient<Real> k =
        rate_coefficient(entry, model_.parameters, temperature_, collider(r));
    if (!entry.has_sides) {
      const Real forward = k.forward() * product(Sizes::forward(r));
      if (!entry.reversible) return forward;
      return forward - k.reverse(potential_change(r)) * product(Sizes::reverse(r));
    }
    const Real forward = k.forward() * product(entry.reactants);
    if (!entry.reversible) return forward;
    const Real change = potential(entry.products) - potential(entry.reactants);
    return forward - k.reverse(change) * product(entry.products);
  }

  // Stores the slopes of one direction of a reaction, whose Factors are in `list` and whose rate
  // coefficient is k, and returns the product of those Factors. If the reaction has sides, the
  // molecules of `side` are those Factors in the same order, and need no further table.
  SUNGPU_HOST_DEVICE double differentiate_factors(int list, bool has_sides,
                                                  const ReactionSide& side, double k) {
    const int first = model_.factor_start[list];
    const int end = model_.factor_start[list + 1];
    if (!has_sides) {
      for (int f = first; f < end; ++f) slope_[f] = k * product(list, f);
      return product(list);
    }
    for (int position = 0; position < ReactionSide::kMost; ++position) {
      if (first + position < end) slope_[first + position] = k * product(side, position);
    }
    return product(side);
  }

  SUNGPU_HOST_DEVICE void differentiate(int r) {
    const RateEntry entry = model_.reactions[r];
    const Coefficient<Dual> coefficient = rate_coefficient(
        entry, model_.parameters, with_derivatives(temperature_), Dual(collider(r), 0, 1));
    const Dual k = coefficient.forward();
    Dual reverse_k;
    if (entry.reversible) {
      // The argument is ln(k_reverse / k_forward) and its derivative with respect to temperature.
      // For each species, d(potential)/dT = -energy / T.
      reverse_k = coefficient.reverse(
          {potential_change(r), -temperature_.inverse * sum(model_.net_change, r, energy_)});
    }

    const double forward =
        differentiate_factors(Sizes::forward(r), entry.has_sides, entry.reactants, k.value);
    const double reverse =
        differentiate_factors(Sizes::reverse(r), entry.has_sides, entry.products, -reverse_k.value);
    const Dual progress = k * forward - reverse_k * reverse;
    progress_[r] = progress.value;
    slope_[model_.size.temperature_slope(r)] = progress.by_temperature;
    if (r < model_.size.collider_reactions) {
      slope_[model_.size.collider_slope(r)] = progress.by_collider;
    }
  }

  // Returns the derivative of dT/dt with respect to unknown j, which is entry j of the Jacobian's
  // last row. It is computed from column j of the species' rows, which must already be written. If
  // unknown j is the temperature, dT/dt also depends on it explicitly, and `by_temperature` holds
  // each species' share of that dependence.
  SUNGPU_HOST_DEVICE double heating_slope(int j, Array by_temperature) const {
    const double heat = Team::sum_over(model_.columns, j, [&](ColumnEntry entry) {
      return Pair{energy_[entry.row], cell_.result(entry.index)};
    });
    const double direct = j < model_.size.species ? heating() * capacity_[j]
                                                  : total(by_temperature, 0, model_.size.species);
    return -(temperature_.value * heat + *time_scale_ * direct) / total(kCapacity);
  }

  Temperature<Real> temperature_;
  const ModelView& model_;
  const Team& team_;
  Cell cell_;

  Real* time_scale_;
  Array parts_;  // the kSumParts partial sums of each sum in the enum `Sum`
  Array concentration_;
  Array potential_;  // chemical potential over RT, at unit concentration
  Array energy_;     // molar internal energy over RT
  Array capacity_;   // molar c_v over R
  Array production_;
  Array piece_;
  Array progress_;
  Array slope_;
};

}  // namespace kinetics
