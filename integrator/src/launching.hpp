// Gives cells to a launcher, which integrates each of them whole; see <sungpu/cell/launch.hpp>.
#pragma once

#include <sungpu/cell/launch.hpp>
#include <vector>

#include "core/buffer.hpp"
#include "integrator/arrays.hpp"
#include "integrator/supervisor.hpp"

namespace sungpu::integrator {

class Launching {
 public:
  // Works on all cells of `launch.cells`, and returns when they are finished. `transfers` is null
  // if the arrays need no copies.
  cell::Totals run(const Callbacks& callbacks, cell::Launch launch, const Transfers* transfers,
                   const std::shared_ptr<Executor>& executor, Supervisor& supervisor);

  std::size_t bytes() const { return ledger_.bytes(); }

 private:
  void run_in_slices(const Callbacks& callbacks, const cell::Launch& launch,
                     const Transfers& transfers, Executor& executor, Supervisor& supervisor);
  void watch(cell::Ledger& ledger, Executor& executor, Supervisor& supervisor);

  Buffer<cell::Ledger> ledger_;
  std::shared_ptr<Executor> side_;
  std::vector<std::shared_ptr<Executor>> of_slices_;
};

}  // namespace sungpu::integrator
