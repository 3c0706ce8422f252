#include "integrator/harness/integration.hpp"

#include "integrator/harness/heap.hpp"

namespace tests {
namespace {

using support::check;
using SharedExecutor = std::shared_ptr<sungpu::Executor>;

template <class T>
sungpu::Buffer<T> uploaded(const SharedExecutor& executor, const std::vector<T>& values) {
  return values.empty() ? sungpu::Buffer<T>() : sungpu::buffer_of(executor, values);
}

template <class T>
std::vector<T> downloaded(const sungpu::Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  if (!values.empty()) buffer.download(values.data());
  return values;
}

template <class T>
std::vector<T> transposed(const std::vector<T>& matrix, std::size_t rows) {
  std::vector<T> result(matrix.size());
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    const std::size_t columns = matrix.size() / rows;
    result[k % columns * rows + k / columns] = matrix[k];
  }
  return result;
}

// Moves the arrays of one call to and from the memory and the layout that the integrator expects.
struct Courier {
  template <class T>
  sungpu::Buffer<T> send(const std::vector<T>& values) const {
    return uploaded(executor, unknown_major ? transposed(values, cells) : values);
  }
  template <class T>
  sungpu::Buffer<T> unwritten(std::size_t per_cell) const {
    return send(std::vector<T>(cells * per_cell, kUnwritten));
  }
  template <class T>
  std::vector<T> fetch(const sungpu::Buffer<T>& buffer) const {
    const std::vector<T> values = downloaded(buffer);
    return unknown_major && cells > 0 ? transposed(values, values.size() / cells) : values;
  }

  SharedExecutor executor;
  std::size_t cells;
  bool unknown_major;
};

template <class T>
const T* data_or_null(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

Cells cells_from(const Values& state, const Values& parameters) {
  Cells cells{{}, parameters};
  while (cells.y.size() < parameters.size() * state.size()) {
    cells.y.insert(cells.y.end(), state.begin(), state.end());
  }
  return cells;
}

Outcome Outcome::of(const std::vector<int>& cells) const {
  Outcome part;
  const auto pick = [&](auto array) {
    const auto width = static_cast<std::ptrdiff_t>((this->*array).size() / status.size());
    for (const int cell : cells) {
      const auto first = (this->*array).begin() + cell * width;
      (part.*array).insert((part.*array).end(), first, first + width);
    }
  };
  for (const auto array : {&Outcome::y, &Outcome::t_reached, &Outcome::step, &Outcome::outputs,
                           &Outcome::event_times}) {
    pick(array);
  }
  for (const auto array : {&Outcome::status, &Outcome::evaluations}) pick(array);
  return part;
}

template <Integration::Function Integration::*function>
int Integration::callback(const SUNGpuWork* work, void* self) {
  const auto& integration = *static_cast<const Integration*>(self);
  return integration.evaluate(integration.*function, *work);
}

Integration::Integration(const Scheme& scheme, const Model& model, Jacobian jacobian)
    : Integration(scheme, model, jacobian, model.pattern()) {}

Integration::Integration(const Scheme& scheme, const Model& model, Jacobian jacobian,
                         const Csr& pattern)
    : executor_(sungpu::make_executor(scheme.memory, nullptr, nullptr)),
      array_executor_(executor_),
      rates_(load(Listing(model.rates))),
      n_(model.rates.size()) {
  const bool analytic = jacobian == Jacobian::analytic;
  const bool has_pattern = jacobian != Jacobian::found_pattern;
  if (analytic) jacobian_ = load(model.jacobian(pattern));
  integrator_ = SUNGpuIntegrator_Create(
      model.n(), has_pattern ? pattern.rowptr.data() : nullptr,
      has_pattern ? pattern.colind.data() : nullptr, callback<&Integration::rates_>,
      analytic ? callback<&Integration::jacobian_> : nullptr, this, scheme.memory, context_.get());
  check(integrator_ == nullptr ? -1 : 0);
  check(SUNGpuIntegrator_SetMethod(integrator_, scheme.method));
  if (model.has_mass_matrix()) {
    check(SUNGpuIntegrator_SetMassMatrix(integrator_, model.mass.rowptr.data(),
                                         model.mass.colind.data(), model.mass.values.data()));
  }
}

Integration::~Integration() { SUNGpuIntegrator_Free(&integrator_); }

void Integration::set_tolerances(double rtol, double atol) const {
  check(SUNGpuIntegrator_SetScalarTolerances(integrator_, rtol, atol));
}

void Integration::set_step_limits(double min_step, double max_step) const {
  check(SUNGpuIntegrator_SetStepLimits(integrator_, min_step, max_step));
}

void Integration::set_non_negative(const std::vector<int>& flags) const {
  check(SUNGpuIntegrator_SetNonNegative(integrator_, data_or_null(flags)));
}

void Integration::set_stops(const Values& times, const Values& doses) const {
  check(SUNGpuIntegrator_SetStops(integrator_, static_cast<int>(times.size()), data_or_null(times),
                                  data_or_null(doses)));
}

void Integration::set_output_times(const Values& times) {
  check(SUNGpuIntegrator_SetOutputTimes(integrator_, static_cast<int>(times.size()),
                                        data_or_null(times)));
  output_times_ = times.size();
}

void Integration::set_events(const std::vector<Formula>& functions,
                             const std::vector<SUNGpuEvent>& events, int records) {
  events_ = load(Listing(functions));
  check(SUNGpuIntegrator_SetEvents(integrator_, static_cast<int>(events.size()),
                                   data_or_null(events), callback<&Integration::events_>, records));
  event_records_ = events.size() * records;
}

void Integration::set_sensitivities(const std::vector<Formula>& dfdp,
                                    const std::vector<Formula>& jacobian_derivatives,
                                    const Values& scales) {
  dfdp_ = load(Listing(dfdp));
  jacobian_derivatives_ = load(Listing(jacobian_derivatives));
  const std::size_t system = rates_.starts.size() - 1, count = dfdp.size() / system;
  check(SUNGpuIntegrator_SetSensitivities(
      integrator_, static_cast<int>(count), callback<&Integration::dfdp_>,
      jacobian_derivatives.empty() ? nullptr : callback<&Integration::jacobian_derivatives_>,
      data_or_null(scales)));
  n_ = (1 + count) * system;
}

void Integration::set_array_memory(SUNMemoryType memory) {
  check(SUNGpuIntegrator_SetArrayMemory(integrator_, memory));
  array_executor_ = sungpu::make_executor(memory, nullptr, nullptr);
}

void Integration::set_layout(SUNGpuSparseVectorLayout layout) {
  check(SUNGpuIntegrator_SetLayout(integrator_, layout));
  unknown_major_ = layout == SUNGPUSPARSE_UNKNOWN_MAJOR;
}

Outcome Integration::advance(const Cells& cells, double t0, double t1) {
  const std::size_t count = cells.y.size() / n_;
  parameters_ = uploaded(executor_, cells.parameters.empty() ? Values(count) : cells.parameters);
  tallies_ = uploaded(executor_, std::vector<Tally>(count));

  const Courier courier{array_executor_, count, unknown_major_};
  const auto states = courier.send(cells.y), starts = courier.send(cells.t0),
             ends = courier.send(cells.t1), atol_scale = courier.send(cells.atol_scale),
             doses = courier.send(cells.doses),
             step = courier.send(cells.step.empty() ? Values(count) : cells.step),
             t_reached = courier.unwritten<double>(1),
             event_times = courier.unwritten<double>(event_records_),
             outputs = cells.outputs.empty() ? courier.unwritten<double>(output_times_ * n_)
                                             : courier.send(cells.outputs);
  const auto skip = courier.send(cells.skip), status = courier.unwritten<int>(1),
             evaluations = courier.unwritten<int>(1);
  SUNGpuPerCell per_cell{};
  per_cell.t0 = starts.data();
  per_cell.t1 = ends.data();
  per_cell.step = step.data();
  per_cell.t_reached = t_reached.data();
  per_cell.status = status.data();
  per_cell.evaluations = evaluations.data();
  per_cell.skip = skip.data();
  per_cell.atol_scale = atol_scale.data();
  per_cell.outputs = outputs.data();
  per_cell.event_times = event_times.data();
  per_cell.doses = doses.data();

  Outcome outcome;
  const long allocations_before = heap_allocations();
  outcome.code = SUNGpuIntegrator_Advance(integrator_, static_cast<sunindextype>(count),
                                          states.data(), t0, t1, &per_cell);
  outcome.heap_allocations = heap_allocations() - allocations_before;

  check(SUNGpuIntegrator_GetStatistics(integrator_, &outcome.statistics));
  outcome.y = courier.fetch(states);
  outcome.t_reached = courier.fetch(t_reached);
  outcome.step = courier.fetch(step);
  outcome.outputs = courier.fetch(outputs);
  outcome.event_times = courier.fetch(event_times);
  outcome.status = courier.fetch(status);
  outcome.evaluations = courier.fetch(evaluations);
  for (const Tally& tally : downloaded(tallies_)) {
    outcome.seen_evaluations.push_back(tally.evaluations);
    outcome.forbidden_cells += tally.forbidden;
  }
  return outcome;
}

Csr Integration::pattern() const {
  const sunindextype *rowptr = nullptr, *colind = nullptr;
  check(SUNGpuIntegrator_GetPattern(integrator_, &rowptr, &colind));
  return {{rowptr, rowptr + n_ + 1}, {colind, colind + rowptr[n_]}};
}

Integration::Function Integration::load(const Listing& listing) const {
  return {uploaded(executor_, listing.starts), uploaded(executor_, listing.code)};
}

int Integration::evaluate(const Function& function, const SUNGpuWork& work) const {
  if (const int code = before_callback ? before_callback(work) : 0; code != 0) return code;
  const int results = static_cast<int>(function.starts.size()) - 1;
  const Callback call{{results, function.starts.data(), function.code.data()},
                      parameters_.data(),
                      tallies_.data(),
                      &function == &rates_};
  if (executor_->on_device()) {
    if constexpr (sungpu::kHaveCuda) launch(call, work);
    return 0;
  }
  for (int item = 0; item < SUNGpuWork_Items(&work); ++item) {
    for (int k = 0; k < results; ++k) call.set_result(work, item, k);
    if (call.counts_evaluations) ++call.tallies[SUNGpuWork_Cell(&work, item)].evaluations;
  }
  return 0;
}

}  // namespace tests
