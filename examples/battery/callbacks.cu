// The callbacks on the GPU.
//
// A sweep has only thousands of cells but a thousand calls, so a kernel's latency is what counts.
// Thread:  one part of the model for one item. blockIdx.y is the part, so a warp never diverges.
// Layout:  neighbouring lanes hold neighbouring items, so their loads and stores coalesce.
// Tail:    only the device knows the number of items. The threads beyond it return at once.
#include "battery/callbacks.hpp"

namespace battery {
namespace {

constexpr int kThreads = 128;

__device__ int own_item() { return blockIdx.x * kThreads + threadIdx.x; }

__device__ Parts own_part() {
  const int part = blockIdx.y;
  return {part, part + 1};
}

// Reading through the read-only cache lets the compiler move loads ahead of the results' stores.
struct ItemState {
  const SUNGpuWork& work;
  int item;

  __device__ double operator()(int i) const {
    return __ldg(SUNGpuWork_States(&work) + std::ptrdiff_t{i} * SUNGpuWork_Stride(&work) + item);
  }
};

template <class Equations>
__global__ void rates_kernel(SUNGpuWork work, const __grid_constant__ Equations model,
                             CallbackData data) {
  const int item = own_item();
  if (item >= SUNGpuWork_Items(&work)) return;
  model.rates(own_part(), data.currents[SUNGpuWork_Cell(&work, item)], ItemState{work, item},
              [&](int i, double rate) { SUNGpuWork_Set(&work, item, i, rate); });
}

template <class Equations>
__global__ void jacobian_kernel(SUNGpuWork work, const __grid_constant__ Equations model,
                                CallbackData data) {
  const int item = own_item();
  if (item >= SUNGpuWork_Items(&work)) return;
  int k = static_cast<int>(data.rowptr[model.first_unknown(own_part().begin)]);
  model.jacobian(own_part(), data.currents[SUNGpuWork_Cell(&work, item)], ItemState{work, item},
                 [&](int, int, double value) { SUNGpuWork_Set(&work, item, k++, value); });
}

__global__ void margin_kernel(SUNGpuWork work, Terminal terminal, CallbackData data) {
  const int item = own_item();
  if (item >= SUNGpuWork_Items(&work)) return;
  const double potential = SUNGpuWork_State(&work, item, terminal.unknown);
  const double current = data.currents[SUNGpuWork_Cell(&work, item)];
  SUNGpuWork_Set(&work, item, 0, terminal.margin(potential, current));
}

template <class Constants>
int launch(void (*kernel)(SUNGpuWork, Constants, CallbackData), int parts, const SUNGpuWork* work,
           const Constants& constants, const CallbackData& data) {
  const dim3 grid(sungpu::ceil_div(SUNGpuWork_MaxItems(work), kThreads), parts);
  const auto stream = static_cast<cudaStream_t>(SUNGpuWork_Stream(work));
  kernel<<<grid, kThreads, 0, stream>>>(*work, constants, data);
  return cudaGetLastError();
}

int rates(const SUNGpuWork* work, void* user_data) {
  const auto& data = *static_cast<CallbackData*>(user_data);
  return std::visit(
      [&](auto model) {
        return launch(rates_kernel<decltype(model)>, model.parts(), work, model, data);
      },
      data.model->equations);
}

int jacobian(const SUNGpuWork* work, void* user_data) {
  const auto& data = *static_cast<CallbackData*>(user_data);
  return std::visit(
      [&](auto model) {
        return launch(jacobian_kernel<decltype(model)>, model.parts(), work, model, data);
      },
      data.model->equations);
}

int margin(const SUNGpuWork* work, void* user_data) {
  const auto& data = *static_cast<CallbackData*>(user_data);
  return launch(margin_kernel, 1, work, data.model->terminal, data);
}

}  // namespace

Callbacks cuda_callbacks() { return {rates, jacobian, margin}; }

}  // namespace battery
