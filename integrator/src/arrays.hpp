// Lists the caller's arrays, so that they can be checked and copied.
#pragma once

#include <sungpu/cell/problem.hpp>

#include "core/host_staging.hpp"

namespace sungpu::integrator {

// Calls visit(name, member, values for each cell, use) for each array of a cell::Cells.
template <class Visit>
void for_each_array(const cell::Problem& problem, const Visit& visit) {
  using cell::Cells;
  const long long n = problem.n;
  visit("y", &Cells::y, n, Use::updated);
  visit("t0", &Cells::t0, 1, Use::read);
  visit("t1", &Cells::t1, 1, Use::read);
  visit("step", &Cells::step, 1, Use::updated);
  visit("t_reached", &Cells::t_reached, 1, Use::written);
  visit("status", &Cells::status, 1, Use::written);
  visit("evaluations", &Cells::evaluations, 1, Use::written);
  visit("skip", &Cells::skip, 1, Use::read);
  visit("atol_scale", &Cells::atol_scale, 1, Use::read);
  visit("outputs", &Cells::outputs, n * problem.output_count, Use::updated);
  visit("event_times", &Cells::event_times, 1LL * problem.event_count * problem.event_records,
        Use::updated);
  visit("doses", &Cells::doses, n * problem.stop_count, Use::read);
}

// The same as a List of HostStaging.
struct ArrayList {
  template <class Visit>
  void operator()(const Visit& visit) const {
    for_each_array(problem, visit);
  }

  const cell::Problem& problem;
};

// Copies slices of a chunk between the caller's host arrays and the device.
struct Transfers {
  void upload(Slice slice, Executor& on) const {
    HostStaging::upload(list, host, chunk, slice, on);
  }
  void download(Slice slice, Executor& on) const {
    HostStaging::download(list, host, chunk, slice, on);
  }

  ArrayList list;
  const cell::Cells &host, &chunk;
};

}  // namespace sungpu::integrator
