#include "iterative/triangular/cuda/primitives.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <future>
#include <utility>

#include "factors/cuda/waiting.cuh"

namespace sungpu::cuda {
namespace {

// Calls a CUB algorithm twice: first to get the size of its workspace, and then to run it.
template <class Algorithm>
void run_cub(const std::shared_ptr<Executor>& executor, const Algorithm& algorithm) {
  const DeviceScope scope(executor->device());
  std::size_t bytes = 0;
  const auto call = [&](void* workspace) {
    if (cudaPeekAtLastError() == cudaSuccess)
      return algorithm(workspace, bytes, stream_of(*executor));

    // The user has left a CUDA error pending, which CUB would mistake for its own and clear.
    // Pending errors belong to a thread, so a new thread calls CUB. This thread waits for the
    // stream before the call, and the new thread waits after it. The waits keep the work in order
    // if the stream is cudaStreamPerThread, which means a different stream in each thread.
    executor->wait();
    const auto apart = [&] {
      cudaSetDevice(executor->device());
      const cudaError_t status = algorithm(workspace, bytes, stream_of(*executor));
      return status != cudaSuccess ? status : cudaStreamSynchronize(stream_of(*executor));
    };
    return std::async(std::launch::async, apart).get();
  };
  check(call(nullptr), "size a sort or a scan");
  const Buffer<std::byte> workspace(executor, bytes);
  check(call(workspace.data()), "sort or scan");
}

// Settings for level_nodes, whose warps poll for each other's results. Warps that poll without
// pausing can starve the few warps that have work. On an H100, a 2000 x 2000 grid takes 7 ms with
// these settings, and 900 ms with twice the warps and no pause.
constexpr unsigned kNapNanoseconds = 200;
constexpr int kWarpsPerMultiprocessor = 32;

// The search for the level of one node (row), which is one more than the highest level among the
// nodes that it depends on. The node's dependencies are *far* if other warps handle them, and
// *near* if its own warp does.
struct LevelSearch {
  // Reads the levels of the far dependencies, up to the first that is not known yet.
  __device__ void read_far(const int* __restrict__ needed, int* level) {
    constexpr int kInFlight = 4;
    for (int known = kInFlight; known == kInFlight && next < far_end;
         next = min(next + known, far_end)) {
      int found[kInFlight];
#pragma unroll
      for (int j = 0; j < kInFlight; ++j) {
        found[j] = next + j < far_end
                       ? shared_by_grid(level[needed[next + j]]).load(::cuda::memory_order_relaxed)
                       : 0;
      }
#pragma unroll
      for (int j = kInFlight - 1; j >= 0; --j) {
        if (found[j] == kUnset) known = j;
        deepest = max(deepest, found[j]);
      }
    }
  }

  __device__ bool ready() const { return next == far_end && near == 0; }

  int next, far_end;
  unsigned near = 0;  // the lanes whose levels it still needs
  int deepest = -1;
};

// Thread:    one node. Nodes of one warp may depend on each other, so a lane must never wait in a
//            loop of its own. Within a warp, levels are passed by shuffle, because in the usual
//            numbering of a mesh most nodes depend on the previous one.
// Invariant: a level in memory is kUnset until it is final.
__global__ void __launch_bounds__(kDrawingThreads)
    level_nodes(int nodes, const int* __restrict__ start, const int* __restrict__ needed,
                int* level, int* counter) {
  const int lane = threadIdx.x % kWarp;
  draw_in_order(counter, ceil_div(nodes, kWarp), [&](int item) {
    const int first = item * kWarp;
    const int node = first + lane;
    LevelSearch search{start[min(node, nodes)], start[min(node + 1, nodes)]};
    while (search.far_end > search.next && needed[search.far_end - 1] >= first) {
      search.near |= 1U << (needed[--search.far_end] - first);
    }

    for (unsigned open = __ballot_sync(kWholeWarp, node < nodes); open != 0;) {
      search.read_far(needed, level);
      const unsigned open_before = open;
      while (const unsigned ready = open & __ballot_sync(kWholeWarp, search.ready())) {
        open ^= ready;
        for (unsigned rest = ready; rest != 0; rest &= rest - 1) {
          const int source = __ffs(rest) - 1;
          const int found = __shfl_sync(kWholeWarp, search.deepest + 1, source);
          if ((search.near >> source & 1) != 0) search.deepest = max(search.deepest, found);
        }
        search.near &= ~ready;
      }
      if (((open ^ open_before) >> lane & 1) != 0) {
        shared_by_grid(level[node]).store(search.deepest + 1, ::cuda::memory_order_relaxed);
      }
      if (open == open_before) __nanosleep(kNapNanoseconds);
    }
  });
}

}  // namespace

int Primitives::scan(Buffer<int>& counts) const {
  const int size = static_cast<int>(counts.size());
  run_cub(executor, [&](void* workspace, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveSum(workspace, bytes, counts.data(), counts.data(), size,
                                         stream);
  });
  return executor->download_one(counts.data() + size - 1);
}

void Primitives::sort(Buffer<int>& keys, Buffer<int>& values, int limit) const {
  const int size = static_cast<int>(keys.size());
  if (size == 0) return;
  int bits = 1;
  while ((limit - 1) >> bits != 0) ++bits;
  Buffer<int> other_keys(executor, size);
  Buffer<int> other_values(executor, size);
  cub::DoubleBuffer<int> key_pair(keys.data(), other_keys.data());
  cub::DoubleBuffer<int> value_pair(values.data(), other_values.data());
  run_cub(executor, [&](void* workspace, std::size_t& bytes, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(workspace, bytes, key_pair, value_pair, size, 0, bits,
                                           stream);
  });
  if (key_pair.Current() != keys.data()) keys = std::move(other_keys);
  if (value_pair.Current() != values.data()) values = std::move(other_values);
}

Buffer<int> Primitives::find_levels(const triangular::Dependencies& graph) const {
  Buffer<int> levels(executor, graph.nodes());

  const Buffer<int> counter(executor, 1);
  unset(*executor, levels.data(), levels.bytes());
  unset(*executor, counter.data(), counter.bytes());
  const int warps = std::min(
      ceil_div(graph.nodes(), kWarp),
      kWarpsPerMultiprocessor * device_attribute(*executor, cudaDevAttrMultiProcessorCount));
  launch(*executor, drawing_grid(*executor, warps), level_nodes, graph.nodes(), graph.start.data(),
         graph.needed.data(), levels.data(), counter.data());
  return levels;
}

}  // namespace sungpu::cuda
