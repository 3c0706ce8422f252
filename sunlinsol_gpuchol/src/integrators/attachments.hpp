// What our callbacks need beside the matrix, which is all that an integrator hands them.
#pragma once

#include <any>

#include "matrix.hpp"

namespace sungpu {

// Each is empty, or of a type that only its own file knows.
struct Attachments {
  std::any fused, differences;
};

inline Attachments& attachments_of(Matrix& a) {
  if (!a.attachment().has_value()) a.attachment() = Attachments{};
  return std::any_cast<Attachments&>(a.attachment());
}

}  // namespace sungpu
