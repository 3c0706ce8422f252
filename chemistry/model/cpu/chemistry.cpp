#include "chemistry/model/chemistry.hpp"

#include <algorithm>

#include "chemistry/model/cpu/evaluate.hpp"
#include "chemistry/model/network_cell.hpp"
#include "chemistry/model/reactor.hpp"
#include "core/cpu/instruction_sets.hpp"

namespace sungpu::kinetics {
namespace {

template <class InstructionSet, int Width>
class CpuChemistry final : public Chemistry {
 public:
  explicit CpuChemistry(const Model& tables)
      : Chemistry(tables, MemorySpace::host),
        view_(tables.view()),
        production_(tables.production, sizeof(Lanes<Width>)),
        entries_(tables.entry_sums, sizeof(Lanes<Width>)) {
    // Each species' production is one piece here, even if the species takes part in no reaction.
    view_.size.pieces = std::max(view_.size.pieces, view_.size.species);
    view_.size.entry_parts = 0;
  }

  const ModelView& view() const override { return view_; }

  void evaluate(Quantity what, const ItemList& items, double* /*spill*/) const override {
    view_.size.is_gas() ? run<GasEquations>(what, items) : run<NetworkEquations>(what, items);
  }

 private:
  template <class Equations>
  void run(Quantity what, const ItemList& items) const {
    const SerialTeam team{production_, entries_};
    what == Quantity::rates
        ? evaluate_by_lanes<Equations, Quantity::rates, InstructionSet, Width>(view_, team, items)
        : evaluate_by_lanes<Equations, Quantity::jacobian, InstructionSet, Width>(view_, team,
                                                                                  items);
  }

  ModelView view_;
  SortedSums production_, entries_;
};

}  // namespace

std::unique_ptr<Chemistry> make_cpu_chemistry(const Model& model, int most_lanes) {
  using cpu::Avx2, cpu::Avx512, cpu::Portable;
  if (most_lanes >= 8 && Avx512::available())
    return std::make_unique<CpuChemistry<Avx512, 8>>(model);
  if (most_lanes >= 4 && Avx2::available()) return std::make_unique<CpuChemistry<Avx2, 4>>(model);
  return std::make_unique<CpuChemistry<Portable, 2>>(model);
}

}  // namespace sungpu::kinetics
