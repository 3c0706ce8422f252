#include "battery/ida_evaluation.hpp"
#include "core/cuda/calls.hpp"

namespace battery {
namespace {

constexpr int kThreads = 64;

__global__ void evaluate_members(IdaEvaluation evaluation) {
  const std::int64_t member = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (member < evaluation.members) evaluation(member);
}

}  // namespace

void evaluate_on_device(const IdaEvaluation& evaluation) {
  evaluate_members<<<(evaluation.members - 1) / kThreads + 1, kThreads>>>(evaluation);
  sungpu::cuda::check(cudaGetLastError(), "launch the cell model");
}

}  // namespace battery
