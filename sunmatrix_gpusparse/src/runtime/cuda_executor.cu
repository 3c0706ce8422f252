#include <cudaTypedefs.h>

#include "runtime/cuda.cuh"
#include "runtime/executor.hpp"
#include "runtime/mailboxes.cuh"
#include "runtime/memory_pool.cuh"
#include "runtime/registry.hpp"
#include "runtime/shared_copies.cuh"

namespace sungpu::cuda {
namespace {

// Through the runtime, so that the library loads where there is no driver.
void* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault),
        "reach the driver");
#else
  check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault), "reach the driver");
#endif
  if (function == nullptr) fail(Fault::external, "the CUDA driver has no ", name);
  return function;
}

// No two contexts of a process have the same, not even a device's before and after cudaDeviceReset.
// So what is kept under it is never used once CUDA has freed it.
std::uint64_t current_context_id() {
  static const auto get_id = reinterpret_cast<PFN_cuCtxGetId_v12000>(driver_function("cuCtxGetId"));
  unsigned long long id = 0;
  if (get_id(nullptr, &id) != CUDA_SUCCESS) {
    fail(Fault::external, "CUDA could not name its context");
  }
  return id;
}

// The first such call of a thread also makes its context current.
std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return {event, cudaEventDestroy};
}

class CudaExecutor final : public Executor {
 public:
  // The device must be current.
  CudaExecutor(int device, SUNMemoryHelper helper, void* stream)
      : Executor(device, helper, stream),
        event_(make_event()),
        pool_(has_helper() ? nullptr : &MemoryPool::of(device)),
        copies_(has_helper() ? nullptr : &lasting<SharedCopies>(current_context_id())),
        mailboxes_(lasting<Mailboxes>(current_context_id())) {}

  void copy(void* to, const void* from, std::size_t bytes) override {
    const DeviceScope scope(device());
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(*this)), "copy");
  }

  void zero(void* data, std::size_t bytes) override {
    const DeviceScope scope(device());
    check(cudaMemsetAsync(data, 0, bytes, stream_of(*this)), "clear memory");
  }

  void wait() override {
    const DeviceScope scope(device());
    check(cudaStreamSynchronize(stream_of(*this)), "finish the work on the stream");
  }

  void download(void* host, const void* from, std::size_t bytes) override {
    if (!mailboxes_.download(host, from, bytes, *this)) Executor::download(host, from, bytes);
  }

  void* shared_copy(Serial name, const void* host, std::size_t bytes) override {
    return has_helper() ? nullptr : copies_->find_or_make(name, host, bytes, *this);
  }

  bool capturing() const override {
    if (stream() == nullptr) return false;  // the default stream cannot be captured
    const DeviceScope scope(device());
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream_of(*this), &status), "query the stream");
    return status != cudaStreamCaptureStatusNone;
  }

  void order(void* first, void* then) override {
    if (first == then) return;
    const DeviceScope scope(device());
    check(cudaEventRecord(event_.get(), static_cast<cudaStream_t>(first)), "record an event");
    check(cudaStreamWaitEvent(static_cast<cudaStream_t>(then), event_.get()), "order two streams");
  }

 private:
  Allocation try_allocate(std::size_t bytes) override {
    const DeviceScope scope(device());
    if (has_helper()) return allocate_from_helper(bytes);
    return {pool_->allocate(bytes, stream_of(*this))};
  }

  void release_allocated(const Allocation& allocation) noexcept override {
    const DeviceScope scope(device());
    if (has_helper()) {
      // A pooling helper may hand the memory to another stream at once, so our work must be done.
      cudaStreamSynchronize(stream_of(*this));
      release_to_helper(allocation);
    } else {
      pool_->release(allocation.data, stream_of(*this));
    }
  }

  decltype(make_event()) event_;

  // Null with a helper, from which all device memory must come.
  const MemoryPool* pool_;
  SharedCopies* copies_;

  Mailboxes& mailboxes_;
};

cudaError_t find_device() noexcept {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess && count == 0 ? cudaErrorNoDevice : status;
}

}  // namespace

std::shared_ptr<Executor> make_executor(SUNMemoryHelper helper, void* stream) {
  check(find_device(), "find a GPU for SUNMEMTYPE_DEVICE");
  int device = 0;
  check(cudaGetDevice(&device), "name the current device");
  return std::make_shared<CudaExecutor>(device, helper, stream);
}

std::shared_ptr<Executor> make_executor_like(const Executor& model) {
  const DeviceScope scope(model.device());
  return std::make_shared<CudaExecutor>(model.device(), model.helper(), model.stream());
}

bool device_available() noexcept { return find_device() == cudaSuccess; }

}  // namespace sungpu::cuda
