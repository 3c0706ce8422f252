// Where the cells that are to be evaluated lie: in a caller's arrays, or in a list of the per-cell
// integrator.
#pragma once

#include <sungpu/integrator.h>

#include <cstdint>

#include "core/portability.hpp"

namespace sungpu::kinetics {

// An array with several values for each cell, in either layout.
template <class T>
struct Strided {
  SUNGPU_HOST_DEVICE T& operator()(std::int64_t cell, std::int64_t k) const {
    return data[cell * cell_stride + k * value_stride];
  }

  T* data;
  std::int64_t cell_stride, value_stride;
};

// The values that belong to each cell besides its state. Any pointer may be null.
struct CellData {
  static constexpr double kDefaultTrace = 1e-13;

  // The clock of cell c runs time_scale[c] times as fast as the integrator's, so its rates and
  // Jacobian are multiplied by that number.
  const double* time_scale = nullptr;
  // For each cell, the concentration below which the rate of a reactant with an order under 1
  // becomes linear in that concentration (see Factor::Form::depleting in model.hpp).
  const double* trace = nullptr;
  // Each cell's constants, one cell after another. A network has a rate constant for each reaction.
  // A gas of fixed volume may have a source for each unknown: those of the species in kmol/(m^3 s),
  // and last that of the energy in W/m^3 over R.
  const double* constants = nullptr;
};

// A batch of cells, in which each cell's unknowns are contiguous. CellData explains `time_scale`
// and `trace`.
struct Cells {
  int count;
  const double* state;
  const double* time_scale;
  void* cuda_stream = nullptr;
  const double* trace = nullptr;
};

// The *items* of one evaluation, each a state of some cell.
struct ItemList {
  // Returns the items of a callback of the per-cell integrator, whose Jacobians have `entries`.
  static ItemList of(const SUNGpuWork& work, const CellData& data, int entries) {
    ItemList list{SUNGpuWork_MaxItems(&work),
                  {SUNGpuWork_States(&work), 1, SUNGpuWork_Stride(&work)},
                  {SUNGpuWork_Results(&work), 1, SUNGpuWork_Stride(&work)},
                  data,
                  SUNGpuWork_Stream(&work)};
    if (work.result_rows != nullptr) list.results = {SUNGpuWork_Results(&work), entries, 1};
    list.work = work;
    list.is_work = true;
    return list;
  }

  // Returns a batch as items, each of which has `width` contiguous results.
  static ItemList of(const Cells& cells, int unknowns, double* results, int width) {
    return {cells.count,
            {cells.state, unknowns, 1},
            {results, width, 1},
            {cells.time_scale, cells.trace},
            cells.cuda_stream};
  }

  // These three functions only work where the items lie.
  SUNGPU_HOST_DEVICE int size() const { return is_work ? SUNGpuWork_Items(&work) : most; }
  SUNGPU_HOST_DEVICE std::int64_t cell(int item) const {
    return is_work ? SUNGpuWork_Cell(&work, item) : first_cell + item;
  }
  SUNGPU_HOST_DEVICE int result_row(int item) const {
    return work.result_rows != nullptr ? work.result_rows[item] : item;
  }

  int most;  // a bound on size() that the host knows
  Strided<const double> states;
  Strided<double> results;
  CellData data;
  void* stream;
  const int* position = nullptr;  // where entry k of a Jacobian lies among the results, if not at k
  bool wants_progress = false;    // whether the rates are to be those of the reactions
  std::int64_t first_cell = 0;    // that of item 0, unless the items are those of `work`
  bool is_work = false;
  SUNGpuWork work{};
};

// What an evaluation sees of its item, or of one item in each lane. `Access` has gather(f), which
// returns the number whose lanes are f(item), and load() and store() for a Strided array.
template <class Access>
class Item {
 public:
  using Real = typename Access::Real;

  SUNGPU_HOST_DEVICE Item(const ItemList& list, const Access& access)
      : list_(list), access_(access) {}

  SUNGPU_HOST_DEVICE Real state(int k) const { return access_.load(list_.states, k); }
  SUNGPU_HOST_DEVICE void set(int k, const Real& value) const {
    access_.store(list_.results, k, value);
  }
  SUNGPU_HOST_DEVICE void set_entry(int k, const Real& value) const {
    set(list_.position != nullptr ? list_.position[k] : k, value);
  }

  SUNGPU_HOST_DEVICE bool wants_progress() const { return list_.wants_progress; }
  SUNGPU_HOST_DEVICE Real time_scale() const { return own(list_.data.time_scale, 1); }
  SUNGPU_HOST_DEVICE Real trace() const { return own(list_.data.trace, CellData::kDefaultTrace); }

  SUNGPU_HOST_DEVICE bool has_constants() const { return list_.data.constants != nullptr; }
  SUNGPU_HOST_DEVICE Real constant(int k, int count) const {
    return access_.gather([&](int item) { return constants_of(item, count)[k]; });
  }
  // Copies all of the constants, in a part of the work that the team shares.
  template <class Team>
  SUNGPU_HOST_DEVICE void copy_constants(const Team& team, int count, Real* to) const {
    access_.copy_rows(
        team, [&](int item) { return constants_of(item, count); }, count, to);
  }

  SUNGPU_HOST_DEVICE const ItemList& list() const { return list_; }
  SUNGPU_HOST_DEVICE const Access& access() const { return access_; }

 private:
  SUNGPU_HOST_DEVICE Real own(const double* values, double otherwise) const {
    if (values == nullptr) return otherwise;
    return access_.gather([&](int item) { return values[list_.cell(item)]; });
  }
  SUNGPU_HOST_DEVICE const double* constants_of(int item, int count) const {
    return list_.data.constants + list_.cell(item) * count;
  }

  const ItemList& list_;
  Access access_;
};

}  // namespace sungpu::kinetics
