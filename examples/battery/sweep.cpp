#include "battery/sweep.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace battery {
namespace {

using sungpu::MemorySpace;
using support::check;

template <class T>
sungpu::Buffer<T> copy_to(MemorySpace space, const std::vector<T>& values) {
  return sungpu::buffer_of(sungpu::make_executor(sungpu::memory_type(space), nullptr, nullptr),
                           values);
}

Callbacks callbacks_for(MemorySpace space) {
  if (space == MemorySpace::host) return cpu_callbacks();
  if constexpr (SUPPORT_HAVE_DEVICE) return cuda_callbacks();
  throw std::runtime_error(support::why_no_device());
}

// The mass matrix holds a 1 for each differential equation, and nothing for an algebraic one.
void set_mass_matrix(SUNGpuIntegrator integrator, const Model& model) {
  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind;
  for (int i = 0; i < model.unknowns(); ++i) {
    if (model.mass[i] != 0) colind.push_back(i);
    rowptr.push_back(static_cast<sunindextype>(colind.size()));
  }
  const std::vector<double> ones(colind.size(), 1);
  check(SUNGpuIntegrator_SetMassMatrix(integrator, rowptr.data(), colind.data(), ones.data()));
}

[[noreturn]] void report_failure(double current, const char* cause) {
  throw std::runtime_error(
      fmt::format("the cell at {:g} C failed: {}", current / kCapacity, cause));
}

}  // namespace

Sweep::Sweep(MemorySpace space, const Model& model, std::vector<double> currents,
             SUNGpuMethod method, Tolerances tolerances)
    : model_(model),
      currents_(std::move(currents)),
      callback_currents_(copy_to(space, currents_)),
      callback_rowptr_(copy_to(space, model.rowptr)),
      callback_data_{&model, callback_currents_.data(), callback_rowptr_.data()} {
  const Callbacks callbacks = callbacks_for(space);
  integrator_ = support::own(SUNGpuIntegrator_Create(
      model.unknowns(), model.rowptr.data(), model.colind.data(), callbacks.rates,
      callbacks.jacobian, &callback_data_, sungpu::memory_type(space), context_.get()));

  const SUNGpuEvent cut_off{/*direction=*/-1, /*terminal=*/SUNTRUE};
  set_mass_matrix(integrator(), model);
  check(SUNGpuIntegrator_SetEvents(integrator(), 1, &cut_off, callbacks.margin, 1));
  std::vector<int> is_terminal(model.unknowns());
  is_terminal[model.terminal.unknown] = 1;
  check(SUNGpuIntegrator_SetEventUnknowns(integrator(), is_terminal.data()));
  check(SUNGpuIntegrator_SetMethod(integrator(), method));
  check(
      SUNGpuIntegrator_SetScalarTolerances(integrator(), tolerances.relative, tolerances.absolute));
  check(SUNGpuIntegrator_SetAutonomous(integrator(), SUNTRUE));
  check(SUNGpuIntegrator_SetArrayMemory(integrator(), SUNMEMTYPE_HOST));
}

Sweep::Results Sweep::run() {
  const std::size_t cells = currents_.size();
  const std::vector<double> open_circuit = model_.guess(0);
  Results results{std::vector<double>(cells), {}};
  std::vector<double>& y = results.states;
  y.reserve(cells * open_circuit.size());
  for (std::size_t cell = 0; cell < cells; ++cell) {
    y.insert(y.end(), open_circuit.begin(), open_circuit.end());
  }

  // An interval of no length only solves for the potentials under load. A high current can put them
  // below the cut-off at once. Such a cell would never cross it, so it is skipped.
  advance(y, 0, {});
  std::vector<int> spent(cells);
  std::vector<double> limits(cells);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const double potential = y[cell * open_circuit.size() + model_.terminal.unknown];
    spent[cell] = model_.terminal.margin(potential, currents_[cell]) > 0 ? 0 : 1;
    limits[cell] = longest_discharge(currents_[cell]);
  }

  SUNGpuPerCell per_cell{};
  per_cell.skip = spent.data();
  per_cell.t1 = limits.data();
  per_cell.t_reached = results.end_times.data();
  const std::vector<int> status = advance(y, 0, per_cell);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (spent[cell] == 0 && status[cell] == 0) report_failure(currents_[cell], "it has no cut-off");
  }
  return results;
}

std::vector<support::Chart::Point> Sweep::first_curve(double end_time) {
  constexpr int kSamples = 100;
  std::vector<double> times(kSamples);
  for (int k = 0; k < kSamples; ++k) times[k] = end_time * k / kSamples;
  std::vector<double> y = model_.guess(0);
  std::vector<double> samples(kSamples * y.size());
  SUNGpuPerCell per_cell{};
  per_cell.outputs = samples.data();
  check(SUNGpuIntegrator_SetOutputTimes(integrator(), kSamples, times.data()));
  advance(y, end_time, per_cell);
  check(SUNGpuIntegrator_SetOutputTimes(integrator(), 0, nullptr));

  const Terminal& terminal = model_.terminal;
  std::vector<support::Chart::Point> curve;
  for (int k = 0; k < kSamples; ++k) {
    const double potential = samples[k * y.size() + terminal.unknown];
    curve.emplace_back(times[k], terminal.voltage(potential, currents_[0]));
  }
  curve.emplace_back(end_time, terminal.voltage(y[terminal.unknown], currents_[0]));
  return curve;
}

// Advances the cells in y from time 0, and returns their statuses, none of which is a failure.
std::vector<int> Sweep::advance(std::vector<double>& y, double end, SUNGpuPerCell per_cell) {
  std::vector<int> status(y.size() / model_.unknowns());
  per_cell.status = status.data();
  const int code = SUNGpuIntegrator_Advance(integrator(), static_cast<sunindextype>(status.size()),
                                            y.data(), 0, end, &per_cell);
  if (code != SUNGPU_CELLS_FAILED) check(code);
  for (std::size_t cell = 0; cell < status.size(); ++cell) {
    if (status[cell] < 0)
      report_failure(currents_[cell], SUNGpuIntegrator_StatusText(status[cell]));
  }
  return status;
}

}  // namespace battery
