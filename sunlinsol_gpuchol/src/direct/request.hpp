// The small types that the parts of a Setup pass to each other.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cstdint>

#include "factors/single_precision.hpp"

namespace sungpu {

// What a Setup asks of a factorisation.
struct Request {
  SUNGpuCholMethod method = SUNGPUCHOL_AUTO;
  Precision precision = Precision::full;
  // Whether a Newton iteration will test the solutions, which allows a looser check of the factors;
  // see FactorCheck in factors/factor_check.hpp.
  bool for_newton = false;
  int expected_setups = 0;  // zero if unknown
};

// Of the batch's `blocks` blocks, `count` were rejected by the kernels without pivoting. Each
// rejected block needs a repair: a second factorisation, with exchanges.
struct Rejections {
  // If at most one block in a hundred is rejected, repairing those costs less than factoring the
  // whole batch in another way.
  bool are_rare() const { return 100 * count <= blocks; }

  bool are_most() const { return 2 * count > blocks; }

  std::int64_t count, blocks;
};

}  // namespace sungpu
