#include "chemistry/model/callbacks.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace kinetics {

Callbacks::Callbacks(const Chemistry& chemistry)
    : chemistry_(chemistry),
      executor_(sungpu::make_executor(sungpu::memory_type(chemistry.space()), nullptr, nullptr)) {
  const std::size_t size =
      std::max(chemistry.spill_size(Quantity::rates), chemistry.spill_size(Quantity::jacobian));
  if (size == 0) return;
  spill_ = Values(executor_, size);
  // The allocation is ordered on this executor's stream, but the integrator's will use it.
  executor_->wait();
}

Callbacks::Values Callbacks::copy_of(const std::vector<double>& values) const {
  return values.empty() ? Values() : sungpu::buffer_of(executor_, values);
}

int Callbacks::rates(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the chemistry's rates", sungpu::kSolverCodes,
                         [&] { own.chemistry_.item_rates(own.list_of(work), own.spill_.data()); });
}

int Callbacks::jacobian(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the chemistry's Jacobian", sungpu::kSolverCodes, [&] {
    own.chemistry_.item_jacobian(own.list_of(work), own.spill_.data());
  });
}

int Callbacks::excess_temperature(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the test for ignition", sungpu::kSolverCodes, [&] {
    own.chemistry_.excess_temperature(own.list_of(work), own.thresholds_.data());
  });
}

}  // namespace kinetics
