// Where the cells that are to be evaluated lie: in a batch of a SUNDIALS vector, or in a list of
// the per-cell integrator. Both kinds of collection have size(), and give Reactor (see reactor.hpp)
// one cell at a time through the same functions.
#pragma once

#include <sungpu/integrator.h>

#include <cstdint>

#include "core/portability.hpp"

namespace kinetics {

// The values that belong to each cell besides its state. Either pointer may be null.
struct CellData {
  static constexpr double kDefaultTrace = 1e-13;

  SUNGPU_HOST_DEVICE double time_scale_of(std::int64_t cell) const {
    return time_scale != nullptr ? time_scale[cell] : 1;
  }
  SUNGPU_HOST_DEVICE double trace_of(std::int64_t cell) const {
    return trace != nullptr ? trace[cell] : kDefaultTrace;
  }

  // The clock of cell c runs time_scale[c] times as fast as the integrator's, so its rates and
  // Jacobian are multiplied by that number.
  const double* time_scale = nullptr;
  // For each cell, the concentration below which the rate of a reactant with an order under 1
  // becomes linear in that concentration (see Factor::Form::depleting in model.hpp).
  const double* trace = nullptr;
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

// A batch, together with the array in which each cell's `width` results are contiguous.
struct BatchList {
  struct Cell {
    SUNGPU_HOST_DEVICE double state(int k) const { return list.states[index * list.unknowns + k]; }
    SUNGPU_HOST_DEVICE double time_scale() const { return list.data.time_scale_of(index); }
    SUNGPU_HOST_DEVICE double trace() const { return list.data.trace_of(index); }
    SUNGPU_HOST_DEVICE void set(int k, double value) const { result(k) = value; }
    SUNGPU_HOST_DEVICE double& result(int k) const {
      return list.results[index * list.width + (list.position != nullptr ? list.position[k] : k)];
    }

    const BatchList& list;
    std::int64_t index;
  };

  BatchList(const Cells& cells, int cell_unknowns, double* all_results, int cell_results)
      : count(cells.count),
        unknowns(cell_unknowns),
        width(cell_results),
        states(cells.state),
        results(all_results),
        data{cells.time_scale, cells.trace},
        cuda_stream(cells.cuda_stream) {}

  int most() const { return count; }
  void* stream() const { return cuda_stream; }
  SUNGPU_HOST_DEVICE int size() const { return count; }
  SUNGPU_HOST_DEVICE Cell operator[](int index) const { return {*this, index}; }

  int count, unknowns, width;
  const double* states;
  double* results;
  CellData data;
  void* cuda_stream;
  const int* position = nullptr;  // where result k lies among a cell's results, if not at k
};

// The items of one callback of the per-cell integrator. If they lie on the GPU, the host knows only
// the bound most(), and not size().
struct WorkList {
  struct Cell {
    SUNGPU_HOST_DEVICE double state(int k) const { return SUNGpuWork_State(&list.work, item, k); }
    SUNGPU_HOST_DEVICE double time_scale() const { return list.data.time_scale_of(index()); }
    SUNGPU_HOST_DEVICE double trace() const { return list.data.trace_of(index()); }
    SUNGPU_HOST_DEVICE void set(int k, double value) const {
      SUNGpuWork_Set(&list.work, item, k, value);
    }
    SUNGPU_HOST_DEVICE double result(int k) const {
      return SUNGpuWork_Results(&list.work)[std::int64_t{k} * SUNGpuWork_Stride(&list.work) + item];
    }
    SUNGPU_HOST_DEVICE sunindextype index() const { return SUNGpuWork_Cell(&list.work, item); }

    const WorkList& list;
    int item;
  };

  int most() const { return SUNGpuWork_MaxItems(&work); }
  void* stream() const { return SUNGpuWork_Stream(&work); }
  SUNGPU_HOST_DEVICE int size() const { return SUNGpuWork_Items(&work); }
  SUNGPU_HOST_DEVICE Cell operator[](int item) const { return {*this, item}; }

  SUNGpuWork work;
  CellData data;
};

}  // namespace kinetics
