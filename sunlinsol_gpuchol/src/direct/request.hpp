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
  bool for_newton = false;  // see FactorCheck
};

// How many blocks of a batch the fast kernels have left for repair.
struct Rejections {
  // If at most one block in a hundred is rejected, repairing those costs less than factoring the
  // whole batch in another way.
  bool are_rare() const { return 100 * count <= blocks; }

  bool are_most() const { return 2 * count > blocks; }

  std::int64_t count, blocks;
};

}  // namespace sungpu
