// Times CHOLMOD on one block after another, in the way that is fastest for it. One analysis serves
// all blocks, and no memory is allocated after the first factorisation and solve.
#include <cholmod.h>

#include <algorithm>
#include <chrono>

#include "measure.hpp"

namespace bench {
namespace {

class Cholmod {
 public:
  explicit Cholmod(const Batch& batch)
      : row_start_(batch.problem.row_start),
        column_(batch.problem.column),
        values_(batch.values()) {
    cholmod_start(&common_);
    common_.print = 0;
    // CHOLMOD expects CSC. The matrix is symmetric, so its CSR arrays are also its CSC arrays.
    // CHOLMOD reads only one triangle of them.
    matrix_.nrow = matrix_.ncol = batch.problem.n;
    matrix_.nzmax = column_.size();
    matrix_.p = row_start_.data();
    matrix_.i = column_.data();
    matrix_.x = values_.data();
    matrix_.stype = matrix_.sorted = matrix_.packed = 1;
    matrix_.itype = CHOLMOD_INT;
    matrix_.xtype = CHOLMOD_REAL;
    matrix_.dtype = CHOLMOD_DOUBLE;
    factors_.assign(batch.blocks, nullptr);
    const auto start = std::chrono::steady_clock::now();
    factors_[0] = cholmod_analyze(&matrix_, &common_);
    analysis_seconds_ = support::seconds_since(start);
    std::generate(factors_.begin() + 1, factors_.end(),
                  [&] { return cholmod_copy_factor(factors_[0], &common_); });
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;
  ~Cholmod() {
    for (cholmod_factor*& factor : factors_) cholmod_free_factor(&factor, &common_);
    for (cholmod_dense** dense : {&solution_, &work_, &more_work_}) {
      cholmod_free_dense(dense, &common_);
    }
    cholmod_finish(&common_);
  }

  double analysis_seconds() const { return analysis_seconds_; }

  void factor() {
    for (std::size_t block = 0; block < factors_.size(); ++block) {
      matrix_.x = &values_[block * matrix_.nzmax];
      cholmod_factorize(&matrix_, factors_[block], &common_);
      support::check(common_.status, "factor with CHOLMOD");
    }
  }

  void solve(std::vector<double>& x) {
    const std::size_t n = matrix_.nrow;
    for (std::size_t block = 0; block < factors_.size(); ++block) {
      cholmod_dense b{n, 1, n, n, &x[block * n], nullptr, CHOLMOD_REAL, CHOLMOD_DOUBLE};
      cholmod_solve2(CHOLMOD_A, factors_[block], &b, nullptr, &solution_, nullptr, &work_,
                     &more_work_, &common_);
      support::check(common_.status, "solve with CHOLMOD");
      std::copy_n(static_cast<const double*>(solution_->x), n, &x[block * n]);
    }
  }

 private:
  std::vector<int> row_start_, column_;
  std::vector<double> values_;
  double analysis_seconds_ = 0;
  cholmod_common common_{};
  cholmod_sparse matrix_{};
  std::vector<cholmod_factor*> factors_;
  cholmod_dense *solution_ = nullptr, *work_ = nullptr, *more_work_ = nullptr;
};

}  // namespace

SolverTimes measure_cholmod(const Batch& batch) {
  Cholmod cholmod(batch);
  const std::vector<double> b = batch.right_hand_side();
  std::vector<double> x;
  return {"CHOLMOD",
          median_time(sungpu::MemorySpace::host, batch.blocks, 1, [&] { cholmod.factor(); }),
          median_time(sungpu::MemorySpace::host, batch.blocks, kSolvesPerCycle,
                      [&] { cholmod.solve(x = b); }),
          batch.error(x, b), cholmod.analysis_seconds()};
}

}  // namespace bench
