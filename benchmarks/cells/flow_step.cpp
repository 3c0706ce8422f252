#include "flow_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "reactors/common/tolerances.hpp"
#include "reactors/integrators.hpp"
#include "support/stopwatch.hpp"

namespace bench {
namespace {

kinetics::Settings cvode_alone(double relative_tolerance) {
  kinetics::Settings settings = settings_at(kinetics::Method::cvode, relative_tolerance);
  settings.batch_size = 1;
  settings.group_cells = false;
  return settings;
}

}  // namespace

kinetics::Settings settings_at(kinetics::Method method, double relative_tolerance) {
  kinetics::Settings settings;
  settings.method = method;
  settings.relative_tolerance = relative_tolerance;
  settings.absolute_tolerance =
      kinetics::kDenseGasTolerance * (relative_tolerance / kDefaultTolerance);
  return settings;
}

FlowStep::FlowStep(const kinetics::Chemistry& host, std::vector<double> states, double duration,
                   std::size_t sample)
    : host_(host),
      unknowns_(host.model().size.unknowns()),
      states_(std::move(states)),
      duration_(duration),
      sample_(states_.data(), states_.data() + std::min(sample * unknowns_, states_.size())),
      reference_(sample_) {
  kinetics::make_integrator(host, cvode_alone(1e-11))
      ->advance(reference_, duration, kinetics::ignore_progress);
}

Measurement FlowStep::measure(const kinetics::Chemistry& chemistry,
                              const kinetics::Settings& settings, int repeats) const {
  return run(chemistry, settings, states_, repeats);
}

Measurement FlowStep::measure_cvode_alone(double relative_tolerance) const {
  return run(host_, cvode_alone(relative_tolerance), sample_, 1);
}

double FlowStep::sample_evaluations(const kinetics::Chemistry& chemistry,
                                    const kinetics::Settings& settings) const {
  return run(chemistry, settings, sample_, 1).evaluations;
}

Measurement FlowStep::run(const kinetics::Chemistry& chemistry, const kinetics::Settings& settings,
                          const std::vector<double>& start, int repeats) const {
  const std::size_t count = start.size() / unknowns_;
  const auto cells = static_cast<double>(count);
  Measurement result{settings};
  std::vector<double> states;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto integrator = kinetics::make_integrator(chemistry, settings);
    integrator->warm_up();
    states = start;
    const auto began = std::chrono::steady_clock::now();
    const kinetics::Statistics work =
        integrator->advance(states, duration_, kinetics::ignore_progress);
    result.cells_per_second =
        std::max(result.cells_per_second, cells / support::seconds_since(began));
    result.evaluations =
        static_cast<double>(work.own_steps.evaluations + work.cell_evaluations) / cells;
  }
  judge(states, result);
  return result;
}

void FlowStep::judge(const std::vector<double>& states, Measurement& result) const {
  std::vector<double> errors(reference_.size() / unknowns_);
  for (std::size_t k = 0; k < reference_.size(); ++k) {
    const double tolerance =
        kinetics::kDenseGasTolerance + kDefaultTolerance * std::abs(reference_[k]);
    errors[k / unknowns_] += std::pow((states[k] - reference_[k]) / tolerance, 2);
  }
  for (double& error : errors) error = std::sqrt(error / static_cast<double>(unknowns_));
  std::sort(errors.begin(), errors.end());
  result.median_error = errors[errors.size() / 2];
  result.high_error = errors[errors.size() * 99 / 100];

  // The reference's own error is about 1e-4 in these units, so the bound stops falling near there.
  const double asked = std::max(result.settings.relative_tolerance / kDefaultTolerance, 1e-4);
  if (!(result.median_error <= 100 * asked)) {
    throw std::runtime_error(fmt::format("the median error at --rtol {:g} is {:g} tolerances",
                                         result.settings.relative_tolerance,
                                         result.median_error / asked));
  }
}

}  // namespace bench
