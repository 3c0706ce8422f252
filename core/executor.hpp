// An executor says where memory is allocated and work runs: on the host, or on one stream of one
// CUDA device.
#pragma once

#include <sundials/sundials_memory.h>

#include <cstddef>
#include <functional>
#include <memory>

#include "core/error.hpp"
#include "core/serial.hpp"

namespace sungpu {

class Executor {
 public:
  struct Allocation {
    void* data = nullptr;
    SUNMemory from_helper = nullptr;
  };

  static constexpr int kHost = -1;

  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  int device() const { return device_; }
  bool on_device() const { return device_ != kHost; }
  void* stream() const { return stream_; }
  SUNMemoryHelper helper() const { return helper_; }

  // Switches to another stream. Work on the new stream waits for the work that is already queued on
  // the old stream.
  void set_stream(void* stream);

  Allocation allocate(std::size_t bytes);
  void release(const Allocation& allocation) noexcept;

  // copy() and zero() are queued on the stream. The source or the destination of a copy may be host
  // memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* data, std::size_t bytes) = 0;

  // Waits until all work that is queued on the stream has finished.
  virtual void wait() = 0;

  // Copies data from the host, and waits for the copy, so that the caller may reuse its array.
  void upload(void* to, const void* host, std::size_t bytes) {
    copy(to, host, bytes);
    wait();
  }

  // Copies data to the host after the work that is queued on the stream, and waits for the copy.
  virtual void download(void* host, const void* from, std::size_t bytes) {
    copy(host, from, bytes);
    wait();
  }

  // Like download(), but for a single value, which it returns.
  template <class T>
  T download_one(const T* from) {
    T value{};
    download(&value, from, sizeof value);
    return value;
  }

  // Returns the address of a complete device copy of constant host data, which `name` identifies.
  // All executors of the device share the copy, and it outlives them. Returns null if no shared
  // copy is available, in which case the caller must make its own.
  virtual void* shared_copy(Serial /*name*/, const void* /*host*/, std::size_t /*bytes*/) {
    return nullptr;
  }

  // Whether work on the stream is being recorded in a graph, rather than run.
  virtual bool capturing() const { return false; }

  // Makes later work on stream `then` wait for the work that is already queued on stream `first`.
  virtual void order(void* first, void* then) = 0;

 protected:
  Executor(int device, SUNMemoryHelper helper, void* stream)
      : device_(device), helper_(helper), stream_(stream) {}

  bool has_helper() const { return helper_ != nullptr; }
  Allocation allocate_from_helper(std::size_t bytes);
  void release_to_helper(const Allocation& allocation) noexcept;

 private:
  // A null `data` means that memory has run out.
  virtual Allocation try_allocate(std::size_t bytes) = 0;
  virtual void release_allocated(const Allocation& allocation) noexcept = 0;

  int device_;
  SUNMemoryHelper helper_;
  void* stream_;
};

// Calls work(), which queues work on `executor`. The new work waits for everything that is already
// queued on the stream of `other`. Anything that is queued on the stream of `other` afterwards
// waits for the new work.
template <class Work>
void in_order_with(const Executor& other, Executor& executor, const Work& work) {
  require(executor.device() == other.device(), "the matrix is on another device");
  executor.order(other.stream(), executor.stream());
  work();
  executor.order(executor.stream(), other.stream());
}

// Returns an executor for the host or for the current GPU. Throws if `memory` is neither
// SUNMEMTYPE_HOST nor SUNMEMTYPE_DEVICE, or if it asks for a GPU and none can be used.
std::shared_ptr<Executor> make_executor(SUNMemoryType memory, SUNMemoryHelper helper, void* stream);

// Returns a new executor with the model's memory space, helper and stream. Changing the new
// executor's stream does not affect the model.
std::shared_ptr<Executor> make_executor_like(const Executor& model);

// Returns whether a caller's arrays of this SUNMemoryType lie on the host. Throws if there is no
// such type, or if the executor cannot use it.
bool are_host_arrays(int memory_type, const Executor& executor);

// Throws an error that gives the reason if SUNMEMTYPE_DEVICE cannot be used.
void require_usable_device();

namespace cuda {

std::shared_ptr<Executor> make_executor(SUNMemoryHelper helper, void* stream);
std::shared_ptr<Executor> make_executor_like(const Executor& model);
void require_usable_device();

// Makes the visible GPU with this index, modulo their number, the current one if there is any.
void choose_device(int turn);

// Returns an executor like the model, with a stream of its own that waits for no other. The
// thread blocks of an `urgent` stream start before those that other kernels still have waiting.
std::shared_ptr<Executor> make_executor_beside(const Executor& model, bool urgent = false);

// Returns whether the work on the executor's stream is done, and throws if it has failed.
bool is_idle(const Executor& executor);

// Returns the bound on an integrator's memory that holds if the user sets none.
std::size_t default_memory_limit(const Executor& executor);

// Throws if a kernel could not read `array`, which may be null. `interface` is the prefix of the C
// functions whose caller has given it.
void require_reachable(const Executor& executor, const void* array, const char* name,
                       const char* interface);

// Calls work() while the executor's device is the current one.
void with_device_of(const Executor& executor, const std::function<void()>& work);

// Whether there is any GPU, even one whose architecture the library was not compiled for.
bool has_device() noexcept;

}  // namespace cuda
}  // namespace sungpu
