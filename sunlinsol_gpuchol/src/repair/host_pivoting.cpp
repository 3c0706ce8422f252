#include "repair/host_pivoting.hpp"

#include <klu.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <new>
#include <numeric>
#include <utility>

#include "cpu/instruction_sets.hpp"
#include "repair/repaired_set.hpp"

namespace sungpu::repair {
namespace {

// A diagonal pivot is kept while it has this share of the largest, which limits the fill.
constexpr double kDiagonalPreference = 0.1;

// The rows of a triangular factor, diagonal included, in pivot order.
struct Rows {
  Rows(int n, int entries) : start(n + 1), index(entries), value(entries) {}

  template <class Visit>
  void for_each_off_diagonal(int k, const Visit& visit) const {
    for (int e = start[k]; e < start[k + 1]; ++e) {
      if (index[e] != k) visit(index[e], value[e]);
    }
  }
  double diagonal(int k) const {
    return value[std::find(&index[start[k]], index.data() + start[k + 1], k) - index.data()];
  }

  std::vector<int> start, index;
  std::vector<double> value;
};

// A(pivot_row, pivot_column) = lower upper, and `upper` has a unit diagonal.
struct RowFactors {
  int size() const { return static_cast<int>(pivot_row.size()); }

  Rows lower, upper;
  std::vector<int> pivot_row, pivot_column;
};

// For each pivot k, the sum of |l_kj u_jk| over j < k.
std::vector<double> subtracted_from_pivots(const RowFactors& f) {
  std::vector<std::vector<std::pair<int, double>>> upper_columns(f.size());
  for (int j = 0; j < f.size(); ++j) {
    f.upper.for_each_off_diagonal(j, [&](int k, double u) { upper_columns[k].emplace_back(j, u); });
  }
  std::vector<double> sums(f.size(), 0);
  std::vector<double> row(f.size(), 0);
  for (int k = 0; k < f.size(); ++k) {
    f.lower.for_each_off_diagonal(k, [&](int j, double l) { row[j] = l; });
    for (const auto& [j, u] : upper_columns[k]) sums[k] += std::fabs(row[j] * u);
    f.lower.for_each_off_diagonal(k, [&](int j, double) { row[j] = 0; });
  }
  return sums;
}

// Appends the arrays of a SparseLu.
void append_steps(const RowFactors& f, PivotedBlock& block) {
  struct Step {
    int level, pivot;
    const Rows* rows;
  };
  std::vector<Step> steps;
  std::vector<int> level_of(f.size());
  int levels = 0;
  const auto add_step = [&](const Rows& rows, int k, int level) {
    rows.for_each_off_diagonal(k, [&](int j, double) { level = std::max(level, level_of[j] + 1); });
    steps.push_back({level_of[k] = level, k, &rows});
    levels = std::max(levels, level + 1);
  };
  for (int k = 0; k < f.size(); ++k) add_step(f.lower, k, 0);
  for (int k = f.size() - 1, first_level = levels; k >= 0; --k) add_step(f.upper, k, first_level);
  std::stable_sort(steps.begin(), steps.end(), [](Step a, Step b) { return a.level < b.level; });

  std::vector<double> scale, term;
  std::vector<int> source(f.size()), target, term_start{0}, term_unknown,
      level_start(levels + 1, 0);
  for (int k = 0; k < f.size(); ++k) source[f.pivot_column[k]] = f.pivot_row[k];
  for (const auto& [level, pivot, rows] : steps) {
    scale.push_back(1 / rows->diagonal(pivot));
    target.push_back(f.pivot_column[pivot]);
    rows->for_each_off_diagonal(pivot, [&](int j, double value) {
      term.push_back(value);
      term_unknown.push_back(f.pivot_column[j]);
    });
    term_start.push_back(static_cast<int>(term.size()));
    ++level_start[level + 1];
  }
  std::partial_sum(level_start.begin(), level_start.end(), level_start.begin());
  for (const auto* part : {&scale, &term}) {
    block.reals.insert(block.reals.end(), part->begin(), part->end());
  }
  for (const auto* part : {&source, &target, &term_start, &term_unknown, &level_start}) {
    block.integers.insert(block.integers.end(), part->begin(), part->end());
  }
}

}  // namespace

// KLU takes columns, so it factors the transpose, and the columns that it returns are our rows.
class HostPivoting::Klu {
 public:
  explicit Klu(const Pattern& pattern)
      : n_(pattern.n), start_(pattern.row_start), index_(pattern.column) {
    klu_defaults(&common_);
    common_.btf = 0;
    common_.scale = 0;
    common_.tol = kDiagonalPreference;
    common_.halt_if_singular = 0;
  }
  Klu(const Klu&) = delete;
  Klu& operator=(const Klu&) = delete;
  ~Klu() {
    for (klu_symbolic*& symbolic : symbolic_) klu_free_symbolic(&symbolic, &common_);
  }

  // AMD counts on diagonal pivots. COLAMD bounds the fill of any, but at a higher level.
  RowFactors factor(double* values, bool mostly_diagonal) {
    common_.ordering = mostly_diagonal ? 0 : 1;
    klu_symbolic*& symbolic = symbolic_[common_.ordering];
    if (symbolic == nullptr)
      symbolic = checked(klu_analyze(n_, start_.data(), index_.data(), &common_));

    const auto release = [this](klu_numeric* numeric) { klu_free_numeric(&numeric, &common_); };
    const std::unique_ptr<klu_numeric, decltype(release)> numeric(
        checked(klu_factor(start_.data(), index_.data(), values, symbolic, &common_)), release);
    if (numeric->lnz > INT_MAX - numeric->unz) fail_for(KLU_TOO_LARGE);
    RowFactors f{
        {n_, numeric->unz}, {n_, numeric->lnz}, std::vector<int>(n_), std::vector<int>(n_)};
    klu_extract(numeric.get(), symbolic, f.upper.start.data(), f.upper.index.data(),
                f.upper.value.data(), f.lower.start.data(), f.lower.index.data(),
                f.lower.value.data(), nullptr, nullptr, nullptr, f.pivot_column.data(),
                f.pivot_row.data(), nullptr, nullptr, &common_);
    return f;
  }

 private:
  [[noreturn]] static void fail_for(int status) {
    if (status == KLU_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status == KLU_TOO_LARGE) {
      fail(Fault::no_memory,
           "a block needs row exchanges, and its factors would pass 2^31 entries");
    }
    fail(Fault::external, "KLU failed with status ", status);
  }

  template <class T>
  T* checked(T* result) const {
    if (result == nullptr) fail_for(common_.status);
    return result;
  }

  int n_;
  std::vector<int> start_, index_;
  klu_common common_{};
  std::array<klu_symbolic*, 2> symbolic_{};
};

HostPivoting::HostPivoting(std::shared_ptr<const Structure> structure)
    : structure_(std::move(structure)),
      columns_(structure_->pattern().n),
      klu_(std::make_unique<Klu>(structure_->pattern())) {
  const Pattern& pattern = structure_->pattern();
  for (int i = 0; i < pattern.n; ++i) {
    for (int e = pattern.row_start[i]; e < pattern.row_start[i + 1]; ++e)
      columns_[pattern.column[e]].emplace_back(i, e);
  }
}

HostPivoting::~HostPivoting() = default;

PivotedBlock HostPivoting::factor(const MatrixView& a, std::int64_t block) {
  const cpu::NoTraps no_traps;
  const PatternView pattern = structure_->pattern().host_view();
  const std::vector<double> slots = structure_->download_block(a, block);
  PivotedBlock result;
  result.reals.resize(reals_before_factors(pattern.n, pattern.entries()));
  result.integers.resize(integers_before_factors(pattern.n));
  const auto view = [&] {
    return RepairedBlock<Solo>(pattern, result.reals.data(), result.integers.data());
  };
  view().scaled.load(a.from(pattern, slots.data()), 0);
  view().scaled.scale(
      [&](int i, const auto& visit) {
        for (int e = pattern.row_start[i]; e < pattern.row_start[i + 1]; ++e) {
          visit(pattern.column[e], result.reals[e]);
        }
      },
      [&](int j, const auto& visit) {
        for (const auto& [i, e] : columns_[j]) visit(i, result.reals[e]);
      });

  // The largest entry of each scaled row is about 1.
  const auto weak = std::count_if(pattern.diagonal, pattern.diagonal + pattern.n, [&](int e) {
    return std::fabs(result.reals[e]) < kDiagonalPreference;
  });
  RowFactors f = klu_->factor(result.reals.data(), weak <= pattern.n / 10);
  const std::vector<double> subtracted = subtracted_from_pivots(f);
  Bid worst{-HUGE_VAL, 0};
  for (int k = 0; k < pattern.n; ++k) {
    const double quality = view().scaled.quality(f.lower.diagonal(k), subtracted[k], f.pivot_row[k],
                                                 f.pivot_column[k]);
    worst = worst.against({-quality, k});
  }
  result.verdict = verdict::bad_pivot(f.pivot_row[worst.index]);
  if (-worst.value * kMostCancellation < 1) return result;

  append_steps(f, result);
  const RepairedBlock<Solo> whole = view();
  if (whole.scaled.refinement_converges(whole.sparse_lu(), whole.work))
    result.verdict = verdict::kRepaired;
  result.column_exponent.assign(whole.scaled.column_exponent,
                                whole.scaled.column_exponent + pattern.n);
  result.pivot_row = std::move(f.pivot_row);
  result.pivot_column = std::move(f.pivot_column);
  return result;
}

}  // namespace sungpu::repair
