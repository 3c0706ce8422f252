// Packs updates of an array into steps that a group of threads can take together.
#pragma once

#include <array>
#include <vector>

namespace sungpu::symbolic {

// An update changes one element of the array, using the final values of other elements. The updates
// of one element may be applied in any order.
struct Update {
  int target;
  std::array<int, 3> operands;  // an update that needs fewer repeats one of them
};

// A step's updates have distinct targets, in rising order. Their operands are final before the step
// begins.
using Step = std::vector<Update>;

// The updates must come in an order in which one thread could apply them. Each step updates up to
// `width` targets, and prefers those with the most work that must still follow. That makes the
// number of steps nearly minimal.
std::vector<Step> list_schedule(const std::vector<Update>& updates, int elements, int width);

}  // namespace sungpu::symbolic
