// The cells in flight. A *pool* has *slots*, each of which holds one cell's scalars, vectors and
// Jacobian; the solver's pool of blocks holds its factors under the same index. A slot whose cell
// has finished takes the next one from the queue.
//
// The work goes in *rounds*. A round serves the requests of all slots, and then moves each slot's
// state machine on, which puts the slot on the *lists* of the next round. The lists and their
// lengths stay where the work runs.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sungpu/cell/progress.hpp>
#include <utility>

#include "core/buffer.hpp"
#include "core/portability.hpp"

namespace sungpu::integrator {

struct alignas(16) Slot {
  cell::Progress now;
  int rates_item, events_item;  // the slot's first item in each of these two lists
  int unposted;                 // the parts of its request that have not been on the lists yet
};

// What is known of a Jacobian from differences; see jacobians.hpp.
enum class Suspicion : int { none, raised, dismissed };

// kWaiting has no array. It counts the slots that wait for a round that serves their matrices.
enum List : int { kActive, kWaiting, kRates, kJacobians, kFactors, kEvents, kLists };

// The length of each list. Those that a callback sees are counted in items, the others in slots.
struct alignas(32) Counts : Fixed<int, kLists> {};

// The arrays behind a SUNGpuWork.
struct Items {
  SUNGPU_HOST_DEVICE double& state(int item, std::int64_t i) const {
    return states[i * stride + item];
  }
  SUNGPU_HOST_DEVICE double result(int item, std::int64_t k) const {
    return results[k * stride + item];
  }
  SUNGpuWork work(const int* count, int most, void* stream) const {
    return {count, cells, times, states, results, stream, stride, most, nullptr, {}};
  }

  sunindextype* cells;
  double *times, *states, *results;
  int stride;
};

// The sizes of a slot, which follow from the settings and the pattern.
struct SlotShape {
  // The vectors of a slot start at a multiple of 16 bytes.
  SUNGPU_HOST_DEVICE std::int64_t pitch() const { return (std::int64_t{vectors} * n + 1) / 2 * 2; }

  // The unknowns of the user's system, which is the size of the matrices.
  SUNGPU_HOST_DEVICE int system() const { return n / parts; }

  int n, vectors, entries;
  int rates_items;  // the most that one request has
  int jacobian_items, jacobian_results;
  int jacobians_in_place;  // not 0 if the callback writes into the slots, and so has no results
  int events;
  int parts;      // of a state: the system's unknowns, and each sensitivity; see sensitivities.hpp
  int couplings;  // how many of those a slot keeps: none, or one for each sensitivity
};

struct Pool {
  // The counts of three rounds are kept: one is read, one is being filled, and one is cleared.
  static constexpr int kCountedRounds = 3;

  SUNGPU_HOST_DEVICE Counts& counts_of(int round) const { return counts[round % kCountedRounds]; }
  SUNGPU_HOST_DEVICE int* active_in(int round) const {
    return round % 2 == 0 ? active : active + slots;
  }
  SUNGPU_HOST_DEVICE int* to_factor_in(int round) const {
    return round % 2 == 0 ? to_factor : to_factor + slots;
  }

  SUNGPU_HOST_DEVICE double* vector(std::int64_t slot, int k) const {
    return vectors + slot * shape.pitch() + std::int64_t{k} * shape.n;
  }
  SUNGPU_HOST_DEVICE double* jacobian(std::int64_t slot) const {
    return jacobians + slot * shape.entries;
  }
  SUNGPU_HOST_DEVICE double* side(std::int64_t slot) const { return sides + slot * shape.n; }

  // The last vector of a slot holds the increments of its differences.
  SUNGPU_HOST_DEVICE double* increments(int slot) const { return vector(slot, shape.vectors - 1); }

  std::size_t event_values() const { return std::size_t{1} * events.stride * shape.n; }

  SlotShape shape;
  int slots;
  Slot* states;
  Suspicion* suspicions;
  double *vectors, *jacobians, *scales;
  double *couplings,
      *derivatives;  // only for sensitivities; the second receives callbacks' results
  double* sides;  // two vectors for each slot, in two halves, for a solve that is not on the chip

  Counts* counts;
  int *active, *to_factor, *to_differentiate;
  Items rates, jacobian_items, events;

  // Only the CPU has these two, for each item of `rates`; see cpu/item_rows.hpp.
  const double** rate_points;
  double* rate_rows;
};

// Hands out the cells of a call. After the pattern has been widened, the cells that were in flight
// start again, and come first.
struct Queue {
  struct Counters {
    unsigned long long tickets, finished;
    int suspicion;  // not 0 if some slot has raised one
  };

  SUNGPU_HOST_DEVICE long long cell_of(long long ticket) const {
    return ticket < repeat_count ? repeats[ticket] : first_new + (ticket - repeat_count);
  }

  Counters* counters;
  const long long* repeats;
  long long repeat_count, first_new;
};

// Owns a set of arrays. They share one allocation, because a GPU takes about a millisecond for
// each.
class Arrays {
 public:
  // Calls describe(*this) twice: to learn the sizes, and to point the arrays into the memory.
  template <class Describe>
  Arrays(const std::shared_ptr<Executor>& executor, const Describe& describe) {
    describe(*this);
    memory_ = Buffer<std::byte>(executor, std::exchange(used_, 0) + kAlignment);
    void* start = memory_.data();
    std::size_t space = memory_.bytes();
    first_ = static_cast<std::byte*>(std::align(kAlignment, 0, start, space));
    describe(*this);
  }

  // Gives `array` count * length elements.
  template <class T>
  void add(T*& array, std::size_t count, std::size_t length = 1) {
    array = first_ != nullptr ? reinterpret_cast<T*>(first_ + used_) : nullptr;
    used_ += ceil_div(count * length * sizeof(T), kAlignment) * kAlignment;
  }

  // `padding` is the multiple to which the stride is rounded up.
  void add_items(Items& items, int count, int n, int results, int padding);
  void add_pool(Pool& pool, SlotShape shape, int slots, int padding);

  std::size_t bytes() const { return memory_.bytes(); }

  static constexpr std::size_t kAlignment = 64;

 private:
  Buffer<std::byte> memory_;
  std::byte* first_ = nullptr;
  std::size_t used_ = 0;
};

// Makes every slot of a new pool look finished.
void clear(const Pool& pool, Executor& executor);

// Returns a number of items on the host, rounded up to a whole SIMD group.
inline int padded(int count) {
  return ceil_div<int>(count, SUNGPU_WORK_PADDING) * SUNGPU_WORK_PADDING;
}

// Repeats the last of `count` items in host memory up to a whole SIMD group. It does so for the
// unknowns that are listed, or for the first ones if the list is null.
void pad_on_host(const Items& items, int count, int unknowns, const int* listed);

}  // namespace sungpu::integrator
