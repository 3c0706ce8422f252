// The adiabatic constant-volume ideal-gas reactor: its right-hand side and its sparse Jacobian.
//
// Each cell, that is each reactor, is evaluated by one team of threads (see core/team.hpp). A team
// is one thread on the CPU, and part of a thread block on the GPU. Each sum is formed by one thread
// in a fixed order, so the results are identical for every size of team.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "chemistry/model/model.hpp"
#include "chemistry/model/rate_laws.hpp"
#include "chemistry/model/thermo.hpp"

namespace kinetics {

// A batch of cells, in which each cell's unknowns are contiguous. The clock of cell c runs
// time_scale[c] times as fast as the integrator's, so its rates and Jacobian are multiplied by that
// number.
struct Cells {
  int count;
  const double* state;
  const double* time_scale;
  void* cuda_stream = nullptr;

  // For each cell, the concentration below which the rate of a reactant with an order under 1
  // becomes linear in that concentration (see Factor::Form::depleting in model.hpp). If the pointer
  // is null, every cell uses kDefaultTrace.
  const double* trace = nullptr;
  static constexpr double kDefaultTrace = 1e-13;
};

// The array that receives the rates or the Jacobians of all cells in a batch.
struct Output {
  double* values;
  bool dense = false;  // whether a Jacobian goes into column-major blocks
};

enum class Quantity { rates, jacobian };

// A sum over the species is split into this many parts, so that several threads can work on it.
inline constexpr int kSumParts = 8;

// Returns how many doubles of scratch memory are needed to evaluate one cell. Reactor's constructor
// divides that memory into arrays.
SUNGPU_HOST_DEVICE inline int workspace_size(const Sizes& size, Quantity quantity) {
  return 3 * kSumParts + 5 * size.unknowns() + size.pieces + size.reactions +
         (quantity == Quantity::jacobian ? size.slopes() : 0);
}

template <class Team>
class Reactor {
 public:
  SUNGPU_HOST_DEVICE Reactor(const ModelView& model, const Team& team, double* workspace,
                             const Cells& cells, std::int64_t cell)
      : model_(model),
        team_(team),
        cell_(cell),
        trace_(cells.trace),
        state_(cells.state + cell * model.size.unknowns()),
        time_scale_(cells.time_scale[cell]),
        temperature_(state_[model.size.species]) {
    int used = 0;
    const auto take = [&](int count) { return team.array(workspace, (used += count) - count); };
    parts_ = take(3 * kSumParts);
    concentration_ = take(model.size.unknowns());
    potential_ = take(model.size.unknowns());
    energy_ = take(model.size.unknowns());
    capacity_ = take(model.size.unknowns());
    production_ = take(model.size.unknowns());
    piece_ = take(model.size.pieces);
    progress_ = take(model.size.reactions);
    slope_ = team.array(workspace, used);
  }

  // Computes this cell's rates or Jacobian, and writes the result to the cell's part of `out`.
  template <Quantity What>
  SUNGPU_HOST_DEVICE void evaluate(Output out) {
    const Sizes& size = model_.size;
    each(size.unknowns(), [&](int k) { load_species(k); });
    each(2 * kSumParts, [&](int part) {
      sum_part(part, [&](int k) {
        return concentration_[k] * (part / kSumParts == kTotal ? 1 : capacity_[k]);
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
      sum_part(kHeat * kSumParts + part, [&](int k) { return energy_[k] * production_[k]; });
    });

    if constexpr (What == Quantity::rates) {
      double* rates = out.values + cell_ * size.unknowns();
      each(size.unknowns(), [&](int k) {
        rates[k] = time_scale_ * (k < size.species ? production_[k] : heating());
      });
    } else {
      double* block =
          out.values + cell_ * (out.dense ? size.unknowns() * size.unknowns() : size.entries);
      const auto entry = [&](int e) -> double& {
        return block[out.dense ? model_.dense_position[e] : e];
      };
      const int last_row = model_.row_start[size.species];
      each(last_row, [&](int s) {
        entry(model_.entry_of_sum[s]) = time_scale_ * sum(model_.entry_sums, s, slope_);
      });
      // `direct` gets each species' share of the explicit dependence of dT/dt on temperature (see
      // heating_slope). It reuses the array of chemical potentials, which are no longer needed.
      const Array direct = potential_;
      each(size.species, [&](int k) {
        direct[k] =
            capacity_[k] * production_[k] + heating() * concentration_[k] * capacity_slope(k);
      });
      each(size.unknowns(), [&](int j) { entry(last_row + j) = heating_slope(j, entry, direct); });
    }
  }

 private:
  using Array = decltype(std::declval<const Team&>().array(nullptr, 0));

  // Calls visit(k) for every k < count, with the calls divided among the team's threads, and then
  // waits until all of those threads have finished.
  template <class Visit>
  SUNGPU_HOST_DEVICE void each(int count, const Visit& visit) const {
    team_.for_each(0, count, visit);
    team_.sync();
  }

  // Names three sums over all species, each per unit volume. kTotal is the number of moles.
  // kCapacity is the heat capacity c_v divided by R. kHeat is the rate at which reactions change
  // the species' internal energy, divided by RT.
  enum Sum { kTotal, kCapacity, kHeat };

  template <class Summand>
  SUNGPU_HOST_DEVICE void sum_part(int part, const Summand& summand) {
    double result = 0;
    for (int k = part % kSumParts; k < model_.size.species; k += kSumParts) result += summand(k);
    parts_[part] = result;
  }

  SUNGPU_HOST_DEVICE static double total(Array values, int first, int end) {
    double result = 0;
    for (int k = first; k < end; ++k) result += values[k];
    return result;
  }

  SUNGPU_HOST_DEVICE double total(Sum which) const {
    return total(parts_, which * kSumParts, (which + 1) * kSumParts);
  }

  // Returns dT/dt.
  SUNGPU_HOST_DEVICE double heating() const {
    return -temperature_.value * total(kHeat) / total(kCapacity);
  }

  SUNGPU_HOST_DEVICE static double sum(const TermLists<Pointer>& lists, int list, Array values) {
    double result = 0;
    for (int t = lists.start[list]; t < lists.start[list + 1]; ++t) {
      const Term term = lists.terms[t];
      result += term.weight * values[term.index];
    }
    return result;
  }

  SUNGPU_HOST_DEVICE void load_species(int k) {
    if (k == model_.size.nothing()) {
      concentration_[k] = 1;
      potential_[k] = 0;
      return;
    }
    const auto [cp, h, s] = Thermo(thermo_fit(model_, k, temperature_.value), temperature_);
    concentration_[k] = state_[k];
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

  SUNGPU_HOST_DEVICE double collider(int r) const {
    if (r >= model_.size.collider_reactions) return 0;
    const double concentration = model_.default_efficiency[r] * total(kTotal) +
                                 sum(model_.extra_efficiency, r, concentration_);
    return concentration < 0 ? 0 : concentration;
  }

  // Returns ln(k_reverse / k_forward) for reaction r, which is the chemical potential of its
  // products minus that of its reactants, divided by RT.
  SUNGPU_HOST_DEVICE double potential_change(int r) const {
    return sum(model_.net_change, r, potential_);
  }

  SUNGPU_HOST_DEVICE double potential(const ReactionSide& side) const {
    return potential_[side.species[0]] + potential_[side.species[1]] + potential_[side.species[2]];
  }

  SUNGPU_HOST_DEVICE static std::int64_t bits_of(double value) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return bits;
  }

  // Returns the product of the concentrations on one side of a reaction, or zero if at least two of
  // them are negative, as Cantera does. Two negative concentrations would have a positive product,
  // so the reaction would drive them further below zero. The test uses the sign bits, because a GPU
  // finds the majority of three bits in one instruction.
  SUNGPU_HOST_DEVICE double product(const ReactionSide& side) const {
    const double a = concentration_[side.species[0]];
    const double b = concentration_[side.species[1]];
    const double c = concentration_[side.species[2]];
    const bool two_negative =
        ((bits_of(a) & bits_of(b)) | ((bits_of(a) | bits_of(b)) & bits_of(c))) < 0;
    return two_negative ? 0 : a * b * c;
  }

  // Returns the value of a Factor that is not linear, at the concentration c. If `slope` is set, it
  // returns the derivative with respect to c instead. For an order below 1 that derivative is
  // infinite at c = 0, so near zero it is taken at the small concentration `trace` instead.
  SUNGPU_HOST_DEVICE double curved(const Factor& factor, double c, bool slope) const {
    const double trace = trace_ != nullptr ? trace_[cell_] : Cells::kDefaultTrace;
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
  SUNGPU_HOST_DEVICE double product(int list, int by = -1) const {
    double result = 1;
    int negatives = 0;
    for (int f = model_.factor_start[list]; f < model_.factor_start[list + 1]; ++f) {
      const Factor factor = model_.factors[f];
      const double c = concentration_[factor.species];
      negatives += bits_of(c) < 0 ? 1 : 0;
      if (factor.form == Factor::Form::linear) {
        result *= f == by ? 1 : c;
      } else {
        result *= curved(factor, c, f == by);
      }
    }
    return negatives > 1 ? 0 : result;
  }

  SUNGPU_HOST_DEVICE double rate_of_progress(int r) const {
    const RateEntry entry = model_.reactions[r];
    const Coefficient<double> k =
        rate_coefficient(entry, model_.parameters, temperature_, collider(r));
    if (!entry.has_sides) {
      const double forward = k.forward() * product(Sizes::forward(r));
      if (!entry.reversible) return forward;
      return forward - k.reverse(potential_change(r)) * product(Sizes::reverse(r));
    }
    const double forward = k.forward() * product(entry.reactants);
    if (!entry.reversible) return forward;
    const double change = potential(entry.products) - potential(entry.reactants);
    return forward - k.reverse(change) * product(entry.products);
  }

  SUNGPU_HOST_DEVICE void differentiate(int r) {
    const Coefficient<Dual> coefficient =
        rate_coefficient(model_.reactions[r], model_.parameters,
                         Temperature<Dual>({temperature_.value, 1, 0}), Dual(collider(r), 0, 1));
    const Dual k = coefficient.forward();
    Dual reverse_k;
    if (model_.reactions[r].reversible) {
      // The argument is ln(k_reverse / k_forward) and its derivative with respect to temperature.
      // For each species, d(potential)/dT = -energy / T.
      reverse_k = coefficient.reverse(
          {potential_change(r), -temperature_.inverse * sum(model_.net_change, r, energy_)});
    }

    const Dual progress = k * product(Sizes::forward(r)) - reverse_k * product(Sizes::reverse(r));
    progress_[r] = progress.value;
    slope_[model_.size.temperature_slope(r)] = progress.by_temperature;
    if (r < model_.size.collider_reactions) {
      slope_[model_.size.collider_slope(r)] = progress.by_collider;
    }

    const int* start = model_.factor_start + Sizes::forward(r);
    for (int f = start[0]; f < start[1]; ++f) slope_[f] = k.value * product(Sizes::forward(r), f);
    for (int f = start[1]; f < start[2]; ++f) {
      slope_[f] = -reverse_k.value * product(Sizes::reverse(r), f);
    }
  }

  // Returns the derivative of dT/dt with respect to unknown j, which is entry j of the Jacobian's
  // last row. It is computed from column j of the species' rows, which must already be written. If
  // unknown j is the temperature, dT/dt also depends on it explicitly, and `by_temperature` holds
  // each species' share of that dependence.
  template <class Entry>
  SUNGPU_HOST_DEVICE double heating_slope(int j, const Entry& entry, Array by_temperature) const {
    double heat = 0;
    for (int t = model_.column_start[j]; t < model_.column_start[j + 1]; ++t) {
      heat += energy_[model_.column_row[t]] * entry(model_.column_entry[t]);
    }
    const double direct = j < model_.size.species ? heating() * capacity_[j]
                                                  : total(by_temperature, 0, model_.size.species);
    return -(temperature_.value * heat + time_scale_ * direct) / total(kCapacity);
  }

  const ModelView& model_;
  const Team& team_;
  std::int64_t cell_;
  const double* trace_;
  const double* state_;
  double time_scale_;
  Temperature<double> temperature_;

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
