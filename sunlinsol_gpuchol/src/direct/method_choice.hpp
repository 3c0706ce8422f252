// Chooses between Cholesky and LU for SUNGPUCHOL_AUTO.
//
// The choice depends on the matrix's values alone. The last Setup only suggests what to try first,
// so that a run of similar matrices waits for the device once in each Setup.
#pragma once

#include "direct/request.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

class MethodChoice {
 public:
  explicit MethodChoice(const Pattern& pattern);

  // The method to try first. For AUTO that is Cholesky, unless the pattern rules it out.
  SUNGpuCholMethod first_method(SUNGpuCholMethod requested) const;

  // Whether to test the values for symmetry first, so that no Cholesky factors are allocated for a
  // matrix that is not symmetric.
  bool doubts_symmetry(SUNGpuCholMethod requested) const;

  // Takes the result of a symmetric method, and says whether to factor again by LU.
  bool falls_back_to_lu(SUNGpuCholMethod requested, bool is_symmetric, Rejections rejections);

 private:
  bool has_symmetric_pattern_;
  bool was_symmetric_ = false;  // when AUTO last tried Cholesky
};

}  // namespace sungpu
