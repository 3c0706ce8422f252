// The choice of kernels. Each back end has one table, and takes its first row that is the fastest
// for a plan and a batch, and valid for them.
#pragma once

#include <memory>
#include <vector>

#include "factors/factors.hpp"

namespace sungpu {

struct Kernel {
  const char* name;
  bool (*wins)(const symbolic::Plan& plan, const Structure& structure, Precision wanted);
  MakeFactors* make;
};

// The last row of each takes any plan.
namespace cpu {
const std::vector<Kernel>& kernel_table();
}
namespace cuda {
const std::vector<Kernel>& kernel_table();
}

const std::vector<Kernel>& kernel_table(bool on_device);

std::unique_ptr<Factors> make_factors(const SharedPlan& plan, const Structure& structure,
                                      Precision wanted);

// For tests and benchmarks. While it lives, this thread's solvers take the given kernel for every
// plan for which it is valid, whether it wins or not.
class ForcedKernel {
 public:
  explicit ForcedKernel(const Kernel& kernel);
  ForcedKernel(const ForcedKernel&) = delete;
  ForcedKernel& operator=(const ForcedKernel&) = delete;
  ~ForcedKernel();

 private:
  const Kernel* outer_;
};

}  // namespace sungpu
