#include "placement.hpp"

#include <algorithm>
#include <cmath>

#include "core/executor.hpp"

#if SUPPORT_HAVE_DEVICE
#include "core/cuda/calls.hpp"
#endif

namespace bench {

void repeat_into(sungpu::MemorySpace space, double* values, std::size_t count,
                 const std::vector<double>& samples) {
  const auto executor = sungpu::make_executor(sungpu::memory_type(space), nullptr, nullptr);
  executor->copy(values, samples.data(), sizeof(double) * std::min(count, samples.size()));
  for (std::size_t done = samples.size(); done < count; done *= 2) {
    executor->copy(values + done, values, sizeof(double) * std::min(done, count - done));
  }
}

void finish_work([[maybe_unused]] sungpu::MemorySpace space) {
#if SUPPORT_HAVE_DEVICE
  if (space == sungpu::MemorySpace::host) return;
  sungpu::cuda::check(cudaDeviceSynchronize(), "finish its work");
#endif
}

SolveVectors::SolveVectors(const Batch& of, sungpu::MemorySpace where, SUNContext context)
    : batch(of),
      space(where),
      right_hand_side(batch.right_hand_side()),
      b(support::make_vector(space, right_hand_side, context)),
      x(support::own(N_VClone(b.get()), "a vector")) {
  N_VConst(NAN, x.get());
  finish_work(space);
}

}  // namespace bench
