#include "chemistry/model/chemistry.hpp"

#include <stdexcept>
#include <vector>

#include "core/team.hpp"

namespace kinetics {
namespace {

class CpuChemistry final : public Chemistry {
 public:
  explicit CpuChemistry(const Model& tables)
      : Chemistry(tables, sungpu::MemorySpace::host),
        view_(view_of(tables, [](const auto& array) { return array.data(); })) {}

  void rates(const Cells& cells, double* rates) const override {
    evaluate<Quantity::rates>(cells, {rates});
  }

  void jacobian(const Cells& cells, double* values) const override {
    evaluate<Quantity::jacobian>(cells, {values});
  }

  void dense_jacobian(const Cells& cells, double* blocks) const override {
    evaluate<Quantity::jacobian>(cells, {blocks, /*dense=*/true});
  }

  void observe(const IgnitionWatch& watch, void* /*cuda_stream*/) const override {
    for (int cell = 0; cell < watch.cells; ++cell) watch.observe(cell);
  }

  void observe(const HardnessGauge& gauge, void* /*cuda_stream*/) const override {
    for (int cell = 0; cell < gauge.cells; ++cell) gauge.observe(cell);
  }

 private:
  template <Quantity What>
  [[gnu::flatten]] void evaluate(const Cells& cells, Output out) const {
    std::vector<double> work(work_size(view_.size, What));
    const sungpu::OneThread team;
    for (int cell = 0; cell < cells.count; ++cell) {
      Reactor<sungpu::OneThread>(view_, team, work.data(), cells, cell)
          .template evaluate<What>(out);
    }
  }

  ModelView view_;
};

}  // namespace

std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space) {
  if (space == sungpu::MemorySpace::host) return std::make_unique<CpuChemistry>(model);
  if constexpr (sungpu::kHaveCuda) return make_cuda_chemistry(model);
  throw std::runtime_error("this build has no CUDA back end");
}

}  // namespace kinetics
