// Gives cells to a launcher, which integrates each of them whole; see <sungpu/cell/launch.hpp>.
#pragma once

#include <sungpu/cell/launch.hpp>

#include "core/buffer.hpp"
#include "integrator/supervisor.hpp"

namespace sungpu::integrator {

class Launching {
 public:
  // Works on all cells of `launch.cells`, and returns when they are finished.
  cell::Totals run(const Callbacks& callbacks, const cell::Launch& launch,
                   const std::shared_ptr<Executor>& executor, Supervisor& supervisor);

  std::size_t bytes() const { return ledger_.bytes(); }

 private:
  cell::Totals run_on_device(const Callbacks& callbacks, cell::Launch launch,
                             Buffer<cell::Ledger>& ledger, Executor& executor,
                             Supervisor& supervisor);
  void watch(cell::Ledger& ledger, Executor& executor, Supervisor& supervisor);

  Buffer<cell::Ledger> ledger_;
  std::shared_ptr<Executor> side_;
};

}  // namespace sungpu::integrator
