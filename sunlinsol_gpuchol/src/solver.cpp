#include "solver.hpp"

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/plan_cache.hpp"
#include "runtime/error.hpp"

namespace sungpu {
namespace {

const Backend& backend_for(const Executor& executor) {
  if (executor.on_device()) {
    if constexpr (kHaveCuda) return cuda::backend();
  }
  return cpu::backend();
}

bool failed(int block_verdict) { return block_verdict != verdict::kFactored; }

std::string element_name(const char* array, int k) {
  return std::string(array) + "[" + std::to_string(k) + "]";
}

void require_distinct_solutions(const std::vector<VectorData>& x,
                                const std::vector<VectorData>& b) {
  std::unordered_map<const double*, std::size_t> written;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const auto [first, is_new] = written.emplace(x[k].values, k);
    require(is_new, "x[", first->second, "] and x[", k, "] share their values");
  }
  for (std::size_t k = 0; k < b.size(); ++k) {
    const auto found = written.find(b[k].values);
    if (found == written.end()) continue;
    require(found->second == k, "x[", found->second, "] would overwrite b[", k, "]");
  }
}

}  // namespace

Solver::Solver(std::shared_ptr<Structure> structure)
    : structure_(std::move(structure)),
      backend_(&backend_for(*structure_->executor())),
      pattern_{structure_->pattern().row_start, structure_->pattern().column},
      symmetric_pattern_(pattern_ == analysis::transposed(pattern_)),
      port_(structure_->executor(), structure_->shape().length()),
      verdicts_(structure_->executor(), structure_->shape().blocks),
      alarms_(structure_->executor(), 1) {
  alarms_.zero();
}

void Solver::setup(const Matrix& a, SUNGpuCholMethod method) {
  current_ = nullptr;
  if (a.structure() != structure_) adopt(a.structure());
  const Alarms alarms =
      method == SUNGPUCHOL_AUTO ? factor_automatically(a.view()) : factor(a.view(), method);
  failure_ = alarms.failed != 0 ? describe_failure() : std::string();
  current_ = factors_for(method_used_).get();
  if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
}

// The matrix is neither the constructor's nor a clone of it: it may differ in all but its size.
void Solver::adopt(const std::shared_ptr<Structure>& structure) {
  const BatchShape mine = structure_->shape();
  const BatchShape theirs = structure->shape();
  require(mine.blocks == theirs.blocks && mine.n == theirs.n, "the solver was made for ",
          mine.blocks, " blocks of size ", mine.n, ", but the matrix has ", theirs.blocks,
          " of size ", theirs.n);
  *this = Solver(structure);
}

// The outcome depends on the values alone. The last Setup only suggests what to try first, so that
// a run of like matrices waits once for each.
Alarms Solver::factor_automatically(const MatrixView& a) {
  if (!symmetric_pattern_) return factor(a, SUNGPUCHOL_LU);
  if (!was_symmetric_) {
    const bool expect_lu = general_ != nullptr;
    if (expect_lu) queue_factorisation(a, SUNGPUCHOL_LU);
    queue_symmetry_check(a, {nullptr, alarms_.data()});
    const Alarms alarms = await_alarms();
    if (alarms.unsymmetric != 0) return expect_lu ? alarms : factor(a, SUNGPUCHOL_LU);
  }
  const Alarms alarms = factor(a, SUNGPUCHOL_CHOLESKY);
  was_symmetric_ = alarms.unsymmetric == 0;
  return alarms.failed != 0 ? factor(a, SUNGPUCHOL_LU) : alarms;
}

Alarms Solver::factor(const MatrixView& a, SUNGpuCholMethod method) {
  queue_factorisation(a, method);
  return await_alarms();
}

void Solver::queue_factorisation(const MatrixView& a, SUNGpuCholMethod method) {
  const auto symmetry =
      method == SUNGPUCHOL_LU ? analysis::Symmetry::general : analysis::Symmetry::symmetric;
  std::unique_ptr<Factors>& factors = factors_for(method);
  if (!factors) {
    factors = backend_->make_factors(
        analysis::PlanCache::instance().plan_for(pattern_, symmetry, backend_->target),
        *structure_);
  }
  const Report report{verdicts_.data(), alarms_.data()};
  factors->factor(a, method == SUNGPUCHOL_CHOLESKY ? Pivots::positive : Pivots::any_sign, report);
  if (symmetry == analysis::Symmetry::symmetric) queue_symmetry_check(a, report);
  method_used_ = method;
}

void Solver::queue_symmetry_check(const MatrixView& a, Report report) {
  if (!mirror_pairs_) {
    const std::vector<MirrorPair> pairs = mirror_pairs(structure_->pattern().host_view());
    Buffer<MirrorPair> buffer(structure_->executor(), pairs.size());
    if (!pairs.empty()) buffer.upload(pairs.data());
    mirror_pairs_ = std::move(buffer);
  }
  backend_->check_symmetry(*structure_, *mirror_pairs_, a, report);
}

// Setup must return whether it worked, so it has to wait here.
Alarms Solver::await_alarms() {
  Alarms alarms{};
  alarms_.download(&alarms);
  if (alarms.failed != 0 || alarms.unsymmetric != 0) alarms_.zero();
  return alarms;
}

std::unique_ptr<Factors>& Solver::factors_for(SUNGpuCholMethod method) {
  return method == SUNGPUCHOL_LU ? general_ : symmetric_;
}

void Solver::solve(N_Vector x, N_Vector b) {
  require_factors();
  const VectorData input = port_.locate(b, "b");
  const VectorData output = port_.locate(x, "x");
  port_.apply(input, output, [&](const double* from, double* to) {
    current_->solve(structure_->shape(), verdicts_.data(), {1, {{from, to}}});
  });
  if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
}

void Solver::solve_many(int count, const N_Vector* x, const N_Vector* b) {
  require_factors();
  require(count >= 0, "the count of right-hand sides is ", count);
  std::vector<VectorData> inputs, outputs;
  for (int k = 0; k < count; ++k) {
    inputs.push_back(port_.locate(non_null(b, "b")[k], element_name("b", k).c_str()));
    outputs.push_back(port_.locate(non_null(x, "x")[k], element_name("x", k).c_str()));
  }
  require_distinct_solutions(outputs, inputs);

  RightHandSides waiting;
  const auto solve_waiting = [&] {
    if (waiting.count > 0) current_->solve(structure_->shape(), verdicts_.data(), waiting);
    waiting.count = 0;
  };
  for (int k = 0; k < count; ++k) {
    // There is one pair of staging buffers, so what goes through them cannot wait.
    const bool staged = port_.staged(inputs[k]) || port_.staged(outputs[k]);
    port_.apply(inputs[k], outputs[k], [&](const double* from, double* to) {
      waiting.sides[waiting.count++] = {from, to};
      if (staged || waiting.count == RightHandSides::kMost) solve_waiting();
    });
  }
  solve_waiting();
  for (int k = 0; k < count; ++k) {
    port_.leave(inputs[k]);
    port_.leave(outputs[k]);
  }
  if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
}

void Solver::require_factors() const {
  require(current_ != nullptr, "there are no factors: SUNLinSolSetup has not been called, ",
          "or its last call returned a negative code");
}

const Factors& Solver::factors() const {
  require_factors();
  return *current_;
}

SUNGpuCholMethod Solver::method_used() const {
  require_factors();
  return method_used_;
}

void Solver::get_block_status(int* status) const {
  require_factors();
  verdicts_.download(status);
  std::transform(status, status + verdicts_.size(), status, [](int block_verdict) {
    if (!failed(block_verdict)) return 0;
    return block_verdict == verdict::kNotFinite ? -1 : 1 + verdict::row_of(block_verdict);
  });
}

std::size_t Solver::bytes() const {
  return port_.bytes() + verdicts_.bytes() + alarms_.bytes() + (general_ ? general_->bytes() : 0) +
         (symmetric_ ? symmetric_->bytes() : 0) + (mirror_pairs_ ? mirror_pairs_->bytes() : 0);
}

std::string Solver::describe_failure() const {
  std::vector<int> verdicts(verdicts_.size());
  verdicts_.download(verdicts.data());
  const auto first = std::find_if(verdicts.begin(), verdicts.end(), failed);
  if (first == verdicts.end()) return {};  // an alarm left over from a Setup that threw

  std::ostringstream text;
  text << "block " << first - verdicts.begin();
  if (*first == verdict::kNotFinite) {
    text << " has a value that is not finite";
  } else if (*first < 0) {
    text << " is not symmetric in row " << verdict::row_of(*first)
         << ", as Cholesky and LDLT need, with both triangles stored";
  } else {
    text << (method_used_ == SUNGPUCHOL_CHOLESKY ? " is not safely positive definite"
                                                 : " is singular or needs row exchanges")
         << ": the pivot of row " << verdict::row_of(*first) << " fails the pivot test";
  }
  text << " (" << std::count_if(first, verdicts.end(), failed) << " of " << verdicts.size()
       << " blocks failed)";
  return text.str();
}

}  // namespace sungpu
