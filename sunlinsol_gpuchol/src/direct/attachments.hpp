// What our callbacks need beside the matrix, which is all that an integrator hands them.
#pragma once

#include <any>
#include <optional>

#include "matrix.hpp"
#include "runtime/error.hpp"
#include "sundials/integrator_memory.hpp"

namespace sungpu {

// Each is empty, or of a type that only its own file knows.
struct Attachments {
  std::any fused, differences;
};

inline Attachments& attachments_of(Matrix& a) {
  if (!a.attachment().has_value()) a.attachment() = Attachments{};
  return std::any_cast<Attachments&>(a.attachment());
}

// A matrix keeps the callback of the last integrator that it was attached to. An earlier one would
// get that integrator's Jacobian, so callbacks know theirs by the scratch vector that it lends
// them.
class Owner {
 public:
  explicit Owner(void* memory) : memory_(sundials::IntegratorMemory::recognise(memory)) {}

  void require_caller(N_Vector scratch) {
    require(scratch == known_scratch_ || !memory_ || memory_->points_to(scratch),
            "the matrix has since been attached to another integrator; each needs one of its own");
    known_scratch_ = scratch;
  }

  // Of the last call.
  N_Vector scratch() const { return known_scratch_; }

 private:
  std::optional<sundials::IntegratorMemory> memory_;
  N_Vector known_scratch_ = nullptr;
};

}  // namespace sungpu
