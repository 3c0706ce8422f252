// The C interface of the solver, and its table of SUNDIALS operations.
#include <sunlinsol/sunlinsol_gpuchol.h>

#include <memory>

#include "runtime/error.hpp"
#include "solver.hpp"

namespace sungpu {
namespace {

struct Content {
  Solver solver;
  SUNGpuCholMethod method = SUNGPUCHOL_AUTO;
  int last_flag = 0;
};

int free_solver(SUNLinearSolver S) {
  if (S == nullptr) return 0;
  delete static_cast<Content*>(S->content);
  SUNLinSolFreeEmpty(S);
  return 0;
}

// Every third-party solver has the same ID, so ours is known by one of its operations.
Content& content_of(SUNLinearSolver S) {
  require(non_null(S, "the solver")->ops != nullptr && S->ops->free == free_solver,
          "the solver is not a SUNLinSol_GpuChol");
  return *static_cast<Content*>(S->content);
}

template <class Body>
int attempt(const char* function, SUNLinearSolver S, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] { body(content_of(S)); });
}

// For the operations, which SUNDIALS reaches through a solver that is ours.
template <class Body>
int attempt_and_remember(const char* function, SUNLinearSolver S, const Body& body) noexcept {
  return static_cast<Content*>(S->content)->last_flag = attempt(function, S, body);
}

SUNLinearSolver_Type get_type(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_DIRECT; }

SUNLinearSolver_ID get_id(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_CUSTOM; }

// Keeps the factors: KINSOL may solve with them after this, without a Setup.
int initialize(SUNLinearSolver S) {
  return attempt_and_remember("SUNLinSolInitialize", S, [](Content&) {});
}

int setup(SUNLinearSolver S, SUNMatrix A) {
  return attempt_and_remember("SUNLinSolSetup", S, [&](Content& content) {
    content.solver.setup(matrix_of(A), content.method);
  });
}

// Ignores the matrix, which may have changed since Setup.
int solve(SUNLinearSolver S, SUNMatrix /*A*/, N_Vector x, N_Vector b, sunrealtype /*tolerance*/) {
  return attempt_and_remember("SUNLinSolSolve", S,
                              [&](Content& content) { content.solver.solve(x, b); });
}

sunindextype last_flag(SUNLinearSolver S) { return static_cast<Content*>(S->content)->last_flag; }

int space(SUNLinearSolver S, long* reals, long* integers) {
  return attempt("SUNLinSolSpace", S, [&](const Content& content) {
    *non_null(reals, "lenrwLS") = static_cast<long>(content.solver.bytes() / sizeof(sunrealtype));
    *non_null(integers, "leniwLS") = 0;
  });
}

}  // namespace
}  // namespace sungpu

using namespace sungpu;

SUNLinearSolver SUNLinSol_GpuChol(N_Vector y, SUNMatrix A, SUNContext sunctx) {
  return guarded_value(__func__, SUNLinearSolver{}, [&] {
    non_null(sunctx, "sunctx");
    auto content = std::make_unique<Content>(Content{Solver(matrix_of(A).structure())});
    content->solver.check_vector(y, "y");

    SUNLinearSolver S = SUNLinSolNewEmpty(sunctx);
    if (S == nullptr) throw std::bad_alloc();
    S->ops->gettype = get_type;
    S->ops->getid = get_id;
    S->ops->initialize = initialize;
    S->ops->setup = setup;
    S->ops->solve = solve;
    S->ops->lastflag = last_flag;
    S->ops->space = space;
    S->ops->free = free_solver;
    S->content = content.release();
    return S;
  });
}

int SUNLinSol_GpuChol_SetMethod(SUNLinearSolver S, SUNGpuCholMethod method) {
  return attempt(__func__, S, [&](Content& content) {
    const int value = unchecked_value(method);
    require(value >= SUNGPUCHOL_AUTO && value <= SUNGPUCHOL_LU, value,
            " is not a SUNGpuCholMethod");
    content.method = method;
  });
}

int SUNLinSol_GpuChol_SolveMany(SUNLinearSolver S, int count, N_Vector* x, N_Vector* b) {
  return attempt(__func__, S, [&](Content& content) { content.solver.solve_many(count, x, b); });
}

int SUNLinSol_GpuChol_GetBlockStatus(SUNLinearSolver S, int* status) {
  return attempt(__func__, S, [&](const Content& content) {
    content.solver.get_block_status(non_null(status, "status"));
  });
}

int SUNLinSol_GpuChol_GetMethodUsed(SUNLinearSolver S, SUNGpuCholMethod* method) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(method, "method") = content.solver.method_used();
  });
}

int SUNLinSol_GpuChol_GetKernelName(SUNLinearSolver S, const char** name) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(name, "name") = content.solver.factors().kernel_name();
  });
}

int SUNLinSol_GpuChol_GetFactorEntries(SUNLinearSolver S, size_t* entries) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(entries, "entries") = content.solver.factors().plan().factor_entries();
  });
}

int SUNLinSol_GpuChol_GetMemoryBytes(SUNLinearSolver S, size_t* bytes) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(bytes, "bytes") = content.solver.bytes();
  });
}
