// The C interface of the solver, and its table of SUNDIALS operations.
#include <sunlinsol/sunlinsol_gpuchol.h>

#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "direct/attachments.hpp"
#include "direct/caller/caller.hpp"
#include "direct/factorisation.hpp"
#include "direct/memory_estimate.hpp"
#include "direct/options.hpp"
#include "direct/solver.hpp"

namespace sungpu {
namespace {

struct Content {
  // Returns a copy of the settings, and clears the stored pointer to the error weights. That
  // pointer is valid only for the one call that follows SUNLinSolSetScalingVectors, because the
  // vector's owner may destroy it afterwards.
  Settings take_settings() {
    const Settings taken = settings;
    settings.weights = nullptr;
    return taken;
  }

  // Throws if x is distributed over MPI ranks but the solver has no communicator. All ranks must
  // agree on the result of a Setup, but Setup receives no vector, and so no communicator. The
  // solver takes one from the vector that was passed to its constructor, so that vector must have
  // been distributed too.
  void require_ranks_known(N_Vector x) const {
    require(ranks != nullptr || !is_distributed(x),
            "x is an MPIPlusX vector, but the solver was not made with one");
  }

  Solver solver;
  OwnedVector ranks = nullptr;
  Settings settings{};
  Caller caller{};
  int last_flag = 0;
};

Content& content_of(SUNLinearSolver S) { return *static_cast<Content*>(S->content); }

int free_solver(SUNLinearSolver S) {
  if (S == nullptr) return 0;
  delete static_cast<Content*>(S->content);
  SUNLinSolFreeEmpty(S);
  return 0;
}

// Every third-party solver has the same ID, so we recognise ours by its `free` operation.
bool is_ours(SUNLinearSolver S) {
  return S != nullptr && S->ops != nullptr && S->ops->free == free_solver;
}

// Calls body(content) if S is our solver, and turns any exception into a return code.
template <class Body>
int attempt(const char* function, SUNLinearSolver S, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] {
    require_gpuchol(S);
    body(content_of(S));
  });
}

// Like attempt(), but all MPI ranks then agree on one return code, the gravest. Every rank must
// make the call, or the others will hang.
template <class Body>
int attempt_together(const char* function, SUNLinearSolver S, const Body& body) noexcept {
  const int flag = attempt(function, S, body);
  return is_ours(S) ? agree(function, content_of(S).ranks.get(), flag) : flag;
}

// Like attempt_together(), and also stores the return code for SUNLinSolLastFlag to report.
template <class Body>
int attempt_and_remember(const char* function, SUNLinearSolver S, const Body& body) noexcept {
  const int flag = attempt_together(function, S, body);
  if (is_ours(S)) content_of(S).last_flag = flag;
  return flag;
}

SUNLinearSolver_Type get_type(SUNLinearSolver S) {
  content_of(S).caller.get_type();
  return SUNLINEARSOLVER_DIRECT;
}

// A direct solver needs no matrix-vector products. It implements SUNLinSolSetATimes only to learn
// the address of the integrator's memory, which the integrator passes when the solver is attached;
// see caller/caller.hpp.
int set_a_times(SUNLinearSolver S, void* memory, SUNATimesFn function) {
  return attempt("SUNLinSolSetATimes", S,
                 [&](Content& content) { content.caller.set_a_times(memory, function); });
}

SUNLinearSolver_ID get_id(SUNLinearSolver /*S*/) { return SUNLINEARSOLVER_CUSTOM; }

// Initialize keeps the factors, because KINSOL may go on to solve with them without a Setup. For
// single precision it also copies the scaling weights, which KINSOL hands over only once, just
// before this call.
int initialize(SUNLinearSolver S) {
  return attempt_and_remember("SUNLinSolInitialize", S, [](Content& content) {
    content.caller.initialize();
    const Settings settings = content.take_settings();
    if (settings.request.precision == Precision::single && settings.weights != nullptr) {
      content.solver.keep_weights(settings.weights);
    }
  });
}

// Integrators call this before every Solve, so it must be cheap: it stores a pointer and copies no
// values. s2, which scales the unknowns, is preferred as the weights. s1, which scales the
// equations, is used if s2 is null.
int set_scaling_vectors(SUNLinearSolver S, N_Vector s1, N_Vector s2) {
  return attempt("SUNLinSolSetScalingVectors", S, [&](Content& content) {
    content.settings.weights = s2 != nullptr ? s2 : s1;
    content.caller.set_scaling_vectors(content.settings.weights);
    if (content.settings.weights == nullptr) content.solver.forget_weights();
  });
}

// Returns the coefficients of the matrix to be factored. Under the fused set-up (see
// sundials/fused_setup.hpp), the matrix still holds J, and Setup must factor I - gamma J. Single
// precision also needs the integrator's error weights, but an integrator passes those only with a
// Solve, which is too late for the first Setup. So if `settings` asks for single precision and has
// no weights, this function fetches them from the integrator.
Coefficients complete_fused_setup(Matrix& a, Settings& settings) {
  const std::optional<double> scale = a.take_deferred_scale();
  if (!scale) return {};
  if (settings.request.precision == Precision::single && settings.weights == nullptr) {
    settings.weights = attachments_of(a).error_weights(a);
  }
  return {1, *scale};
}

int setup(SUNLinearSolver S, SUNMatrix A) {
  return attempt_and_remember("SUNLinSolSetup", S, [&](Content& content) {
    Settings settings = content.take_settings();
    Matrix& a = matrix_of(A);
    const Coefficients coefficients = complete_fused_setup(a, settings);
    content.caller.follow_norm(a.structure()->norm());
    settings.request.for_newton |= content.caller.setup(a.take_is_newton_matrix()).for_newton;
    content.solver.setup(a, settings, coefficients);
  });
}

// Solves with the factors of the last Setup. The matrix argument is ignored, because its values may
// have changed after that Setup.
int solve(SUNLinearSolver S, SUNMatrix /*A*/, N_Vector x, N_Vector b, sunrealtype /*tolerance*/) {
  return attempt_and_remember("SUNLinSolSolve", S, [&](Content& content) {
    if (N_Vector weights = content.take_settings().weights) content.solver.offer_weights(weights);
    content.require_ranks_known(x);
    content.caller.solve(x, b);
    content.solver.solve(x, b);
  });
}

sunindextype last_flag(SUNLinearSolver S) { return content_of(S).last_flag; }

int space(SUNLinearSolver S, long* reals, long* integers) {
  return attempt("SUNLinSolSpace", S, [&](const Content& content) {
    *non_null(reals, "lenrwLS") = static_cast<long>(content.solver.bytes() / sizeof(sunrealtype));
    *non_null(integers, "leniwLS") = 0;
  });
}

SUNGpuCholMethod checked(const SUNGpuCholMethod& method) {
  const int value = unchecked_value(method);
  require(value >= SUNGPUCHOL_AUTO && value <= SUNGPUCHOL_LU, value, " is not a SUNGpuCholMethod");
  return method;
}

// Returns a copy of the text that is never freed, so that it outlives the solver. There are only a
// few distinct texts, and each is stored once.
const char* kept_for_ever(std::string text) {
  static std::mutex mutex;
  static std::set<std::string> kept;
  const std::lock_guard lock(mutex);
  return kept.insert(std::move(text)).first->c_str();
}

}  // namespace

void require_gpuchol(SUNLinearSolver handle) {
  require(is_ours(non_null(handle, "the solver")), "the solver is not a SUNLinSol_GpuChol");
}

}  // namespace sungpu

using namespace sungpu;

SUNLinearSolver SUNLinSol_GpuChol(N_Vector y, SUNMatrix A, SUNContext sunctx) {
  // Making and destroying `ranks` are collective MPI operations. Every rank must do both, even if
  // something fails in between, or the other ranks would hang. `ranks` is therefore made first, and
  // declared outside the guarded code.
  OwnedVector ranks;
  SUNLinearSolver S = nullptr;
  const int flag = guarded(__func__, kSolverCodes, [&] {
    ranks = keep_ranks_of(y);
    non_null(sunctx, "sunctx");
    auto content = std::make_unique<Content>(Content{Solver(matrix_of(A).structure())});
    content->solver.check_vector(y, "y");
    content->caller.lend_norm(matrix_of(A).structure()->norm(), y);

    S = SUNLinSolNewEmpty(sunctx);
    if (S == nullptr) throw std::bad_alloc();
    S->ops->gettype = get_type;
    S->ops->getid = get_id;
    S->ops->setatimes = set_a_times;
    S->ops->initialize = initialize;
    S->ops->setscalingvectors = set_scaling_vectors;
    S->ops->setup = setup;
    S->ops->solve = solve;
    S->ops->lastflag = last_flag;
    S->ops->space = space;
    S->ops->free = free_solver;
#if SUNGPU_HAVE_SET_OPTIONS
    S->ops->setoptions = set_options;
#endif
    S->content = content.release();
  });
  if (agree(__func__, y, flag) != 0 || S == nullptr) {
    free_solver(S);
    return nullptr;
  }
  content_of(S).ranks = std::move(ranks);
  return S;
}

int SUNLinSol_GpuChol_SetMethod(SUNLinearSolver S, SUNGpuCholMethod method) {
  return attempt(__func__, S,
                 [&](Content& content) { content.settings.request.method = checked(method); });
}

int SUNLinSol_GpuChol_SetRefinementSteps(SUNLinearSolver S, int steps) {
  return attempt(__func__, S, [&](Content& content) {
    constexpr int kMost = 10;
    require(steps >= 0 && steps <= kMost, "the refinement steps must be from 0 to ", kMost,
            ", not ", steps);
    content.settings.refinement_steps = steps;
  });
}

int SUNLinSol_GpuChol_SetPrecision(SUNLinearSolver S, SUNGpuCholPrecision precision) {
  return attempt(__func__, S, [&](Content& content) {
    const int value = unchecked_value(precision);
    require(value == SUNGPUCHOL_DOUBLE || value == SUNGPUCHOL_SINGLE, value,
            " is not a SUNGpuCholPrecision");
    content.settings.request.precision =
        value == SUNGPUCHOL_SINGLE ? Precision::single : Precision::full;
  });
}

int SUNLinSol_GpuChol_SetInNewtonIteration(SUNLinearSolver S, sunbooleantype onoff) {
  return attempt(__func__, S,
                 [&](Content& content) { content.settings.request.for_newton = onoff != 0; });
}

int SUNLinSol_GpuChol_SetExpectedSetups(SUNLinearSolver S, int count) {
  return attempt(__func__, S, [&](Content& content) {
    require(count >= 0, "the expected Setups must be 0 or more, not ", count);
    content.settings.request.expected_setups = count;
  });
}

int SUNLinSol_GpuChol_SetupShifted(SUNLinearSolver S, SUNMatrix J, sunrealtype shift,
                                   sunrealtype scale) {
  return attempt_and_remember(__func__, S, [&](Content& content) {
    const Settings settings = content.take_settings();
    require(std::isfinite(shift) && std::isfinite(scale),
            "the shift and the scale must be finite, not ", shift, " and ", scale);
    content.solver.setup(matrix_of(J), settings, {shift, scale});
  });
}

int SUNLinSol_GpuChol_EstimateMemory(sunindextype nblocks, sunindextype n,
                                     const sunindextype* rowptr, const sunindextype* colind,
                                     SUNMemoryType memory, SUNGpuCholMethod method,
                                     SUNGpuCholMemory* estimate) {
  return guarded(__func__, kSolverCodes, [&] {
    SUNGpuCholMemory& result = *non_null(estimate, "estimate");
    checked_shape(nblocks, n, n);
    const int device = make_executor(memory, nullptr, nullptr)->device();
    checked(method);
    result = estimate_memory(Pattern::from_csr(n, rowptr, colind), nblocks, device, method);
  });
}

int SUNLinSol_GpuChol_SolveMany(SUNLinearSolver S, int count, N_Vector* x, N_Vector* b) {
  return attempt_together(__func__, S, [&](Content& content) {
    if (count > 0 && x != nullptr) content.require_ranks_known(x[0]);
    content.solver.solve_many(count, x, b);
  });
}

int SUNLinSol_GpuChol_GetBlockStatus(SUNLinearSolver S, int* status) {
  return attempt(__func__, S, [&](const Content& content) {
    content.solver.get_block_status(non_null(status, "status"));
  });
}

int SUNLinSol_GpuChol_GetNumRepairedBlocks(SUNLinearSolver S, sunindextype* count) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(count, "count") = content.solver.factorisation().repaired_blocks();
  });
}

int SUNLinSol_GpuChol_GetNumFailedBlocks(SUNLinearSolver S, sunindextype* count) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(count, "count") = content.solver.factorisation().failed_blocks();
  });
}

int SUNLinSol_GpuChol_GetMethodUsed(SUNLinearSolver S, SUNGpuCholMethod* method) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(method, "method") = content.solver.factorisation().method();
  });
}

int SUNLinSol_GpuChol_GetPrecisionUsed(SUNLinearSolver S, SUNGpuCholPrecision* precision) {
  return attempt(__func__, S, [&](const Content& content) {
    const bool single = content.solver.factorisation().factors().precision() == Precision::single;
    *non_null(precision, "precision") = single ? SUNGPUCHOL_SINGLE : SUNGPUCHOL_DOUBLE;
  });
}

int SUNLinSol_GpuChol_GetKernelName(SUNLinearSolver S, const char** name) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(name, "name") = kept_for_ever(content.solver.factorisation().kernel_name());
  });
}

int SUNLinSol_GpuChol_GetFactorEntries(SUNLinearSolver S, size_t* entries) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(entries, "entries") = content.solver.factorisation().factors().entries();
  });
}

int SUNLinSol_GpuChol_GetMemoryBytes(SUNLinearSolver S, size_t* bytes) {
  return attempt(__func__, S, [&](const Content& content) {
    *non_null(bytes, "bytes") = content.solver.bytes();
  });
}
