#include <cudaTypedefs.h>

#include "core/cuda/launch.cuh"
#include "core/cuda/mailboxes.cuh"
#include "core/cuda/memory_pool.hpp"
#include "core/cuda/pageable_copies.hpp"
#include "core/cuda/shared_copies.cuh"
#include "core/executor.hpp"
#include "core/registry.hpp"

namespace sungpu::cuda {
namespace {

bool is_default(void* stream) { return stream == nullptr || stream == cudaStreamLegacy; }

class CudaExecutor final : public Executor {
 public:
  // `device` must be the calling thread's current CUDA device.
  CudaExecutor(int device, SUNMemoryHelper helper, void* stream)
      : Executor(device, helper, stream),
        event_(make_event()),
        pool_(has_helper() ? nullptr : &MemoryPool::of(device)),
        copies_(has_helper() ? nullptr : &lasting<SharedCopies>(current_context_id())),
        mailboxes_(Mailboxes::of(device)) {}

  void copy(void* to, const void* from, std::size_t bytes) override {
    const BesideCaptures relaxed;
    const DeviceScope scope(device());
    if (PageableCopies::pays_for(bytes) && !capturing() &&
        lasting<PageableCopies>(current_context_id()).copy(to, from, bytes, stream_of(*this))) {
      return;
    }
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(*this)), "copy");
  }

  void zero(void* data, std::size_t bytes) override {
    const DeviceScope scope(device());
    check(cudaMemsetAsync(data, 0, bytes, stream_of(*this)), "clear memory");
  }

  void wait() override {
    const BesideCaptures relaxed;
    const DeviceScope scope(device());
    check(cudaStreamSynchronize(stream_of(*this)), "finish the work on the stream");
  }

  void download(void* host, const void* from, std::size_t bytes) override {
    if (!mailboxes_.download(host, from, bytes, *this)) Executor::download(host, from, bytes);
  }

  void* shared_copy(Serial name, const void* host, std::size_t bytes) override {
    const BesideCaptures relaxed;
    return has_helper() ? nullptr : copies_->find_or_make(name, host, bytes, *this);
  }

  bool capturing() const override { return is_capturing(stream()); }

  void order(void* first, void* then) override {
    if (first == then) return;
    const DeviceScope scope(device());
    require(
        (!is_default(first) || !is_capturing(then)) && (!is_default(then) || !is_capturing(first)),
        "a graph is being captured, but a vector or a matrix is on the default stream, which ",
        "cannot take part; give it the stream that captures, as by N_VSetKernelExecPolicy_Cuda");
    check(cudaEventRecord(event_.get(), static_cast<cudaStream_t>(first)), "record an event");
    check(cudaStreamWaitEvent(static_cast<cudaStream_t>(then), event_.get()), "order two streams");
  }

 private:
  bool is_capturing(void* stream) const {
    if (is_default(stream)) return false;  // The default stream cannot be captured.
    const DeviceScope scope(device());
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &status), "query the stream");
    return status != cudaStreamCaptureStatusNone;
  }

  Allocation try_allocate(std::size_t bytes) override {
    const BesideCaptures relaxed;
    const DeviceScope scope(device());
    if (has_helper()) return allocate_from_helper(bytes);
    return {pool_->allocate(bytes, stream_of(*this))};
  }

  void release_allocated(const Allocation& allocation) noexcept override {
    const BesideCaptures relaxed;
    const DeviceScope scope(device());
    if (has_helper()) {
      // A memory helper that keeps a pool may hand the memory to another stream at once. We
      // therefore wait until the work on our stream has finished.
      cudaStreamSynchronize(stream_of(*this));
      release_to_helper(allocation);
    } else {
      pool_->release(allocation.data, stream_of(*this));
    }
  }

  Event event_;

  // pool_ and copies_ are null if the user gave a memory helper, because the helper must then
  // supply all device memory.
  const MemoryPool* pool_;
  SharedCopies* copies_;

  Mailboxes& mailboxes_;
};

// This empty kernel is compiled for the same architectures as the library's other kernels. If CUDA
// can load it on a device, the other kernels can run there too.
__global__ void any_kernel() {}

// Returns the current device. Throws if there is none, or if the library was not compiled for its
// architecture.
int find_usable_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  check(status == cudaSuccess && count == 0 ? cudaErrorNoDevice : status,
        "find a GPU for SUNMEMTYPE_DEVICE");
  const int device = current_device();

  cudaFuncAttributes attributes{};
  const cudaError_t loaded = cudaFuncGetAttributes(&attributes, any_kernel);
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction) {
    cudaGetLastError();
    int major = 0, minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
    fail(Fault::external, "the library has no code for this GPU, whose compute capability is ",
         major, ".", minor, "; build it with CMAKE_CUDA_ARCHITECTURES=", major, minor);
  }
  check(loaded, "load the library's kernels");
  return device;
}

}  // namespace

bool can_start_early() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, any_kernel), "query a kernel");
  return attributes.ptxVersion >= 90;
}

std::uint64_t current_context_id() {
  static const auto get_id = reinterpret_cast<PFN_cuCtxGetId_v12000>(driver_function("cuCtxGetId"));
  unsigned long long id = 0;
  if (get_id(nullptr, &id) == CUDA_SUCCESS) return id;

  // A thread has no CUDA context until it makes a CUDA call that needs one. cudaSetDevice is such a
  // call.
  check(cudaSetDevice(current_device()), "start on the device");
  if (get_id(nullptr, &id) != CUDA_SUCCESS) {
    fail(Fault::external, "CUDA could not name its context");
  }
  return id;
}

std::shared_ptr<Executor> make_executor(SUNMemoryHelper helper, void* stream) {
  const BesideCaptures relaxed;
  return std::make_shared<CudaExecutor>(find_usable_device(), helper, stream);
}

std::shared_ptr<Executor> make_executor_like(const Executor& model) {
  const BesideCaptures relaxed;
  const DeviceScope scope(model.device());
  return std::make_shared<CudaExecutor>(model.device(), model.helper(), model.stream());
}

void choose_device(int turn) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  if (count > 0) check(cudaSetDevice(turn % count), "choose a GPU");
}

std::shared_ptr<Executor> make_executor_beside(const Executor& model, bool urgent) {
  struct WithStream {
    std::unique_ptr<CUstream_st, Release> stream;
    std::shared_ptr<Executor> executor;
  };
  const DeviceScope scope(model.device());
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? -1 : 0),
        "create a stream");
  std::unique_ptr<CUstream_st, Release> owned(stream);
  const BesideCaptures relaxed;
  const auto both = std::make_shared<WithStream>(WithStream{
      std::move(owned), std::make_shared<CudaExecutor>(model.device(), model.helper(), stream)});
  return {both, both->executor.get()};
}

bool is_idle(const Executor& executor) {
  const BesideCaptures relaxed;
  const DeviceScope scope(executor.device());
  const cudaError_t status = cudaStreamQuery(stream_of(executor));
  if (status == cudaErrorNotReady) return false;
  check(status, "finish the work on the stream");
  return true;
}

void require_usable_device() { find_usable_device(); }

std::size_t default_memory_limit(const Executor& executor) {
  const DeviceScope scope(executor.device());
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "query the GPU's memory");
  return std::min(total / 4, free / 2);
}

void require_reachable(const Executor& executor, const void* array, const char* name,
                       const char* interface) {
  if (array == nullptr) return;
  cudaPointerAttributes where{};
  check(cudaPointerGetAttributes(&where, array), "classify an array's memory");
  require(where.type != cudaMemoryTypeUnregistered, name, " lies in host memory, but device ",
          "memory is expected; see ", interface, "_SetArrayMemory");
  require(where.type != cudaMemoryTypeDevice || where.device == executor.device(), name,
          " lies on GPU ", where.device, ", but the work is on GPU ", executor.device());
}

void with_device_of(const Executor& executor, const std::function<void()>& work) {
  const DeviceScope scope(executor.device());
  work();
}

bool has_device() noexcept {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) cudaGetLastError();
  return count > 0;
}

}  // namespace sungpu::cuda
