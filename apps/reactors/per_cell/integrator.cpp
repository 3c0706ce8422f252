#include "reactors/per_cell/integrator.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "core/tasks/for_each.hpp"
#include "reactors/common/tolerances.hpp"
#include "reactors/per_cell/ignition_event.hpp"

namespace sungpu::kinetics {
namespace {

using support::check;

SUNGpuMethod library_method(Method method) {
  switch (method) {
    case Method::rodas3: return SUNGPU_RODAS3;
    case Method::rodas4: return SUNGPU_RODAS4;
    case Method::rodas5p: return SUNGPU_RODAS5P;
    default: return SUNGPU_BDF;
  }
}

// Returns the times of a curve's samples, as fractions of a case's duration.
std::vector<double> sample_times(int samples) {
  std::vector<double> times(samples);
  for (int k = 0; k < samples; ++k) times[k] = (k + 1.0) / samples;
  return times;
}

}  // namespace

PerCellIntegrator::PerCellIntegrator(const Chemistry& chemistry, const Settings& settings)
    : chemistry_(chemistry),
      settings_(settings),
      executor_(make_executor(memory_type(chemistry.space()), nullptr, nullptr)),
      callbacks_(chemistry),
      integrator_(callbacks_.make_integrator(context_.get(), settings.difference_jacobian)) {
  const Model& model = chemistry.model();
  check(SUNGpuIntegrator_SetMethod(handle(), library_method(settings.method)));
  check(SUNGpuIntegrator_SetPrecision(handle(), settings.precision));
  check(SUNGpuIntegrator_SetArrayMemory(handle(), SUNMEMTYPE_HOST));
  check(SUNGpuIntegrator_SetMemoryLimit(handle(), static_cast<std::size_t>(settings.memory_limit)
                                                      << 20));
  std::vector<int> is_temperature(model.size.unknowns());
  is_temperature.back() = 1;
  check(SUNGpuIntegrator_SetEventUnknowns(handle(), is_temperature.data()));
  // Each cell's absolute tolerance is passed as its factor on this one.
  check(SUNGpuIntegrator_SetScalarTolerances(handle(), settings.relative_tolerance, 1));
}

int PerCellIntegrator::ignition_event(const SUNGpuWork* work, void* self) {
  const auto& own = static_cast<const IgnitionCallbacks&>(*static_cast<const Callbacks*>(self));
  return guarded("the test for ignition", kSolverCodes, [&] {
    const IgnitionEvent task{*work, own.chemistry.model().size.temperature(), own.thresholds.data(),
                             own.rises.data()};
    for_each_index(own.chemistry.space(), SUNGpuWork_Stream(work), SUNGpuWork_MaxItems(work), 1,
                   task);
  });
}

void PerCellIntegrator::set_traces(const std::vector<double>& states,
                                   const std::vector<double>& tolerances) {
  const Model& model = chemistry_.model();
  if (!model.has_depleting_factors || states.empty()) return;
  traces_ = buffer_of(executor_, trace_concentrations(model, states, tolerances));
  callbacks_.data.trace = traces_.data();
}

Run PerCellIntegrator::prepare_flow_step(std::vector<double>& states, double duration) {
  const Model& model = chemistry_.model();
  std::vector<double> tolerances = settings_.absolute_tolerance
                                       ? std::vector<double>(states.size() / model.size.unknowns(),
                                                             *settings_.absolute_tolerance)
                                       : flow_tolerances(model, states, duration);
  set_traces(states, tolerances);
  callbacks_.data.time_scale = nullptr;
  limit_jacobian_reuse(handle(), model, duration > kShortDuration);
  check(SUNGpuIntegrator_SetEvents(handle(), 0, nullptr, nullptr, 1));
  check(SUNGpuIntegrator_SetOutputTimes(handle(), 0, nullptr));
  return {model, settings_.relative_tolerance, states, std::move(tolerances), duration};
}

Statistics PerCellIntegrator::advance(std::vector<double>& states, double duration,
                                      const Progress& progress) {
  Run run = prepare_flow_step(states, duration);
  run.integrate(handle(), {}, progress);
  run.rethrow();
  if (const auto cell = run.first_fault()) throw CellError(*cell, run.fault(*cell));
  return run.statistics();
}

Ignitions PerCellIntegrator::advance_each(std::vector<double>& states, double duration,
                                          const Progress& progress) {
  Run run = prepare_flow_step(states, duration);
  run.integrate(handle(), {}, progress);
  run.rethrow();
  Ignitions result{std::vector<Outcome>(states.size() / chemistry_.model().size.unknowns()),
                   run.statistics()};
  for (std::size_t cell = 0; cell < result.outcomes.size(); ++cell) {
    result.outcomes[cell].error = run.fault(cell);
    result.outcomes[cell].evaluations = run.evaluations(cell);
  }
  return result;
}

Ignitions PerCellIntegrator::ignite(const std::vector<Case>& cases, int curve_samples,
                                    const Progress& progress) {
  // The integrator returns the whole state for every sample of a curve, so many cases are taken in
  // parts, each of which gives at most this many values.
  constexpr std::size_t kMostValues = 1 << 25;
  const std::size_t each =
      std::size_t{1} * chemistry_.model().size.unknowns() * (curve_samples + 1);
  const std::size_t at_once = std::max<std::size_t>(kMostValues / each, 1);

  Ignitions result;
  result.outcomes.resize(cases.size());
  for (Outcome& outcome : result.outcomes) outcome.abandoned = true;
  const auto stop = [&](const char* cause) {
    for (Outcome& outcome : result.outcomes) {
      if (outcome.abandoned) outcome.error = cause;
    }
  };
  try {
    for (std::size_t first = 0; first < cases.size(); first += at_once) {
      ignite_part(cases, first, std::min(first + at_once, cases.size()), curve_samples, progress,
                  result);
    }
  } catch (const std::bad_alloc&) {
    stop("out of memory");
  } catch (const std::exception& error) {
    stop(error.what());
  }
  return result;
}

// Integrates cases `first` to `end` - 1, and replaces the outcome of each that is not cancelled.
// Time runs from 0 to 1 for every case, so that all cases can share the times of their samples.
void PerCellIntegrator::ignite_part(const std::vector<Case>& cases, std::size_t first,
                                    std::size_t end, int curve_samples, const Progress& progress,
                                    Ignitions& result) {
  const Model& model = chemistry_.model();
  const std::size_t n = model.size.unknowns();
  std::vector<double> states, durations, thresholds;
  std::vector<SteepestRise> rises;
  for (std::size_t k = first; k < end; ++k) {
    const std::vector<double> state = cases[k].state(model.size);
    states.insert(states.end(), state.begin(), state.end());
    durations.push_back(cases[k].end_time);
    thresholds.push_back(cases[k].temperature + kIgnitionRise);
    rises.emplace_back(cases[k].temperature);
  }
  std::vector<double> tolerances =
      settings_.absolute_tolerance ? std::vector<double>(end - first, *settings_.absolute_tolerance)
                                   : ignition_tolerances(model, states, durations);
  set_traces(states, tolerances);
  callbacks_.time_scales = buffer_of(executor_, durations);
  callbacks_.data.time_scale = callbacks_.time_scales.data();
  callbacks_.thresholds = buffer_of(executor_, thresholds);
  callbacks_.rises = buffer_of(executor_, rises);
  limit_jacobian_reuse(handle(), model, /*long_steps=*/true);
  const SUNGpuEvent ignition{/*direction=*/1, /*terminal=*/SUNFALSE};
  check(SUNGpuIntegrator_SetEvents(handle(), 1, &ignition, ignition_event, 1));
  check(
      SUNGpuIntegrator_SetOutputTimes(handle(), curve_samples, sample_times(curve_samples).data()));

  std::vector<double> crossings(end - first), samples(states.size() * curve_samples);
  SUNGpuPerCell arrays{};
  arrays.event_times = crossings.data();
  if (curve_samples > 0) arrays.outputs = samples.data();
  Run run(model, settings_.relative_tolerance, states, std::move(tolerances), 1, durations);
  run.integrate(handle(), arrays, progress);

  callbacks_.rises.download(rises.data());
  result.statistics += run.statistics();
  for (std::size_t cell = 0; cell < end - first; ++cell) {
    if (run.is_cancelled(cell)) continue;
    Outcome& outcome = result.outcomes[first + cell];
    outcome.abandoned = false;
    outcome.error = run.fault(cell);
    if (!outcome.error.empty()) continue;
    outcome.ignition_delay = crossings[cell] * durations[cell];
    outcome.steepest_rise = rises[cell].time() * durations[cell];
    outcome.final_temperature = states[(cell + 1) * n - 1];
    for (int k = 1; k <= curve_samples; ++k) {
      outcome.curve.push_back(samples[(cell * curve_samples + k) * n - 1]);
    }
  }
  run.rethrow();
}

void PerCellIntegrator::warm_up() {
  if (chemistry_.space() == MemorySpace::host) return;
  const Case artificial = artificial_case(chemistry_.model().size.species);
  ignite({artificial}, 0, ignore_progress);
  std::vector<double> state = artificial.state(chemistry_.model().size);
  try {
    advance(state, artificial.end_time, ignore_progress);
  } catch (const IntegrationError&) {
    // The error is ignored: this cell is artificial, so the user's cells may still succeed.
    return;
  }
}

}  // namespace sungpu::kinetics
