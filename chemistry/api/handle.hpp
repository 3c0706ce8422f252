// The object behind the C interface, and the guard of every function that takes it.
#pragma once

#include <sungpu/chemistry.h>

#include <functional>
#include <memory>
#include <optional>

#include "chemistry/advance/advancer.hpp"
#include "core/cpu/instruction_sets.hpp"
#include "core/error.hpp"

namespace sungpu::kinetics {

struct Handle {
  // `given` may be null.
  Handle(Models::Source source, SUNMemoryType memory, SUNContext given);

  int species() const;
  // Each of these two throws if the mechanism is of the other kind.
  const Mechanism& gas() const;
  const Network& network() const;

  // Frees the integrators. The next call makes new ones.
  void drop_integrators() { advancer.emplace(*models, chunks, context); }

  struct FreeContext {
    void operator()(SUNContext own) const { SUNContext_Free(&own); }
  };

  std::unique_ptr<std::remove_pointer_t<SUNContext>, FreeContext> own_context;
  SUNContext context;
  Chunks chunks;
  std::unique_ptr<Models> models;
  std::optional<Advancer> advancer;  // is never empty
  AdvanceSettings settings;
  SUNGpuStatistics statistics{};
};

}  // namespace sungpu::kinetics

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the interface's name
struct SUNGpuChemistry_ : kinetics::Handle {
  using Handle::Handle;
};

namespace sungpu::kinetics {

// Runs body(*c) on the object's device and without floating-point traps, which flow codes often
// enable. Returns 0, or the code for the exception that it threw.
template <class Body>
int with_handle(const char* function, SUNGpuChemistry c, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] {
    const cpu::NoTraps no_traps;
    const Executor& executor = *non_null(c, "the chemistry")->chunks.executor();
    const auto work = [&] { body(*c); };
    if constexpr (kHaveCuda) {
      if (executor.on_device()) return cuda::with_device_of(executor, std::cref(work));
    }
    work();
  });
}

// Returns what body(*c) returns, or `fallback` if it throws.
template <class T, class Body>
T from_handle(const char* function, SUNGpuChemistry c, T fallback, const Body& body) noexcept {
  with_handle(function, c, [&](Handle& own) { fallback = body(own); });
  return fallback;
}

}  // namespace sungpu::kinetics
