#include "chemistry/advance/advancer.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "chemistry/advance/evaluating.hpp"
#include "core/tasks/for_each.hpp"

namespace sungpu::kinetics {
namespace {

// Passes the progress of each integration on to the user, as that of the whole call.
class ProgressRelay {
 public:
  ProgressRelay(const AdvanceSettings& settings, long long cells)
      : settings_(settings), cells_(cells) {}

  // An integration counts the cells of the other pass as finished, so they are taken off again.
  void attach(SUNGpuIntegrator integrator, long long of_other_pass) {
    offset_ = before_ - of_other_pass;
    checked(SUNGpuIntegrator_SetProgress(integrator,
                                         settings_.progress != nullptr ? report : nullptr, this));
  }
  void end_pass(long long cells) { before_ += cells; }

 private:
  // Once the user has cancelled, every later integration is cancelled at its start.
  static int report(sunindextype finished, sunindextype /*cells*/, void* self) {
    auto& relay = *static_cast<ProgressRelay*>(self);
    const auto all = static_cast<sunindextype>(std::max(relay.before_, relay.offset_ + finished));
    relay.cancelled_ =
        relay.cancelled_ || relay.settings_.progress(all, static_cast<sunindextype>(relay.cells_),
                                                     relay.settings_.progress_data) != 0;
    return relay.cancelled_ ? 1 : 0;
  }

  const AdvanceSettings& settings_;
  long long cells_, before_ = 0, offset_ = 0;
  bool cancelled_ = false;
};

void add_work(SUNGpuStatistics& total, const SUNGpuStatistics& part) {
  using S = SUNGpuStatistics;
  for (const auto member : {&S::steps, &S::rejected_steps, &S::evaluations, &S::jacobians,
                            &S::factorisations, &S::repairs}) {
    total.*member += part.*member;
  }
  total.cells_at_once = std::max(total.cells_at_once, part.cells_at_once);
}

}  // namespace

class Advancer::Call {
 public:
  Call(Advancer& advancer, const AdvanceSettings& settings, ReactorKind kind,
       const ModelView& any_model, double duration, long long cells)
      : advancer_(advancer),
        executor_(*advancer.chunks_.executor()),
        settings_(settings),
        kind_(kind),
        any_model_(any_model),
        duration_(duration),
        progress_(settings, cells) {}

  // Returns how many cells of the chunk are left for the other pass.
  //
  // A pass may be the first that needs its integrator. If memory runs out then, an error would hide
  // which cells earlier passes have advanced, so this pass's cells fail instead.
  long long run_pass(const CallerArrays& chunk, const WorkArrays& work, Durations durations) {
    try {
      return advance_cells(chunk, work, durations);
    } catch (const Error& error) {
      if (!has_stored_ || error.fault() != Fault::no_memory) throw;
    } catch (const std::bad_alloc&) {
      if (!has_stored_) throw;
    }
    return refuse_cells(chunk, work, durations);
  }

  const SUNGpuStatistics& statistics() const { return statistics_; }

 private:
  long long advance_cells(const CallerArrays& chunk, const WorkArrays& work, Durations durations) {
    Engine& engine = advancer_.engine_for(settings_, kind_, durations);
    const Pass pass{engine.chemistry.view(),
                    chunk,
                    work,
                    duration_,
                    durations,
                    settings_.min_temperature,
                    settings_.rtol,
                    engine.largest_tolerance};
    engine.callbacks.data = {nullptr, work.trace, work.constants};
    executor_.zero(work.tally, sizeof(Tally));
    load(engine, pass);
    const bool splits = durations != Durations::all && chunk.dt != nullptr;
    const auto others =
        static_cast<long long>(splits ? executor_.download_one(work.tally).of_other_pass : 0);
    if (others == chunk.count) return others;

    progress_.attach(engine.integrator.get(), others);
    integrate(engine, pass);
    progress_.end_pass(chunk.count - others);
    store(pass);
    return others;
  }

  long long refuse_cells(const CallerArrays& chunk, const WorkArrays& work, Durations durations) {
    const Pass pass{any_model_, chunk, work, duration_, durations, 0, 0, 0, true};
    executor_.zero(work.tally, sizeof(Tally));
    run(LoadCell{pass});
    return static_cast<long long>(store(pass).of_other_pass);
  }

  Tally store(const Pass& pass) {
    has_stored_ = true;
    run(StoreCell{pass});
    const Tally tally = executor_.download_one(pass.work.tally);
    statistics_.failed_cells += static_cast<long long>(tally.failed);
    return tally;
  }

  template <class Task>
  void run(const Task& task) const {
    constexpr long long kPassesOverState = 10;
    for_each_index(advancer_.chunks_.space(), executor_.stream(), task.arrays.count,
                   kPassesOverState * task.model.size.unknowns(), task);
  }

  void load(const Engine& engine, const Pass& pass) const {
    const Sizes& size = pass.model.size;
    const WorkArrays& work = pass.work;
    if (!size.is_gas()) fold_constants(advancer_.chunks_, pass.model, pass.arrays, work.constants);
    run(LoadCell{pass});
    if (work.scratch == nullptr || pass.largest_tolerance > 0) return;
    const Cells cells{static_cast<int>(pass.arrays.count), work.states, nullptr, executor_.stream(),
                      work.trace};
    evaluate_in_parallel(engine.chemistry, Quantity::rates,
                         ItemList::of(cells, size.unknowns(), work.scratch, size.unknowns()));
    run(PrepareForIgnition{pass});
  }

  void integrate(Engine& engine, const Pass& pass) {
    SUNGpuIntegrator integrator = engine.integrator.get();
    SUNGpuPerCell arrays{};
    arrays.t1 = pass.arrays.dt;
    arrays.step = pass.arrays.step;
    arrays.t_reached = pass.work.reached;
    arrays.status = pass.work.status;
    arrays.evaluations = pass.work.evaluations;
    arrays.skip = pass.work.fate;
    arrays.atol_scale = pass.work.tolerance;
    checked(SUNGpuIntegrator_Advance(integrator, static_cast<sunindextype>(pass.arrays.count),
                                     pass.work.states, 0, duration_, &arrays));
    SUNGpuStatistics part{};
    checked(SUNGpuIntegrator_GetStatistics(integrator, &part));
    add_work(statistics_, part);
    engine.bytes = part.bytes;
  }

  Advancer& advancer_;
  Executor& executor_;
  const AdvanceSettings& settings_;
  ReactorKind kind_;
  const ModelView& any_model_;  // of this reactor, with either Jacobian
  double duration_;
  ProgressRelay progress_;
  SUNGpuStatistics statistics_{};
  bool has_stored_ = false;
};

SUNGpuStatistics Advancer::advance(const AdvanceSettings& settings, ReactorKind kind,
                                   const CallerArrays& arrays, double duration) {
  require(!chunks_.executor()->capturing(),
          "the stream is being captured in a graph, but the call must wait for its work");
  const bool is_gas = models_.gas() != nullptr;
  const bool may_be_short = arrays.dt != nullptr || duration <= kShortDuration;
  const bool may_ignite = arrays.dt != nullptr || duration > kQuickestIgnition;
  const Durations first = !is_gas || settings.method != SUNGPU_BDF ? Durations::all
                          : may_be_short                           ? Durations::only_short
                                                                   : Durations::only_long;
  const ModelView& model = chemistry_for(kind, first).view();
  const Sizes& size = model.size;
  const int n = size.unknowns();
  const WorkWidths widths{n, is_gas && may_ignite ? n : 0,
                          !is_gas                ? size.reactions
                          : arrays.has_sources() ? n
                                                 : 0};

  Call call(*this, settings, kind, model, duration, arrays.count);
  chunks_.for_each(size, arrays, widths, [&](const CallerArrays& chunk, const WorkArrays& work) {
    if (call.run_pass(chunk, work, first) > 0) call.run_pass(chunk, work, Durations::only_long);
  });
  SUNGpuStatistics statistics = call.statistics();
  statistics.bytes = static_cast<long long>(chunks_.bytes());
  for (const auto& engine : engines_) statistics.bytes += engine ? engine->bytes : 0;
  return statistics;
}

void Advancer::note_new_settings() {
  for (const auto& engine : engines_) {
    if (engine) engine->is_configured = false;
  }
}

void Advancer::set_stream(void* stream) {
  for (const auto& engine : engines_) {
    if (engine) checked(SUNGpuIntegrator_SetStream(engine->integrator.get(), stream));
  }
}

const Chemistry& Advancer::chemistry_for(ReactorKind kind, Durations durations) {
  return models_.chemistry(
      kind, durations == Durations::only_short ? JacobianKind::approximate : JacobianKind::exact);
}

Advancer::Engine& Advancer::engine_for(const AdvanceSettings& settings, ReactorKind kind,
                                       Durations durations) {
  const Chemistry& chemistry = chemistry_for(kind, durations);
  if (durations == Durations::all) engines_[0].reset();
  std::unique_ptr<Engine>& engine = engines_[durations == Durations::only_short ? 0 : 1];
  if (!engine || &engine->chemistry != &chemistry) {
    engine.reset();
    auto made = std::make_unique<Engine>(chemistry, context_);
    checked(SUNGpuIntegrator_SetStream(made->integrator.get(), chunks_.executor()->stream()));
    checked(SUNGpuIntegrator_SetMemoryHelper(made->integrator.get(), chunks_.executor()->helper()));
    engine = std::move(made);
  }
  // A change of method may have left the other engine with more than its share of the memory.
  for (const Durations own : {Durations::only_short, Durations::only_long}) {
    Engine* stale = engines_[own == Durations::only_short ? 0 : 1].get();
    if (stale == nullptr || stale->is_configured) continue;
    configure(*stale, settings, durations == Durations::all ? durations : own);
  }
  return *engine;
}

void Advancer::configure(Engine& engine, const AdvanceSettings& settings,
                         Durations durations) const {
  SUNGpuIntegrator integrator = engine.integrator.get();
  const Model& model = engine.chemistry.model();
  const Sizes& size = model.size;

  // The temperature and the volume are far from zero, so they need no absolute tolerance.
  std::vector<double> atol(size.unknowns(), 0);
  for (int k = 0; k < size.species; ++k) {
    atol[k] =
        settings.atol.empty() ? 1 : settings.atol[k] / (size.is_gas() ? model.molar_mass[k] : 1);
  }
  engine.largest_tolerance =
      settings.atol.empty() ? 0 : *std::max_element(atol.begin(), atol.end());
  checked(SUNGpuIntegrator_SetTolerances(integrator, settings.rtol, atol.data()));
  checked(SUNGpuIntegrator_SetMethod(integrator, settings.method));
  if (settings.max_steps) checked(SUNGpuIntegrator_SetMaxSteps(integrator, *settings.max_steps));
  limit_jacobian_reuse(integrator, model, durations != Durations::only_short);
  if (!size.is_gas()) {
    std::vector<int> in_norm;
    for (const int is_counter : model.is_counter) in_norm.push_back(1 - is_counter);
    checked(SUNGpuIntegrator_SetErrorNorm(integrator, in_norm.data()));
  }
  const std::size_t bytes = chunks_.memory_for_integrators();
  checked(
      SUNGpuIntegrator_SetMemoryLimit(integrator, durations == Durations::all ? bytes : bytes / 2));
  engine.bytes = 0;
  engine.is_configured = true;
}

}  // namespace sungpu::kinetics
