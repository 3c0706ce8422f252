// Lets a Jacobian callback check that it is called by the integrator that it was attached for.
#pragma once

#include <optional>

#include "core/error.hpp"
#include "direct/caller/integrator_memory.hpp"

namespace sungpu {

// A matrix keeps the callback's state only for the last integrator that it was attached to. If an
// earlier integrator still called the callback, it would silently get the later integrator's
// Jacobian. So each callback calls require_caller(), which throws unless the callback's scratch
// vector belongs to the last integrator.
class Owner {
 public:
  explicit Owner(void* memory) : memory_(IntegratorMemory::recognise(memory)) {}

  void require_caller(N_Vector scratch) {
    require(scratch == known_scratch_ || !memory_ || memory_->points_to(scratch),
            "the matrix has since been attached to another integrator; each needs one of its own");
    known_scratch_ = scratch;
  }

  // Returns the scratch vector of the last callback, or null before the first.
  N_Vector scratch() const { return known_scratch_; }

 private:
  std::optional<IntegratorMemory> memory_;
  N_Vector known_scratch_ = nullptr;
};

}  // namespace sungpu
