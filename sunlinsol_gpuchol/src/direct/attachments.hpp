// The state of our Jacobian callbacks. It is attached to the matrix, because that is the only
// object of ours that an integrator passes to a callback.
#pragma once

#include <any>

#include "matrix/matrix.hpp"

namespace sungpu {

struct Attachments {
  // `fused` holds the state of the fused set-up, in which the solver forms I - gamma J itself (see
  // sundials/fused_setup.hpp). `differences` holds the state of the difference-quotient Jacobian.
  // Each is either empty, or has a type that is private to its own source file in sundials/.
  std::any fused, differences;

  // This function pointer is set whenever `fused` is set. The function returns the integrator's
  // current error weights, or null if they are not available.
  N_Vector (*error_weights)(Matrix& a) = nullptr;
};

inline Attachments& attachments_of(Matrix& a) {
  if (!a.attachment().has_value()) a.attachment() = Attachments{};
  return std::any_cast<Attachments&>(a.attachment());
}

}  // namespace sungpu
