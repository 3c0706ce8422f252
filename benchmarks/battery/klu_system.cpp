#include "battery/klu_system.hpp"

#include <klu.h>
#include <sunmatrix/sunmatrix_sparse.h>

#include <memory>
#include <vector>

namespace bench {
namespace {

// KLU reads the CSR arrays as CSC, so it factors the transpose, and klu_tsolve undoes that.
class Klu {
 public:
  explicit Klu(const battery::Model& model)
      : n_(model.unknowns()),
        rowptr_(model.rowptr.begin(), model.rowptr.end()),
        colind_(model.colind.begin(), model.colind.end()) {
    klu_defaults(&common_);
    symbolic_ = klu_analyze(n_, rowptr_.data(), colind_.data(), &common_);
    support::check(common_.status, "analyse the pattern with KLU");
  }
  Klu(const Klu&) = delete;
  Klu& operator=(const Klu&) = delete;
  ~Klu() {
    klu_free_numeric(&numeric_, &common_);
    klu_free_symbolic(&symbolic_, &common_);
  }

  bool factor(double* values) {
    if (numeric_ != nullptr && refactor(values)) return true;
    klu_free_numeric(&numeric_, &common_);
    numeric_ = klu_factor(rowptr_.data(), colind_.data(), values, symbolic_, &common_);
    return numeric_ != nullptr;
  }

  bool solve(double* x) { return klu_tsolve(symbolic_, numeric_, n_, 1, x, &common_) != 0; }

 private:
  bool refactor(double* values) {
    constexpr double kLeastPivotRatio = 1e-14;
    return klu_refactor(rowptr_.data(), colind_.data(), values, symbolic_, numeric_, &common_) !=
               0 &&
           klu_rcond(symbolic_, numeric_, &common_) != 0 && common_.rcond > kLeastPivotRatio;
  }

  int n_;
  std::vector<int> rowptr_, colind_;
  klu_common common_{};
  klu_symbolic* symbolic_ = nullptr;
  klu_numeric* numeric_ = nullptr;
};

Klu* klu_of(SUNLinearSolver solver) { return static_cast<Klu*>(solver->content); }

}  // namespace

battery::LinearSystem klu_system(const battery::Model& model, N_Vector y) {
  constexpr int kRetry = 1;  // IDA answers a positive code with a smaller step.
  auto klu = std::make_unique<Klu>(model);
  battery::LinearSystem system;
  system.matrix = support::own(
      SUNSparseMatrix(model.unknowns(), model.unknowns(), model.rowptr.back(), CSR_MAT, y->sunctx),
      "a sparse matrix");
  system.solver = support::own(SUNLinSolNewEmpty(y->sunctx), "a solver");
  system.solver->content = klu.release();

  auto& operations = *system.solver->ops;
  operations.gettype = [](SUNLinearSolver) { return SUNLINEARSOLVER_DIRECT; };
  operations.setup = [](SUNLinearSolver solver, SUNMatrix A) {
    return klu_of(solver)->factor(SUNSparseMatrix_Data(A)) ? 0 : kRetry;
  };
  operations.solve = [](SUNLinearSolver solver, SUNMatrix, N_Vector x, N_Vector b, sunrealtype) {
    N_VScale(1, b, x);
    return klu_of(solver)->solve(N_VGetArrayPointer(x)) ? 0 : kRetry;
  };
  operations.free = [](SUNLinearSolver solver) {
    delete klu_of(solver);
    solver->content = nullptr;
    SUNLinSolFreeEmpty(solver);
    return 0;
  };
  return system;
}

}  // namespace bench
