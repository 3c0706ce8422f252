#include "core/cuda/calls.hpp"
#include "fronts/chemistry.hpp"

namespace fronts {
namespace {

constexpr int kThreads = 256;

template <class Job>
__global__ void run_cells(int cells, Job job) {
  const int cell = blockIdx.x * kThreads + threadIdx.x;
  if (cell < cells) job(cell);
}

}  // namespace

template <class Job>
void run_on_device(int cells, const Job& job) {
  run_cells<<<(cells - 1) / kThreads + 1, kThreads>>>(cells, job);
  sungpu::cuda::check(cudaGetLastError(), "launch the chemistry");
}

template void run_on_device(int, const AddSources&);
template void run_on_device(int, const AddSlopes&);

}  // namespace fronts
