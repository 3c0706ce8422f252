#include "integrators/fused_setup.hpp"

#include <any>
#include <optional>
#include <utility>

#include "integrators/attachments.hpp"
#include "runtime/error.hpp"
#include "runtime/ranks.hpp"

namespace sungpu::fused {
namespace {

struct Attachment {
  Integrator integrator;
  JacobianFn jacobian;
  Owner owner;
};

Attachment* attachment_of(Matrix& a) { return std::any_cast<Attachment>(&attachments_of(a).fused); }

int evaluate(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data, N_Vector tmp1,
             N_Vector tmp2, N_Vector tmp3) noexcept {
  constexpr const char* kName = "the fused set-up";
  Matrix* matrix = nullptr;
  int users_flag = 0;
  const int flag = guarded(kName, kSolverCodes, [&] {
    matrix = &matrix_of(J);
    Attachment& attached = *non_null(attachment_of(*matrix), "the matrix's attachment");
    attached.owner.require_caller(tmp1);
    users_flag = attached.jacobian(t, y, fy, J, user_data, tmp1, tmp2, tmp3);
  });
  // A failure here skips Setup, in which the other ranks would wait.
  const int agreed = agree(kName, y, flag != 0 ? flag : users_flag);
  if (agreed == 0 && matrix != nullptr) matrix->note_new_jacobian();
  return agreed;
}

}  // namespace

int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept {
  return guarded(function, kSolverCodes, [&] {
    require_gpuchol(S);
    Matrix& matrix = matrix_of(J, "J");
    void* memory = non_null(integrator.memory, "the integrator's memory");
    std::any attachment = Attachment{integrator, non_null(jacobian, "jac"), Owner(memory)};
    int flag = integrator.set_linear_solver(memory, S, J);
    if (flag == 0) flag = integrator.set_jacobian(memory, evaluate);
    require(flag == 0, integrator.name, " refused the linear solver, with flag ", flag);
    attachments_of(matrix).fused = std::move(attachment);
    matrix.save_jacobians_in_place();
  });
}

Coefficients complete_setup(Matrix& a, Settings& settings) {
  const std::optional<double> scale = a.take_deferred_scale();
  if (!scale) return {};

  // An integrator hands its weights over only with a Solve, which is too late for the first Setup.
  const Attachment& attached = *attachment_of(a);
  N_Vector scratch = attached.owner.scratch();
  if (settings.request.precision == Precision::single && settings.weights == nullptr &&
      scratch != nullptr &&
      attached.integrator.get_weights(attached.integrator.memory, scratch) == 0) {
    settings.weights = scratch;
  }
  return {1, *scale};
}

}  // namespace sungpu::fused
