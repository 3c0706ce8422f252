#include "direct/caller/caller.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"
#include "direct/caller/failure_note.hpp"

namespace sungpu {
namespace {

constexpr std::size_t kMostIntegrators = 8;

// Whether the worst-block norm, the largest of the blocks' norms, can differ from SUNDIALS' average
// over all unknowns. The two are equal if there is only one block on one MPI rank.
bool differs_from_average(const BlockNorm& norm, N_Vector vector) {
  return norm.shape.blocks > 1 || is_distributed(vector);
}

}  // namespace

void Caller::lend_norm(const std::shared_ptr<BlockNorm>& norm, N_Vector model) {
  if (norm == norm_.lent.lock()) return;
  norm_ = {norm, norm_of(model).kept};
  kind_.reset();
  if (!can_take_norm(model) || !(norm_.kept || differs_from_average(*norm, model))) return;
  kind_.emplace(model);
  give_norm(model, norm_);
  norm_is_due_ = attached_;
}

void Caller::follow_norm(const std::shared_ptr<BlockNorm>& norm) {
  const std::shared_ptr<BlockNorm> before = norm_.lent.lock();
  if (norm == before) return;
  if (before && !before->enabled) norm->enabled = false;
  norm_.lent = norm;
  norm_is_due_ = attached_;
}

void Caller::set_a_times(void* memory, SUNATimesFn function) {
  attached_ = memory != nullptr;
  solves_mass_ = function == nullptr;
  announces_ = asked_for_type_ = false;
  last_x_ = last_b_ = nullptr;
  const std::optional<IntegratorMemory> integrator = IntegratorMemory::recognise(memory);
  if (!integrator) return;
  integrators_.erase(std::remove(integrators_.begin(), integrators_.end(), *integrator),
                     integrators_.end());
  if (integrators_.size() == kMostIntegrators) integrators_.erase(integrators_.begin());
  integrators_.push_back(*integrator);
  spread_norm_to(*integrator);
}

// KINSOL calls SetScalingVectors once, just before Initialize. That call is forgotten here.
// Otherwise it would seem to precede the next Solve, which would be mistaken for a Solve in an
// integrator's time step.
void Caller::initialize() noexcept {
  asked_for_type_ = false;
  weights_ = last_x_ = nullptr;
}

// Decides whether this Setup comes from an integrator, and whether a Newton iteration will test its
// solutions. CVODE, IDA and KINSOL always test them, and are recognised because they *announce* a
// Setup by calling GetType. ARKODE never announces one, and for a problem that is declared linear
// it may accept a single Newton step untested. So an integrator that never announces is trusted
// only after it has been seen to take the norm of a Solve's vector b, as a convergence test does.
Caller::SetupCall Caller::setup(bool is_newton_matrix) {
  const bool announced = std::exchange(asked_for_type_, false) && attached_ && !solves_mass_;
  const bool from_integrator = announced || (is_newton_matrix && attached_ && !solves_mass_);
  announces_ |= announced;
  weights_ = last_x_ = nullptr;
  if (from_integrator && std::exchange(norm_is_due_, false)) spread_norm();
  return {from_integrator, announced,
          from_integrator && (announces_ || (last_b_ != nullptr && has_taken_norm_of(last_b_)))};
}

bool Caller::solve(N_Vector x, N_Vector b) {
  asked_for_type_ = false;
  N_Vector weights = std::exchange(weights_, nullptr);
  if (weights == nullptr || !attached_ || solves_mass_ || b == nullptr) return false;

  if (integrators_.size() > 1 && last_x_ != nullptr && last_x_ != x) {
    fail(Fault::bad_block, "the last Setup was for another integrator that shares this solver");
  }
  last_x_ = x;
  require_norm(weights, b);
  watch_norms_of(last_b_ = b);
  return true;
}

// Makes sure that the integrator measures errors with the worst-block norm, and throws if it
// cannot. If `weights` lacks that norm, the integrator has cloned new vectors after its memory was
// last searched, as it does for sensitivities. The search is then repeated. `b` is given the norm
// directly: the nonlinear solver takes the norm of `b`, but `b` lies outside the memory that is
// searched.
void Caller::require_norm(N_Vector weights, N_Vector b) {
  const std::shared_ptr<BlockNorm> norm = norm_.lent.lock();
  if (!norm) return;
  const auto has_norm = [&](N_Vector vector) { return norm_of(vector).lent.lock() == norm; };
  if (kind_ && norm->enabled && !has_norm(weights) && can_take_norm(weights)) {
    kind_.emplace(weights);
    spread_norm();
  }
  require(!kind_ || !norm->enabled || norm_of(weights).get() != nullptr,
          "the integrator's vectors could not be given the worst-block norm, without which idle ",
          "blocks hide the errors of busy ones; make the solver before the integrator is ",
          "initialised, or ask for SUNDIALS' average with SUNGpuSparse_UseAverageNorm");
  if (!has_norm(b) && can_take_norm(b)) give_norm(b, {norm, norm_of(weights).kept});
}

void Caller::spread_norm() {
  for (const IntegratorMemory& integrator : integrators_) spread_norm_to(integrator);
}

void Caller::spread_norm_to(const IntegratorMemory& integrator) {
  const std::shared_ptr<BlockNorm> lent = norm_.lent.lock();
  if (!kind_ || !lent || !(lent->enabled || norm_.kept)) return;
  for (N_Vector vector : integrator.vectors(*kind_)) {
    if (can_take_norm(vector)) give_norm(vector, norm_);
  }
  name_blocks_in_failures(kind_->context);
}

}  // namespace sungpu
