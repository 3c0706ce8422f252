// The interfaces of CUDA kernels that keep the factors in the plan's layout, block after block.
// Since they share that layout, any FactorKernels can be paired with any SolveKernels. Kernels with
// a layout of their own implement Factors directly. A function that makes kernels returns null if
// they are not valid for the plan.
#pragma once

#include <cstddef>
#include <memory>

#include "factors/factors.hpp"

namespace sungpu::cuda {

// The functions of these two classes have the same contracts as those of the same names in Factors.
class FactorKernels {
 public:
  virtual ~FactorKernels() = default;
  virtual std::size_t bytes() const = 0;
  virtual void reserve(FactorCheck /*check*/) {}
  virtual void factor(const MatrixView& a, FactorCheck check, double* factors, Report report) = 0;
};
class SolveKernels {
 public:
  virtual ~SolveKernels() = default;
  virtual std::size_t bytes() const = 0;
  virtual void solve(BatchShape shape, const double* factors, const int* statuses,
                     const RightHandSides& sides) = 0;
};

using MakeFactorKernels = std::unique_ptr<FactorKernels>(const symbolic::Plan&, const Structure&);
using MakeSolveKernels = std::unique_ptr<SolveKernels>(const symbolic::Plan&, const Structure&);

std::unique_ptr<Factors> pair_kernels(const SharedPlan& plan, const Structure& structure,
                                      MakeFactorKernels* make_factor, MakeSolveKernels* make_solve);

}  // namespace sungpu::cuda
