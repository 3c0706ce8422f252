// The check of factors that lie in device memory in the plan's layout, for the kernels that do not
// hold a whole block on the chip.
//
// It does not form the border, which would take sweeps as long as a solve's. A block whose rows are
// dominated by their diagonal gets Varah's bound (1975) for its condition, and any other is left
// unproven.
#pragma once

#include <cstddef>
#include <memory>

#include "factors/factors.hpp"

namespace sungpu::cuda {

class StoredCheck {
 public:
  virtual ~StoredCheck() = default;

  // Allocates what run() needs for this kind of check, unless it is there.
  virtual void reserve(FactorCheck check) = 0;

  // Queues kernels that write every block's status.
  virtual void run(const MatrixView& a, const double* factors, FactorCheck check,
                   Report report) = 0;

  virtual std::size_t bytes() const = 0;
};

// The plan and the structure must outlive it.
std::unique_ptr<StoredCheck> make_stored_check(const symbolic::Plan& plan,
                                               const Structure& structure);

}  // namespace sungpu::cuda
