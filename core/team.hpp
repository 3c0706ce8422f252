// The repair of a block is written once, for a *team* that shares the work: one thread, or a
// thread block. A team consists of groups of lanes, which are warps there.
#pragma once

#include <cstdint>

#include "runtime/portability.hpp"

namespace sungpu::repair {

// The bid of the highest value wins, and among equals that of the lowest index.
struct Bid {
  SUNGPU_HOST_DEVICE Bid against(Bid other) const {
    return other.value > value || (other.value == value && other.index < index) ? other : *this;
  }

  double value;
  int index;
};

// Each loop calls visit(k) for its share of begin..end.
struct Solo {
  template <class Visit>
  SUNGPU_HOST_DEVICE static void for_each(int begin, int end, const Visit& visit) {
    for (int k = begin; k < end; ++k) visit(k);
  }
  template <class Visit>
  SUNGPU_HOST_DEVICE static void for_each_by_group(int begin, int end, const Visit& visit) {
    for_each(begin, end, visit);
  }
  template <class Visit>
  SUNGPU_HOST_DEVICE static void for_each_by_lane(int begin, int end, const Visit& visit) {
    for_each(begin, end, visit);
  }

  SUNGPU_HOST_DEVICE static void sync() {}
  SUNGPU_HOST_DEVICE static bool leads() { return true; }
  SUNGPU_HOST_DEVICE static bool leads_group() { return true; }
  SUNGPU_HOST_DEVICE static double sum_over_group(double value) { return value; }

  // These synchronise, and give all members the result.
  SUNGPU_HOST_DEVICE static std::uint64_t total(std::uint64_t own) { return own; }
  SUNGPU_HOST_DEVICE static Bid best(Bid own) { return own; }
};

}  // namespace sungpu::repair
