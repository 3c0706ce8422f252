// The worst-block norm. An integrator's RMS norm averages over the whole batch, so 10,000 idle
// blocks would let an active one err 100 times as much as it may alone.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>

#include "batch_shape.hpp"
#include "runtime/executor.hpp"

namespace sungpu {

// Replaces the RMS norms of a vector and of its future clones.
void use_worst_block_norm(N_Vector vector, BatchShape shape,
                          const std::shared_ptr<Executor>& executor);

struct WorstBlock {
  int block;
  double norm;
};

// Among this rank's blocks.
WorstBlock worst_block(N_Vector x, N_Vector weights);

// Whether no other rank of x has a larger norm. It is collective.
bool is_worst_among_ranks(N_Vector x, double norm) noexcept;

}  // namespace sungpu
