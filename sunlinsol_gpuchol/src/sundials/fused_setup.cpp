#include "sundials/fused_setup.hpp"

#include <any>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "direct/attachments.hpp"
#include "sundials/owner.hpp"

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
  // If this callback failed on only one MPI rank, that rank would skip Setup, and the other ranks
  // would hang in Setup waiting for it. So all ranks must return the same code.
  const int agreed = agree(kName, y, flag != 0 ? flag : users_flag);
  if (agreed == 0 && matrix != nullptr) matrix->note_new_jacobian();
  return agreed;
}

N_Vector error_weights(Matrix& a) {
  const Attachment& attached = *attachment_of(a);
  N_Vector scratch = attached.owner.scratch();
  if (scratch == nullptr) return nullptr;
  const Integrator& integrator = attached.integrator;
  return integrator.get_weights(integrator.memory, scratch) == 0 ? scratch : nullptr;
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
    attachments_of(matrix).error_weights = error_weights;
    matrix.save_jacobians_in_place();
  });
}

}  // namespace sungpu::fused
