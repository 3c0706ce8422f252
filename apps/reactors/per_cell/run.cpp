#include "reactors/per_cell/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/cpu/parallel.hpp"
#include "reactors/common/faults.hpp"
#include "support/handles.hpp"

namespace sungpu::kinetics {
namespace {

// Passes the integrator's count of finished cells on to a Progress, which takes increments.
struct ProgressRelay {
  static int report(sunindextype finished, sunindextype /*cells*/, void* self) {
    auto& relay = *static_cast<ProgressRelay*>(self);
    return relay.stop.guard(1, [&] {
      relay.progress(static_cast<double>(finished - std::exchange(relay.reported, finished)));
      return 0;
    });
  }

  const Progress& progress;
  HeldException& stop;
  sunindextype reported = 0;
};

}  // namespace

Run::Run(const Model& model, double relative_tolerance, std::vector<double>& states,
         std::vector<double> tolerances, double end, std::vector<double> time_scales)
    : model_(model),
      relative_tolerance_(relative_tolerance),
      states_(states),
      tolerances_(std::move(tolerances)),
      end_(end),
      time_scales_(std::move(time_scales)),
      status_(tolerances_.size(), SUNGPU_CELL_CANCELLED),
      evaluations_(tolerances_.size()),
      reached_(tolerances_.size()) {
  for (std::size_t cell = 0; cell < status_.size() && first_states_.empty(); ++cell) {
    if (is_long(cell)) first_states_ = states;
  }
}

// Returns whether the cell may take steps so long that rounding breaks its balances.
bool Run::is_long(std::size_t cell) const { return end_ * time_scale(cell) > kLongStep; }

void Run::integrate(SUNGpuIntegrator integrator, SUNGpuPerCell arrays, const Progress& progress) {
  arrays.atol_scale = tolerances_.data();
  arrays.status = status_.data();
  arrays.evaluations = evaluations_.data();
  arrays.t_reached = reached_.data();
  ProgressRelay relay{progress, stop_};
  support::check(SUNGpuIntegrator_SetProgress(integrator, ProgressRelay::report, &relay));
  stop_.guard(1, [&] {
    const int code = SUNGpuIntegrator_Advance(integrator, static_cast<sunindextype>(status_.size()),
                                              states_.data(), 0, end_, &arrays);
    if (code != SUNGPU_CELLS_FAILED) support::check(code);
    return 0;
  });
  support::check(SUNGpuIntegrator_SetProgress(integrator, nullptr, nullptr));
  count_work(integrator);
}

void Run::count_work(SUNGpuIntegrator integrator) {
  SUNGpuStatistics counts{};
  support::check(SUNGpuIntegrator_GetStatistics(integrator, &counts));
  statistics_.factored_blocks = counts.factorisations;
  statistics_.repaired_blocks = counts.repairs;
  CellWork& work = statistics_.own_steps;
  work.cells = static_cast<std::int64_t>(status_.size());
  work.steps = counts.steps;
  work.rejected_steps = counts.rejected_steps;
  work.evaluations = counts.evaluations;
  work.jacobians = counts.jacobians;
  work.single_factorisations = counts.single_precision != 0 ? counts.factorisations : 0;
  work.colours = counts.colours;
  work.bytes = counts.bytes;
  if (!evaluations_.empty()) {
    work.most_evaluations = *std::max_element(evaluations_.begin(), evaluations_.end());
  }
}

std::string Run::fault(std::size_t cell) const {
  const std::size_t first = cell * model_.size.unknowns();
  const double* state = &states_[first];
  if (status_[cell] != 0) {
    // A failed cell keeps its last accepted state, which lies just before a rate turns negative.
    std::string cause = negative_rate(model_, state);
    if (!cause.empty()) return cause;
    return fmt::format("the integration stops at {:g} s: {}", reached_[cell] * time_scale(cell),
                       SUNGpuIntegrator_StatusText(status_[cell]));
  }
  std::string cause = unphysical_value(model_, state, relative_tolerance_, tolerances_[cell]);
  if (!cause.empty() || !is_long(cell)) return cause;
  return broken_balance(model_, &first_states_[first], state, relative_tolerance_);
}

// Reading every state on one thread would take a large share of a GPU's time for the integration.
std::optional<std::size_t> Run::first_fault() const {
  std::vector<char> faulty(status_.size());
  HeldException error;
  cpu::parallel_for(static_cast<std::int64_t>(faulty.size()), model_.size.unknowns(),
                    [&](std::int64_t cell) {
                      error.guard(1, [&] {
                        faulty[cell] = fault(cell).empty() ? 0 : 1;
                        return 0;
                      });
                    });
  error.rethrow();
  const auto found = std::find(faulty.begin(), faulty.end(), 1);
  if (found == faulty.end()) return std::nullopt;
  return found - faulty.begin();
}

}  // namespace sungpu::kinetics
