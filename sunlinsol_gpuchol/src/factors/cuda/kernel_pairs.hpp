// The interfaces of CUDA kernels that store the factors in the layout of symbolic/plan.hpp, block
// after block. Because these kernels share one layout, any FactorKernels can be paired with any
// SolveKernels. Kernels with a layout of their own implement Factors directly. A MakeFactorKernels
// or MakeSolveKernels function returns null if its kernels cannot handle the given plan.
#pragma once

#include <cstddef>
#include <memory>

#include "factors/factors.hpp"

namespace sungpu::cuda {

// Each member function of FactorKernels and SolveKernels has the contract of the function of the
// same name in Factors; see factors/factors.hpp.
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
