#include "chemistry/advance/evaluating.hpp"

#include "core/held_exception.hpp"
#include "core/tasks/for_each.hpp"

namespace sungpu::kinetics {

void fold_constants(const Chunks& chunks, const ModelView& model, const CallerArrays& chunk,
                    double* constants) {
  for_each_index(chunks.space(), chunks.executor()->stream(), chunk.count * model.size.reactions, 1,
                 FoldConstants{model, chunk, constants});
}

void evaluate_in_parallel(const Chemistry& chemistry, Quantity what, const ItemList& items) {
  if (chemistry.space() == MemorySpace::device) {
    return chemistry.evaluate(what, items, nullptr);
  }
  const Sizes& size = chemistry.model().size;
  HeldException error;
  const auto share = [&](int, std::int64_t first, std::int64_t end) {
    ItemList own = items;
    own.most = static_cast<int>(end - first);
    own.first_cell = first;
    own.states.data = &items.states(first, 0);
    own.results.data = &items.results(first, 0);
    error.guard(1, [&] { return chemistry.evaluate(what, own, nullptr), 0; });
  };
  cpu::for_each_run(items.most, cpu::threads_for(items.most, size.entries), share);
  error.rethrow();
}

void evaluate_cells(const Chemistry& chemistry, Chunks& chunks, const CallerArrays& arrays,
                    double* jacobians) {
  const Sizes& size = chemistry.model().size;
  const WorkWidths widths{0, 0, size.is_gas() ? 0 : size.reactions};
  chunks.for_each(size, arrays, widths, [&](const CallerArrays& chunk, const WorkArrays& work) {
    if (!size.is_gas()) fold_constants(chunks, chemistry.view(), chunk, work.constants);
    ItemList items{static_cast<int>(chunk.count),
                   chunk.strided(chunk.states, size.unknowns()),
                   chunk.strided(chunk.derivatives, size.unknowns()),
                   {nullptr, nullptr, work.constants},
                   chunks.executor()->stream()};
    items.wants_progress = chunk.progress != nullptr;
    if (items.wants_progress) items.results = chunk.strided(chunk.progress, size.listed_reactions);
    if (jacobians != nullptr)
      items.results = {jacobians + chunk.first * size.entries, size.entries, 1};
    evaluate_in_parallel(chemistry, jacobians != nullptr ? Quantity::jacobian : Quantity::rates,
                         items);
  });
}

}  // namespace sungpu::kinetics
