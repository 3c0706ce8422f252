// How the threads of a GPU read their items' states, and write the results.
#pragma once

#include "chemistry/model/cuda/block_team.cuh"
#include "chemistry/model/cuda/thread_number.cuh"

namespace sungpu::kinetics {

// The Access of cells.hpp. The items' values pass the L1 cache by, which leaves it to the tables.
template <int Lanes>
struct ThreadAccess {
  using Real = ThreadNumber<Lanes>;

  template <class Value>
  __device__ Real gather(const Value& value) const {
    return Real::generate([&](int lane) { return value(items[lane]); });
  }
  __device__ Real load(const Strided<const double>& array, int k) const {
    if (tile != nullptr) return tile[k];
    return gather([&](int item) { return __ldcg(&array(item, k)); });
  }
  __device__ void store(const Strided<double>& array, int k, Real value) const {
    if (tile != nullptr) {
      tile[k] = value;
    } else {
      for (int lane = 0; lane < Lanes; ++lane) __stcg(&array(rows[lane], k), value.lane[lane]);
    }
  }
  template <class Team, class Row>
  __device__ void copy_rows(const Team& team, const Row& row, int length, Real* to) const {
    const double* from[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) from[lane] = row(items[lane]);
    team.template stream<4>(
        length,
        [&](int k) { return Real::generate([&](int lane) { return __ldcg(from[lane] + k); }); },
        [&](int k, Real value) { to[k] = value; });
  }

  int items[Lanes];
  int rows[Lanes];  // of the items' results
  Real* tile;       // if not null, it holds the states, and takes the rates in their place
};

// If each item's unknowns are adjacent, the lanes of a warp would all access different sectors. The
// whole thread block therefore copies its items' states into *tiles*, and their rates out of them.
// Each team's workspace begins with its tile.
template <class Shape>
struct Tiles {
  // Both functions give each thread the same elements, so no wait is needed between a store and the
  // next load. Surplus lanes get the last item's state.
  __device__ void load(const double* states) const {
    whole_block().template stream<4>(
        places * n,
        [&](int e) { return __ldcg(states + (e - max(item_of(e) - (items - 1), 0) * n)); },
        [&](int e, double value) { element(e) = value; });
    __syncthreads();
  }
  __device__ void store(double* rates) const {
    __syncthreads();
    whole_block().for_each(items * n, [&](int e) { __stcg(rates + e, element(e)); });
  }

  __device__ static auto whole_block() { return Shape::Team::of_this_thread(0, 0); }

  // A float gives e / n exactly for the few thousand elements that shared memory holds.
  __device__ int item_of(int e) const { return static_cast<int>(__fdividef(e + 0.5F, n)); }
  __device__ double& element(int e) const {
    const unsigned item = item_of(e);
    return workspaces[item / Shape::kItems * pitch + (e - item * n)].lane[item % Shape::kItems];
  }

  typename Shape::Real* workspaces;
  int pitch, n;
  int places, items;  // those that the teams have, and how many of them hold an item of their own
};

}  // namespace sungpu::kinetics
