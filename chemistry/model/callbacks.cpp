#include "chemistry/model/callbacks.hpp"

#include "core/error.hpp"

namespace kinetics {

Callbacks::Callbacks(const Chemistry& chemistry)
    : chemistry_(chemistry),
      executor_(sungpu::make_executor(sungpu::memory_type(chemistry.space()), nullptr, nullptr)),
      rates_spill_(spill_for(Quantity::rates)),
      jacobian_spill_(spill_for(Quantity::jacobian)) {}

Callbacks::Values Callbacks::copy_of(const std::vector<double>& values) const {
  return values.empty() ? Values() : sungpu::buffer_of(executor_, values);
}

Callbacks::Values Callbacks::spill_for(Quantity what) const {
  if (chemistry_.spill_size(what) == 0) return {};
  Values spill(executor_, chemistry_.spill_size(what));
  // The allocation is ordered on this executor's stream, but other streams will use it.
  executor_->wait();
  return spill;
}

int Callbacks::rates(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the chemistry's rates", sungpu::kSolverCodes, [&] {
    own.chemistry_.item_rates(own.list_of(work), own.rates_spill_.data());
  });
}

int Callbacks::jacobian(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the chemistry's Jacobian", sungpu::kSolverCodes, [&] {
    own.chemistry_.item_jacobian(own.list_of(work), own.jacobian_spill_.data());
  });
}

int Callbacks::excess_temperature(const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return sungpu::guarded("the test for ignition", sungpu::kSolverCodes, [&] {
    own.chemistry_.excess_temperature(own.list_of(work), own.thresholds_.data());
  });
}

}  // namespace kinetics
