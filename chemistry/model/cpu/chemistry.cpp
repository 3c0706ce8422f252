#include "chemistry/model/chemistry.hpp"

#include <algorithm>
#include <vector>

#include "chemistry/model/cpu/rates_by_lanes.hpp"
#include "chemistry/model/cpu/serial_team.hpp"

namespace kinetics {
namespace {

class CpuBackend {
 public:
  explicit CpuBackend(const Model& tables)
      : view_(view_of(tables, [](const auto& array) { return array.data(); })) {}

  template <class Observer>
  static void observe(const Observer& observer, void* /*cuda_stream*/) {
    for (int cell = 0; cell < observer.cells; ++cell) observer.observe(cell);
  }

  const ModelView& view() const { return view_; }
  static std::size_t spill_size(Quantity /*what*/) { return 0; }

  template <Quantity What>
  void evaluate(const BatchList& cells) const {
    one_by_one<What>(cells);
  }

  // Lists of Jacobians are mostly too short to fill the lanes of a SIMD vector.
  template <Quantity What>
  void evaluate(const WorkList& items, double* /*spill*/) const {
    if (What == Quantity::rates && lanes_ > 1) return rates_by_lanes(view_, items, lanes_);
    one_by_one<What>(items);
  }

  void excess_temperature(const WorkList& items, const double* thresholds) const {
    for (int item = 0; item < items.size(); ++item) {
      set_excess_temperature(items[item], view_.size, thresholds);
    }
  }

 private:
  template <Quantity What, class List>
  [[gnu::flatten]] void one_by_one(const List& cells) const {
    thread_local std::vector<double> workspace;
    workspace.resize(std::max<std::size_t>(workspace.size(), workspace_size(view_.size, What)));
    const SerialTeam team;
    for (int cell = 0; cell < cells.size(); ++cell) {
      Reactor(view_, team, workspace.data(), cells[cell]).template evaluate<What>();
    }
  }

  ModelView view_;
  int lanes_ = widest_lanes();
};

}  // namespace

std::unique_ptr<Chemistry> make_cpu_chemistry(const Model& model) {
  return std::make_unique<ChemistryOn<CpuBackend>>(model, sungpu::MemorySpace::host);
}

}  // namespace kinetics
