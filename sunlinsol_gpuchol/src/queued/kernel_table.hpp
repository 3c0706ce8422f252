// Chooses the kernels. Each back end has one table of them. The first row is taken that both wins
// for the plan and the batch, and is valid for them.
#pragma once

#include <memory>
#include <vector>

#include "factors/factors.hpp"

namespace sungpu {

// A row of a table. wins() says whether to prefer it to the rows below. make() returns null if the
// kernel is not valid for the plan or the machine.
struct Kernel {
  const char* name;
  bool (*wins)(const symbolic::Plan& plan, const Structure& structure, Precision wanted);
  MakeFactors* make;
};

// The last row of each table accepts any plan.
namespace cpu {
const std::vector<Kernel>& kernel_table();
}
namespace cuda {
const std::vector<Kernel>& kernel_table();
}

const std::vector<Kernel>& kernel_table(bool on_device);

std::unique_ptr<Factors> make_factors(const SharedPlan& plan, const Structure& structure,
                                      Precision wanted);

// This class is for tests and benchmarks. While an object of it lives, this thread's solvers take
// the given kernel for every plan for which it is valid, whether it wins or not.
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
