// Chooses between Cholesky and LU for SUNGPUCHOL_AUTO.
//
// The final choice depends only on the matrix's values. The result of the last Setup decides only
// which method is tried first. For a sequence of similar matrices the first try is then right, so
// each Setup waits for the device only once.
#pragma once

#include "direct/request.hpp"
#include "matrix/pattern.hpp"

namespace sungpu {

class MethodChoice {
 public:
  explicit MethodChoice(const Pattern& pattern);

  // The method to try first. For AUTO that is Cholesky, unless the pattern rules it out.
  SUNGpuCholMethod first_method(SUNGpuCholMethod requested) const;

  // Whether to test the values for symmetry before trying Cholesky. The test avoids allocating
  // Cholesky factors for a matrix that is not symmetric.
  bool doubts_symmetry(SUNGpuCholMethod requested) const;

  // Returns whether to factor again by LU, given the result of Cholesky or LDL^T. That happens only
  // under AUTO, if the values were not symmetric or more than a few blocks were rejected.
  bool falls_back_to_lu(SUNGpuCholMethod requested, bool is_symmetric, Rejections rejections);

 private:
  bool has_symmetric_pattern_;
  // Whether the values were symmetric when AUTO last tried Cholesky.
  bool was_symmetric_ = false;
};

}  // namespace sungpu
