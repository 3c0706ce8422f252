// Launches a kernel as a CUDA graph of one node, which takes the host about half the time of an
// ordinary launch. A kernel in a graph cannot start early, so this pays only for one that runs for
// less time than its launch takes.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <tuple>
#include <type_traits>

#include "core/cuda/launch.cuh"

namespace sungpu::cuda {

template <class Kernel>
class GraphLaunch;

template <class... Parameters>
class GraphLaunch<void (*)(Parameters...)> {
 public:
  using Kernel = void (*)(Parameters...);

  GraphLaunch(Grid grid, Kernel kernel) : grid_(grid), kernel_(kernel) {}

  // Makes the graph, which allocates memory, and takes as long as about five launches. Until this
  // is called, the launches are ordinary ones.
  void make_graph(const Executor& executor) {
    const BesideCaptures relaxed;
    const DeviceScope scope(executor.device());
    cudaGraph_t graph = nullptr;
    check(cudaGraphCreate(&graph, 0), "create a graph");
    graph_.reset(graph);
    describe(arguments_, [&](const cudaKernelNodeParams& description) {
      check(cudaGraphAddKernelNode(&node_, graph, nullptr, 0, &description), "build a graph");
    });
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph), "instantiate a graph");
    executable_.reset(executable);
  }

  // Acts like launch(). Launches that are already queued keep their arguments, and still run if
  // this object is destroyed.
  void operator()(const Executor& executor, const Parameters&... arguments) {
    if (!executable_ || executor.capturing()) return launch(executor, grid_, kernel_, arguments...);
    const BesideCaptures relaxed;
    const DeviceScope scope(executor.device());
    if (!are_in_graph(arguments...)) put_in_graph(arguments...);
    check(cudaGraphLaunch(executable_.get(), stream_of(executor)), "launch a kernel");
  }

 private:
  using Arguments = std::tuple<Parameters...>;
  static_assert((std::is_trivially_copyable_v<Parameters> && ...));

  struct Destroy {
    void operator()(cudaGraph_t graph) const {
      const BesideCaptures relaxed;
      cudaGraphDestroy(graph);
    }
    void operator()(cudaGraphExec_t graph) const {
      const BesideCaptures relaxed;
      cudaGraphExecDestroy(graph);
    }
  };

  template <class Use>
  void describe(Arguments& arguments, const Use& use) const {
    auto addresses = std::apply(
        [](Parameters&... each) { return std::array{static_cast<void*>(&each)...}; }, arguments);
    use({reinterpret_cast<void*>(kernel_), dim3(static_cast<unsigned>(grid_.thread_blocks)),
         dim3(grid_.threads, grid_.rows), static_cast<unsigned>(grid_.shared_bytes),
         addresses.data(), nullptr});
  }

  // The arguments are compared and kept as bytes. A difference in their padding then costs a
  // needless change of the graph, and does no other harm.
  bool are_in_graph(const Parameters&... arguments) const {
    const auto compare = [&](const Parameters&... kept) {
      return ((std::memcmp(&kept, &arguments, sizeof kept) == 0) && ...);
    };
    return std::apply(compare, arguments_);
  }

  void put_in_graph(const Parameters&... arguments) {
    Arguments changed(arguments...);
    describe(changed, [&](const cudaKernelNodeParams& description) {
      check(cudaGraphExecKernelNodeSetParams(executable_.get(), node_, &description),
            "change a kernel's arguments");
    });
    std::apply([&](Parameters&... kept) { (std::memcpy(&kept, &arguments, sizeof kept), ...); },
               arguments_);
  }

  Grid grid_;
  Kernel kernel_;
  Arguments arguments_;
  std::unique_ptr<CUgraph_st, Destroy> graph_;  // owns node_
  cudaGraphNode_t node_ = nullptr;
  std::unique_ptr<CUgraphExec_st, Destroy> executable_;
};

}  // namespace sungpu::cuda
