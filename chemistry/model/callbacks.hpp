// The chemistry as callbacks of the per-cell integrator.
#pragma once

#include <sungpu/integrator.h>

#include <memory>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "core/buffer.hpp"

namespace kinetics {

// The user data of one integrator. The callbacks allocate nothing, and an item's result does not
// depend on the other items.
class Callbacks {
 public:
  // `chemistry` must outlive this object.
  explicit Callbacks(const Chemistry& chemistry);

  // Each setter copies one value for each cell to the chemistry's memory space. CellData explains
  // the first two, for which an empty vector restores the default.
  void set_time_scales(const std::vector<double>& values) { time_scales_ = copy_of(values); }
  void set_traces(const std::vector<double>& values) { traces_ = copy_of(values); }
  void set_thresholds(const std::vector<double>& values) { thresholds_ = copy_of(values); }

  // These are of the type SUNGpuCellsFn. The last is the function of an event: a cell's temperature
  // minus its threshold. After a failure, SUNGpuSparse_LastError() names the cause.
  static int rates(const SUNGpuWork* work, void* self);
  static int jacobian(const SUNGpuWork* work, void* self);
  static int excess_temperature(const SUNGpuWork* work, void* self);

 private:
  using Values = sungpu::Buffer<double>;

  Values copy_of(const std::vector<double>& values) const;
  WorkList list_of(const SUNGpuWork* work) const {
    return {*work, {time_scales_.data(), traces_.data()}};
  }

  const Chemistry& chemistry_;
  std::shared_ptr<sungpu::Executor> executor_;
  Values time_scales_, traces_, thresholds_;
  Values spill_;  // serves rates and Jacobians alike, since all callbacks are queued on one stream
};

}  // namespace kinetics
