// The team that evaluates a cell on the CPU. It also documents what Reactor needs of a team.
#pragma once

#include "chemistry/model/model.hpp"

namespace kinetics {

struct SerialTeam {
  // Calls visit(k) for the calling thread's share of all k < count.
  template <class Visit>
  static void for_each(int count, const Visit& visit) {
    for (int k = 0; k < count; ++k) visit(k);
  }

  // Waits for all threads of the team.
  static void sync() {}

  // Returns the sum over k = first, first + Step and so on below `end`, in that order, of the
  // products of the two factors that factors(k) returns. The calling thread does this alone.
  template <int Step, class Factors>
  static auto sum_of_products(int first, int end, const Factors& factors) {
    decltype(factors(0).left) result = 0;
    for (int k = first; k < end; k += Step) {
      const auto [left, right] = factors(k);
      result += left * right;
    }
    return result;
  }

  // Does the same over the elements of one list, which must not be interleaved.
  template <class Element, class Factors>
  static auto sum_over(const Lists<Pointer, Element>& lists, int list, const Factors& factors) {
    return sum_of_products<1>(lists.range[list].first, lists.range[list].end,
                              [&](int k) { return factors(lists.elements[k]); });
  }
};

}  // namespace kinetics
