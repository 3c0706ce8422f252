// The threads of a GPU that evaluate one item.
#pragma once

#include <cstring>

#include "chemistry/model/evaluation.hpp"
#include "core/cuda/launch.cuh"

namespace sungpu::kinetics {

// One of 2^shift teams of evaluation.hpp that share a thread block and all run the same sequence of
// operations, each on its own items. Neighbouring lanes belong to different teams, but work on the
// same loop index. They therefore share their loads of the tables, and take the same branches.
//
// A long sum loads `QuadsAtOnce` quads before it waits for one.
template <int Threads, int QuadsAtOnce, bool HasBurke>
struct BlockTeam {
  static constexpr bool kHasBurke = HasBurke, kHasOwnSums = false;
  // With more teams, some group of them would lack a warp in set_species_rows().
  static constexpr int kMostTeams = Threads / 8;
  static_assert((Threads & (Threads - 1)) == 0, "after() needs a power of two");

  __device__ static BlockTeam of_this_thread(int shift, int pitch) {
    return {static_cast<int>(threadIdx.x) >> shift, Threads >> shift, shift, pitch};
  }

  __device__ int teams() const { return 1 << shift; }
  __device__ int number() const { return threadIdx.x & (teams() - 1); }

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

  __device__ BlockTeam after(int count) const {
    return {(rank - count) & (threads - 1), threads, shift, pitch};
  }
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

  template <class Element>
  __device__ static Element read(const Element& element) {
    return read_words(element, [](const int4* word) { return *word; });
  }

  // All teams do this together. A thread forms one sum for several items, so that it loads each
  // Quad once for all of them, and a warp stores a run of one item's entries.
  template <class Real, class Cell>
  __device__ void set_species_rows(const ModelView& model, Real* slopes, const Cell& cell,
                                   const Real& scale) const {
    static_assert(Real::kLanes == 1);
    struct alignas(16) Target {
      double* row;
      double scale;
    };
    __shared__ Target targets[kMostTeams];
    const ItemList& list = cell.list();
    if (rank == 0) targets[number()] = {&list.results(cell.access().rows[0], 0), scale.lane[0]};
    Real* const first_slopes = slopes - number() * pitch;
    const auto add = [&](Real& sum, const Quad& quad, int team) {
      add_terms(sum, quad, [&](int index) { return first_slopes[team * pitch + index]; });
    };

    // A warp serves one group of teams. A group that lacks teams repeats some.
    const int groups = max(teams() / kTeamsAtOnce, 1), group_shift = __ffs(groups) - 1;
    const int warp = threadIdx.x / cuda::kWarp, first = (warp & (groups - 1)) * kTeamsAtOnce;
    const BlockTeam group{
        (warp >> group_shift) * cuda::kWarp + static_cast<int>(threadIdx.x % cuda::kWarp),
        Threads >> group_shift};
    const auto for_each_team = [&](const auto& visit) {
#pragma unroll
      for (int k = 0; k < kTeamsAtOnce; ++k) visit(k, (first + k) & (teams() - 1));
    };

    const Sums<Pointer>& parts = model.entry_parts;
    group.for_each(model.size.entry_parts, [&](int p) {
      Real sums[kTeamsAtOnce];
      const Quad* quads = parts.quads + parts.start[p];
      BlockTeam{0, 1}.template stream<QuadsAtOnce>(
          parts.start[p + 1] - parts.start[p], [&](int q) { return read_once(quads[q]); },
          [&](int, const Quad& quad) {
            for_each_team([&](int k, int team) { add(sums[k], quad, team); });
          });
      for_each_team(
          [&](int k, int team) { first_slopes[team * pitch + model.size.slopes() + p] = sums[k]; });
    });
    sync();
    group.template stream<QuadsAtOnce>(
        model.row_start[model.size.species],
        [&](int entry) { return read_once(model.entry_quads[entry]); },
        [&](int entry, const Quad& quad) {
          const std::int64_t place =
              (list.position != nullptr ? list.position[entry] : entry) * list.results.value_stride;
          Real sums[kTeamsAtOnce];
          for_each_team([&](int k, int team) { add(sums[k], quad, team); });
          for_each_team([&](int k, int team) {
            const Target target = targets[team];
            __stcg(target.row + place, target.scale * sums[k].lane[0]);
          });
        });
  }

  int rank, threads;
  int shift = 0;
  int pitch = 0;  // the numbers from one team's workspace to the next one's

 private:
  static constexpr int kTeamsAtOnce = 4;

  // Reads 16 bytes with each instruction, rather than one member.
  template <class Element, class Load>
  __device__ static Element read_words(const Element& element, const Load& load) {
    static_assert(alignof(Element) == sizeof(int4));
    int4 words[sizeof(Element) / sizeof(int4)];
#pragma unroll
    for (int k = 0; k < sizeof words / sizeof(int4); ++k) {
      words[k] = load(reinterpret_cast<const int4*>(&element) + k);
    }
    Element copy;
    std::memcpy(&copy, words, sizeof copy);
    return copy;
  }

  // The entries' Quads are too many for the L1 cache, and should not evict the other tables.
  __device__ static Quad read_once(const Quad& quad) {
    return read_words(quad, [](const int4* at) {
      int4 word;
      asm("ld.global.nc.L1::evict_first.v4.s32 {%0, %1, %2, %3}, [%4];"
          : "=r"(word.x), "=r"(word.y), "=r"(word.z), "=r"(word.w)
          : "l"(at));
      return word;
    });
  }
};

}  // namespace sungpu::kinetics
