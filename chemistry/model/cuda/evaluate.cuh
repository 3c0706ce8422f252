// The kernel that evaluates a list of items, and its teams of threads.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "chemistry/model/cuda/thread_number.cuh"
#include "chemistry/model/evaluation.hpp"
#include "core/cuda/launch.cuh"

namespace sungpu::kinetics {

// One of 2^shift teams of evaluation.hpp that share a thread block and all run the same sequence of
// operations, each on its own items. Neighbouring lanes belong to different teams, but work on the
// same loop index. They therefore share their loads of the tables, and take the same branches.
//
// A long sum loads `QuadsAtOnce` quads before it waits for one.
template <int Threads, int QuadsAtOnce>
struct BlockTeam {
  static constexpr bool kHasOwnSums = false;
  static constexpr int kQuadsAtOnce = QuadsAtOnce;
  static_assert((Threads & (Threads - 1)) == 0, "after() needs a power of two");

  __device__ static BlockTeam of_this_thread(int shift) {
    return {static_cast<int>(threadIdx.x) >> shift, Threads >> shift};
  }

  template <class Visit>
  __device__ void for_each(int count, const Visit& visit) const {
#pragma unroll 1
    for (int k = rank; k < count; k += threads) visit(k);
  }

  template <int AtOnce, class Load, class Use>
  __device__ void stream(int count, const Load& load, const Use& use) const {
#pragma unroll 1
    for (int first = rank; first < count; first += AtOnce * threads) {
      decltype(load(0)) loaded[AtOnce];
#pragma unroll
      for (int k = 0; k < AtOnce; ++k) loaded[k] = load(min(first + k * threads, count - 1));
#pragma unroll
      for (int k = 0; k < AtOnce; ++k) {
        if (first + k * threads < count) use(first + k * threads, loaded[k]);
      }
    }
  }

  __device__ BlockTeam after(int count) const { return {(rank - count) & (threads - 1), threads}; }
  __device__ static void sync() { __syncthreads(); }

  template <class Visit>
  __device__ static void walk(const Quad* quad, const Quad* end, const Visit& visit) {
    int left = end - quad;
    if constexpr (QuadsAtOnce > 1) {
#pragma unroll 1
      for (; left >= QuadsAtOnce; left -= QuadsAtOnce, quad += QuadsAtOnce) {
        Quad loaded[QuadsAtOnce];
#pragma unroll
        for (int k = 0; k < QuadsAtOnce; ++k) loaded[k] = read(quad[k]);
#pragma unroll
        for (int k = 0; k < QuadsAtOnce; ++k) visit(loaded[k]);
      }
    }
#pragma unroll 1
    for (; left > 0; --left, ++quad) visit(read(*quad));
  }

  // Reads 16 bytes with each instruction, rather than one member.
  template <class Element>
  __device__ static Element read(const Element& element) {
    static_assert(alignof(Element) == sizeof(int4));
    int4 words[sizeof(Element) / sizeof(int4)];
#pragma unroll
    for (int k = 0; k < sizeof words / sizeof(int4); ++k) {
      words[k] = __ldg(reinterpret_cast<const int4*>(&element) + k);
    }
    Element copy;
    std::memcpy(&copy, words, sizeof copy);
    return copy;
  }

  int rank, threads;
};

// The Access of cells.hpp. The items' values pass the L1 cache by, which leaves it to the tables.
template <int Lanes>
struct ThreadAccess {
  using Real = ThreadNumber<Lanes>;

  template <class Value>
  __device__ Real gather(const Value& value) const {
    return Real::generate([&](int lane) { return value(items[lane]); });
  }
  __device__ Real load(const Strided<const double>& array, int k) const {
    return gather([&](int item) { return __ldcg(&array(item, k)); });
  }
  __device__ void store(const Strided<double>& array, int k, Real value) const {
    for (int lane = 0; lane < Lanes; ++lane) __stcg(&array(items[lane], k), value.lane[lane]);
  }
  template <class Team, class Row>
  __device__ void copy_rows(const Team& team, const Row& row, int length, Real* to) const {
    const double* rows[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) rows[lane] = row(items[lane]);
    team.template stream<8>(
        length, [&](int k) { return Real::generate([&](int lane) { return rows[lane][k]; }); },
        [&](int k, Real value) { to[k] = value; });
  }

  int items[Lanes];
};

// How a kernel is compiled. Each thread block has a multiprocessor to itself.
template <int Items, int Threads, int QuadsAtOnce>
struct KernelShape {
  using Real = ThreadNumber<Items>;
  using Team = BlockTeam<Threads, QuadsAtOnce>;
  static constexpr int kItems = Items, kThreads = Threads;
};

// Returns how many numbers lie between the workspaces of neighbouring teams. The number is odd, so
// that the teams use different banks of shared memory.
template <class Equations>
__host__ __device__ int workspace_pitch(const Sizes& size, Quantity what) {
  return Equations::workspace_size(size, what) | 1;
}

// Loads the tables that every evaluation reads into the L1 cache, which is empty when a kernel
// starts. Otherwise a cell would wait for a dozen loads from L2, one after another. One word
// fetches its whole sector. The result means nothing, but the loads are only made if it is used.
template <int Threads>
__device__ int touch_tables(const ModelView& model) {
  constexpr int kSectorWords = 32 / sizeof(int), kMostWords = (96 << 10) / sizeof(int);
  const auto words = model.net_change.start - model.thermo_start;
  int touched = 0;
#pragma unroll
  for (int first = 0; first < kMostWords; first += Threads * kSectorWords) {
    const int word = first + threadIdx.x * kSectorWords;
    if (word < words && words <= kMostWords) touched |= __ldca(model.thermo_start + word);
  }
  return touched;
}

// Starts loading the state of a team's next item from device memory into the L2 cache.
template <class Team>
__device__ void prefetch_item(const Sizes& size, const ItemList& items, const Team& team,
                              int item) {
  team.for_each(size.unknowns(), [&](int k) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(&items.states(item, k)));
  });
}

// Evaluates the rates or the Jacobian of every item of a list.
// Teams:     the threads of a thread block are split into 2^shift teams. A short list is spread
// over
//            the whole grid, so that each team gets as many threads as possible. A long one has
//            shift = most_shift.
// Workspace: shared memory if `OnChip` is set. Otherwise the mechanism is too large for shared
//            memory, and each thread block uses its own slice of `spill`, in global memory.
// Surplus:   a lane past the last item evaluates the last item once more. It stores the same values
//            as that item's own lane, so the overlap is harmless.
template <class Equations, Quantity What, class Shape, bool OnChip>
__global__ void __launch_bounds__(Shape::kThreads, 1)
    evaluate_items(const __grid_constant__ ModelView model, const __grid_constant__ ItemList items,
                   int most_shift, double* spill) {
  using Real = typename Shape::Real;
  using Cell = Item<ThreadAccess<Shape::kItems>>;
  using Evaluator = typename Equations::template Evaluator<What, typename Shape::Team, Cell>;
  extern __shared__ double2 shared[];
  cuda::admit_next_kernel();
  // The tables and the count arrive together. The compiler cannot know that the mask is zero.
  const int touched = touch_tables<Shape::kThreads>(model), mask = most_shift >> 8;
  const unsigned count = items.size() | (touched & mask);
  const unsigned tasks = ceil_div<unsigned>(count, Shape::kItems);
  int shift = 0;
  while (shift < most_shift && (gridDim.x << shift) < tasks) ++shift;
  if ((blockIdx.x << shift) >= tasks) return;

  const auto team = Shape::Team::of_this_thread(shift);
  const unsigned number = threadIdx.x & ((1 << shift) - 1);
  const int pitch = workspace_pitch<Equations>(model.size, What);
  Real* const workspace = OnChip ? reinterpret_cast<Real*>(shared) + number * pitch
                                 : reinterpret_cast<Real*>(spill) + std::size_t{blockIdx.x} * pitch;
  for (unsigned task = blockIdx.x << shift; task < tasks; task += gridDim.x << shift) {
    ThreadAccess<Shape::kItems> access;
    for (unsigned lane = 0; lane < Shape::kItems; ++lane) {
      access.items[lane] = min((task + number) * Shape::kItems + lane, count - 1);
    }
    const unsigned next = access.items[0] + (gridDim.x << shift) * Shape::kItems;
    if (next < count) prefetch_item(model.size, items, team, next);
    Evaluator(model, team, workspace, Cell(items, access)).evaluate();
  }
}

// Launches evaluate_items for one mechanism.
template <class Equations, Quantity What, class Shape>
class Launcher {
 public:
  // Gives a thread block as many teams as fit in a multiprocessor's shared memory.
  Launcher(const Sizes& size, const Executor& executor)
      : bytes_(sizeof(typename Shape::Real) * workspace_pitch<Equations>(size, What)),
        thread_blocks_(cuda::device_attribute(executor, cudaDevAttrMultiProcessorCount)) {
    constexpr int kLeastThreadsInTeam = 4;
    const std::size_t limit =
        cuda::grant_shared_memory(executor, evaluate_items<Equations, What, Shape, true>);
    on_chip_ = bytes_ <= limit;
    // The rest of the multiprocessor's memory caches the mechanism's tables.
    const std::size_t share = limit * 7 / 8;
    while ((Shape::kThreads >> most_shift_) > kLeastThreadsInTeam &&
           (bytes_ << (most_shift_ + 1)) <= share) {
      ++most_shift_;
    }
  }

  std::size_t spill_size() const { return on_chip_ ? 0 : thread_blocks_ * bytes_ / sizeof(double); }

  void operator()(const ModelView& model, const ItemList& items, double* spill) const {
    const int tasks = (items.most - 1) / Shape::kItems + 1;
    const int grid = std::min(tasks, thread_blocks_);
    // A launch that cannot fill its thread blocks leaves their shared memory to other kernels.
    int shift = most_shift_;
    while (shift > 0 && (grid << (shift - 1)) >= tasks) --shift;
    const auto kernel = on_chip_ ? evaluate_items<Equations, What, Shape, true>
                                 : evaluate_items<Equations, What, Shape, false>;
    kernel<<<grid, Shape::kThreads, on_chip_ ? bytes_ << shift : 0,
             static_cast<cudaStream_t>(items.stream)>>>(model, items, shift, spill);
    cuda::check(cudaGetLastError(), "launch the chemistry");
  }

 private:
  std::size_t bytes_;  // of a team's workspace
  int thread_blocks_;
  int most_shift_ = 0;
  bool on_chip_ = false;
};

}  // namespace sungpu::kinetics
