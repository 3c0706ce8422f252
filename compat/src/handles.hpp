// The SUNMatrix and SUNLinearSolver objects, with their tables of operations, that stand in for
// SUNDIALS' cuSPARSE and MAGMA modules. The template parameter `Kind` is the class that implements
// the matrix or the solver.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "compat/legacy_solver.hpp"
#include "core/error.hpp"
#include "matrix/matrix_handle.hpp"

namespace sungpu::compat {

// Kind must be a LegacyMatrix with kId, kName, clone(), zero(), assign(other), stored_indices() and
// exposed(). exposed() returns a struct that is stored at the start of the SUNMatrix's `content`,
// because inline functions in SUNDIALS' own header read fields from there.
template <class Kind>
class MatrixHandle {
 public:
  // make() returns a shared pointer to the matrix.
  template <class Make>
  static SUNMatrix construct(const char* function, SUNContext context, const Make& make) noexcept {
    return guarded_value(function, SUNMatrix{}, [&] {
      require_matching_sundials();
      non_null(context, "sunctx");
      return wrap(make(), context);
    });
  }

  // Returns the matrix behind the handle A. Throws if A is NULL, is another kind of SUNMatrix, or
  // is the result of a SUNMatClone that failed.
  static Kind& of(SUNMatrix A, const char* name = "the matrix") {
    require(non_null(A, name)->ops != nullptr && A->ops->destroy == destroy, name, " is not a ",
            Kind::kName, " matrix of this library");
    return *matrix_content<Content>(A, name).matrix;
  }

  template <class Body>
  static int attempt(const char* function, SUNMatrix A, const Body& body) noexcept {
    return guarded(function, kMatrixCodes, [&] { body(of(A)); });
  }

  // Returns one of the sizes in the matrix's Shape, or -1 on failure.
  template <class Integer, class Member>
  static Integer size(const char* function, SUNMatrix A, Member member) noexcept {
    return guarded_value(function, Integer{-1}, [&] {
      return narrowed<Integer>(std::invoke(member, of(A).shape()), "elements");
    });
  }

  // Returns the pointer that body(matrix) returns, or NULL on failure.
  template <class Body>
  static auto pointer(const char* function, SUNMatrix A, const Body& body) noexcept {
    return guarded_value(function, std::invoke_result_t<Body, Kind&>{},
                         [&] { return body(of(A)); });
  }

  static SUNMatrix_ID id(SUNMatrix /*A*/) { return Kind::kId; }

  static SUNMatrix clone(SUNMatrix A) {
    return guarded_value("SUNMatClone", SUNMatrix{}, [&] {
      std::shared_ptr<Kind> matrix = of(A).clone();
      return wrap(std::move(matrix), A->sunctx);
    });
  }

  static void destroy(SUNMatrix A) {
    if (A == nullptr || A->content == nullptr) return;
    delete static_cast<Content*>(A->content);
    SUNMatFreeEmpty(A);
  }

  static int zero(SUNMatrix A) {
    return attempt("SUNMatZero", A, [](Kind& a) { a.zero(); });
  }

  static int copy(SUNMatrix A, SUNMatrix B) {
    return guarded("SUNMatCopy", kMatrixCodes, [&] {
      const Kind& from = of(A, "the source");
      Kind& to = of(B, "the destination");
      if (&from != &to) in_order_with(*from.executor(), *to.executor(), [&] { to.assign(from); });
    });
  }

  static int scale_add(sunrealtype c, SUNMatrix A, SUNMatrix B) {
    return attempt("SUNMatScaleAdd", A, [&](Kind& a) { a.scale_add(c, of(B, "B")); });
  }

  static int scale_add_identity(sunrealtype c, SUNMatrix A) {
    return attempt("SUNMatScaleAddI", A, [&](Kind& a) { a.scale_add_identity(c); });
  }

  static int prepare_product(SUNMatrix A) {
    return attempt("SUNMatMatvecSetup", A, [](Kind& a) { a.prepare_product(); });
  }

  static int multiply(SUNMatrix A, N_Vector x, N_Vector y) {
    return attempt("SUNMatMatvec", A, [&](Kind& a) { a.multiply(x, y); });
  }

  static int space(SUNMatrix A, long* reals, long* integers) {
    return attempt("SUNMatSpace", A, [&](const Kind& a) {
      *non_null(reals, "lenrw") = a.shape().all_slots();
      *non_null(integers, "leniw") = a.stored_indices();
    });
  }

 private:
  struct Content {
    decltype(std::declval<Kind>().exposed()) exposed;
    std::shared_ptr<Kind> matrix;  // shared, so that a solver can tell whether it still exists
  };

  static SUNMatrix wrap(const std::shared_ptr<Kind>& matrix, SUNContext context) {
    return handle_around<set_operations>(
        std::make_unique<Content>(Content{matrix->exposed(), matrix}), context);
  }

  // The function that SUNMatClone calls. SUNMatClone would crash on a NULL result, so a failure
  // returns a placeholder matrix, on which every operation fails.
  static SUNMatrix clone_or_placeholder(SUNMatrix A) {
    SUNMatrix B = clone(A);
    return B != nullptr ? B : failed_clone<set_operations>();
  }

  static void set_operations(SUNMatrix A) {
    auto& ops = *A->ops;
    ops.getid = id;
    ops.clone = clone_or_placeholder;
    ops.destroy = destroy;
    ops.zero = zero;
    ops.copy = copy;
    ops.scaleadd = scale_add;
    ops.scaleaddi = scale_add_identity;
    ops.matvecsetup = prepare_product;
    ops.matvec = multiply;
    ops.space = space;
  }
};

// Kind must have kId, kName, a LegacySolver called `core`, setup(A) and solve(A, x, b).
template <class Kind>
class SolverHandle {
 public:
  // make() returns the solver.
  template <class Make>
  static SUNLinearSolver construct(const char* function, SUNContext context,
                                   const Make& make) noexcept {
    return guarded_value(function, SUNLinearSolver{}, [&] {
      non_null(context, "sunctx");
      auto content = std::make_unique<Content>(Content{make()});
      SUNLinearSolver S = SUNLinSolNewEmpty(context);
      if (S == nullptr) throw std::bad_alloc();
      S->ops->gettype = type;
      S->ops->getid = id;
      S->ops->setatimes = set_a_times;
      S->ops->initialize = initialize;
      S->ops->setup = setup;
      S->ops->solve = solve;
      S->ops->lastflag = last_flag;
      S->ops->space = space;
      S->ops->free = destroy;
      S->content = content.release();
      return S;
    });
  }

  template <class Body>
  static int attempt(const char* function, SUNLinearSolver S, const Body& body) noexcept {
    return guarded(function, kSolverCodes, [&] { body(content_of(S).solver); });
  }

  static SUNLinearSolver_Type type(SUNLinearSolver S) {
    if (is_ours(S)) content_of(S).solver.core.caller.get_type();
    return SUNLINEARSOLVER_DIRECT;
  }

  static int set_a_times(SUNLinearSolver S, void* memory, SUNATimesFn function) {
    return attempt("SUNLinSolSetATimes", S,
                   [&](Kind& s) { s.core.caller.set_a_times(memory, function); });
  }

  static SUNLinearSolver_ID id(SUNLinearSolver /*S*/) { return Kind::kId; }

  static int initialize(SUNLinearSolver S) {
    return attempt_and_remember("SUNLinSolInitialize", S, [](Kind& s) { s.core.initialize(); });
  }

  static int setup(SUNLinearSolver S, SUNMatrix A) {
    return attempt_and_remember("SUNLinSolSetup", S, [&](Kind& s) { s.setup(A); });
  }

  static int solve(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                   sunrealtype /*tolerance*/) {
    return attempt_and_remember("SUNLinSolSolve", S, [&](Kind& s) { s.solve(A, x, b); });
  }

  static sunindextype last_flag(SUNLinearSolver S) {
    return guarded_value("SUNLinSolLastFlag", -1, [&] { return content_of(S).last_flag; });
  }

  static int space(SUNLinearSolver S, long* reals, long* integers) {
    return attempt("SUNLinSolSpace", S, [&](const Kind& s) {
      *non_null(reals, "lenrwLS") = static_cast<long>(s.core.bytes() / sizeof(sunrealtype));
      *non_null(integers, "leniwLS") = 0;
    });
  }

  static int destroy(SUNLinearSolver S) {
    if (S == nullptr) return 0;
    delete static_cast<Content*>(S->content);
    SUNLinSolFreeEmpty(S);
    return 0;
  }

 private:
  struct Content {
    Kind solver;
    int last_flag = 0;
  };

  static bool is_ours(SUNLinearSolver S) {
    return S != nullptr && S->ops != nullptr && S->ops->free == destroy;
  }

  static Content& content_of(SUNLinearSolver S) {
    require(is_ours(non_null(S, "the solver")), "the solver is not a ", Kind::kName,
            " solver of this library");
    return *static_cast<Content*>(S->content);
  }

  template <class Body>
  static int attempt_and_remember(const char* function, SUNLinearSolver S,
                                  const Body& body) noexcept {
    const int flag = attempt(function, S, body);
    if (is_ours(S)) static_cast<Content*>(S->content)->last_flag = flag;
    return flag;
  }
};

}  // namespace sungpu::compat
