#include "direct/factorisation.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace sungpu {

Factorisation::Factorisation(const std::shared_ptr<const Structure>& structure)
    : batch_(structure),
      outcome_(structure),
      repairs_(structure),
      method_choice_(structure->pattern()),
      exchanges_(structure, batch_.target()) {}

void Factorisation::reserve(SUNGpuCholMethod method) {
  batch_.reserve(method_choice_.first_method(method));
  if (method == SUNGPUCHOL_AUTO) batch_.reserve(SUNGPUCHOL_LU);
}

void Factorisation::factor(const MatrixView& a, Request request, Weights weights) {
  request_ = request;
  weights_ = weights;
  batch_.expect_setups(request.expected_setups);
  exchanges_.set_target(batch_.target());
  captured_ ? factor_as_captured(a) : factor_in_best_precision(a);
  repair(a);
}

void Factorisation::factor_in_best_precision(const MatrixView& a) {
  batch_.set_precision(precision_fallback_.first_precision(request_.precision));
  factor_by_best_method(a);
  if (needs_full_precision()) {
    precision_fallback_.note_failure();
    batch_.set_precision(Precision::full);
    factor_by_best_method(a);
  } else if (batch_.precision() == Precision::single) {
    precision_fallback_.note_success();
  }
}

void Factorisation::factor_by_best_method(const MatrixView& a) {
  if (request_.method == SUNGPUCHOL_AUTO || request_.method == SUNGPUCHOL_LU) {
    if (exchanges_.is_needed_at_once(a) && try_exchanges(a, 0, {blocks(), blocks()})) return;
    if (exchanges_.replaces_ordinary_plan()) return factor_by_lu(a);
  }
  if (method_choice_.doubts_symmetry(request_.method)) {
    // If earlier Setups used LU, this one probably will too. LU is then queued together with the
    // symmetry test, so that the host waits for the device once instead of twice.
    const bool expects_lu = batch_.has_planned_lu() || exchanges_.factors() != nullptr;
    batch_.test_symmetry(a);
    const BatchFlags flags = expects_lu ? run_lu(a) : batch_.take_flags();
    if (flags.unsymmetric != 0) return expects_lu ? adapt_exchanges(a) : factor_by_lu(a);
  }

  const SUNGpuCholMethod method = method_choice_.first_method(request_.method);
  if (method != SUNGPUCHOL_LU) {
    const bool is_symmetric = run(batch_.planned(method), a, method).unsymmetric == 0;
    if (!method_choice_.falls_back_to_lu(request_.method, is_symmetric, outcome_.rejections())) {
      return;
    }
  }
  factor_by_lu(a);
}

void Factorisation::factor_by_lu(const MatrixView& a) {
  run_lu(a);
  adapt_exchanges(a);
}

// Factors with the kernels that a CUDA graph has captured. Where a normal Setup would switch to
// other kernels, this one marks the affected blocks as rejected, so that repair() factors them with
// exchanges.
void Factorisation::factor_as_captured(const MatrixView& a) {
  run(*factors_, a, method_);
  if (factors_ == exchanges_.factors() && !exchanges_.can_serve(a)) {
    std::vector<int> statuses = outcome_.statuses();
    std::replace_if(
        statuses.begin(), statuses.end(),
        [](int status) { return status != block_status::kNotFinite; }, block_status::kRejected);
    outcome_.set_suspects(suspects_among(statuses));
  } else if (request_.method == SUNGPUCHOL_AUTO) {
    std::vector<Suspect> suspects = outcome_.suspects();
    for (Suspect& suspect : suspects) {
      if (block_status::is_unsymmetric(suspect.status)) suspect.status = block_status::kRejected;
    }
    outcome_.set_suspects(std::move(suspects));
  }
}

// Runs after an LU factorisation, and acts only if most blocks were rejected. If a plan with row
// exchanges was in use, it is dropped and the batch is factored without it. If most blocks are
// still rejected, a new plan may be made from the pivots of one rejected block, and the batch is
// factored with that plan.
void Factorisation::adapt_exchanges(const MatrixView& a) {
  if (exchanges_.drop_if_harmful(outcome_.rejections())) run_lu(a);
  const Rejections before = outcome_.rejections();
  if (needs_full_precision() || !exchanges_.is_attempt_due(a, before)) return;
  const int sample = outcome_.blocks_to_repair()[before.count / 2];
  std::vector<Suspect> suspects_before = outcome_.suspects();
  if (try_exchanges(a, sample, before)) return;

  // No new plan has helped. The factors that were computed without exchanges are still intact, so
  // only their statuses must be restored.
  factors_ = &batch_.planned(SUNGPUCHOL_LU);
  outcome_.set_suspects(std::move(suspects_before));
  batch_.statuses().upload(outcome_.statuses().data());
}

// Factors the batch with one new plan after another, and returns true as soon as one has helped.
bool Factorisation::try_exchanges(const MatrixView& a, int sample, Rejections before) {
  constexpr std::array kInTurn{Pivots::delayed, Pivots::matched, Pivots::pivoted};
  const bool helped = std::any_of(kInTurn.begin(), kInTurn.end(), [&](Pivots pivots) {
    if (!exchanges_.plan_from(a, sample, request_.for_newton, pivots)) return false;
    run_lu(a);
    return exchanges_.keep_if_helpful(before, outcome_.rejections());
  });
  if (helped) batch_.release_planned_lu();
  return helped;
}

void Factorisation::repair(const MatrixView& a) {
  const std::vector<int> rejected = outcome_.blocks_to_repair();
  repairs_.factor(a, rejected, request_.for_newton, batch_.report());
  if (!rejected.empty()) outcome_.await_repairs(batch_);
  const std::vector<Suspect>& suspects = outcome_.suspects();
  failed_ = static_cast<int>(std::count_if(
      suspects.begin(), suspects.end(), [](Suspect s) { return block_status::failed(s.status); }));
  repaired_ = static_cast<int>(suspects.size()) - failed_;
}

BatchFlags Factorisation::run_lu(const MatrixView& a) {
  Factors* exchanged = exchanges_.factors_for(a);
  return run(exchanged != nullptr ? *exchanged : batch_.planned(SUNGPUCHOL_LU), a, SUNGPUCHOL_LU);
}

// Factors the batch, waits for it, and leaves the blocks' statuses in outcome_.
BatchFlags Factorisation::run(Factors& factors, const MatrixView& a, SUNGpuCholMethod method) {
  factors_ = &factors;
  method_ = method;
  const BatchFlags flags =
      batch_.factor_and_wait(factors, a, method, request_.for_newton, weights_);
  outcome_.examine(flags, batch_, a, factors, method, request_.method);
  return flags;
}

bool Factorisation::needs_full_precision() const {
  return PrecisionFallback::is_needed(factors_->precision(), outcome_.rejections());
}

// repairs_ solves only for the repaired blocks, and batch_ only for the others. Neither overwrites
// a part of b that the other must still read, so x may be the same vector as b.
void Factorisation::solve(const RightHandSides& sides) {
  const bool capturing = batch_.structure().executor()->capturing();
  captured_ |= capturing;
  repairs_.solve(batch_.statuses().data(), sides, capturing, [&] {
    if (repaired_ < blocks() || capturing) batch_.solve(*factors_, sides);
  });
}

bool Factorisation::can_follow(Request request) const {
  return !captured_ ||
         (request.method == request_.method && request.precision == request_.precision);
}

void Factorisation::fail_all_blocks() {
  const std::vector<int> statuses(blocks(), block_status::kNotFinite);
  outcome_.set_suspects(suspects_among(statuses));
  batch_.statuses().upload(statuses.data());
}

std::string Factorisation::kernel_name() const {
  return std::string(factors_->kernel_name) +
         (factors_ == exchanges_.factors() ? ", rows exchanged" : "");
}

std::string Factorisation::describe_failure() const {
  return outcome_.describe_first_failure() + " (" + std::to_string(failed_) + " of " +
         std::to_string(blocks()) + " blocks failed)";
}

std::size_t Factorisation::bytes() const {
  return batch_.bytes() + outcome_.bytes() + repairs_.bytes() + exchanges_.bytes();
}

}  // namespace sungpu
