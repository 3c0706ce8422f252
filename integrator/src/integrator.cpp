#include "integrator/integrator.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace sungpu::integrator {
namespace {

// The share of the memory limit that is set aside for copies of host arrays is one in this many.
constexpr std::size_t kStagingShare = 4;

bool operator==(const Design& a, const Design& b) {
  return a.pattern == b.pattern && std::memcmp(&a.shape, &b.shape, sizeof a.shape) == 0 &&
         a.options.repairs == b.options.repairs && a.options.precision == b.options.precision &&
         a.factors_every_step == b.factors_every_step;
}

}  // namespace

Integrator::Integrator(Pattern pattern, const Callbacks& given, SUNMemoryType memory)
    : callbacks(given),
      arrays_on_host(memory == SUNMEMTYPE_HOST),
      executor_(make_executor(memory, nullptr, nullptr)) {
  set_pattern(std::move(pattern));
  settings_.atol.assign(n(), 1e-12);
  settings_.in_error_norm.assign(n(), true);
  settings_.non_negative.assign(n(), false);
  for (int i = 0; i < n(); ++i) settings_.event_unknowns.push_back(i);
}

void Integrator::set_pattern(Pattern pattern) {
  row_start_.assign(pattern.pointers.begin(), pattern.pointers.end());
  columns_.assign(pattern.slot_column.begin(), pattern.slot_column.end());
  pattern_ = std::move(pattern);
  equations_.reset();
}

void Integrator::set_mass(std::vector<SparseRow> mass) {
  mass_ = std::move(mass);
  equations_.reset();
}

void Integrator::set_helper(SUNMemoryHelper helper) {
  auto executor =
      make_executor(on_device() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST, helper, executor_->stream());
  require(executor->device() == executor_->device(), "the integrator's GPU is not the current one");
  release_work_space();
  executor_ = std::move(executor);
}

void Integrator::set_memory_limit(std::size_t bytes) {
  if (std::exchange(memory_limit_, bytes) != bytes) release_work_space();
}

void Integrator::release_work_space() {
  engine_.reset();
  purpose_ = {};
  tables_ = {};
  tables_are_stale_ = true;
  staging_ = {};
  counters_ = {};
  launching_ = {};
}

std::size_t Integrator::memory_limit() {
  if (memory_limit_ > 0) return memory_limit_;
  if constexpr (kHaveCuda) {
    if (on_device() && default_memory_limit_ == 0) {
      default_memory_limit_ = sungpu::cuda::default_memory_limit(*executor_);
    }
  }
  return on_device() ? default_memory_limit_ : SIZE_MAX;
}

void Integrator::check_sensitivities() const {
  if (settings_.sensitivity_scales.empty()) return;
  const std::vector<bool>& signs = settings_.non_negative;
  require(std::count(signs.begin(), signs.end(), true) == 0,
          "sensitivities cannot be combined with non-negativity, whose corrections are not smooth");
  require(callbacks.couplings != nullptr || (settings_.method == SUNGPU_BDF && mass_.empty()),
          "with a Rosenbrock method or a mass matrix, sensitivities need the callback ",
          "jacobian_derivatives");
}

void Integrator::update_tables() {
  if (!equations_) {
    equations_.emplace(pattern_, mass_, callbacks.jacobian == nullptr);
    tables_are_stale_ = true;
  }
  if (tables_are_stale_) tables_.update(settings_, *equations_, pattern_, executor_);
  tables_are_stale_ = false;
  if (counters_.size() == 0) counters_ = Buffer<Queue::Counters>(executor_, 1);
}

void Integrator::check_arrays(const cell::Cells& cells) const {
  for_each_array(tables_.job().problem, [&](const char* name, auto member, long long width, Use) {
    if (cells.*member == nullptr) return;
    require(width > 0, "the array ", name, " is given, but nothing has been set for it to hold");
    if constexpr (kHaveCuda) {
      if (arrays_on_host || !on_device()) return;
      sungpu::cuda::require_reachable(*executor_, cells.*member, name, "SUNGpuIntegrator");
    }
  });
}

void Integrator::prepare_engine(long long cells) {
  Purpose purpose{design_for(settings_, *equations_, pattern_, executor_), {}, {}, stages_arrays()};
  purpose.wanted = SUNGPU_FOR_BACKEND(*executor_, wanted_capacity)(purpose.design, cells);
  const auto left = [&] {
    const std::size_t limit = memory_limit();
    if (limit == SIZE_MAX) return limit;
    const std::size_t others = tables_.bytes() + counters_.bytes() + launching_.bytes() +
                               (stages_arrays() ? limit / kStagingShare : 0);
    return limit - std::min(others, limit);
  };
  if (engine_ && purpose.design == purpose_.design) {
    if (purpose.with_staging == purpose_.with_staging && engine_->bytes() <= left() &&
        purpose.wanted.pools <= purpose_.wanted.pools &&
        purpose.wanted.slots <= purpose_.wanted.slots) {
      return;
    }
    purpose.wanted = {std::max(purpose.wanted.pools, purpose_.wanted.pools),
                      std::max(purpose.wanted.slots, purpose_.wanted.slots)};
  }
  engine_.reset();
  purpose.granted =
      SUNGPU_FOR_BACKEND(*executor_, fit_capacity)(purpose.design, purpose.wanted, left());
  engine_ = SUNGPU_FOR_BACKEND(*executor_, make_engine)(purpose.design, purpose.granted);
  purpose_ = std::move(purpose);
}

bool Integrator::advance(cell::Cells cells) {
  require(!executor_->capturing(), "the stream is being captured in a graph, but the integrator ",
          "must wait for its work");
  statistics_ = {};
  if (cells.count == 0) return false;
  cells.pitch = cells.count;
  cells.unknown_major = unknown_major;
  check_sensitivities();
  update_tables();
  check_arrays(cells);
  const cell::Problem problem = tables_.job().problem;
  const ArrayList arrays{problem};
  long long chunk = cells.count;
  if (!stages_arrays()) staging_ = {};
  if (stages_arrays()) {
    if (!purpose_.with_staging) engine_.reset();
    chunk = staging_.reserve(arrays, cells, memory_limit() / kStagingShare, chunk, executor_);
  }
  if (!uses_launcher()) prepare_engine(chunk);

  Supervisor supervisor(callbacks, cells.count);
  cell::Totals totals{};
  supervisor.report(0);
  try {
    for (long long first = 0; first < cells.count; first += chunk) {
      const long long count = std::min(chunk, cells.count - first);
      const cell::Cells part =
          stages_arrays() ? staging_.place(arrays, cells, first, count) : cells;
      const Transfers transfers{arrays, cells, part};
      if (uses_launcher()) {
        const cell::Launch launch{job_for(part).problem, part, 0, 0, nullptr};
        totals += launching_.run(callbacks, launch, stages_arrays() ? &transfers : nullptr,
                                 executor_, supervisor);
      } else {
        if (stages_arrays()) transfers.upload({0, count}, *executor_);
        run_engine(part, supervisor, totals);
        if (stages_arrays()) transfers.download({0, count}, *executor_);
      }
      supervisor.skip_ahead(count);
    }
  } catch (...) {
    engine_.reset();  // Its slots may still hold cells.
    throw;
  }
  supervisor.report(0);
  note_statistics(totals);
  supervisor.rethrow();
  return totals.failed_cells > 0;
}

Job Integrator::job_for(const cell::Cells& cells) const {
  Job job = tables_.job();
  job.cells = cells;
  if (cells.outputs == nullptr) job.problem.output_count = 0;
  job.queue.counters = counters_.data();
  return job;
}

// A cell's state is written only when it finishes. After the pattern has been widened, the cells in
// flight can therefore simply start again, and get the results of the wider pattern.
void Integrator::run_engine(const cell::Cells& cells, Supervisor& supervisor,
                            cell::Totals& totals) {
  Job job = job_for(cells);
  std::vector<long long> repeats;
  Buffer<long long> repeats_for_engine;
  counters_.zero();
  for (bool resume = false;;) {
    engine_->run(job, supervisor, resume, totals);
    if (!job.jacobians.by_differences()) return;
    Queue::Counters counters = executor_->download_one(counters_.data());
    if (std::exchange(counters.suspicion, 0) == 0) return;

    Findings findings;
    supervisor.guard(
        [&] { findings = investigate(*engine_, job, pattern_, executor_, supervisor); });
    resume = findings.missing.empty() || supervisor.stopped();
    if (!resume) {
      const auto tickets = static_cast<long long>(std::exchange(counters.tickets, 0));
      const long long repeated = std::min(tickets, job.queue.repeat_count);
      const long long first_new = job.queue.first_new + (tickets - repeated);
      repeats.erase(repeats.begin(), repeats.begin() + repeated);
      repeats.insert(repeats.end(), findings.in_flight.begin(), findings.in_flight.end());
      widen(findings, cells.count, supervisor);

      repeats_for_engine = buffer_of(executor_, repeats);
      job = job_for(cells);
      job.queue = {counters_.data(), repeats_for_engine.data(),
                   static_cast<long long>(repeats.size()), first_new};
    }
    counters_.upload(&counters);
  }
}

// If the wider pattern does not fit in memory, the call is stopped, and an engine for the old
// pattern cancels the cells.
void Integrator::widen(const Findings& findings, long long cells, Supervisor& supervisor) {
  const Pattern old = pattern_, wider = widened(old, findings.missing);
  const auto switch_to = [&](const Pattern& pattern) {
    engine_.reset();
    set_pattern(pattern);
    update_tables();
    prepare_engine(cells);
  };
  supervisor.guard([&] { switch_to(wider); });
  if (supervisor.stopped()) return switch_to(old);
  statistics_.added_entries += static_cast<long long>(findings.missing.size());
}

void Integrator::note_statistics(const cell::Totals& totals) {
  const auto count = [](auto value) { return static_cast<long long>(value); };
  statistics_.steps = count(totals.steps);
  statistics_.rejected_steps = count(totals.rejected_steps);
  statistics_.evaluations = count(totals.evaluations);
  statistics_.jacobians = count(totals.jacobians);
  statistics_.factorisations = count(totals.factorisations);
  statistics_.repairs = count(totals.repairs);
  statistics_.failed_cells = count(totals.failed_cells);
  statistics_.bytes = count(tables_.bytes() + counters_.bytes() + staging_.bytes() +
                            launching_.bytes() + (engine_ ? engine_->bytes() : 0));
  if (uses_launcher()) return;
  statistics_.colours = equations_->colouring.colours;
  statistics_.cells_at_once = purpose_.granted.cells();
  statistics_.single_precision = engine_->stores_single() ? 1 : 0;
}

}  // namespace sungpu::integrator
