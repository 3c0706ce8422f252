#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "chemistry/model/cuda/launcher.cuh"
#include "chemistry/model/network_cell.hpp"
#include "chemistry/model/reactor.hpp"
#include "core/buffer.hpp"

namespace sungpu::kinetics {
namespace {

// Copies the tables into one array, in the order of their declaration, and returns their view.
ModelView upload(const Model& model, Buffer<std::byte>& memory) {
  const auto bytes_of = [](const auto& array) { return array.size() * sizeof(array[0]); };
  const auto padded = [](std::size_t bytes) { return ceil_div<std::size_t>(bytes, 32) * 32; };
  std::vector<std::byte> all;
  view_of(model, [&](const auto& array) {
    const auto* first = reinterpret_cast<const std::byte*>(array.data());
    all.insert(all.end(), first, first + bytes_of(array));
    all.resize(padded(all.size()));
    return array.data();
  });
  memory = to_device(all);
  const std::byte* next = memory.data();
  return view_of(model, [&](const auto& array) {
    return reinterpret_cast<decltype(array.data())>(
        std::exchange(next, next + padded(bytes_of(array))));
  });
}

template <class Equations, class RatesShape, class JacobianShape>
class CudaChemistry final : public Chemistry {
 public:
  CudaChemistry(const Model& tables, const Executor& executor)
      : Chemistry(tables, MemorySpace::device),
        view_(upload(tables, memory_)),
        rates_(tables.size, executor),
        jacobian_(tables.size, executor) {}

  const ModelView& view() const override { return view_; }

  std::size_t spill_size() const override {
    return std::max(rates_.spill_size(), jacobian_.spill_size());
  }

  void evaluate(Quantity what, const ItemList& items, double* spill) const override {
    what == Quantity::rates ? run(rates_, items, spill) : run(jacobian_, items, spill);
  }

 private:
  template <class AnyLauncher>
  void run(const AnyLauncher& launch, const ItemList& items, double* spill) const {
    Buffer<double> own_spill;
    if (spill == nullptr && launch.spill_size() > 0) {
      own_spill = device_buffer<double>(launch.spill_size(), items.stream);
      spill = own_spill.data();
    }
    launch(view_, items, spill);
  }

  Buffer<std::byte> memory_;
  ModelView view_;
  Launcher<Equations, Quantity::rates, RatesShape> rates_;
  Launcher<Equations, Quantity::jacobian, JacobianShape> jacobian_;
};

// These shapes of the rates' and the Jacobian's kernels were the fastest on an H100. For gri30's
// rates, two items in each of 512 threads take 3.5 ns a cell, and one in each of 1,024 takes 4.2.
// Two thread blocks of half the size on each multiprocessor gain 5% on small mechanisms, and lose
// up to 25% on dodecane.
template <bool HasBurke>
using CudaGas =
    CudaChemistry<GasEquations, KernelShape<2, 512, 1, HasBurke>, KernelShape<1, 512, 2, HasBurke>>;
using CudaNetwork =
    CudaChemistry<NetworkEquations, KernelShape<2, 1024, 1>, KernelShape<1, 1024, 2>>;

}  // namespace

std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model) {
  const auto executor = make_executor(SUNMEMTYPE_DEVICE, nullptr, nullptr);
  if (!model.size.is_gas()) return std::make_unique<CudaNetwork>(model, *executor);
  // Burke's rule is rare, and takes so many registers that all other laws would spill them too.
  if (model.size.burke_colliders > 0) return std::make_unique<CudaGas<true>>(model, *executor);
  return std::make_unique<CudaGas<false>>(model, *executor);
}

}  // namespace sungpu::kinetics
