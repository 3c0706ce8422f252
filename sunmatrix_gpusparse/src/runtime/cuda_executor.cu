#include "runtime/cuda.cuh"
#include "runtime/executor.hpp"

namespace sungpu::cuda {
namespace {

class CudaExecutor final : public Executor {
 public:
  CudaExecutor(int device, SUNMemoryHelper helper, void* stream)
      : Executor(device, helper, stream) {
    int pools = 0;
    check(cudaDeviceGetAttribute(&pools, cudaDevAttrMemoryPoolsSupported, device),
          "query the device");
    stream_ordered_ = pools != 0;
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "create an event");
  }
  ~CudaExecutor() override { cudaEventDestroy(event_); }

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
    check(cudaEventRecord(event_, static_cast<cudaStream_t>(first)), "record an event");
    check(cudaStreamWaitEvent(static_cast<cudaStream_t>(then), event_), "order two streams");
  }

 private:
  Allocation try_allocate(std::size_t bytes) override {
    const DeviceScope scope(device());
    if (has_helper()) return allocate_from_helper(bytes);
    void* data = nullptr;
    const cudaError_t status = stream_ordered_ ? cudaMallocAsync(&data, bytes, stream_of(*this))
                                               : cudaMalloc(&data, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return {};
    }
    check(status, "allocate memory");
    return {data};
  }

  void release_allocated(const Allocation& allocation) noexcept override {
    const DeviceScope scope(device());
    if (has_helper()) {
      // A pooling helper may hand the memory to another stream at once, so our work must be done.
      cudaStreamSynchronize(stream_of(*this));
      release_to_helper(allocation);
    } else if (stream_ordered_) {
      cudaFreeAsync(allocation.data, stream_of(*this));
    } else {
      cudaFree(allocation.data);
    }
  }

  bool stream_ordered_ = false;
  cudaEvent_t event_ = nullptr;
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
