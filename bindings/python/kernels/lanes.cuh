// The *teams* that work on one cell, and the loops that they share out.
#pragma once

#include <sunlinsol/sungpu_small_lu.hpp>

using sungpu::Fixed;
using sungpu::unrolled;

// A position in an array of doubles, in bytes. A load then needs no arithmetic on its address.
struct Offset {
  SUNGPU_INLINE double& in(double* array) const {
    return *reinterpret_cast<double*>(reinterpret_cast<char*>(array) + bytes);
  }

  unsigned bytes;
};

struct Store {
  Offset target;
  double value;
};

// Neighbouring lanes of a warp.
template <int Count>
struct Lanes {
  static constexpr int kCount = Count;

  SUNGPU_INLINE static int lane() { return threadIdx.x % Count; }
  SUNGPU_INLINE static unsigned mask() {
    return ~0U >> (32 - Count) << (threadIdx.x % 32 - lane());
  }
  SUNGPU_INLINE static void sync() { __syncwarp(mask()); }
  SUNGPU_INLINE static bool all(bool holds) { return __all_sync(mask(), holds); }

  // The control logic has dozens of sums, which as calls are much quicker to compile.
  __noinline__ static double sum(double value) {
    SUNGPU_UNROLL
    for (int step = Count / 2; step > 0; step /= 2) value += __shfl_xor_sync(mask(), value, step);
    return value;
  }

  // Calls visit(pass, k) for this lane's share of all k < Tasks.
  template <int Tasks, class Visit>
  SUNGPU_INLINE static void share(const Visit& visit) {
    unrolled<(Tasks + Count - 1) / Count>([&](int pass) {
      const int k = pass * Count + lane();
      if ((pass + 1) * Count <= Tasks || k < Tasks) visit(pass, k);
    });
  }

  // Carries out the Store that task(k, true) returns for each k < Tasks. No task may read what
  // another stores. Several passes are computed before any is stored, so that their loads are all
  // under way at once. To that end a lane without a task does not branch, but calls the last task
  // with false, which must then not read its target.
  template <int Tasks, class Task>
  SUNGPU_INLINE static void scatter(double* out, const Task& task) {
    constexpr int kPasses = (Tasks + Count - 1) / Count, kMostAtOnce = 4;
    constexpr int kRounds = (kPasses + kMostAtOnce - 1) / kMostAtOnce;
    constexpr int kAtOnce = (kPasses + kRounds - 1) / kRounds;
#pragma unroll 1
    for (int round = 0; round < kRounds; ++round) {
      const auto index = [&](int pass) { return (round * kAtOnce + pass) * Count + lane(); };
      const auto exists = [&](int pass) {
        return ((kRounds - 1) * kAtOnce + pass + 1) * Count <= Tasks || index(pass) < Tasks;
      };
      Fixed<Store, kAtOnce> stores;
      unrolled<kAtOnce>([&](int pass) {
        stores[pass] = task(exists(pass) ? index(pass) : Tasks - 1, exists(pass));
      });
      unrolled<kAtOnce>([&](int pass) {
        if (exists(pass)) stores[pass].target.in(out) = stores[pass].value;
      });
    }
  }
};

// One thread. Every index is a constant, so the compiler reads the tables, and the arrays that they
// point into can be registers.
template <>
struct Lanes<1> {
  static constexpr int kCount = 1;

  SUNGPU_INLINE static int lane() { return 0; }
  SUNGPU_INLINE static void sync() {}
  SUNGPU_INLINE static bool all(bool holds) { return holds; }
  SUNGPU_INLINE static double sum(double value) { return value; }

  template <int Tasks, class Visit>
  SUNGPU_INLINE static void share(const Visit& visit) {
    unrolled<Tasks>([&](int k) { visit(k, k); });
  }

  template <int Tasks, class Task>
  SUNGPU_INLINE static void scatter(double* out, const Task& task) {
    unrolled<Tasks>([&](int k) {
      const Store store = task(k, true);
      store.target.in(out) = store.value;
    });
  }
};

// One kind of step of a factorisation or a solve. For each target of a table, it starts from
// start(target), passes the value through add(value, a, b) for each of the target's pairs, and
// stores finish(target, value).
template <class Team, class Start, class Add, class Finish>
struct Sweep {
  // The table has the targets, then each one's first pair, and so on. A pair of Offsets fills one
  // word.
  template <int Targets, int Pairs>
  SUNGPU_INLINE void run(const unsigned* table) const {
    Team::template scatter<Targets>(out, [&](int task, bool is_own) {
      const Offset target{table[task]};
      double value = is_own ? start(target) : 0;
      unrolled<Pairs>([&](int k) {
        const unsigned pair = table[(k + 1) * Targets + task];
        value = add(value, Offset{pair & 0xffff}, Offset{pair >> 16});
      });
      return Store{target, finish(target, value)};
    });
  }

  double* out;
  Start start;
  Add add;
  Finish finish;
};
