// What our callbacks need beside the matrix, which is all that an integrator hands them.
#pragma once

#include <any>

#include "matrix/matrix.hpp"

namespace sungpu {

struct Attachments {
  // Each is empty, or of a type that only its own file in sundials/ knows.
  std::any fused, differences;

  // Set with `fused`. It returns the integrator's present error weights, or null if it cannot.
  N_Vector (*error_weights)(Matrix& a) = nullptr;
};

inline Attachments& attachments_of(Matrix& a) {
  if (!a.attachment().has_value()) a.attachment() = Attachments{};
  return std::any_cast<Attachments&>(a.attachment());
}

}  // namespace sungpu
