#include "core/cuda/calls.hpp"
#include "flame/diffusion.hpp"

namespace flame {
namespace {

constexpr int kThreads = 128;

__global__ void diffuse_cells(Diffusion diffusion) {
  const int cell = blockIdx.x * kThreads + threadIdx.x;
  if (cell < kCells) diffusion(cell);
}

}  // namespace

void run_on_device(const Diffusion& diffusion) {
  diffuse_cells<<<(kCells - 1) / kThreads + 1, kThreads>>>(diffusion);
  sungpu::cuda::check(cudaGetLastError(), "launch the diffusion");
}

}  // namespace flame
