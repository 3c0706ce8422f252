// Checks a user's Jacobian against finite differences.
//
// No single step length suits a whole column. A short step may lose one entry in rounding, and a
// long step may be spoiled by the curvature of another. So each entry is estimated at several
// steps, and each estimate gets an uncertainty. The user's value is compared with the most certain
// estimate. Unknowns are perturbed one at a time, rather than in groups that rely on the pattern,
// so that entries outside the pattern are seen too.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "jacobian/sampler.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {
namespace {

using Limits = std::numeric_limits<double>;

// A finite-difference step is kStep times the larger of the unknown's size and a floor. A floor is
// either a fraction of the block's largest unknown or an absolute number, and each of kStepFloors
// is tried in turn. The last, an absolute floor of 1, is for a function such as exp(y) - 1, whose
// scale is 1 however small the state is.
struct StepFloor {
  double of_largest_in_block, absolute;
};
constexpr double kStep = 1e-6;
constexpr std::array<StepFloor, 5> kStepFloors{{{0, 0}, {1e-12, 0}, {1e-6, 0}, {1, 0}, {0, 1}}};

// An estimate takes a row's values at steps of 0, h, 2h and 3h.
constexpr int kPoints = 4;

struct Estimate {
  // The estimate is of second order. Its distance from the first-order quotient usually bounds its
  // error, but vanishes at a point of inflection, so its distance from the third-order quotient is
  // added. The uncertainty is four times that sum, which also covers a discontinuity between the
  // points, plus an allowance for rounding.
  static Estimate from(const std::array<double, kPoints>& f, double h, double size_of_terms) {
    const double first = f[1] - f[0];
    const double second = (f[2] - f[1]) - first;
    const double third = (f[3] - f[0]) - 3 * (f[2] - f[1]);
    const double truncation = std::abs(second) / 2 + std::abs(third) / 3;
    const double rounding = 100 * Limits::epsilon() * size_of_terms + Limits::min();
    return {(first - second / 2) / h, (4 * truncation + rounding) / std::abs(h)};
  }

  bool exists() const { return std::isfinite(value) && std::isfinite(uncertainty); }

  // Returns the relative uncertainty, but at least 1e-3, so that all estimates which are more
  // certain than that count as equally good.
  double blur() const { return std::max(1e-3, uncertainty / std::abs(value)); }

  double error_of(double given) const {
    if (!std::isfinite(given)) return Limits::infinity();
    const double excess = std::abs(given - value) - uncertainty;
    return excess > 0 ? excess / std::max(std::abs(given), std::abs(value)) : 0;
  }

  // Whether this estimate is better than `other`. The smaller relative uncertainty wins. If both
  // estimates are zero, their relative uncertainties are infinite, so the smaller absolute
  // uncertainty wins. In any other tie, the estimate nearer to the user's value `given` wins,
  // because equally good estimates can differ only through a kink or undetected rounding.
  bool supersedes(const Estimate& other, double given) const {
    if (!exists()) return false;
    if (blur() != other.blur()) return blur() < other.blur();
    return std::isinf(blur()) ? uncertainty < other.uncertainty
                              : error_of(given) < other.error_of(given);
  }

  double value = 0, uncertainty = Limits::infinity();
};

class Check {
 public:
  // `base` is the function's value at the state sampler.start(), and `j` holds the user's Jacobian
  // at that state.
  Check(Sampler& sampler, const std::vector<double>& base, const Matrix& j, double cj)
      : sampler_(sampler),
        base_(base),
        cj_(cj),
        shape_(j.structure()->shape()),
        values_(std::size_t{1} * shape_.blocks * j.structure()->pattern().slots()),
        given_(j.view().from(j.structure()->pattern().host_view(), values_.data())),
        block_sizes_(block_sizes(shape_, sampler.start().y)) {
    j.get_values(values_.data());
    size_terms();
  }

  SUNGpuJacEntry worst_entry() {
    SUNGpuJacEntry worst{-1, 0, 0, 0, 0, 0, SUNFALSE};
    int unseen = -1;
    for (int j = 0; j < shape_.n; ++j) {
      const std::vector<int> entries = entries_of_column(j);
      const std::vector<Estimate> estimates = estimate_column(j, entries);
      for (int block = 0; block < shape_.blocks; ++block) {
        for (int i = 0; i < shape_.n; ++i) {
          const Estimate& estimate = estimates[shape_.at(block, i)];
          if (!estimate.exists()) unseen = j;
          const double value = given(block, entries[i]);
          const double error = estimate.error_of(value);
          if (error <= worst.error) continue;
          const bool stored = entries[i] >= 0 && given_.pattern.stored(entries[i]);
          worst = {error, block, i, j, value, estimate.value, stored ? SUNTRUE : SUNFALSE};
        }
      }
    }
    require(unseen < 0, sampler_.name(), " fails or is not finite whenever unknown ", unseen,
            " moves away from zero");
    return worst;
  }

 private:
  using Samples = std::array<std::vector<double>, kPoints>;

  double given(int block, int entry) const { return entry < 0 ? 0 : given_.value(block, entry); }

  std::vector<int> entries_of_column(int j) const {
    std::vector<int> entries(shape_.n);
    for (int i = 0; i < shape_.n; ++i) entries[i] = given_.pattern.find(i, j);
    return entries;
  }

  // Estimates the total size of the terms that each row of the function sums. A row's rounding
  // errors are proportional to that size, even if the terms cancel. Each term is about as large as
  // J_ij y_j.
  void size_terms() {
    const PatternView& pattern = given_.pattern;
    size_of_terms_.resize(base_.size());
    for (int block = 0; block < shape_.blocks; ++block) {
      for (int i = 0; i < shape_.n; ++i) {
        double size = std::abs(base_[shape_.at(block, i)]);
        for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
          const double y = sampler_.start().y[shape_.at(block, pattern.column[entry])];
          const double term = std::abs(given(block, entry) * y);
          if (std::isfinite(term)) size += term;
        }
        size_of_terms_[shape_.at(block, i)] = size;
      }
    }
  }

  // Returns the finite-difference step of unknown j in each block. Each step points away from zero,
  // because functions often have a kink at zero.
  std::vector<double> steps_of_column(int j, StepFloor floor) const {
    std::vector<double> steps(shape_.blocks);
    for (int block = 0; block < shape_.blocks; ++block) {
      const double y = sampler_.start().y[shape_.at(block, j)];
      const double length = kStep * std::max({std::abs(y), floor.absolute,
                                              floor.of_largest_in_block * block_sizes_[block]});
      steps[block] = (y + (y < 0 ? -length : length)) - y;
    }
    return steps;
  }

  // Fills all but the first of the function's values, at multiples of the steps in unknown j.
  bool evaluate(int j, const std::vector<double>& steps, Samples& samples) {
    for (int times = 1; times < kPoints; ++times) {
      State state = sampler_.start();
      for (int block = 0; block < shape_.blocks; ++block) {
        const std::int64_t k = shape_.at(block, j);
        state.y[k] += times * steps[block];
        if (!state.slope.empty()) state.slope[k] += cj_ * times * steps[block];
      }
      if (!sampler_.evaluate(state, samples[times])) return false;
    }
    return true;
  }

  std::vector<Estimate> estimate_column(int j, const std::vector<int>& entries) {
    std::vector<Estimate> best(base_.size());
    Samples f{base_};
    for (const StepFloor floor : kStepFloors) {
      const std::vector<double> steps = steps_of_column(j, floor);
      if (!evaluate(j, steps, f)) continue;
      for (int block = 0; block < shape_.blocks; ++block) {
        if (steps[block] == 0) continue;
        for (int i = 0; i < shape_.n; ++i) {
          const std::int64_t k = shape_.at(block, i);
          const auto estimate =
              Estimate::from({f[0][k], f[1][k], f[2][k], f[3][k]}, steps[block], size_of_terms_[k]);
          if (estimate.supersedes(best[k], given(block, entries[i]))) best[k] = estimate;
        }
      }
    }
    return best;
  }

  Sampler& sampler_;
  const std::vector<double>& base_;
  double cj_;
  BatchShape shape_;
  std::vector<double> values_;
  MatrixView given_;  // the user's Jacobian, as a view of the host's copy in values_
  std::vector<double> block_sizes_, size_of_terms_;
};

// Returns the entry in which the user's Jacobian is furthest from finite differences. fill(sampler,
// tmp1, tmp2, tmp3) must call the user's Jacobian function with the vectors of the sampler's last
// evaluation.
template <class Fill>
SUNGpuJacEntry check(SUNMatrix J, UserFunction function, double t, double cj, N_Vector y,
                     N_Vector slope, void* user_data, const Fill& fill) {
  Matrix& matrix = matrix_of(J, "J");
  const Structure& structure = *matrix.structure();
  structure.require_square("a Jacobian");
  require(std::isfinite(cj), "cj must be finite, not ", cj);
  Sampler sampler(function, t, y, slope, user_data, structure.shape(), structure.executor());
  std::vector<double> base;
  require(sampler.evaluate(sampler.start(), base), sampler.name(), " fails at y");

  const std::array scratch{clone_of(y), clone_of(y), clone_of(y)};
  on_all_ranks(y, [&] { require_finite(structure.shape(), base, sampler.name()); });
  on_all_ranks(y, [&] {
    matrix.zero();
    const int flag = fill(sampler, scratch[0].get(), scratch[1].get(), scratch[2].get());
    if (flag != 0) fail(Fault::external, "jac returned ", flag);
  });
  SUNGpuJacEntry worst{};
  on_all_ranks(y, [&] { worst = Check(sampler, base, matrix, cj).worst_entry(); });
  return worst;
}

}  // namespace
}  // namespace sungpu

using namespace sungpu;

int SUNGpuJac_Check(SUNMatrix J, SUNGpuJacFn jac, SUNGpuJacRhsFn f, sunrealtype t, N_Vector y,
                    void* user_data, SUNGpuJacEntry* worst) {
  return guarded(__func__, kSolverCodes, [&] {
    non_null(jac, "jac");
    SUNGpuJacEntry& result = *non_null(worst, "worst");
    result = check(J, {f}, t, 0, y, nullptr, user_data, [&](const Sampler& at, auto... scratch) {
      return jac(t, at.y(), at.result(), J, user_data, scratch...);
    });
  });
}

int SUNGpuJac_CheckDAE(SUNMatrix J, SUNGpuJacDAEFn jac, SUNGpuJacResFn res, sunrealtype t,
                       sunrealtype cj, N_Vector y, N_Vector yp, void* user_data,
                       SUNGpuJacEntry* worst) {
  return guarded(__func__, kSolverCodes, [&] {
    non_null(jac, "jac");
    SUNGpuJacEntry& result = *non_null(worst, "worst");
    result =
        check(J, {nullptr, res}, t, cj, y, yp, user_data, [&](const Sampler& at, auto... scratch) {
          return jac(t, cj, at.y(), at.slope(), at.result(), J, user_data, scratch...);
        });
  });
}
