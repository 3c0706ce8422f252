#include "native/support.hpp"

#include "native/gpu.hpp"

namespace sungpu::python {

void check(int code) {
  if (code >= 0) return;
  fail(code == kSolverCodes.no_memory  ? Fault::no_memory
       : code == kSolverCodes.external ? Fault::external
                                       : Fault::bad_argument,
       last_error());
}

Place::Place(int device) {
  if constexpr (kHaveCuda) {
    if (device != Executor::kHost) executor_ = gpu::make_executor(device);
  }
  if (!executor_) executor_ = make_executor(SUNMEMTYPE_HOST, nullptr, nullptr);
}

int Watcher::report(sunindextype finished, sunindextype cells, void* watcher) {
  Watcher& self = *static_cast<Watcher*>(watcher);
  const nb::gil_scoped_acquire locked;
  try {
    if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    if (!self.progress_.is_none()) self.progress_(finished, cells);
    return 0;
  } catch (...) {
    self.exception_ = std::current_exception();
    return 1;
  }
}

}  // namespace sungpu::python
