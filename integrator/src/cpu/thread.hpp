// The CPU's Team of slot_turn.hpp, which is one thread.
#pragma once

#include <array>
#include <type_traits>

#include "integrator/slot_turn.hpp"

namespace sungpu::integrator::cpu {

// Its loops are written so that the compiler vectorises them.
struct Thread : OneThread {
  template <class Visit>
  static void for_each(int begin, int end, const Visit& visit) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#endif
    for (int k = begin; k < end; ++k) visit(k);
  }

  template <class Term>
  static double sum_of(int count, const Term& term) {
    constexpr int kParts = 8;
    std::array<double, kParts> parts{};
    const int whole = count / kParts * kParts;
    for (int first = 0; first < whole; first += kParts) {
#pragma GCC unroll 1
      for (int k = 0; k < kParts; ++k) parts[k] += term(first + k);
    }
    double rest = 0;
    for (int k = whole; k < count; ++k) rest += term(k);
    for (int k = 0; k < kParts / 2; ++k) parts[k] += parts[k + kParts / 2];
    return rest + ((parts[0] + parts[2]) + (parts[1] + parts[3]));
  }

  template <int Least, int Most, class Body>
  static void with_constant(int value, const Body& body) {
    if constexpr (Least < Most) {
      if (value > Least) return with_constant<Least + 1, Most>(value, body);
    }
    body(std::integral_constant<int, Least>());
  }

  static void post_point(const Pool& pool, int item, const double* point) {
    pool.rate_points[item] = point;
  }
  static double rate(const Pool& pool, int item, int i) {
    return pool.rate_rows[std::int64_t{item} * pool.shape.n + i];
  }

  static long long take_ticket(Queue::Counters& counters) {
    return static_cast<long long>(__atomic_fetch_add(&counters.tickets, 1, __ATOMIC_RELAXED));
  }
  static void hand_in(Queue::Counters& counters, cell::Totals& totals,
                      const cell::Tally<int>& tally) {
    __atomic_fetch_add(&counters.finished, 1, __ATOMIC_RELAXED);
    totals += tally;
  }
};

}  // namespace sungpu::integrator::cpu
