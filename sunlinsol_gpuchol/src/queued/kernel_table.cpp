#include "queued/kernel_table.hpp"

#include <utility>

namespace sungpu {
namespace {

thread_local const Kernel* forced_kernel = nullptr;

}  // namespace

const std::vector<Kernel>& kernel_table(bool on_device) {
  if (on_device) {
    if constexpr (kHaveCuda) return cuda::kernel_table();
  }
  return cpu::kernel_table();
}

std::unique_ptr<Factors> make_factors(const SharedPlan& plan, const Structure& structure,
                                      Precision wanted) {
  const auto first_valid = [&](const auto& is_candidate) -> std::unique_ptr<Factors> {
    for (const Kernel& kernel : kernel_table(structure.executor()->on_device())) {
      if (!is_candidate(kernel)) continue;
      if (auto factors = kernel.make(plan, structure, wanted)) {
        factors->kernel_name = kernel.name;
        return factors;
      }
    }
    return nullptr;
  };
  if (auto forced = first_valid([](const Kernel& kernel) { return &kernel == forced_kernel; })) {
    return forced;
  }
  return first_valid([&](const Kernel& kernel) { return kernel.wins(*plan, structure, wanted); });
}

ForcedKernel::ForcedKernel(const Kernel& kernel) : outer_(std::exchange(forced_kernel, &kernel)) {}

ForcedKernel::~ForcedKernel() { forced_kernel = outer_; }

}  // namespace sungpu
