// The chemistry as callbacks of the per-cell integrator.
#pragma once

#include <sungpu/integrator.h>

#include <memory>

#include "chemistry/model/chemistry.hpp"
#include "core/buffer.hpp"

namespace sungpu::kinetics {

struct FreeIntegrator {
  void operator()(SUNGpuIntegrator integrator) const { SUNGpuIntegrator_Free(&integrator); }
};
using OwnedIntegrator = std::unique_ptr<SUNGpuIntegrator_, FreeIntegrator>;

// The user data of one integrator. The callbacks allocate nothing.
class Callbacks {
 public:
  // `chemistry` must outlive this object.
  explicit Callbacks(const Chemistry& chemistry);

  // Returns an integrator that calls this object, which must outlive it. With `by_differences` it
  // is not given the Jacobian, but only its pattern.
  OwnedIntegrator make_integrator(SUNContext context, bool by_differences = false);

  // These are of the type SUNGpuCellsFn. After a failure, SUNGpuSparse_LastError() names the cause.
  static int rates(const SUNGpuWork* work, void* self);
  static int jacobian(const SUNGpuWork* work, void* self);

  CellData data;

 private:
  static int evaluate(Quantity what, const SUNGpuWork* work, void* self);

  const Chemistry& chemistry_;
  // This serves rates and Jacobians alike, since all callbacks are queued on one stream.
  Buffer<double> spill_;
};

// Says how long BDF may keep a Jacobian of this model, given whether its steps may be long.
void limit_jacobian_reuse(SUNGpuIntegrator integrator, const Model& model, bool long_steps);

// Throws the last error if `code`, which a C function of the project has returned, is negative.
// Returns the code otherwise.
int checked(int code);

}  // namespace sungpu::kinetics
