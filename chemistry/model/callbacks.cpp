#include "chemistry/model/callbacks.hpp"

#include <sungpu/cell/result_rows.hpp>
#include <vector>

#include "core/error.hpp"

namespace sungpu::kinetics {

Callbacks::Callbacks(const Chemistry& chemistry) : chemistry_(chemistry) {
  if (chemistry.spill_size() == 0) return;
  const auto executor = make_executor(SUNMEMTYPE_DEVICE, nullptr, nullptr);
  spill_ = Buffer<double>(executor, chemistry.spill_size());
  // The allocation is ordered on this executor's stream, but the integrator's will use it.
  executor->wait();
}

OwnedIntegrator Callbacks::make_integrator(SUNContext context, bool by_differences) {
  const Model& model = chemistry_.model();
  const std::vector<sunindextype> row_start(model.row_start.begin(), model.row_start.end());
  const std::vector<sunindextype> column(model.column.begin(), model.column.end());
  OwnedIntegrator integrator(SUNGpuIntegrator_Create(
      model.size.unknowns(), row_start.data(), column.data(), rates,
      by_differences ? nullptr : jacobian, this, memory_type(chemistry_.space()), context));
  if (!integrator) fail(Fault::external, SUNGpuSparse_LastError());
  checked(SUNGpuIntegrator_SetAutonomous(integrator.get(), SUNTRUE));
  checked(SUNGpuIntegrator_OfferResultRows(integrator.get()));
  return integrator;
}

int Callbacks::evaluate(Quantity what, const SUNGpuWork* work, void* self) {
  const auto& own = *static_cast<const Callbacks*>(self);
  return guarded("the chemistry", kSolverCodes, [&] {
    const int entries = own.chemistry_.model().size.entries;
    own.chemistry_.evaluate(what, ItemList::of(*work, own.data, entries), own.spill_.data());
  });
}

int Callbacks::rates(const SUNGpuWork* work, void* self) {
  return evaluate(Quantity::rates, work, self);
}

int Callbacks::jacobian(const SUNGpuWork* work, void* self) {
  return evaluate(Quantity::jacobian, work, self);
}

// If a reactant has an order below 1, the rates have a corner where it runs out. With an old
// Jacobian from the steep side, Newton's corrections would be tiny and would wrongly look
// converged, so every step gets a new one.
//
// In steps far longer than the fastest reactions, an old Jacobian makes the conserved energy look
// like a stiff component, whose error Newton's method then does not correct. If there may be such
// steps, a Jacobian is therefore reused only until the step has grown tenfold.
void limit_jacobian_reuse(SUNGpuIntegrator integrator, const Model& model, bool long_steps) {
  const int steps = model.has_depleting_factors ? 1 : 50;
  checked(SUNGpuIntegrator_SetJacobianReuse(integrator, steps, long_steps ? 10 : 1000));
}

int checked(int code) {
  if (code >= 0) return code;
  const Fault fault = code == kSolverCodes.no_memory      ? Fault::no_memory
                      : code == kSolverCodes.bad_argument ? Fault::bad_argument
                                                          : Fault::external;
  fail(fault, SUNGpuSparse_LastError());
}

}  // namespace sungpu::kinetics
