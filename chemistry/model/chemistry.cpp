#include "chemistry/model/chemistry.hpp"

#include <stdexcept>
#include <vector>

#include "core/team.hpp"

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

  template <Quantity What>
  [[gnu::flatten]] void evaluate(const Cells& cells, Output out) const {
    std::vector<double> workspace(workspace_size(view_.size, What));
    const sungpu::OneThread team;
    for (int cell = 0; cell < cells.count; ++cell) {
      Reactor<sungpu::OneThread>(view_, team, workspace.data(), cells, cell)
          .template evaluate<What>(out);
    }
  }

 private:
  ModelView view_;
};

}  // namespace

std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space) {
  if (space == sungpu::MemorySpace::host)
    return std::make_unique<ChemistryOn<CpuBackend>>(model, space);
  if constexpr (sungpu::kHaveCuda) return make_cuda_chemistry(model);
  throw std::runtime_error("this build has no CUDA back end");
}

}  // namespace kinetics
