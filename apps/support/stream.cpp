#include "support/stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#if SUPPORT_HAVE_DEVICE
#include <nvector/nvector_cuda.h>
#include <sunmemory/sunmemory_cuda.h>

#include "core/cuda/calls.hpp"
#include "core/cuda/memory_pool.hpp"
#include "support/own_device.hpp"
#endif

namespace support {

#if SUPPORT_HAVE_DEVICE
namespace {

// A SUNMemoryHelper that allocates from SunGpuSparse's memory pool. SUNDIALS' own helper calls
// cudaMalloc, cudaFree and their counterparts for pinned memory, and each of those calls stalls
// every stream. Only its copy operations are kept here.
//
// A request for pinned memory gets ordinary host memory. That costs little, because a vector uses
// only a few bytes of pinned memory, for the result of an occasional reduction.
struct PooledMemory {
  static SUNMemoryHelper make(SUNContext context) {
    SUNMemoryHelper helper = SUNMemoryHelper_Cuda(context);
    if (helper == nullptr) return nullptr;
    helper->ops->alloc = allocate;
    helper->ops->dealloc = release;
    helper->ops->clone = [](SUNMemoryHelper model) { return make(model->sunctx); };
    return helper;
  }

  static int allocate(SUNMemoryHelper helper, SUNMemory* result, std::size_t bytes,
                      SUNMemoryType type, void* queue) {
    const bool on_device = type == SUNMEMTYPE_DEVICE;
    void* data = sungpu::guarded_value<void*>("allocating a vector", nullptr, [&] {
      return on_device ? pool().allocate(bytes, stream_in(queue)) : std::malloc(bytes);
    });
    if (data == nullptr) return -1;
    *result = wrap(helper, data, on_device ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST);
    return 0;
  }

  static int release(SUNMemoryHelper /*helper*/, SUNMemory memory, void* queue) {
    if (memory == nullptr) return 0;
    if (memory->type == SUNMEMTYPE_DEVICE) {
      sungpu::guarded("freeing a vector", sungpu::kMatrixCodes,
                      [&] { pool().release(memory->ptr, stream_in(queue)); });
    } else {
      std::free(memory->ptr);
    }
    std::free(memory);
    return 0;
  }

  static const sungpu::cuda::MemoryPool& pool() {
    return sungpu::cuda::MemoryPool::of(sungpu::cuda::current_device());
  }

  static cudaStream_t stream_in(void* queue) { return *static_cast<cudaStream_t*>(queue); }

  static SUNMemory wrap([[maybe_unused]] SUNMemoryHelper helper, void* data, SUNMemoryType type) {
#if SUNDIALS_VERSION_MAJOR >= 7
    return SUNMemoryHelper_Wrap(helper, data, type);
#else
    return SUNMemoryHelper_Wrap(data, type);
#endif
  }
};

// Returns a CUDA vector whose memory is allocated on `stream`. A new vector would allocate before
// it can be given a stream, whereas a clone allocates on the stream of the vector that it copies.
// This function therefore makes an empty vector with the right stream and length, and clones it.
Vector make_device_vector(std::size_t length, cudaStream_t stream, SUNContext context) {
  const Vector model = own(N_VNewEmpty_Cuda(context), "a CUDA vector");
  auto& content = *static_cast<N_VectorContent_Cuda>(model->content);
  content.length = static_cast<sunindextype>(length);
  content.mem_helper = PooledMemory::make(context);
  content.own_helper = SUNTRUE;
  check(content.mem_helper == nullptr ? -1 : 0, "create a memory helper");

  constexpr int kThreads = 256;  // SUNDIALS' default
  SUNCudaThreadDirectExecPolicy elementwise(kThreads, stream);
  SUNCudaBlockReduceAtomicExecPolicy reduction(kThreads, 0, stream);
  check(N_VSetKernelExecPolicy_Cuda(model.get(), &elementwise, &reduction), "set a stream");
  return own(N_VClone(model.get()), "a CUDA vector");
}

// Copies as many values as the vector has, on the vector's stream, and waits for the copy.
void copy_and_wait(double* to, const double* from, N_Vector vector) {
  auto* stream = static_cast<cudaStream_t>(stream_of(vector));
  sungpu::cuda::check(
      cudaMemcpyAsync(to, from, sizeof(double) * N_VGetLength(vector), cudaMemcpyDefault, stream),
      "copy a vector");
  sungpu::cuda::check(cudaStreamSynchronize(stream), "finish its work");
}

}  // namespace

Stream::Stream(MemorySpace space, int rank) {
  if (space == MemorySpace::host) return;
  use_own_device(space);
  int last = 0;
  int first = 0;
  sungpu::cuda::check(cudaDeviceGetStreamPriorityRange(&last, &first), "query the GPU");
  cudaStream_t stream = nullptr;
  sungpu::cuda::check(
      cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, std::min(first + rank, last)),
      "create a stream");
  handle_.reset(stream, sungpu::cuda::Release());
}

// The values go straight to the GPU, and not through the CUDA vector's own array on the host. The
// page faults from first touching that array would take longer than the copy itself.
Vector Stream::make_vector(const double* values, std::size_t length, SUNContext context) const {
  if (!handle_) return make_host_vector({values, values + length}, context);
  Vector vector = make_device_vector(length, static_cast<cudaStream_t>(handle()), context);
  copy_and_wait(data_of(vector.get()), values, vector.get());
  return vector;
}

void* stream_of(N_Vector vector) {
  if (N_VGetVectorID(vector) != SUNDIALS_NVEC_CUDA) return nullptr;
  return *static_cast<N_VectorContent_Cuda>(vector->content)->stream_exec_policy->stream();
}

#else

Stream::Stream(MemorySpace space, int /*rank*/) {
  if (space == MemorySpace::device) throw std::runtime_error(why_no_device());
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): not so with CUDA
Vector Stream::make_vector(const double* values, std::size_t length, SUNContext context) const {
  return make_host_vector({values, values + length}, context);
}

void* stream_of(N_Vector /*vector*/) { return nullptr; }

#endif

void copy_out(N_Vector vector, double* to) {
#if SUPPORT_HAVE_DEVICE
  if (N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA)
    return copy_and_wait(to, data_of(vector), vector);
#endif
  std::copy_n(data_of(vector), N_VGetLength(vector), to);
}

}  // namespace support
