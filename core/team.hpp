// Code that works on one block of a matrix, or on one cell of a user's problem, is written once for
// both CPU and GPU. It is written for a *team*: the threads that share that work. On the CPU a team
// is one thread; core/cuda/team.cuh has the GPU's teams. A team is divided into *groups*, whose
// threads are called *lanes*. On the GPU a group is a warp.
#pragma once

#include <cstdint>

#include "core/portability.hpp"

namespace sungpu {

// What one thread of a team proposes in a search for a maximum. The highest value wins, and among
// equal values the lowest index. The value must not be NaN.
struct Candidate {
  SUNGPU_HOST_DEVICE Candidate against(Candidate other) const {
    return other.value > value || (other.value == value && other.index < index) ? other : *this;
  }

  double value;
  int index;
};

// The team of one thread, which also documents the interface of all teams. Each loop calls visit(k)
// for the caller's share of begin..end. for_each() divides the range among all threads of the team.
// for_each_by_group() divides it among the groups, and for_each_by_lane() divides it among the
// lanes of one group.
struct OneThread {
  using Group = OneThread;  // one group, as a team of its own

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

  // Returns the team's own array at `offset`, in a workspace that starts at `first`.
  SUNGPU_HOST_DEVICE static double* array(double* first, int offset) { return first + offset; }

  SUNGPU_HOST_DEVICE static void sync() {}
  SUNGPU_HOST_DEVICE static bool leads() { return true; }
  SUNGPU_HOST_DEVICE static bool leads_group() { return true; }
  SUNGPU_HOST_DEVICE static double sum_over_group(double value) { return value; }

  // total() returns the sum of the threads' values, and best() returns the winning Candidate. Each
  // synchronises the team, so all threads must call it, and all get the result.
  SUNGPU_HOST_DEVICE static std::uint64_t total(std::uint64_t own) { return own; }
  SUNGPU_HOST_DEVICE static Candidate best(Candidate own) { return own; }
};

}  // namespace sungpu
