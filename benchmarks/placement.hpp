// Puts a batch into the memory space where it is solved, without ever holding all its values on the
// host.
#pragma once

#include <cstddef>
#include <vector>

#include "problem.hpp"
#include "support/memory_space.hpp"

namespace bench {

// Fills the `count` elements of `values`, which lies in the given memory space, by repeating
// `samples` as often as needed.
void repeat_into(sungpu::MemorySpace space, double* values, std::size_t count,
                 const std::vector<double>& samples);

// Waits until the GPU is idle. For the host it does nothing.
void finish_work(sungpu::MemorySpace space);

// The vectors b and x of a batch. x starts as NaN, so that a solver that does not write it fails
// the check.
struct SolveVectors {
  SolveVectors(const Batch& of, sungpu::MemorySpace where, SUNContext context);

  BackwardError error() const { return batch.error(support::values_of(x.get()), right_hand_side); }

  const Batch& batch;
  sungpu::MemorySpace space;
  std::vector<double> right_hand_side;
  support::Vector b, x;
};

}  // namespace bench
