// The state of our Jacobian callbacks. It is attached to the matrix, because that is the only
// object of ours that an integrator passes to a callback.
#pragma once

#include <any>

#include "matrix/matrix.hpp"

namespace sungpu {

struct Attachments {
  // The states of the fused set-up and of the difference-quotient Jacobian. Each is empty, or has a
  // type that is private to its file in sundials/.
  std::any fused, differences;

  // This is set together with `fused`. It returns the integrator's current error weights, or null
  // if they are not available.
  N_Vector (*error_weights)(Matrix& a) = nullptr;
};

inline Attachments& attachments_of(Matrix& a) {
  if (!a.attachment().has_value()) a.attachment() = Attachments{};
  return std::any_cast<Attachments&>(a.attachment());
}

}  // namespace sungpu
