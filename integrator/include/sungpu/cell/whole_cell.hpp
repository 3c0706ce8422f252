// A driver for integration.hpp in which one team takes a cell from its start to its end, and serves
// its requests at once. It is for a Problem that is_plain().
//
// Besides the functions of context.hpp, its Workspace has these, of which `c` is the Context:
//
//   evaluate(c, later)    evaluates f at kPoint, for rate(i, later)
//   factor(c, renews)     factors I - scale J. If `renews` is false, it may use the last Jacobian
//   solve(c)              overwrites side() by the solution
//   each_stage(visit)     calls visit(s) for each stage of the Rosenbrock method
//   with_stage(s, body)   as in context.hpp
#pragma once

#include <sungpu/cell/integration.hpp>

namespace sungpu::cell {

template <class Workspace, template <class> class Method>
class WholeCell {
 public:
  SUNGPU_INLINE WholeCell(const Launch& launch, Workspace& work, Progress& now)
      : c_{launch.problem, launch.cells, work, now}, stop_(launch.ledger->stop) {}

  // Integrates a cell, or only cancels it if the launch has been stopped.
  SUNGPU_INLINE void run(long long cell) {
    Integration<Workspace, Method> integration(c_);
    bool cancels = is_stopped();
    for (Next next = integration.take(cell);;) {
      integration.carry_on(next, cancels);
      if (integration.finished()) return;
      if (c_.now.phase != Phase::stepping) {
        evaluate(false);
        next = integration.react_before_first_step();
      } else if constexpr (Workspace::kStages == 0) {
        next = iterate(integration.method());
        cancels = is_stopped();
      } else {
        do {
          next = integration.step_on(take_all_stages(integration.method()));
          cancels = is_stopped();
        } while (next == Next::wait && !cancels);
      }
    }
  }

 private:
  // Only some calls look at the flag, since that is a trip to memory. A team decides as one.
  SUNGPU_INLINE bool is_stopped() {
    constexpr unsigned kCallsBetweenLooks = 64;
    return calls_++ % kCallsBetweenLooks == 0 && c_.work.sum(stop_) != 0;
  }

  SUNGPU_INLINE bool wants(int what) const { return (c_.now.request & what) != 0; }

  SUNGPU_INLINE void evaluate(bool later) const {
    ++c_.now.tally.evaluations;
    c_.work.evaluate(c_, later);
  }

  SUNGPU_INLINE void factor() const {
    ++c_.now.tally.factorisations;
    c_.work.factor(c_, wants(request::kJacobian));
  }

  SUNGPU_INLINE Next iterate(Method<Workspace>& bdf) const {
    evaluate(false);
    if (wants(request::kFactors)) factor();
    bdf.form_side();
    c_.work.solve(c_);
    return bdf.take_solution();
  }

  SUNGPU_INLINE Next take_all_stages(Method<Workspace>& rosenbrock) const {
    constexpr int kStages = Workspace::kStages;
    evaluate(false);
    if (!c_.problem.autonomous) evaluate(true);
    factor();
    if (!c_.work.factored()) return rosenbrock.reject_matrix();
    c_.work.each_stage([&](int stage) {
      if (stage > (Tableau::repeats_first_point(kStages) ? 1 : 0)) evaluate(false);
      c_.work.with_stage(stage, [&](int known) { rosenbrock.form_side(known); });
      c_.work.solve(c_);
      c_.work.with_stage(stage, [&](int known) {
        if (known + 1 < kStages) rosenbrock.take_stage(known);
      });
    });
    return rosenbrock.take_last_stage();
  }

  const Context<Workspace> c_;
  const volatile int& stop_;
  unsigned calls_ = 0;
};

// Returns the work that the cell took.
template <class Workspace>
SUNGPU_INLINE Tally<int> integrate_whole(const Launch& launch, Workspace& work, long long cell) {
  Progress now{};
  if constexpr (Workspace::kStages == 0) {
    WholeCell<Workspace, Bdf>(launch, work, now).run(cell);
  } else {
    WholeCell<Workspace, Rosenbrock>(launch, work, now).run(cell);
  }
  return now.tally;
}

#ifdef __CUDACC__

// Enters a warp's cells in the ledger. All its threads must call this, and `counts` must be true in
// one thread of each cell. They add up their tallies first, since all additions go to the same
// words.
__device__ inline void hand_in(Ledger& ledger, const Tally<int>& tally, bool counts) {
  const auto add = [counts](unsigned long long& total, unsigned long long own) {
    unsigned long long amount = counts ? own : 0;
    for (int lanes = 16; lanes > 0; lanes /= 2) amount += __shfl_xor_sync(~0U, amount, lanes);
    if (threadIdx.x % 32 == 0 && amount > 0) atomicAdd(&total, amount);
  };
  add_up(ledger.totals, tally, add);
  add(ledger.finished, 1);
}

#endif

}  // namespace sungpu::cell
