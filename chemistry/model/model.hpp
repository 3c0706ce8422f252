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
    // c, for an order of 1. A negative c turns the reaction back, which returns c to zero.
    linear,
    // Zero unless c is positive.
    power,
    // For a reactant that the reaction consumes, and whose order is under 1. A plain power would
    // have an infinite slope at zero, or go on consuming there. So below a trace concentration
    // this factor is a straight line through zero.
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

// The molecules on one side of a reaction, by species. Places that are left over hold
// Sizes::nothing().
struct Side {
  static constexpr int kMost = 3;
  int species[kMost];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

struct alignas(16) RateEntry {
  Arrhenius rate;
  RateLaw law;
  Broadening broadening;
  int parameters;  // where those of its law start; see rate_laws.hpp
  bool reversible;

  // Nearly every reaction follows the law of mass action with a few whole molecules. Its sides then
  // say all that the lists of terms do, and take no loop to read.
  bool has_sides;
  Side reactants, products;
};

struct Sizes {
  int species;
  int reactions;
  int collider_reactions;  // these come first
  int factors;             // of all rates of progress
  int pieces;              // of all species' production
  int entries;             // of the Jacobian

  SUNGPU_HOST_DEVICE int unknowns() const { return species + 1; }

  // Counts as a species, with a concentration of 1 and a potential of 0.
  SUNGPU_HOST_DEVICE int nothing() const { return species; }

  // The lists of factors of a reaction's two directions, which are neighbours.
  SUNGPU_HOST_DEVICE static int forward(int reaction) { return 2 * reaction; }
  SUNGPU_HOST_DEVICE static int reverse(int reaction) { return 2 * reaction + 1; }

  // The *slopes* are the derivatives of the rates of progress: by the concentration in each factor,
  // then by temperature, then by third-body concentration.
  SUNGPU_HOST_DEVICE int temperature_slope(int reaction) const { return factors + reaction; }
  SUNGPU_HOST_DEVICE int collider_slope(int reaction) const {
    return factors + reactions + reaction;
  }
  SUNGPU_HOST_DEVICE int slopes() const { return collider_slope(collider_reactions); }
};

template <template <class> class Array>
struct Tables {
  Sizes size;

  Array<int> thermo_start;  // by species
  Array<ThermoRange> thermo;

  Array<RateEntry> reactions;
  Array<double> parameters;
  Array<double> default_efficiency;
  TermLists<Array> extra_efficiency;  // over species, beyond the default
  TermLists<Array> net_change;        // by reaction, over species
  Array<int> factor_start;            // by direction of a reaction
  Array<Factor> factors;

  // A radical's production has a hundred terms and another species' five, so the sums are cut into
  // pieces of like length for a team to share.
  TermLists<Array> production;  // by piece, over reactions
  Array<int> piece_start;       // by species

  // The Jacobian's CSR pattern. The temperature's row is the last, and it and its column are full.
  Array<int> row_start;
  Array<int> column;
  Array<int> dense_position;  // of each entry, in a column-major block

  // The entries of the species' rows, the longest sums first, so that a warp's are of like length.
  TermLists<Array> entry_sums;  // over slopes
  Array<int> entry_of_sum;

  Array<int> column_start;              // of the species' rows, transposed:
  Array<int> column_row, column_entry;  // the row and the entry of each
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

// Newton's method needs no exact Jacobian. The approximate one leaves out how rates depend on third
// bodies and on pressure, which is what fills most rows.
enum class JacobianKind { exact, approximate };

Model build_model(const Mechanism& mechanism, JacobianKind kind = JacobianKind::exact);

// locate(array) returns the address of the array, or of a copy.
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
