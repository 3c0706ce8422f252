#include "integrator/pool.hpp"

#include <algorithm>
#include <sungpu/cell/events.hpp>

namespace sungpu::integrator {

void Arrays::add_items(Items& items, int count, int n, int results, int padding) {
  // The multiple is odd, since a power of two would put all unknowns in a few sets of a CPU's
  // cache.
  items.stride = padding > 1 ? (ceil_div(count, padding) | 1) * padding : count;
  add(items.cells, items.stride);
  add(items.times, items.stride);
  add(items.states, items.stride, n);
  add(items.results, items.stride, results);
}

void Arrays::add_pool(Pool& pool, SlotShape shape, int slots, int padding) {
  pool.shape = shape;
  pool.slots = slots;
  add(pool.states, slots);
  add(pool.suspicions, slots);
  add(pool.vectors, slots, shape.pitch());
  add(pool.jacobians, slots, shape.entries);
  add(pool.scales, slots);
  add(pool.sides, slots, std::size_t{2} * shape.n);
  add(pool.counts, Pool::kCountedRounds);
  add(pool.active, slots, 2);
  add(pool.to_factor, slots, 2);
  add(pool.to_differentiate, slots);

  add_items(pool.rates, slots * shape.rates_items, shape.n, shape.n, padding);
  add_items(pool.jacobian_items, slots * shape.jacobian_items, shape.n, shape.jacobian_results,
            padding);
  if (shape.events > 0) {
    add_items(pool.events, slots * cell::kSamples, shape.n, shape.events, padding);
  }
  if (shape.parts > 1) {
    const std::int64_t for_couplings = std::int64_t{pool.jacobian_items.stride} * shape.couplings;
    add(pool.couplings, slots, std::size_t{1} * shape.couplings * shape.entries);
    add(pool.derivatives, std::max<std::int64_t>(pool.rates.stride, for_couplings),
        shape.jacobian_results);
  }
}

// The CPU solves for neighbouring slots together. It then also reads the side of a slot that has
// never held a cell, and ignores the result.
void clear(const Pool& pool, Executor& executor) {
  executor.zero(pool.states, sizeof(Slot) * pool.slots);
  executor.zero(pool.suspicions, sizeof(Suspicion) * pool.slots);
  executor.zero(pool.sides, sizeof(double) * 2 * pool.slots * pool.shape.n);
}

void pad_on_host(const Items& items, int count, int unknowns, const int* listed) {
  const int end = padded(count);
  if (end == count) return;
  const auto pad = [&](auto* row) { std::fill(row + count, row + end, row[count - 1]); };
  pad(items.cells);
  pad(items.times);
  for (int k = 0; k < unknowns; ++k) pad(&items.state(0, listed != nullptr ? listed[k] : k));
}

}  // namespace sungpu::integrator
