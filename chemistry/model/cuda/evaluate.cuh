// The kernel that evaluates a list of items.
#pragma once

#include "chemistry/model/cuda/item_access.cuh"
#include "core/cuda/staging.cuh"

namespace sungpu::kinetics {

// How a kernel is compiled. Each thread block has a multiprocessor to itself.
template <int Items, int Threads, int QuadsAtOnce, bool HasBurke = false>
struct KernelShape {
  using Real = ThreadNumber<Items>;
  using Team = BlockTeam<Threads, QuadsAtOnce, HasBurke>;
  static constexpr int kItems = Items, kThreads = Threads;
};

// What a kernel keeps in shared memory. A workspace that is too large for it lies in global memory.
enum class OnChip { nothing, workspaces, workspaces_and_tables };

// How a launch divides a thread block's threads and memory.
struct Division {
  int most_shift;  // there are at most 2^most_shift teams
  // The numbers from one team's workspace to the next one's. They are odd, so that the teams use
  // different banks of shared memory.
  int pitch;
  bool has_tiles;
};

// The tables that every evaluation of the rates reads are loaded at once if they are no larger.
inline constexpr int kMostTableBytes = 96 << 10;

__host__ __device__ inline std::size_t bytes_of_rate_tables(const ModelView& model) {
  return sizeof(int) * (model.net_change.start - model.thermo_start);
}

// Starts to copy those tables to shared memory.
template <int Threads>
__device__ void copy_tables(const ModelView& model, double2* to) {
  const auto* from = reinterpret_cast<const double2*>(model.thermo_start);
  const int count = bytes_of_rate_tables(model) / sizeof *to;
#pragma unroll 1
  for (int k = threadIdx.x; k < count; k += Threads) {
    __pipeline_memcpy_async(to + k, from + k, sizeof *to);
  }
  __pipeline_commit();
}

// Returns a view that reads those copies.
__device__ inline ModelView with_copies(ModelView model, const double2* copies) {
  const auto* first = reinterpret_cast<const char*>(model.thermo_start);
  const auto move = [&](auto*& table) {
    const int offset = reinterpret_cast<const char*>(table) - first;
    table = reinterpret_cast<decltype(+table)>(reinterpret_cast<const char*>(copies) + offset);
  };
  const auto move_all = [&](auto*&... tables) { (move(tables), ...); };
  move_all(model.thermo_start, model.thermo, model.general, model.plain, model.network,
           model.parameters, model.burke_colliders, model.default_efficiency,
           model.extra_efficiency.start, model.extra_efficiency.quads,
           model.production.pieces.start, model.production.pieces.quads,
           model.production.first_piece);
  return model;
}

// Loads them into the L1 cache, which is empty when a kernel
// starts. Otherwise a cell would wait for a dozen loads from L2, one after another. One word
// fetches its whole sector. The result means nothing, but the loads are only made if it is used.
template <int Threads>
__device__ int touch_tables(const ModelView& model) {
  constexpr int kSectorWords = 32 / sizeof(int), kMostWords = kMostTableBytes / sizeof(int);
  const auto words = bytes_of_rate_tables(model) / sizeof(int);
  int touched = 0;
#pragma unroll
  for (int first = 0; first < kMostWords; first += Threads * kSectorWords) {
    const int word = first + threadIdx.x * kSectorWords;
    if (word < words && words <= kMostWords) touched |= __ldca(model.thermo_start + word);
  }
  return touched;
}

// Starts loading the states of `count` items, and a network's constants, into the L2 cache.
template <int Threads>
__device__ void prefetch_items(const Sizes& size, const ItemList& items, int first, int count) {
  constexpr int kSector = 32 / sizeof(double), kSectorsInRow = 8;
  const int thread = Threads - 1 - threadIdx.x;  // The last warp has the least other work.
  if (items.states.cell_stride == 1) {
#pragma unroll 1
    for (int item = thread % kSectorsInRow * kSector; item < count;
         item += kSectorsInRow * kSector) {
#pragma unroll 1
      for (int k = thread / kSectorsInRow; k < size.unknowns(); k += Threads / kSectorsInRow) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(&items.states(first + item, k)));
      }
    }
  } else if (thread == 0) {
    cuda::prefetch(&items.states(first, 0), count * size.unknowns());
  }
  if (size.is_gas() || thread >= count) return;
  cuda::prefetch(items.data.constants + items.cell(first + thread) * size.reactions,
                 size.reactions);
}

// Evaluates the rates or the Jacobian of every item of a list.
// Teams:     the threads of a thread block are split into 2^shift teams. A short list is spread
//            over the whole grid, so that each team gets as many threads as possible.
// Workspace: shared memory, or else the thread block's own slice of `spill`.
// Surplus:   a lane past the last item evaluates the last item once more. It stores the same values
//            as that item's own lane, so the overlap is harmless.
template <class Equations, Quantity What, class Shape, OnChip Kept>
__global__ void __launch_bounds__(Shape::kThreads, 1)
    evaluate_items(const __grid_constant__ ModelView given, const __grid_constant__ ItemList items,
                   Division division, double* spill) {
  using Real = typename Shape::Real;
  using Cell = Item<ThreadAccess<Shape::kItems>>;
  using Evaluator = typename Equations::template Evaluator<What, typename Shape::Team, Cell>;
  constexpr bool kCopies = Kept == OnChip::workspaces_and_tables;
  extern __shared__ double2 shared[];
  cuda::admit_next_kernel();

  // The tables and the count arrive together. The compiler cannot know that the mask is zero.
  if constexpr (kCopies) copy_tables<Shape::kThreads>(given, shared);
  const int touched = kCopies ? 0 : touch_tables<Shape::kThreads>(given),
            mask = division.most_shift >> 8;
  const unsigned count = items.size() | (touched & mask);
  if constexpr (kCopies) {
    __pipeline_wait_prior(0);
    __syncthreads();
  }
  int shift = 0;
  while (shift < division.most_shift && (gridDim.x << shift) * Shape::kItems < count) ++shift;

  const bool tiled = What == Quantity::rates && division.has_tiles;
  const int n = given.size.unknowns(), pitch = division.pitch;
  for (unsigned first = blockIdx.x * Shape::kItems << shift; first < count;
       first += gridDim.x * Shape::kItems << shift) {
    // The compiler would compute every thread's addresses before the loop, and then spill them. So
    // they are made to depend on a zero that it cannot foresee.
    const unsigned zero = first & mask;
    const auto team = Shape::Team::of_this_thread(shift + zero, pitch);
    double2* const on_chip = shared + zero;
    const ModelView model = kCopies ? with_copies(given, on_chip) : given;
    const int table_words = kCopies ? bytes_of_rate_tables(given) / sizeof *shared : 0;
    Real* const workspaces = Kept == OnChip::nothing
                                 ? reinterpret_cast<Real*>(spill) + std::size_t{blockIdx.x} * pitch
                                 : reinterpret_cast<Real*>(on_chip + table_words);
    Real* const own = workspaces + team.number() * pitch;

    const int places = Shape::kItems * team.teams();
    const auto items_from = [&](unsigned item) -> int { return min(count - item, places); };
    const unsigned next = first + gridDim.x * places;
    if (next < count) prefetch_items<Shape::kThreads>(model.size, items, next, items_from(next));

    ThreadAccess<Shape::kItems> access{{}, {}, tiled ? own : nullptr};
    for (unsigned lane = 0; lane < Shape::kItems; ++lane) {
      const int item = min(first + team.number() * Shape::kItems + lane, count - 1);
      access.items[lane] = item;
      access.rows[lane] = What == Quantity::jacobian ? items.result_row(item) : item;
    }
    const Tiles<Shape> tiles{workspaces, pitch, n, places, items_from(first)};
    if (tiled) tiles.load(&items.states(first, 0));
    Evaluator(model, team, own + (tiled ? n : 0), Cell(items, access)).evaluate();
    if (tiled) tiles.store(&items.results(first, 0));
  }
}

}  // namespace sungpu::kinetics
