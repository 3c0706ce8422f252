#include "factorisation.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "analysis/plan_cache.hpp"
#include "repair/exchanged_factors.hpp"
#include "row_kernels.hpp"

namespace sungpu {
namespace {

using analysis::Symmetry;

// So few blocks are someone's own matrix rather than a flow's cells: its factors are tried out.
constexpr int kMostBlocksToProbe = 16;

// Fewer small blocks than this are repaired sooner than a plan is made for them.
constexpr int kLeastBlocksToExchange = 8;

// AUTO stays with Cholesky while at most one block in this many needs repair.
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

// Cancellation in several pivots multiplies up, so no single limit on it is safe. Where a false
// alarm costs only an affordable repair, the limit is as strict as real chemistry allows: near
// equilibrium a pivot of GRI-Mech 3.0 keeps less than 1e-5, while hydrogen's factors go wrong at
// that.
PivotTest pivot_test(int n, bool cholesky, bool may_repair) {
  PivotTest test;
  test.positive = cholesky;
  if (!may_repair) return test;
  if (cholesky && n <= repair::kLargestDense) test.least_remainder = 1e-7;
  if (!cholesky && n <= 2048) test.least_remainder = n <= 32 ? 1e-4 : 1e-6;
  return test;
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
    planned(Symmetry::symmetric);
    mirror_pairs();
  }
  if (automatic || method == SUNGPUCHOL_LU) planned(Symmetry::general);
  if (method != SUNGPUCHOL_CHOLESKY && probes_every_setup()) probe_room();
}

void Factorisation::factor(const MatrixView& a, SUNGpuCholMethod method, Precision wanted,
                           Weights weights) {
  // Those who ask for Cholesky ask to be told of a block that is not positive definite.
  may_repair_ = method != SUNGPUCHOL_CHOLESKY;
  weights_ = weights;
  set_precision(setups_until_single_ > 0 ? Precision::full : wanted);
  if (setups_until_single_ > 0) --setups_until_single_;
  factor_fast(a, method);
  if (needs_full_precision()) {
    // Trying costs a second factorisation, so each failure in a row doubles the wait.
    setups_until_single_ = (1 << futile_singles_) - 1;
    futile_singles_ = std::min(futile_singles_ + 1, 6);
    set_precision(Precision::full);
    factor_fast(a, method);
  } else if (precision_ == Precision::single) {
    futile_singles_ = 0;
  }

  const std::vector<int> rejected = may_repair_ ? blocks_with_bad_pivots() : std::vector<int>();
  repairs_.factor(a, rejected, verdicts_.data());
  if (!rejected.empty()) verdicts_.download(outcome_.data());
  repaired_ = static_cast<int>(std::count(outcome_.begin(), outcome_.end(), verdict::kRepaired));
  failed_ = static_cast<int>(std::count_if(outcome_.begin(), outcome_.end(), verdict::failed));
}

void Factorisation::set_precision(Precision precision) {
  if (std::exchange(precision_, precision) == precision) return;
  general_.reset();
  symmetric_.reset();
}

void Factorisation::factor_fast(const MatrixView& a, SUNGpuCholMethod method) {
  if (method == SUNGPUCHOL_AUTO && symmetric_pattern_) {
    factor_automatically(a);
  } else if (method == SUNGPUCHOL_AUTO || method == SUNGPUCHOL_LU) {
    factor_by_lu(a);
  } else {
    queue(planned(Symmetry::symmetric), a, method);
    await();
  }
}

// A block that does not fit a float looks like one with a bad pivot. Only full precision tells them
// apart, which matters before a block is failed, or rows are exchanged for the whole batch.
bool Factorisation::needs_full_precision() const {
  return current_->precision() == Precision::single &&
         (may_repair_ ? too_many_to_repair() : !blocks_with_bad_pivots().empty());
}

// The method depends on the values alone. The last Setup only suggests what to try first, so that a
// run of like matrices waits once for each.
void Factorisation::factor_automatically(const MatrixView& a) {
  if (!was_symmetric_) {
    const bool expect_lu = general_ || exchanged_;
    if (expect_lu) queue_lu(a);
    queue_symmetry_check(a, nullptr);
    if (await().unsymmetric != 0) return expect_lu ? adapt_exchanges(a) : factor_by_lu(a);
  }
  queue(planned(Symmetry::symmetric), a, SUNGPUCHOL_CHOLESKY);
  was_symmetric_ = await().unsymmetric == 0;
  if (!was_symmetric_ ||
      blocks_with_bad_pivots().size() * kBlocksForEachRepair > verdicts_.size()) {
    factor_by_lu(a);
  }
}

void Factorisation::factor_by_lu(const MatrixView& a) {
  queue_lu(a);
  await();
  adapt_exchanges(a);
}

void Factorisation::queue_lu(const MatrixView& a) {
  if (uses_implicit_diagonal(a)) exchanged_.reset();
  queue(exchanged_ ? *exchanged_ : planned(Symmetry::general), a, SUNGPUCHOL_LU);
}

// A plan is given up when it fails most blocks. Finding exchanges takes an analysis, so each time
// that they do not help, the next try waits twice as long.
void Factorisation::adapt_exchanges(const MatrixView& a) {
  if (exchanged_ && most_have_bad_pivots()) {
    exchanged_.reset();
    queue_lu(a);
    await();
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
  const std::vector<int> rejected = blocks_with_bad_pivots();
  const repair::PivotedBlock sample =
      repairs_.host_pivoting().factor(a, rejected[rejected.size() / 2]);
  if (sample.verdict != verdict::kRepaired) return;

  const int n = structure_->shape().n;
  natural_exponents_ = Buffer<int>(structure_->executor(), n);
  natural_exponents_.upload(sample.column_exponent.data());
  std::vector<int> without_exchanges = outcome_;
  exchanged_ = repair::make_exchanged_factors(sample, *structure_, *backend_);
  queue_lu(a);
  await();
  if (2 * blocks_with_bad_pivots().size() <= rejected.size()) {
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
  const bool cholesky = method == SUNGPUCHOL_CHOLESKY;
  current_ = &factors;
  method_ = method;
  // Scaled by weights, a symmetric block would be so no longer.
  const Weights weights = method == SUNGPUCHOL_LU ? weights_ : Weights{};
  factors.factor(a, weights, pivot_test(structure_->shape().n, cholesky, may_repair_),
                 {verdicts_.data(), alarms_.data()});
  if (method != SUNGPUCHOL_LU) queue_symmetry_check(a, verdicts_.data());
  if (!cholesky && (current_ == exchanged_.get() || probes_every_setup())) queue_probes(a);
}

// The pivot test sees only the diagonal, and lets growth reach 1e4; solving one system shows all of
// it. With exchanges, cancellation too moves off the diagonal. A second system shows that, if its
// unknowns have their natural sizes: those of the sample block.
void Factorisation::queue_probes(const MatrixView& a) {
  Executor& executor = *structure_->executor();
  const BatchShape shape = structure_->shape();
  const Report report{verdicts_.data(), alarms_.data()};
  double* x = probe_room();
  double* norms = x + shape.length();
  executor.zero(norms, sizeof(double) * shape.blocks);
  const auto solve_for = [&](Probe z) {
    for_each_row(executor, shape, ProbeProduct{a, z, x, norms});
    current_->solve(shape, verdicts_.data(), {1, {{x, x}}});
  };
  solve_for({nullptr});
  // Either is 180 units in the last place.
  const double tolerance = current_->precision() == Precision::single ? 2e-5 : 4e-14;
  for_each_row(executor, shape, JudgeBackwardError{a, x, norms, tolerance, report});
  if (current_ != exchanged_.get()) return;
  solve_for({natural_exponents_.data()});
  for_each_row(executor, shape, JudgeForwardError{{natural_exponents_.data()}, x, report});
}

void Factorisation::queue_symmetry_check(const MatrixView& a, int* verdicts) {
  backend_->check_symmetry(*structure_, mirror_pairs(), a, {verdicts, alarms_.data()});
}

// Setup must return whether it worked, so it has to wait here.
Alarms Factorisation::await() {
  Alarms alarms{};
  alarms_.download(&alarms);
  if (alarms.failed != 0 || alarms.unsymmetric != 0) alarms_.zero();
  outcome_.resize(alarms.failed != 0 ? verdicts_.size() : 0);
  if (alarms.failed != 0) verdicts_.download(outcome_.data());
  return alarms;
}

std::vector<int> Factorisation::blocks_with_bad_pivots() const {
  std::vector<int> blocks;
  for (std::size_t block = 0; block < outcome_.size(); ++block) {
    if (verdict::is_bad_pivot(outcome_[block])) blocks.push_back(static_cast<int>(block));
  }
  return blocks;
}

bool Factorisation::most_have_bad_pivots() const {
  return 2 * std::count_if(outcome_.begin(), outcome_.end(), verdict::is_bad_pivot) >
         structure_->shape().blocks;
}

bool Factorisation::too_many_to_repair() const {
  const BatchShape shape = structure_->shape();
  return most_have_bad_pivots() &&
         (shape.blocks >= kLeastBlocksToExchange || shape.n > repair::kLargestDense);
}

// Each set of kernels leaves the other's blocks alone, so x may be b.
void Factorisation::solve(const RightHandSides& sides) {
  repairs_.solve(verdicts_.data(), sides);
  if (repaired_ == structure_->shape().blocks && !structure_->executor()->capturing()) return;
  current_->solve(structure_->shape(), verdicts_.data(), sides);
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
  } else if (may_repair_) {
    text << " is singular to working precision: even with row exchanges, row "
         << verdict::row_of(*first) << " has no sound pivot";
  } else {
    text << " is not safely positive definite: the pivot of row " << verdict::row_of(*first)
         << " fails the pivot test";
  }
  text << " (" << failed_ << " of " << verdicts_.size() << " blocks failed)";
  return text.str();
}

Factors& Factorisation::planned(Symmetry symmetry) {
  std::unique_ptr<Factors>& factors = symmetry == Symmetry::general ? general_ : symmetric_;
  if (!factors) {
    factors = backend_->make_factors(
        analysis::PlanCache::instance().plan_for(pattern_, symmetry, backend_->target), *structure_,
        precision_);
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

double* Factorisation::probe_room() {
  const BatchShape shape = structure_->shape();
  if (probe_.data() == nullptr) {
    probe_ = Buffer<double>(structure_->executor(), shape.length() + shape.blocks);
  }
  return probe_.data();
}

bool Factorisation::probes_every_setup() const {
  return structure_->shape().blocks <= kMostBlocksToProbe;
}

bool Factorisation::uses_implicit_diagonal(const MatrixView& a) const {
  return structure_->has_implicit_diagonal() && (a.implicit_diagonal != 0 || a.shift != 0);
}

std::size_t Factorisation::bytes() const {
  std::size_t total = verdicts_.bytes() + alarms_.bytes() + repairs_.bytes() + probe_.bytes() +
                      natural_exponents_.bytes() + (mirror_pairs_ ? mirror_pairs_->bytes() : 0);
  for (const Factors* factors : {general_.get(), symmetric_.get(), exchanged_.get()}) {
    if (factors != nullptr) total += factors->bytes();
  }
  return total;
}

}  // namespace sungpu
