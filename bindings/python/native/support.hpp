// What the parts of the module sungpusparse._native share.
//
// The module is private to the package, whose Python code checks every argument. Arrays therefore
// arrive as bare addresses, which is also the quickest way for a call to begin.
#pragma once

#include <nanobind/nanobind.h>
#include <sungpu/integrator.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "core/executor.hpp"
#include "core/portability.hpp"

namespace sungpu::python {

namespace nb = nanobind;

using Address = std::uintptr_t;

template <class T>
T* at(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Throws the library's last error if a function of the C interface has returned a negative code.
void check(int code);

// Throws it if such a function has returned null.
template <class T>
T* check(T* result) {
  if (result == nullptr) fail(Fault::bad_argument, last_error());
  return result;
}

// Where an object works: on the host, or on a stream of one GPU.
class Place {
 public:
  // `device` is the number of a GPU, or Executor::kHost.
  explicit Place(int device);

  const std::shared_ptr<Executor>& executor() const { return executor_; }
  bool on_device() const { return executor_->on_device(); }
  SUNMemoryType memory() const { return on_device() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST; }

  // Calls work() without the GIL, and with this place's GPU as the current one.
  template <class Work>
  void run(const Work& work) const {
    const nb::gil_scoped_release unlocked;
    if constexpr (kHaveCuda) {
      if (on_device()) return cuda::with_device_of(*executor_, work);
    }
    work();
  }

  // Moves to a stream, and keeps alive the Python object that owns it. Returns the previous owner,
  // which the caller must hold until its other users of the old stream have moved too.
  nb::object move_to(Address stream, nb::object owner) {
    executor_->set_stream(at<void>(stream));
    return std::exchange(stream_owner_, std::move(owner));
  }

 private:
  nb::object stream_owner_;
  std::shared_ptr<Executor> executor_;
};

// The progress function of one call. It lets Python handle signals such as Ctrl-C, and calls the
// user's function unless that is None. An exception from either cancels the call.
class Watcher {
 public:
  explicit Watcher(nb::handle progress) : progress_(progress) {}

  static int report(sunindextype finished, sunindextype cells, void* watcher);

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  nb::handle progress_;
  std::exception_ptr exception_;
};

void bind_factors(nb::module_& module);
void bind_integrator(nb::module_& module);
void bind_chemistry(nb::module_& module);

}  // namespace sungpu::python
