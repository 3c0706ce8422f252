// For the tests of what only the CUDA back end has.
#pragma once

#include <nvector/nvector_cuda.h>

#include <chrono>
#include <future>
#include <thread>

#include "batched/cuda/tile_limit.hpp"
#include "common/solver_test.hpp"
#include "core/cuda/calls.hpp"

namespace tests {

using sungpu::cuda::check;
using sungpu::cuda::kSetupsForGraphs;
using Device = SolverTest;
using Stream = std::unique_ptr<CUstream_st, sungpu::cuda::Release>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  sungpu::cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

inline void put_on_stream(N_Vector vector, cudaStream_t stream) {
  SUNCudaThreadDirectExecPolicy streaming(256, stream);
  SUNCudaBlockReduceExecPolicy reducing(256, 0, stream);
  support::check(N_VSetKernelExecPolicy_Cuda(vector, &streaming, &reducing),
                 "set a vector's stream");
}

// Holds a stream back, so that work which is not ordered after it runs too early.
inline void delay(cudaStream_t stream) {
  const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  sungpu::cuda::check(cudaLaunchHostFunc(stream, sleep, nullptr), "delay a stream");
}

// Holds a stream still until it is opened, or until the test has plainly waited for that stream.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto stand_still = [](void* opened) {
      static_cast<std::future<void>*>(opened)->wait_for(std::chrono::seconds(20));
    };
    sungpu::cuda::check(cudaLaunchHostFunc(stream, stand_still, &opened_), "hold a stream");
  }

  void open() {
    opening_.set_value();
    sungpu::cuda::check(cudaStreamSynchronize(stream_), "finish its work");
  }

 private:
  cudaStream_t stream_;
  std::promise<void> opening_;
  std::future<void> opened_ = opening_.get_future();
};

template <class T>
std::vector<T> to_host(const T* device, std::size_t count) {
  std::vector<T> host(count);
  sungpu::cuda::check(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDefault),
                      "copy");
  return host;
}

}  // namespace tests
