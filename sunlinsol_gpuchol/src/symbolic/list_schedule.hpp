// Schedules updates of an array's elements in a sequence of steps. The updates of one step are
// independent, so a group of threads can apply them at the same time.
#pragma once

#include <array>
#include <vector>

namespace sungpu::symbolic {

// An update changes one element of the array, using the final values of other elements. The updates
// of one element may be applied in any order.
struct Update {
  int target;
  // The elements that are read. An update with fewer than three operands repeats one of them.
  std::array<int, 3> operands;
};

// A step's updates have distinct targets, in rising order. Their operands are final before the step
// begins.
using Step = std::vector<Update>;

// Returns the steps for an array of `elements` elements. `updates` must be in an order in which one
// thread could apply them. Each step updates up to `width` targets, and prefers the targets with
// the longest chain of work still ahead of them. That rule makes the number of steps nearly
// minimal.
std::vector<Step> list_schedule(const std::vector<Update>& updates, int elements, int width);

}  // namespace sungpu::symbolic
