// A gas or a network, stored as flat tables that the same code can read on the CPU and on the GPU.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "chemistry/mechanism.hpp"
#include "chemistry/network.hpp"
#include "core/portability.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): device code reads these tables
namespace sungpu::kinetics {

// The equations of a cell. The temperature is the last unknown of every gas.
enum class ReactorKind {
  // The unknowns are the species' concentrations and the temperature.
  constant_volume,
  // The unknowns are the amounts of the species in a volume that starts at 1 m^3, that volume and
  // the temperature. The volume follows from the others, but then every concentration would depend
  // on every amount, and the Jacobian would be dense.
  constant_pressure,
  // As constant_volume, but the reactions keep the enthalpy instead of the internal energy. Codes
  // for low Mach numbers integrate this, and leave the expansion to the flow.
  constant_volume_and_enthalpy,
  // The unknowns are the concentrations of a network's variable species.
  network
};

template <class T>
using Pointer = const T*;
template <class T>
using Storage = std::vector<T>;

// Four terms of a weighted sum, each a weight times element `index` of some array. Unused terms
// have the weight 0, so a sum needs no test for its last terms.
struct alignas(16) Quad {
  static constexpr int kTerms = 4;

  double weight[kTerms];
  int index[kTerms];
};

// Many weighted sums. Sum k consists of the quads from start[k] up to start[k + 1].
template <template <class> class Array>
struct Sums {
  Array<int> start;
  Array<Quad> quads;
};

// Sums of very different lengths, such as a radical's production and that of a rare species. They
// are cut into partial sums of similar length, called pieces, so that the threads that work on one
// cell can share them evenly.
template <template <class> class Array>
struct LongSums {
  int count;  // of the pieces
  Sums<Array> pieces;
  Array<int> first_piece;  // of each sum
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

// The species index of each molecule on one side of a reaction. If the side has fewer molecules,
// the last elements hold the dummy species Sizes::nothing().
template <class Index, int Molecules>
struct Side {
  static constexpr int kMolecules = Molecules;

  Index species[Molecules];
};
using ShortSide = Side<std::uint16_t, 2>;
using LongSide = Side<int, 3>;

// An elementary reaction with at most two molecules on each side, as most are.
struct alignas(16) PlainEntry {
  Arrhenius rate;
  ShortSide reactants, products;
};

// Any other reaction of a gas.
struct alignas(16) RateEntry {
  Arrhenius rate;
  RateLaw law;
  Broadening broadening;
  int parameters;  // the index of the rate law's first parameter in Tables::parameters
  bool reversible;
  bool blowers_masel;

  // Set if the reaction follows the law of mass action with at most three whole molecules on each
  // side. Its rate is then computed from `reactants` and `products`, which need no loop, instead of
  // from Tables::factors and Tables::net_change.
  bool has_sides;
  LongSide reactants, products;
};

// A reaction of a network. Its reactants are the Factors from `first` up to `end`. The first two of
// them are repeated here, or replaced by Sizes::nothing() if there are fewer.
struct alignas(16) NetworkEntry {
  Side<int, 2> reactants;
  int first, end;
};

struct Sizes {
  ReactorKind kind;
  int species;
  int fixed_species;  // of a network, besides those

  // A gas's reactions are sorted into four ranges, which end at these indices: those that depend on
  // a third body or on pressure, the others that need a RateEntry, the reversible ones with a
  // PlainEntry, and the irreversible ones. A network has only the last number.
  int collider_reactions, general_reactions, reversible_reactions, reactions;
  int listed_reactions;  // those of the mechanism, of which some may be switched off

  int factors, burke_colliders, elements;  // the lengths of the tables of these names
  int pieces;                              // the most that one table of LongSums has
  int entry_parts;                         // the sums in the table of this name
  int entries;                             // the number of nonzeros in the Jacobian's pattern

  // Between these temperatures, equilibrium constants can be formed as products of one factor for
  // each species without overflow or underflow.
  double coldest_moderate, hottest_moderate;

  SUNGPU_HOST_DEVICE bool is_gas() const { return kind != ReactorKind::network; }
  SUNGPU_HOST_DEVICE bool expands() const { return kind == ReactorKind::constant_pressure; }
  SUNGPU_HOST_DEVICE bool keeps_enthalpy() const { return kind != ReactorKind::constant_volume; }

  SUNGPU_HOST_DEVICE int unknowns() const { return species + (expands() ? 2 : is_gas() ? 1 : 0); }
  SUNGPU_HOST_DEVICE int volume() const { return species; }
  SUNGPU_HOST_DEVICE int temperature() const { return unknowns() - 1; }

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
  // concentration, and a network has no more. The functions below give the indices of the others,
  // which are with respect to the temperature, the volume, the third body's concentration and that
  // of a collider of Burke's rule.
  SUNGPU_HOST_DEVICE int temperature_slope(int reaction) const { return factors + reaction; }
  SUNGPU_HOST_DEVICE int volume_slope(int reaction) const { return factors + reactions + reaction; }
  SUNGPU_HOST_DEVICE int collider_slope(int reaction) const {
    return volume_slope(expands() ? reactions : 0) + reaction;
  }
  SUNGPU_HOST_DEVICE int burke_slope(int collider) const {
    return collider_slope(collider_reactions) + collider;
  }
  // Then comes the derivative of each species' production with respect to the total concentration,
  // which every entry of its row has in common. One more holds that of all species together.
  SUNGPU_HOST_DEVICE int common_slope(int row) const { return burke_slope(burke_colliders) + row; }
  // The array ends with a zero, which is the one term of an entry that has no other.
  SUNGPU_HOST_DEVICE int zero_slope() const {
    return is_gas() ? common_slope(species + 1) : factors;
  }
  SUNGPU_HOST_DEVICE int slopes() const { return zero_slope() + 1; }
};

// In the notes below, "by x" means that a table has one element or sum for each x. "Over y" means
// that the indices in the table's sums are those of a y.
template <template <class> class Array>
struct Tables {
  Sizes size;

  // The tables that every evaluation of the rates reads come first.
  Array<int> thermo_start;  // by species: its first range in `thermo`
  Array<ThermoRange> thermo;
  Array<RateEntry> general;  // followed by the rates to which `burke_colliders` refer
  Array<PlainEntry> plain;   // by reaction, from Sizes::general_reactions on
  Array<NetworkEntry> network;
  Array<double> parameters;
  Array<BurkeCollider> burke_colliders;
  Array<double> default_efficiency;
  // By reaction, over species: each species' efficiency as a third body, minus the default.
  Sums<Array> extra_efficiency;

  LongSums<Array> production;  // by species, over reactions

  Sums<Array> net_change;   // by reaction, over species: moles made minus moles used
  Array<int> factor_start;  // by direction of a reaction: its first element in `factors`
  Array<Factor> factors;
  Array<int> sorted_reaction;  // by reaction of the mechanism: its index here, or -1

  // The Jacobian's CSR pattern, which has a full diagonal. The rows and columns of a gas's volume
  // and temperature are full.
  Array<int> row_start;
  Array<int> column;
  Array<int> dense_position;  // each entry's index in a dense column-major block

  // Each entry in the species' rows is a weighted sum of slopes. A GPU forms it from a single Quad,
  // so that a warp stores neighbouring entries together. The terms that do not fit are first added
  // up in *parts*, which follow the slopes in their array. The longest parts come first.
  Sums<Array> entry_parts;
  Array<Quad> entry_quads;

  // These are over slopes, and only for a gas.
  Sums<Array> common_sums;  // by row: what Sizes::common_slope() holds
  Sums<Array> mole_sums;    // by column: the sum of its entries in the species' rows, if it expands
  LongSums<Array> heat_sums;  // by column: each reaction's derivative with respect to that unknown

  Array<double> molar_mass;
  // For each element that all reactions conserve, the number of its atoms in each species.
  Array<double> atoms;

  // By a network's reaction: its first element in `fixed_reactants`, which lists its molecules of
  // fixed species by their index among those.
  Array<int> fixed_start;
  Array<int> fixed_reactants;
  Array<int> is_counter;  // by a network's species
};

// A PLOG (pressure-dependent Arrhenius) reaction in which some term has a negative pre-exponential
// factor, so that its rate may become negative. `source` names the reaction in messages, and
// `parameters` is its first index in Tables::parameters.
struct SignedPlog {
  std::string source;
  int parameters;
};

using ModelView = Tables<Pointer>;

// Returns the tables as plain pointers. locate(array) is called for each table in turn, and must
// return the address of its data, or of a copy such as one on the GPU.
template <class Locate>
ModelView view_of(const Tables<Storage>& m, const Locate& locate) {
  const auto sums = [&](const Sums<Storage>& from) {
    return Sums<Pointer>{locate(from.start), locate(from.quads)};
  };
  const auto long_sums = [&](const LongSums<Storage>& from) {
    return LongSums<Pointer>{from.count, sums(from.pieces), locate(from.first_piece)};
  };
  return {m.size,
          locate(m.thermo_start),
          locate(m.thermo),
          locate(m.general),
          locate(m.plain),
          locate(m.network),
          locate(m.parameters),
          locate(m.burke_colliders),
          locate(m.default_efficiency),
          sums(m.extra_efficiency),
          long_sums(m.production),
          sums(m.net_change),
          locate(m.factor_start),
          locate(m.factors),
          locate(m.sorted_reaction),
          locate(m.row_start),
          locate(m.column),
          locate(m.dense_position),
          sums(m.entry_parts),
          locate(m.entry_quads),
          sums(m.common_sums),
          sums(m.mole_sums),
          long_sums(m.heat_sums),
          locate(m.molar_mass),
          locate(m.atoms),
          locate(m.fixed_start),
          locate(m.fixed_reactants),
          locate(m.is_counter)};
}

// The tables in the host's memory, together with data that only host code needs.
struct Model : Tables<Storage> {
  ModelView view() const {
    return view_of(*this, [](const auto& array) { return array.data(); });
  }

  Sums<Storage> entry_sums;  // by entry in the species' rows, over slopes: the whole sums
  std::vector<std::string> species_names;
  std::vector<SignedPlog> signed_plogs;
  bool has_depleting_factors = false;
};

// Newton's method does not need an exact Jacobian. The approximate one leaves out how rates depend
// on the species through third bodies and pressure, since those derivatives make most rows full.
enum class JacobianKind { exact, approximate };

Model build_model(const Mechanism& mechanism, JacobianKind jacobian = JacobianKind::exact,
                  ReactorKind kind = ReactorKind::constant_volume);

// The model's reactions keep their order. Its fixed species are no Factors, so the constants of
// CellData must include their concentrations.
Model build_model(const Network& network);

}  // namespace sungpu::kinetics
// NOLINTEND(modernize-avoid-c-arrays)
