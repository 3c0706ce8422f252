// Evaluates a list of items on one thread of the CPU, with a SIMD lane for each item.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "chemistry/model/cpu/lanes.hpp"
#include "chemistry/model/cpu/sorted_sums.hpp"
#include "chemistry/model/evaluation.hpp"
#include "core/cpu/transpose.hpp"

namespace sungpu::kinetics {

// The team of evaluation.hpp that is one thread.
struct SerialTeam {
  static constexpr bool kHasBurke = true, kHasOwnSums = true;

  template <class Visit>
  static void for_each(int count, const Visit& visit) {
    for (int k = 0; k < count; ++k) visit(k);
  }
  template <int AtOnce, class Load, class Use>
  static void stream(int count, const Load& load, const Use& use) {
    for_each(count, [&](int k) { use(k, load(k)); });
  }
  const SerialTeam& after(int /*count*/) const { return *this; }
  static void sync() {}

  template <class Visit>
  static void walk(const Quad* quad, const Quad* end, const Visit& visit) {
    for (; quad != end; ++quad) visit(*quad);
  }
  template <class Element>
  static const Element& read(const Element& element) {
    return element;
  }

  template <class Real, class Cell>
  void set_species_rows(const ModelView& /*model*/, const Real* slopes, const Cell& cell,
                        const Real& scale) const {
    entries.evaluate(slopes, [&](int k, const Real& sum) { cell.set_entry(k, scale * sum); });
  }

  const SortedSums& production;  // by species
  const SortedSums& entries;     // those in the species' rows of the Jacobian
};

// The Access of cells.hpp for the items from `first` on. Lanes past the list's end repeat its last
// item. The integrator has done that already, so its lists are read and written as whole vectors.
template <int Width>
struct LaneAccess {
  static_assert(SUNGPU_WORK_PADDING % Width == 0);
  using Real = Lanes<Width>;

  int item(int lane) const { return std::min(first + lane, last); }

  template <class Value>
  Real gather(const Value& value) const {
    return Real::generate([&](int lane) { return value(item(lane)); });
  }
  Real load(const Strided<const double>& array, int k) const {
    return is_padded ? Real::load(&array(first, k)) : gather([&](int i) { return array(i, k); });
  }
  void store(const Strided<double>& array, int k, const Real& value) const {
    if (is_padded) return value.store(&array(first, k));
    for (int lane = 0; lane < Width; ++lane) array(item(lane), k) = value[lane];
  }

  template <class Row>
  void copy_rows(const SerialTeam& /*team*/, const Row& row, int length, Real* to) const {
    std::array<const double*, Width> rows{};
    for (int lane = 0; lane < Width; ++lane) rows[lane] = row(item(lane));
    cpu::Transpose<Width>::rows_to_lanes(
        length, [&](int lane) { return rows[lane]; },
        [&](int k, const auto& lanes) {
          to[k] = Real::load(reinterpret_cast<const double*>(&lanes));
        });
  }

  int first, last;
  bool is_padded;
};

// Returns scratch memory of this thread. It only allocates when it must grow.
template <int Width>
Lanes<Width>* thread_workspace(std::size_t size) {
  thread_local std::vector<Lanes<Width>> kept;
  kept.resize(std::max(kept.size(), size));
  return kept.data();
}

template <class Equations, Quantity What, class InstructionSet, int Width>
void evaluate_by_lanes(const ModelView& tables, SerialTeam team, const ItemList& list) {
  using Cell = Item<LaneAccess<Width>>;
  using Evaluator = typename Equations::template Evaluator<What, SerialTeam, Cell>;
  Lanes<Width>* const workspace =
      thread_workspace<Width>(Equations::workspace_size(tables.size, What));
  InstructionSet::run([&] {
    // The compiler need not read these copies again after each store.
    const ModelView model = tables;
    const ItemList items = list;
    for (int first = 0, count = items.size(); first < count; first += Width) {
      Evaluator(model, team, workspace, Cell(items, {first, count - 1, items.is_work})).evaluate();
    }
  });
}

}  // namespace sungpu::kinetics
