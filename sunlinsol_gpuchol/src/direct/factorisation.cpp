#include "factorisation.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "analysis/plan_cache.hpp"
#include "queued/kernel_table.hpp"
#include "repair/exchanged_factors.hpp"
#include "repair/host_pivoting.hpp"
#include "row_kernels.hpp"

namespace sungpu {
namespace {

using analysis::Symmetry;

// Fewer small blocks than this are repaired sooner than a plan is made for them.
constexpr int kLeastBlocksToExchange = 8;

// Cholesky under AUTO, and single precision, stay while at most one block in this many needs
// repair.
constexpr int kBlocksForEachRepair = 100;

const Backend& backend_for(const Executor& executor) {
  if (executor.on_device()) {
    if constexpr (kHaveCuda) return cuda::backend();
  }
  return cpu::backend();
}

// Rows are sorted, so going down them meets the mirrors of each row's entries in order.
bool is_symmetric(const Pattern& pattern) {
  std::vector<int> next_mirror = pattern.row_start;
  for (int i = 0; i < pattern.n; ++i) {
    for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
      const int j = pattern.column[entry];
      const int mirror = next_mirror[j]++;
      if (mirror == pattern.row_start[j + 1] || pattern.column[mirror] != i) return false;
    }
  }
  return true;
}

}  // namespace

Factorisation::Factorisation(std::shared_ptr<Structure> structure)
    : structure_(std::move(structure)),
      backend_(&backend_for(*structure_->executor())),
      pattern_{structure_->pattern().row_start, structure_->pattern().column},
      symmetric_pattern_(is_symmetric(structure_->pattern())),
      verdicts_(structure_->executor(), structure_->shape().blocks),
      alarms_(structure_->executor(), 1),
      repairs_(structure_, *backend_) {
  alarms_.zero();
}

void Factorisation::reserve(SUNGpuCholMethod method) {
  const bool automatic = method == SUNGPUCHOL_AUTO;
  if (automatic ? symmetric_pattern_ : method != SUNGPUCHOL_LU) {
    planned(Symmetry::symmetric).reserve({method != SUNGPUCHOL_LDLT});
    mirror_pairs();
  }
  if (automatic || method == SUNGPUCHOL_LU) planned(Symmetry::general).reserve({});
}

void Factorisation::factor(const MatrixView& a, Request request, Weights weights) {
  request_ = request;
  weights_ = weights;
  captured_ ? factor_as_captured(a) : factor_in_best_precision(a);

  const std::vector<int> rejected = blocks_to_repair();
  repairs_.factor(a, rejected, request_.for_newton, verdicts_.data());
  if (!rejected.empty()) verdicts_.download(outcome_.data());
  repaired_ = static_cast<int>(std::count(outcome_.begin(), outcome_.end(), verdict::kRepaired));
  failed_ = static_cast<int>(std::count_if(outcome_.begin(), outcome_.end(), verdict::failed));
}

void Factorisation::factor_in_best_precision(const MatrixView& a) {
  set_precision(setups_until_single_ > 0 ? Precision::full : request_.precision);
  if (setups_until_single_ > 0) --setups_until_single_;
  factor_fast(a);
  if (needs_full_precision()) {
    // Trying costs a second factorisation, so each failure in a row doubles the wait.
    setups_until_single_ = (1 << futile_singles_) - 1;
    futile_singles_ = std::min(futile_singles_ + 1, 6);
    set_precision(Precision::full);
    factor_fast(a);
  } else if (precision_ == Precision::single) {
    futile_singles_ = 0;
  }
}

// Where AUTO would have changed its kernels, the blocks that caused it are repaired instead.
void Factorisation::factor_as_captured(const MatrixView& a) {
  queue(*current_, a, method_);
  await(a);
  if (current_ == exchanged_.get() && uses_implicit_diagonal(a)) {
    outcome_.resize(verdicts_.size());
    std::replace_if(
        outcome_.begin(), outcome_.end(), [](int v) { return v != verdict::kNotFinite; },
        verdict::kRejected);
  } else if (request_.method == SUNGPUCHOL_AUTO) {
    std::replace_if(outcome_.begin(), outcome_.end(), verdict::is_unsymmetric, verdict::kRejected);
  }
}

bool Factorisation::can_follow(Request request) const {
  return !captured_ ||
         (request.method == request_.method && request.precision == request_.precision);
}

void Factorisation::fail_all_blocks() {
  outcome_.assign(verdicts_.size(), verdict::kNotFinite);
  verdicts_.upload(outcome_.data());
}

void Factorisation::set_precision(Precision precision) {
  if (std::exchange(precision_, precision) == precision) return;
  general_.reset();
  symmetric_.reset();
}

void Factorisation::factor_fast(const MatrixView& a) {
  if (request_.method == SUNGPUCHOL_AUTO && symmetric_pattern_) {
    factor_automatically(a);
  } else if (request_.method == SUNGPUCHOL_AUTO || request_.method == SUNGPUCHOL_LU) {
    factor_by_lu(a);
  } else {
    queue(planned(Symmetry::symmetric), a, request_.method);
    await(a);
  }
}

// A block may be rejected only because floats are too short or too coarse for it. Full precision
// then costs less than even a few repairs.
bool Factorisation::needs_full_precision() const {
  return current_->precision() == Precision::single &&
         blocks_to_repair().size() * kBlocksForEachRepair > verdicts_.size();
}

// The method depends on the values alone. The last Setup only suggests what to try first, so that a
// run of like matrices waits once for each.
void Factorisation::factor_automatically(const MatrixView& a) {
  if (!was_symmetric_) {
    const bool expect_lu = general_ || exchanged_;
    if (expect_lu) queue_lu(a);
    queue_symmetry_check(a, nullptr);
    if (await(a).unsymmetric != 0) return expect_lu ? adapt_exchanges(a) : factor_by_lu(a);
  }
  queue(planned(Symmetry::symmetric), a, SUNGPUCHOL_CHOLESKY);
  was_symmetric_ = await(a).unsymmetric == 0;
  if (!was_symmetric_ || blocks_to_repair().size() * kBlocksForEachRepair > verdicts_.size()) {
    factor_by_lu(a);
  }
}

void Factorisation::factor_by_lu(const MatrixView& a) {
  queue_lu(a);
  await(a);
  adapt_exchanges(a);
}

void Factorisation::queue_lu(const MatrixView& a) {
  if (uses_implicit_diagonal(a)) {
    exchanged_.reset();
  } else if (!std::exchange(tried_triangular_form_, true)) {
    exchanged_ = repair::make_triangular_form_factors(*structure_, backend_->target);
  }
  queue(exchanged_ ? *exchanged_ : planned(Symmetry::general), a, SUNGPUCHOL_LU);
}

// A plan is given up when it fails most blocks. Finding exchanges takes an analysis, so each time
// that they do not help, the next try waits twice as long.
void Factorisation::adapt_exchanges(const MatrixView& a) {
  if (exchanged_ && most_need_repair()) {
    exchanged_.reset();
    queue_lu(a);
    await(a);
  }
  if (!too_many_to_repair() || uses_implicit_diagonal(a) || needs_full_precision()) {
    return;
  }
  if (setups_until_exchanges_ > 0) {
    --setups_until_exchanges_;
    return;
  }
  setups_until_exchanges_ = 1 << std::min(futile_exchanges_++, 16);
  try_exchanges(a);
}

void Factorisation::try_exchanges(const MatrixView& a) {
  const std::vector<int> rejected = blocks_to_repair();
  const repair::PivotedBlock sample =
      repair::pivot_on_host(*structure_, a, rejected[rejected.size() / 2], request_.for_newton);
  if (sample.verdict != verdict::kRepaired) return;

  std::vector<int> without_exchanges = outcome_;
  exchanged_ = repair::make_exchanged_factors(sample, *structure_);
  queue_lu(a);
  await(a);
  if (2 * blocks_to_repair().size() <= rejected.size()) {
    general_.reset();
    futile_exchanges_ = setups_until_exchanges_ = 0;
    return;
  }
  exchanged_.reset();
  current_ = general_.get();
  outcome_ = std::move(without_exchanges);
  verdicts_.upload(outcome_.data());
}

void Factorisation::queue(Factors& factors, const MatrixView& a, SUNGpuCholMethod method) {
  current_ = &factors;
  method_ = method;
  // Scaled by weights, a symmetric block would be so no longer.
  const Weights weights = method == SUNGPUCHOL_LU ? weights_ : Weights{};
  factors.factor(a, weights, {method == SUNGPUCHOL_CHOLESKY, request_.for_newton},
                 {verdicts_.data(), alarms_.data()});
  if (method != SUNGPUCHOL_LU) queue_symmetry_check(a, verdicts_.data());
}

void Factorisation::queue_symmetry_check(const MatrixView& a, int* verdicts) {
  backend_->check_symmetry(*structure_, mirror_pairs(), a, {verdicts, alarms_.data()});
}

// Setup must return whether it worked, so it has to wait here.
Alarms Factorisation::await(const MatrixView& a) {
  Alarms alarms{};
  alarms_.download(&alarms);
  if (alarms.failed != 0 || alarms.unsymmetric != 0) alarms_.zero();
  outcome_.resize(alarms.failed != 0 ? verdicts_.size() : 0);
  if (alarms.failed == 0) return alarms;

  for_each_row(*structure_->executor(), structure_->shape(), MarkNotFinite{a, verdicts_.data()});
  verdicts_.download(outcome_.data());
  if (std::count(outcome_.begin(), outcome_.end(), verdict::kUnproven) > 0) run_test_solves(a);
  return alarms;
}

// A small block gets one round of trials. If that is not enough it is ill-conditioned, and a repair
// refines its solutions. A large block's repair is dear, so it gets more; but fewer than the repair
// allows, which therefore has the last word on whether it is singular. Only after Cholesky, which
// exchanges could not improve, is a large block spared that.
void Factorisation::run_test_solves(const MatrixView& a) {
  const bool large = structure_->shape().n > repair::kLargestDense;
  const bool is_final = large && request_.method == SUNGPUCHOL_CHOLESKY;
  const int most_trials =
      large ? pivoting::Evidence::kMostTrials / (is_final ? 1 : 2) : pivoting::kTrialsAtOnce;
  if (!test_solves_) test_solves_.emplace(structure_);
  const int failure =
      is_final ? verdict::bad_pivot(current_->plan().order.back()) : verdict::kRejected;
  test_solves_->decide(a, *current_, {method_ == SUNGPUCHOL_CHOLESKY, most_trials, failure},
                       verdicts_, outcome_);
}

// Those who ask for Cholesky ask to be told of a block that is not positive definite.
std::vector<int> Factorisation::blocks_to_repair() const {
  const bool repairs_pivots = request_.method != SUNGPUCHOL_CHOLESKY;
  std::vector<int> blocks;
  for (std::size_t block = 0; block < outcome_.size(); ++block) {
    if (outcome_[block] == verdict::kRejected ||
        (repairs_pivots && verdict::is_bad_pivot(outcome_[block]))) {
      blocks.push_back(static_cast<int>(block));
    }
  }
  return blocks;
}

bool Factorisation::most_need_repair() const {
  return 2 * blocks_to_repair().size() > verdicts_.size();
}

bool Factorisation::too_many_to_repair() const {
  const BatchShape shape = structure_->shape();
  return most_need_repair() &&
         (shape.blocks >= kLeastBlocksToExchange || shape.n > repair::kLargestDense);
}

// Each set of kernels leaves the other's blocks alone, so x may be b.
void Factorisation::solve(const RightHandSides& sides) {
  const bool capturing = structure_->executor()->capturing();
  captured_ |= capturing;
  repairs_.solve(verdicts_.data(), sides, capturing);
  if (repaired_ == structure_->shape().blocks && !capturing) return;
  current_->solve(structure_->shape(), verdicts_.data(), sides);
}

std::string Factorisation::kernel_name() const {
  return std::string(current_->kernel_name) +
         (current_ == exchanged_.get() ? ", rows exchanged" : "");
}

std::string Factorisation::describe_failure() const {
  const auto first = std::find_if(outcome_.begin(), outcome_.end(), verdict::failed);
  std::ostringstream text;
  text << "block " << first - outcome_.begin();
  if (*first == verdict::kNotFinite) {
    text << " has a value that is not finite";
  } else if (*first < 0) {
    text << " is not symmetric in row " << verdict::row_of(*first)
         << ", as Cholesky and LDLT need, with both triangles stored";
  } else if (request_.method != SUNGPUCHOL_CHOLESKY) {
    text << " is singular to working precision: even with row exchanges, row "
         << verdict::row_of(*first) << " has no sound pivot";
  } else {
    text << " is not safely positive definite: the pivot of row " << verdict::row_of(*first)
         << " is negative, zero or lost in rounding";
  }
  text << " (" << failed_ << " of " << verdicts_.size() << " blocks failed)";
  return text.str();
}

Factors& Factorisation::planned(Symmetry symmetry) {
  std::unique_ptr<Factors>& factors = symmetry == Symmetry::general ? general_ : symmetric_;
  if (!factors) {
    factors =
        make_factors(analysis::PlanCache::instance().plan_for(pattern_, symmetry, backend_->target),
                     *structure_, precision_);
  }
  return *factors;
}

const Buffer<MirrorPair>& Factorisation::mirror_pairs() {
  if (mirror_pairs_) return *mirror_pairs_;
  const Pattern& pattern = structure_->pattern();
  const auto find = [&] { return find_mirror_pairs(pattern.host_view()); };
  return mirror_pairs_.emplace(
      constant_array<MirrorPair>(structure_->executor(), {pattern.serial}, find));
}

bool Factorisation::uses_implicit_diagonal(const MatrixView& a) const {
  return structure_->has_implicit_diagonal() && (a.implicit_diagonal != 0 || a.shift != 0);
}

std::size_t Factorisation::bytes() const {
  std::size_t total = verdicts_.bytes() + alarms_.bytes() + repairs_.bytes() +
                      (test_solves_ ? test_solves_->bytes() : 0) +
                      (mirror_pairs_ ? mirror_pairs_->bytes() : 0);
  for (const Factors* factors : {general_.get(), symmetric_.get(), exchanged_.get()}) {
    if (factors != nullptr) total += factors->bytes();
  }
  return total;
}

}  // namespace sungpu
