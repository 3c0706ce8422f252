// A reaction mechanism, stored as flat tables that the same code can read on the CPU and on the
// GPU.
//
// The state of a reactor is its species' concentrations, followed by its temperature.
#pragma once

#include <string>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "core/portability.hpp"

namespace kinetics {

// One term of a weighted sum: `weight` times element `index` of some array.
struct alignas(16) Term {
  double weight;
  int index;
};

// One factor c^order of a reaction's rate of progress, where c is the concentration of `species`.
// An integrator's errors can make c negative, and `form` says how the factor is then defined.
struct alignas(16) Factor {
  enum class Form {
    // The factor is c itself, for an order of 1. A negative c reverses the reaction, which returns
    // c to zero.
    linear,
    // The factor is c^order if c is positive, and zero otherwise.
    power,
    // This form is for a reactant that the reaction consumes, and whose order is below 1. A plain
    // power would have an infinite slope at c = 0. With order 0, it would even go on consuming a
    // reactant that has run out. Below a small concentration (CellData::trace in cells.hpp), the
    // factor is therefore a straight line through zero.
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

// An entry of the Jacobian: its row, and its index in the CSR arrays.
struct alignas(8) ColumnEntry {
  int row;
  int index;
};

struct alignas(8) Range {
  int first, end;
};

// Many lists, stored in one array. List k consists of the elements from range[k].first up to, but
// not including, range[k].end. In a Model they are adjacent. After interleave_lists() they lie a
// fixed step apart.
template <template <class> class Array, class Element>
struct Lists {
  Array<Range> range;
  Array<Element> elements;
};

template <template <class> class Array>
using TermLists = Lists<Array, Term>;

// The species index of each molecule on one side of a reaction. If the side has fewer than kMost
// molecules, the other elements hold the dummy species Sizes::nothing().
struct ReactionSide {
  static constexpr int kMost = 3;
  int species[kMost];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

struct alignas(16) RateEntry {
  Arrhenius rate;
  RateLaw law;
  Broadening broadening;
  int parameters;  // the index of the rate law's first parameter in Tables::parameters
  bool reversible;

  // Set if the reaction follows the law of mass action with at most three whole molecules on each
  // side, as nearly every reaction does. Its rate is then computed from `reactants` and `products`,
  // which need no loop, instead of from Tables::factors and Tables::net_change.
  bool has_sides;
  ReactionSide reactants, products;
};

struct Sizes {
  int species;
  int reactions;
  // The number of reactions that depend on a third body or on pressure. They come first in the
  // tables.
  int collider_reactions;
  int factors;  // the length of Tables::factors
  int pieces;   // the number of partial sums in Tables::production
  int entries;  // the number of nonzeros in the Jacobian's pattern

  SUNGPU_HOST_DEVICE int unknowns() const { return species + 1; }

  // Returns the index of a dummy species that pads short lists. It has a concentration of 1 and a
  // chemical potential of 0, so it changes neither a product of concentrations nor a sum of
  // potentials.
  SUNGPU_HOST_DEVICE int nothing() const { return species; }

  // Each reaction has two adjacent lists of Factors, one for its forward rate and one for its
  // reverse rate. These functions return the indices of those lists in Tables::factor_start.
  SUNGPU_HOST_DEVICE static int forward(int reaction) { return 2 * reaction; }
  SUNGPU_HOST_DEVICE static int reverse(int reaction) { return 2 * reaction + 1; }

  // The *slopes* are the derivatives of the reactions' rates of progress, and one array holds them
  // all. It starts with one derivative for each Factor, with respect to that factor's
  // concentration. The derivatives with respect to temperature follow, and last those with respect
  // to the third body's concentration. The first two functions below return indices into that
  // array, and slopes() returns its length.
  SUNGPU_HOST_DEVICE int temperature_slope(int reaction) const { return factors + reaction; }
  SUNGPU_HOST_DEVICE int collider_slope(int reaction) const {
    return factors + reactions + reaction;
  }
  SUNGPU_HOST_DEVICE int slopes() const { return collider_slope(collider_reactions); }
};

template <template <class> class Array>
struct Tables {
  Sizes size;

  // In the notes below, "by x" means that a table has one element or list for each x. "Over y"
  // means that Term::index in the table's lists is the index of a y.
  Array<int> thermo_start;  // by species: its first range in `thermo`
  Array<ThermoRange> thermo;

  Array<RateEntry> reactions;
  Array<double> parameters;
  Array<double> default_efficiency;
  // By reaction, over species: each species' efficiency as a third body, minus the default.
  TermLists<Array> extra_efficiency;

  // A species' production rate is a sum over reactions, which may have a hundred terms for a
  // radical and five for another species. The sums are therefore cut into partial sums of similar
  // length, called pieces, so that the threads that work on one cell can share them evenly.
  TermLists<Array> production;  // by piece, over reactions
  Array<int> piece_start;       // by species: its first piece in `production`

  // The rates read the tables from here on only for reactions without RateEntry::has_sides.
  TermLists<Array> net_change;  // by reaction, over species: moles made minus moles used
  Array<int> factor_start;      // by direction of a reaction: its first element in `factors`
  Array<Factor> factors;

  // The Jacobian's CSR pattern. The last row and column belong to the temperature, and both are
  // full.
  Array<int> row_start;
  Array<int> column;
  Array<int> dense_position;  // each entry's index in a dense column-major block

  // Each Jacobian entry in the species' rows is a weighted sum of slopes (see Sizes). `entry_sums`
  // lists the sums, and `entry_of_sum` gives the CSR index of each sum's entry. The longest sums
  // come first, so that the lanes of a warp get sums of similar length.
  TermLists<Array> entry_sums;  // over slopes
  Array<int> entry_of_sum;

  Lists<Array, ColumnEntry> columns;  // the Jacobian's pattern, without the temperature's row
};

// A PLOG (pressure-dependent Arrhenius) reaction in which some term has a negative pre-exponential
// factor, so that its rate may become negative. `source` names the reaction in messages, and
// `parameters` is its first index in Tables::parameters.
struct SignedPlog {
  std::string source;
  int parameters;
};

// The tables in the host's memory, together with data that only host code needs.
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

// Returns a copy of the tables in which each group of `step` neighbouring lists is interleaved: the
// group holds the first element of each of its lists, then the second of each, and so on. Zeros
// pad every list to a multiple of `batch` elements, which its range does not include.
Tables<Storage> interleave_lists(Tables<Storage> tables, int step, int batch);

// Returns the model's tables as plain pointers. locate(array) is called for each table in turn, and
// must return the address of its data, or of a copy such as one on the GPU.
template <class Locate>
ModelView view_of(const Tables<Storage>& m, const Locate& locate) {
  const auto lists = [&](const TermLists<Storage>& from) {
    return TermLists<Pointer>{locate(from.range), locate(from.elements)};
  };
  return {m.size,
          locate(m.thermo_start),
          locate(m.thermo),
          locate(m.reactions),
          locate(m.parameters),
          locate(m.default_efficiency),
          lists(m.extra_efficiency),
          lists(m.production),
          locate(m.piece_start),
          lists(m.net_change),
          locate(m.factor_start),
          locate(m.factors),
          locate(m.row_start),
          locate(m.column),
          locate(m.dense_position),
          lists(m.entry_sums),
          locate(m.entry_of_sum),
          {locate(m.columns.range), locate(m.columns.elements)}};
}

}  // namespace kinetics
