#include "chemistry/model/chemistry.hpp"

#include <stdexcept>

namespace sungpu::kinetics {

void Chemistry::rates(const Cells& cells, double* rates) const {
  const int n = model_.size.unknowns();
  evaluate(Quantity::rates, ItemList::of(cells, n, rates, n), nullptr);
}

void Chemistry::jacobian(const Cells& cells, double* values) const {
  const Sizes& size = model_.size;
  evaluate(Quantity::jacobian, ItemList::of(cells, size.unknowns(), values, size.entries), nullptr);
}

void Chemistry::dense_jacobian(const Cells& cells, double* blocks) const {
  const int n = model_.size.unknowns();
  ItemList items = ItemList::of(cells, n, blocks, n * n);
  items.position = view().dense_position;
  evaluate(Quantity::jacobian, items, nullptr);
}

std::unique_ptr<Chemistry> make_chemistry(const Model& model, MemorySpace space) {
  if (space == MemorySpace::host) return make_cpu_chemistry(model);
  if constexpr (kHaveCuda) return make_cuda_chemistry(model);
  throw std::runtime_error("this build has no CUDA back end");
}

}  // namespace sungpu::kinetics
