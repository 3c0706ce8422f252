// The right-hand side and the Jacobian of a network. evaluation.hpp explains the teams.
//
// The rates are plain polynomials, as in KPP, so a negative concentration is used as it is.
#pragma once

#include "chemistry/model/evaluation.hpp"

namespace sungpu::kinetics {

struct NetworkEquations {
  // Returns how many numbers of scratch memory one cell needs.
  SUNGPU_HOST_DEVICE static int workspace_size(const Sizes& size, Quantity what) {
    return size.species + 1 + size.reactions +
           (what == Quantity::rates ? size.pieces : size.slopes() + size.entry_parts);
  }

  template <Quantity What, class Team, class Cell>
  class Evaluator;
};

template <Quantity What, class Team, class Cell>
class NetworkEquations::Evaluator : Evaluation<Team, Cell> {
  using Base = Evaluation<Team, Cell>;
  using Base::cell_, Base::each, Base::model_, Base::team_;
  using typename Base::Real;

 public:
  SUNGPU_HOST_DEVICE Evaluator(const ModelView& model, const Team& team, Real* workspace,
                               const Cell& cell)
      : Base(model, team, cell),
        concentration_(workspace),
        rate_(concentration_ + model.size.species + 1),
        rest_(rate_ + model.size.reactions) {}

  SUNGPU_HOST_DEVICE void evaluate() const {
    const Sizes& size = model_.size;
    cell_.copy_constants(team_, size.reactions, rate_);
    team_.template stream<4>(
        size.species, [&](int k) { return cell_.state(k); },
        [&](int k, const Real& value) { concentration_[k] = value; });
    each(1, [&](int) {
      concentration_[size.nothing()] = 1;
      if (What == Quantity::jacobian) rest_[size.zero_slope()] = 0;
    });
    if constexpr (What == Quantity::rates) {
      each(size.reactions, [&](int r) { rate_[r] *= product(Team::read(model_.network[r])); });
      if (cell_.wants_progress()) return Base::set_progress(rate_);
      Base::sum_production(rate_, rest_);
      each(size.species, [&](int k) { cell_.set(k, Base::production(k, rest_)); });
    } else {
      each(size.reactions, [&](int r) { differentiate(Team::read(model_.network[r]), rate_[r]); });
      team_.set_species_rows(model_, rest_, cell_, Real(1));
      team_.sync();
    }
  }

 private:
  // Returns the product of the reactants after the first two, without the Factor `omitted`.
  SUNGPU_HOST_DEVICE Real times_others(Real product, const NetworkEntry& entry,
                                       int omitted = -1) const {
    for (int f = entry.first + 2; f < entry.end; ++f) {
      if (f != omitted) product *= concentration_[model_.factors[f].species];
    }
    return product;
  }

  SUNGPU_HOST_DEVICE Real product(const NetworkEntry& entry) const {
    const auto& species = entry.reactants.species;
    return times_others(concentration_[species[0]] * concentration_[species[1]], entry);
  }

  SUNGPU_HOST_DEVICE void differentiate(const NetworkEntry& entry, const Real& constant) const {
    const Real first = concentration_[entry.reactants.species[0]];
    const Real second = concentration_[entry.reactants.species[1]];
    const Real others = times_others(constant, entry);
    Real* const slope = rest_;
    if (entry.first < entry.end) slope[entry.first] = others * second;
    if (entry.first + 1 < entry.end) slope[entry.first + 1] = others * first;
    for (int f = entry.first + 2; f < entry.end; ++f) {
      slope[f] = times_others(constant * first * second, entry, f);
    }
  }

  Real* concentration_;
  Real* rate_;  // each reaction's constant, which the rates replace by its progress
  Real* rest_;  // the pieces of the production, or the slopes
};

}  // namespace sungpu::kinetics
