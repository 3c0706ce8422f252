// An *engine* owns the pools of one back end, and runs their rounds; see pool.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "integrator/slot_turn.hpp"
#include "integrator/supervisor.hpp"
#include "queued/block_pool.hpp"

namespace sungpu::integrator {

// All that an engine's memory and kernels depend on.
struct Design {
  std::shared_ptr<Executor> executor;
  std::shared_ptr<const Pattern> pattern;
  SlotShape shape;
  PoolOptions options;
  bool factors_every_step;
};

struct Capacity {
  std::int64_t cells() const { return std::int64_t{pools} * slots; }

  int pools, slots;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // Runs rounds until the queue's cells are all finished, or until a slot raises a suspicion. In
  // that case the cells stay in flight, and a call with `resume` goes on with them. It returns when
  // the device is idle, and adds the work of the finished cells to `totals`.
  virtual void run(const Job& job, Supervisor& supervisor, bool resume, cell::Totals& totals) = 0;

  virtual std::vector<Pool> pools() const = 0;
  virtual std::size_t bytes() const = 0;
  virtual bool stores_single() const { return false; }
};

// Each back end has these three functions.
//
// wanted_capacity() returns the capacity that is fastest for this many cells. fit_capacity() cuts
// it down to a number of bytes, and throws if not even one cell fits.
using WantedCapacity = Capacity(const Design& design, std::int64_t cells);
using FitCapacity = Capacity(const Design& design, Capacity wanted, std::size_t bytes);
using MakeEngine = std::unique_ptr<Engine>(const Design& design, Capacity capacity);

namespace cpu {
WantedCapacity wanted_capacity;
FitCapacity fit_capacity;
MakeEngine make_engine;
}  // namespace cpu

namespace cuda {
WantedCapacity wanted_capacity;
FitCapacity fit_capacity;
MakeEngine make_engine;
}  // namespace cuda

[[noreturn]] inline void fail_for_one_cell(std::size_t needed, std::size_t allowed) {
  fail(Fault::no_memory, "one cell needs ", needed, " bytes of work space, but the memory limit ",
       "leaves only ", allowed);
}

}  // namespace sungpu::integrator
