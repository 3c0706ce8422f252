#include "integrators/fused_setup.hpp"

#include <any>
#include <optional>
#include <utility>

#include "integrators/attachments.hpp"
#include "runtime/error.hpp"
#include "runtime/ranks.hpp"

namespace sungpu::fused {
namespace {

// From the callback to the Setup that follows it.
struct Request {
  double gamma;
  N_Vector scratch;
};

struct Attachment {
  Integrator integrator;
  JacobianFn jacobian;
  bool holds_jacobian;
  std::optional<Request> request;
};

Attachment* attachment_of(Matrix& a) { return std::any_cast<Attachment>(&attachments_of(a).fused); }

}  // namespace

int attach(const char* function, const Integrator& integrator, SUNLinearSolver S, SUNMatrix J,
           JacobianFn jacobian) noexcept {
  return guarded(function, kSolverCodes, [&] {
    require_gpuchol(S);
    Matrix& matrix = matrix_of(J, "J");
    void* memory = non_null(integrator.memory, "the integrator's memory");
    std::any attachment = Attachment{integrator, non_null(jacobian, "jac"), false, std::nullopt};
    int flag = integrator.set_linear_solver(memory, S, J);
    if (flag == 0) flag = integrator.set_callback(memory);
    require(flag == 0, integrator.name, " refused the linear solver, with flag ", flag);
    attachments_of(matrix).fused = std::move(attachment);
  });
}

int linear_system(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix J, sunbooleantype jok,
                  sunbooleantype* jcur, sunrealtype gamma, void* user_data, N_Vector tmp1,
                  N_Vector tmp2, N_Vector tmp3) noexcept {
  constexpr const char* kName = "the fused set-up";
  Attachment* found = nullptr;
  int users_flag = 0;
  const int flag = guarded(kName, kSolverCodes, [&] {
    Matrix& matrix = matrix_of(J);
    Attachment& attached = *non_null(attachment_of(matrix), "the matrix's attachment");
    found = &attached;
    const bool evaluate = jok == SUNFALSE || !attached.holds_jacobian;
    *jcur = evaluate ? SUNTRUE : SUNFALSE;
    if (evaluate) {
      attached.holds_jacobian = false;
      matrix.zero();
      users_flag = attached.jacobian(t, y, fy, J, user_data, tmp1, tmp2, tmp3);
      if (users_flag != 0) return;
      attached.holds_jacobian = true;
    }
    attached.request = Request{gamma, tmp1};
  });
  // A failure here skips Setup, in which the other ranks would wait. All then evaluate anew.
  const int agreed = agree(kName, y, flag != 0 ? flag : users_flag);
  if (agreed != 0 && found != nullptr) {
    found->holds_jacobian = false;
    found->request.reset();
  }
  return agreed;
}

Coefficients complete_setup(Matrix& a, Settings& settings) {
  Attachment* attached = attachment_of(a);
  if (attached == nullptr || !attached->request) return {};
  const Request request = *attached->request;
  attached->request.reset();

  // An integrator hands its weights over only with a Solve, which is too late for the first Setup.
  const Integrator& integrator = attached->integrator;
  if (settings.precision == Precision::single && settings.weights == nullptr &&
      integrator.get_weights(integrator.memory, request.scratch) == 0) {
    settings.weights = request.scratch;
  }
  return {1, -request.gamma};
}

}  // namespace sungpu::fused
