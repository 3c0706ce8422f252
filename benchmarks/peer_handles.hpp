// Helpers for the code that times other libraries on the GPU.
#pragma once

#include <memory>
#include <vector>

#include "core/cuda/calls.hpp"
#include "support/handles.hpp"
#include "support/memory_space.hpp"

namespace bench {

inline constexpr sungpu::MemorySpace kDevice = sungpu::MemorySpace::device;

inline std::vector<double> to_host(const double* device, std::size_t count) {
  std::vector<double> host(count);
  sungpu::cuda::check(cudaMemcpy(host.data(), device, count * sizeof(double), cudaMemcpyDefault),
                      "copy");
  return host;
}

// Calls create(&handle, arguments...), and returns a unique_ptr that owns the handle.
template <class T, class Status, class Destroy, class... Parameters, class... Arguments>
std::unique_ptr<T, Destroy> make(Status (*create)(T**, Parameters...), Destroy destroy,
                                 Arguments... arguments) {
  T* handle = nullptr;
  support::check(create(&handle, arguments...), "create a peer's handle");
  return {handle, destroy};
}

}  // namespace bench
