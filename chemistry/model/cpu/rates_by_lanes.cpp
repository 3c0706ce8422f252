#include "chemistry/model/cpu/rates_by_lanes.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "chemistry/model/cpu/lanes.hpp"
#include "chemistry/model/cpu/serial_team.hpp"
#include "chemistry/model/reactor.hpp"
#include "core/cpu/instruction_sets.hpp"

namespace kinetics {
namespace {

// The items from `first` on, which Reactor sees as one cell. The integrator pads its lists with
// valid items, so every lane has one.
template <int Width>
struct ItemLanes {
  static_assert(SUNGPU_WORK_PADDING % Width == 0);
  using Real = Lanes<Width>;

  Real state(int k) const { return Real::load(SUNGpuWork_States(&list.work) + offset(k)); }
  Real time_scale() const {
    return Real::generate([&](int lane) { return list[first + lane].time_scale(); });
  }
  Real trace() const {
    return Real::generate([&](int lane) { return list[first + lane].trace(); });
  }
  void set(int k, const Real& value) const {
    value.store(SUNGpuWork_Results(&list.work) + offset(k));
  }
  std::ptrdiff_t offset(int k) const {
    return std::ptrdiff_t{k} * SUNGpuWork_Stride(&list.work) + first;
  }

  const WorkList& list;
  int first;
};

template <class InstructionSet, int Width>
void rates_with(const ModelView& model, const WorkList& items) {
  thread_local std::vector<Lanes<Width>> kept;
  kept.resize(std::max<std::size_t>(kept.size(), workspace_size(model.size, Quantity::rates)));
  Lanes<Width>* const workspace = kept.data();
  InstructionSet::run([&] {
    const SerialTeam team;
    for (int first = 0; first < items.size(); first += Width) {
      Reactor(model, team, workspace, ItemLanes<Width>{items, first})
          .template evaluate<Quantity::rates>();
    }
  });
}

}  // namespace

int widest_lanes() {
  if (sungpu::cpu::Avx512::available()) return 8;
  return sungpu::cpu::Avx2::available() ? 4 : 1;
}

void rates_by_lanes(const ModelView& model, const WorkList& items, int width) {
  width == 8 ? rates_with<sungpu::cpu::Avx512, 8>(model, items)
             : rates_with<sungpu::cpu::Avx2, 4>(model, items);
}

}  // namespace kinetics
