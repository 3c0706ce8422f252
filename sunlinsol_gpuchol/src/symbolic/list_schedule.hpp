// Packs updates of an array into steps that a group of threads can take together.
#pragma once

#include <array>
#include <vector>

namespace sungpu::symbolic {

// Changes one cell by the final values of others. The updates of a cell commute.
struct Update {
  int target;
  std::array<int, 3> operands;  // repeat one if there are fewer
};

// Updates with different targets, by rising target. Their operands were final before the step.
using Step = std::vector<Update>;

// The updates must come in an order that is right for one thread. Each step serves the `width`
// targets with the longest way still ahead of them, so the steps are nearly as few as can be.
std::vector<Step> list_schedule(const std::vector<Update>& updates, int cells, int width);

}  // namespace sungpu::symbolic
