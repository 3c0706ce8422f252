#include <algorithm>
#include <cstdint>

#include "integrator/harness/program.hpp"

namespace tests {
namespace {

constexpr int kThreads = 128;
constexpr std::int64_t kMostThreadBlocks = 4096;

// Thread: one result of one item at a time. Neighbouring threads have neighbouring items.
__global__ void set_results(Callback callback, SUNGpuWork work) {
  const std::int64_t items = SUNGpuWork_Items(&work);
  for (std::int64_t at = blockIdx.x * kThreads + threadIdx.x; at < items * callback.program.results;
       at += gridDim.x * kThreads) {
    const int item = static_cast<int>(at % items), k = static_cast<int>(at / items);
    callback.set_result(work, item, k);
    if (k == 0 && callback.counts_evaluations) {
      atomicAdd(&callback.tallies[SUNGpuWork_Cell(&work, item)].evaluations, 1);
    }
  }
}

}  // namespace

void launch(const Callback& callback, const SUNGpuWork& work) {
  const std::int64_t results = std::int64_t{SUNGpuWork_MaxItems(&work)} * callback.program.results;
  const int thread_blocks = static_cast<int>(std::min(results / kThreads + 1, kMostThreadBlocks));
  const auto stream = static_cast<cudaStream_t>(SUNGpuWork_Stream(&work));
  set_results<<<thread_blocks, kThreads, 0, stream>>>(callback, work);
}

}  // namespace tests
