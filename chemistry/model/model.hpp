// A mechanism as flat tables, which the same code walks on the CPU and on the GPU.
//
// The state of a reactor is its species' concentrations, then its temperature.
#pragma once

#include <string>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "core/portability.hpp"

namespace kinetics {

// One term of a weighted sum.
struct alignas(16) Term {
  double weight;
  int index;
};

// One factor c^order of a rate of progress. An integrator's errors can take c below zero, and the
// form says what the factor is there.
struct alignas(16) Factor {
  enum class Form {
    // The factor is c itself, for an order of 1. A negative c reverses the reaction, which returns
    // c to zero.
    linear,
    // The factor is c^order if c is positive, and zero otherwise.
    power,
    // This form is for a reactant that the reaction consumes, and whose order is below 1. A plain
    // power would have an infinite slope at zero or, with order 0, go on consuming the reactant
    // there. Below a trace concentration, the factor is therefore a straight line through zero.
    depleting
  };

  double order;
  int species;
  Form form;
};

template <class T>
using Pointer = const T*;
template <class T>
using Storage = std::vector<T>;

// Lists of terms, one after the other.
template <template <class> class Array>
struct TermLists {
  Array<int> start;
  Array<Term> terms;
};

// The species of each molecule on one side of a reaction. Unused elements hold Sizes::nothing().
struct ReactionSide {
  static constexpr int kMost = 3;
  int species[kMost];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

struct alignas(16) RateEntry {
  Arrhenius rate;
  RateLaw law;
  Broadening broadening;
  int parameters;  // where its law's parameters start in Tables::parameters
  bool reversible;

  // Nearly every reaction follows the law of mass action with a few whole molecules. This flag is
  // then set, and `reactants` and `products` replace the lists of factors and terms, since they can
  // be read without a loop.
  bool has_sides;
  ReactionSide reactants, products;
};

struct Sizes {
  int species;
  int reactions;
  int collider_reactions;  // those that depend on a third body or on pressure; they come first
  int factors;             // in all rates of progress together
  int pieces;              // in Tables::production
  int entries;             // in the Jacobian's pattern

  SUNGPU_HOST_DEVICE int unknowns() const { return species + 1; }

  // The index of a dummy species, which has a concentration of 1 and a potential of 0.
  SUNGPU_HOST_DEVICE int nothing() const { return species; }

  // These functions give the indices of the lists of factors for a reaction's two directions. The
  // two lists are adjacent.
  SUNGPU_HOST_DEVICE static int forward(int reaction) { return 2 * reaction; }
  SUNGPU_HOST_DEVICE static int reverse(int reaction) { return 2 * reaction + 1; }

  // The *slopes* are the derivatives of the rates of progress. One array holds first those by the
  // concentration in each factor, then those by temperature, then those by third-body
  // concentration.
  SUNGPU_HOST_DEVICE int temperature_slope(int reaction) const { return factors + reaction; }
  SUNGPU_HOST_DEVICE int collider_slope(int reaction) const {
    return factors + reactions + reaction;
  }
  SUNGPU_HOST_DEVICE int slopes() const { return collider_slope(collider_reactions); }
};

template <template <class> class Array>
struct Tables {
  Sizes size;

  // In the notes below, "by x" means that a table has one element or list for each x, and "over y"
  // that its terms' indices refer to y.
  Array<int> thermo_start;  // by species
  Array<ThermoRange> thermo;

  Array<RateEntry> reactions;
  Array<double> parameters;
  Array<double> default_efficiency;
  TermLists<Array> extra_efficiency;  // by reaction, over species; added to the default
  TermLists<Array> net_change;        // by reaction, over species
  Array<int> factor_start;            // by direction of a reaction
  Array<Factor> factors;

  // The production of a radical may have a hundred terms, and that of another species five. The
  // sums are therefore cut into pieces of similar length, which a team can share evenly.
  TermLists<Array> production;  // by piece, over reactions
  Array<int> piece_start;       // by species

  // The Jacobian's CSR pattern. The last row and column belong to the temperature, and both are
  // full.
  Array<int> row_start;
  Array<int> column;
  Array<int> dense_position;  // each entry's index in a dense column-major block

  // Each entry in the species' rows is a sum. The longest sums come first, so that the lanes of a
  // warp get sums of similar length.
  TermLists<Array> entry_sums;  // over slopes
  Array<int> entry_of_sum;

  // The species' rows again, column by column, with the row and the CSR index of each entry.
  Array<int> column_start;
  Array<int> column_row, column_entry;
};

// A PLOG reaction that has a negative term.
struct SignedPlog {
  std::string source;
  int parameters;
};

// The tables, and what only the host needs to know.
struct Model : Tables<Storage> {
  std::vector<std::string> species_names;
  std::vector<std::vector<double>> conserved_atoms;  // [element][species]
  std::vector<SignedPlog> signed_plogs;
  bool has_depleting_factors = false;
};
using ModelView = Tables<Pointer>;

// Newton's method does not need an exact Jacobian. The approximate one leaves out how rates depend
// on third bodies and on pressure, since those derivatives make most rows full.
enum class JacobianKind { exact, approximate };

Model build_model(const Mechanism& mechanism, JacobianKind kind = JacobianKind::exact);

// Makes a view of the model's tables. locate(array) must return the address of the array, or of a
// copy of it.
template <class Locate>
ModelView view_of(const Model& m, const Locate& locate) {
  const auto lists = [&](const TermLists<Storage>& from) {
    return TermLists<Pointer>{locate(from.start), locate(from.terms)};
  };
  return {m.size,
          locate(m.thermo_start),
          locate(m.thermo),
          locate(m.reactions),
          locate(m.parameters),
          locate(m.default_efficiency),
          lists(m.extra_efficiency),
          lists(m.net_change),
          locate(m.factor_start),
          locate(m.factors),
          lists(m.production),
          locate(m.piece_start),
          locate(m.row_start),
          locate(m.column),
          locate(m.dense_position),
          lists(m.entry_sums),
          locate(m.entry_of_sum),
          locate(m.column_start),
          locate(m.column_row),
          locate(m.column_entry)};
}

}  // namespace kinetics
