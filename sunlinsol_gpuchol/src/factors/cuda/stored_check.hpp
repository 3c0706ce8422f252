// Checks factors that lie in device memory in the plan's layout. It serves the kernels that do not
// hold a whole block in registers or shared memory.
//
// This check does not form the border, which would take as long as a solve. If a block's rows are
// diagonally dominant, Varah's bound (1975) serves as its condition. Any other block is left
// unproven.
#pragma once

#include <cstddef>
#include <memory>

#include "factors/factors.hpp"

namespace sungpu::cuda {

class StoredCheck {
 public:
  virtual ~StoredCheck() = default;

  // Allocates what run() needs for this kind of check, unless that has already been done.
  virtual void reserve(FactorCheck check) = 0;

  // Queues kernels that write every block's status.
  virtual void run(const MatrixView& a, const double* factors, FactorCheck check,
                   Report report) = 0;

  virtual std::size_t bytes() const = 0;
};

// The plan and the structure must outlive the returned object.
std::unique_ptr<StoredCheck> make_stored_check(const symbolic::Plan& plan,
                                               const Structure& structure);

}  // namespace sungpu::cuda
