// Takes all slots of a CPU's pool through the stages of a Rosenbrock step at once.
//
// No decision falls between a step's first right-hand side and its last solution. While the slots
// are in step, their vectors therefore stay side by side for that time, as the callbacks and the
// solve want them. That saves four transpositions and a turn for each stage.
//
// A slot may go through one step here, and through the next in its turns. So the arithmetic is that
// of Rosenbrock::form_side() and take_stage(), operation for operation, and gives the same bits.
#pragma once

#include <algorithm>
#include <cstdint>

#include "integrator/cpu/item_rows.hpp"
#include "integrator/engine.hpp"
#include "queued/cpu/block_pool.hpp"

namespace sungpu::integrator::cpu {

class InnerStages {
 public:
  // This holds for every design whose problem is plain, and whose method is a Rosenbrock method.
  static bool may_serve(const Design& design) {
    return design.factors_every_step && design.shape.events == 0 && !design.options.repairs;
  }

  void add_arrays(Arrays& arrays, const Pool& pool) {
    stride_ = pool.rates.stride;
    size_ = stride_ * pool.shape.n;
    arrays.add(start_, size_);
    arrays.add(change_by_time_, size_);
    arrays.add(stages_, size_, cell::Tableau::kMostStages);
    arrays.add(scales_, stride_);
    arrays.add(steps_, stride_);
  }

  // Whether the `count` active slots are the pool's first, and have all just formed the right-hand
  // side of their first stage.
  static bool can_take(const Pool& pool, const bool* solves, int count) {
    for (int slot = 0; slot < count; ++slot) {
      if (!solves[slot] || pool.states[slot].now.iteration != 0) return false;
    }
    return true;
  }

  // Leaves those slots as if their turns had just solved for the last stage, unless the call is
  // stopped on the way.
  void run(const Job& job, const Pool& pool, int count, sungpu::cpu::BlockPool& blocks,
           Supervisor& supervisor) const {
    const cell::Tableau& tableau = job.problem.tableau;
    const bool repeats = cell::Tableau::repeats_first_point(tableau.stages);
    load(job, pool, count, repeats);
    solve(job, pool, count, blocks, k(0));
    for (int stage = 1; stage < tableau.stages; ++stage) {
      if (stage > 1 || !repeats) {
        move_to_point(tableau, pool, count, stage);
        evaluate_rates(job, pool, count, supervisor);
        if (supervisor.stopped()) return;
      }
      form_side(job.problem, pool, count, stage);
      solve(job, pool, count, blocks, k(stage));
    }

    const int n = pool.shape.n, last = tableau.stages - 1;
    items_to_rows(pool.rates.states, stride_, count, n,
                  [&](int slot) { return pool.vector(slot, cell::kPoint); });
    items_to_rows(k(last), stride_, count, n, [&](int slot) { return pool.side(slot); });
    if (repeats) take_back_rates(pool, count);  // RODAS3 looks at them for poles.
    for (int slot = 0; slot < count; ++slot) {
      Slot& state = pool.states[slot];
      state.rates_item = slot;
      state.now.iteration = last;
      state.now.tally.evaluations += repeats ? last - 1 : last;
    }
  }

 private:
  static constexpr int kChangeByTime = cell::Rosenbrock<SlotWorkspace<Thread>>::kChangeByTime;

  double* k(int stage) const { return stages_ + stage * size_; }

  void load(const Job& job, const Pool& pool, int count, bool repeats) const {
    const auto load_vector = [&](int which, double* items) {
      rows_to_items(
          pool, count, [&](int slot) { return pool.vector(slot, which); }, items);
    };
    load_vector(cell::kState, start_);
    rows_to_items(
        pool, count, [&](int slot) { return pool.side(slot); }, k(0));
    if (!job.problem.autonomous) load_vector(kChangeByTime, change_by_time_);

    // With two items for each slot, the first rates are not yet in the slot's own lane.
    if (repeats && !job.problem.autonomous) {
      const auto rates_of = [&](int slot) {
        return pool.rate_rows + std::int64_t{pool.states[slot].rates_item} * pool.shape.n;
      };
      rows_to_items(pool, count, rates_of, pool.rates.results);
    }
    for (int slot = 0; slot < count; ++slot) {
      const cell::Progress& now = pool.states[slot].now;
      scales_[slot] = now.scale;
      steps_[slot] = now.step;
      pool.rates.cells[slot] = static_cast<sunindextype>(job.cells.first + now.cell);
    }
  }

  // Calls visit(stage, slot, index) for each unknown of each slot, with the stage as a constant.
  template <class Visit>
  void for_each_value(const Pool& pool, int count, int stage, const Visit& visit) const {
    sungpu::cpu::run_widest([&] {
      Thread::with_constant<1, cell::Tableau::kMostStages - 1>(stage, [&](auto known) {
        for (std::int64_t row = 0; row < pool.shape.n * stride_; row += stride_) {
          Thread::for_each(0, count, [=](int slot) { visit(known, slot, row + slot); });
        }
      });
    });
  }

  template <class Stage>
  double combine(const cell::Tableau::Row& weights, Stage /*stage*/, std::int64_t index,
                 double sum) const {
    unrolled<Stage::value>([&](int j) { sum += weights[j] * k(j)[index]; });
    return sum;
  }

  // The lambdas work on copies, so that the compiler knows that a store does not change them.
  void move_to_point(const cell::Tableau& tableau, const Pool& pool, int count, int stage) const {
    double* point = pool.rates.states;
    if (stage >= cell::Tableau::first_chained(tableau.stages)) {
      for_each_value(pool, count, 1, [point, last = k(stage - 1)](auto, int, std::int64_t index) {
        point[index] += last[index];
      });
    } else {
      for_each_value(pool, count, stage,
                     [*this, point, weights = tableau.point[stage]](auto known, int, auto index) {
                       point[index] = combine(weights, known, index, start_[index]);
                     });
    }
    for (int slot = 0; slot < count; ++slot) {
      const cell::Progress& now = pool.states[slot].now;
      pool.rates.times[slot] = cell::time_after(now, tableau.time[stage] * now.step);
    }
    pad_on_host(pool.rates, count, pool.shape.n, nullptr);
  }

  void form_side(const cell::Problem& problem, const Pool& pool, int count, int stage) const {
    double* side = k(stage);
    for_each_value(pool, count, stage,
                   [*this, side, rates = pool.rates.results,
                    weights = problem.tableau.carry[stage]](auto known, int slot, auto index) {
                     side[index] = scales_[slot] * rates[index] + combine(weights, known, index, 0);
                   });
    if (!problem.autonomous) {
      for_each_value(
          pool, count, 1,
          [*this, side, drift = problem.tableau.drift[stage]](auto, int slot, auto index) {
            side[index] += steps_[slot] * drift * change_by_time_[index];
          });
    }
  }

  // The padding is solved for too, and must hold plain numbers.
  void solve(const Job& job, const Pool& pool, int count, sungpu::cpu::BlockPool& blocks,
             double* side) const {
    const Sensitivities sensitivities(pool, job.jacobians);
    const int n = pool.shape.system();
    for (int i = 0; count < padded(count) && i < pool.shape.n; ++i) {
      std::fill(side + i * stride_ + count, side + i * stride_ + padded(count), 0);
    }
    for (int part = 0; part < pool.shape.parts; ++part) {
      double* own = side + stride_ * part * n;
      for (int i = 0; part > 0 && i < n; ++i) {
        for (int slot = 0; slot < count; ++slot) {
          own[i * stride_ + slot] = sensitivities.side(slot, part, i, side + slot, stride_);
        }
      }
      blocks.solve_side_by_side(count, own, stride_);
    }
  }

  // Each vector has the layout of the rates' items, with a slot for an item.
  std::int64_t stride_ = 0, size_ = 0;
  double *start_ = nullptr, *change_by_time_ = nullptr, *stages_ = nullptr;
  double *scales_ = nullptr, *steps_ = nullptr;
};

}  // namespace sungpu::integrator::cpu
