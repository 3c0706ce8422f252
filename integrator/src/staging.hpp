// Copies chunks of the caller's host arrays to the device and back.
#pragma once

#include <cstddef>
#include <memory>
#include <sungpu/cell/problem.hpp>

#include "core/buffer.hpp"

namespace sungpu::integrator {

enum class Use { read, written, updated };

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

class Staging {
 public:
  // Makes space for as many cells as fit in `bytes`, and returns their number.
  long long reserve(const cell::Problem& problem, const cell::Cells& host, std::size_t bytes,
                    const std::shared_ptr<Executor>& executor);

  // Returns the device's copy of `count` cells from `first` on.
  cell::Cells upload(const cell::Problem& problem, const cell::Cells& host, long long first,
                     long long count, Executor& executor) const;

  // Copies the results of that chunk back, and waits for them.
  static void download(const cell::Problem& problem, const cell::Cells& host,
                       const cell::Cells& chunk, Executor& executor);

  std::size_t bytes() const { return memory_.bytes(); }

 private:
  Buffer<double> memory_;  // each value takes a double's space, whatever its type
};

}  // namespace sungpu::integrator
