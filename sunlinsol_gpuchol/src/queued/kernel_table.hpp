// Chooses the kernels that factor and solve a batch. Each back end has a table of kernels, which is
// searched from the top. A row is chosen if its wins() returns true and its make() succeeds.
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

// Each back end's table. Its last row accepts any plan, so a search always finds a kernel.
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
// the given kernel whenever its make() succeeds, without asking its wins().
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
