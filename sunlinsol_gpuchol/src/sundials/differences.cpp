#include "sundials/differences.hpp"

#include <memory>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "direct/attachments.hpp"
#include "jacobian/difference_jacobian.hpp"
#include "sundials/owner.hpp"

namespace sungpu::differences {
namespace {

struct Attachment {
  Integrator integrator;
  Owner owner;
  std::shared_ptr<DifferenceJacobian> jacobian;  // shared, because std::any needs a copyable type
};

Attachment& attachment_of(Matrix& a) {
  auto* found = std::any_cast<Attachment>(&attachments_of(a).differences);
  require(found != nullptr, "the matrix has no difference-quotient Jacobian; attach one with the ",
          "matrix that the linear solver was set with");
  return *found;
}

int evaluate(SUNMatrix J, const Point& at, const Scratch& scratch) noexcept {
  constexpr const char* kName = "the difference-quotient Jacobian";
  int users_flag = 0;
  const int flag = guarded(kName, kSolverCodes, [&] {
    Matrix& matrix = matrix_of(J);
    auto& [integrator, owner, jacobian] = attachment_of(matrix);
    owner.require_caller(scratch.y);
    Scales scales{scratch.result, scratch.y, 0};
    require(integrator.get_weights(integrator.memory, scales.weights) == 0 &&
                integrator.get_rate_weights(integrator.memory, scales.rate_weights) == 0 &&
                integrator.get_step(integrator.memory, &scales.step) == 0,
            integrator.name, " did not give its weights and its step");
    users_flag = jacobian->evaluate(matrix, at, scales, scratch);
  });
  // If this callback failed on only one MPI rank, that rank would skip Setup, and the other ranks
  // would hang in Setup waiting for it. So all ranks must return the same code.
  return agree(kName, at.y, flag != 0 ? flag : users_flag);
}

}  // namespace

int attach(const char* function, const Integrator& integrator, SUNMatrix J, UserFunction f,
           N_Vector constraints, const std::function<int()>& set_callback) noexcept {
  return guarded(function, kSolverCodes, [&] {
    Matrix& matrix = matrix_of(J, "J");
    non_null(integrator.memory, "the integrator's memory");
    std::any attachment =
        Attachment{integrator, Owner(integrator.memory),
                   std::make_shared<DifferenceJacobian>(matrix.structure(), f, constraints)};
    const int flag = set_callback ? set_callback() : 0;
    require(flag == 0, integrator.name, " refused the Jacobian, with flag ", flag,
            "; set its linear solver first");
    attachments_of(matrix).differences = std::move(attachment);
  });
}

int ode_jacobian(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, void* user_data,
                 N_Vector tmp1, N_Vector tmp2, N_Vector tmp3) noexcept {
  return evaluate(J, {t, 0, y, nullptr, fy, user_data}, {tmp1, tmp2, tmp3});
}

int dae_jacobian(sunrealtype t, sunrealtype cj, N_Vector y, N_Vector yp, N_Vector residual,
                 SUNMatrix J, void* user_data, N_Vector tmp1, N_Vector tmp2,
                 N_Vector tmp3) noexcept {
  return evaluate(J, {t, cj, y, yp, residual, user_data}, {tmp1, tmp2, tmp3});
}

}  // namespace sungpu::differences

using namespace sungpu;

int SUNGpuJac_GetCounts(SUNMatrix J, sunindextype* colours, long* evaluations) {
  return guarded(__func__, kSolverCodes, [&] {
    const DifferenceJacobian& jacobian = *differences::attachment_of(matrix_of(J, "J")).jacobian;
    if (colours != nullptr) *colours = jacobian.colours();
    if (evaluations != nullptr) *evaluations = jacobian.evaluations();
  });
}
