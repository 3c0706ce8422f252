#include "kinetics/model/chemistry.hpp"

#include <stdexcept>
#include <vector>

namespace kinetics {
namespace {

struct OneThread {
  double* work;

  template <class Body>
  static void each(int count, const Body& body) {
    for (int k = 0; k < count; ++k) body(k);
  }
  double* array(int offset) const { return work + offset; }
};

class CpuChemistry final : public Chemistry {
 public:
  explicit CpuChemistry(const Model& tables)
      : Chemistry(tables, support::Place::host),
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
    const OneThread team{work.data()};
    for (int cell = 0; cell < cells.count; ++cell) {
      Reactor<OneThread>(view_, team, cells, cell).template evaluate<What>(out);
    }
  }

  ModelView view_;
};

}  // namespace

std::unique_ptr<Chemistry> make_chemistry(const Model& model, support::Place place) {
  if (place == support::Place::host) return std::make_unique<CpuChemistry>(model);
  if constexpr (SUPPORT_HAVE_DEVICE) return make_cuda_chemistry(model);
  throw std::runtime_error(support::why_no_device());
}

}  // namespace kinetics
