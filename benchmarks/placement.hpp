// Putting a batch where it is solved, without ever holding all its values on the host.
#pragma once

#include <cstddef>
#include <vector>

#include "problem.hpp"
#include "support/memory_space.hpp"

namespace bench {

// Fills `count` values in the place's memory with the samples, over and over.
void repeat_into(sungpu::MemorySpace space, double* values, std::size_t count,
                 const std::vector<double>& samples);

// Waits until the place is idle.
void finish_work(sungpu::MemorySpace space);

// A batch's b, and an x of NaN: an output that nobody writes must not pass.
struct Sides {
  Sides(const Batch& of, sungpu::MemorySpace where, SUNContext context);

  BackwardError error() const { return batch.error(support::values_of(x.get()), right_hand_side); }

  const Batch& batch;
  sungpu::MemorySpace space;
  std::vector<double> right_hand_side;
  support::Vector b, x;
};

}  // namespace bench
