#pragma once

#include <optional>

#include "core/error.hpp"
#include "direct/caller/integrator_memory.hpp"

namespace sungpu {

// A matrix keeps the callback of the last integrator that it was attached to. An earlier one would
// get that integrator's Jacobian, so callbacks know theirs by the scratch vector that it lends
// them.
class Owner {
 public:
  explicit Owner(void* memory) : memory_(IntegratorMemory::recognise(memory)) {}

  void require_caller(N_Vector scratch) {
    require(scratch == known_scratch_ || !memory_ || memory_->points_to(scratch),
            "the matrix has since been attached to another integrator; each needs one of its own");
    known_scratch_ = scratch;
  }

  // Of the last call.
  N_Vector scratch() const { return known_scratch_; }

 private:
  std::optional<IntegratorMemory> memory_;
  N_Vector known_scratch_ = nullptr;
};

}  // namespace sungpu
