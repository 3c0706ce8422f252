// reactors: stiff chemistry in many cells, on the per-cell integrator or in CVODE.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <future>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "core/text/text.hpp"
#include "reactors/cases_file.hpp"
#include "reactors/flow_cells.hpp"
#include "reactors/gathering.hpp"
#include "reactors/integrators.hpp"
#include "reactors/options.hpp"
#include "reactors/reactor_states.hpp"
#include "reactors/report.hpp"
#include "support/deferred_signals.hpp"
#include "support/memory_space.hpp"
#include "support/progress.hpp"
#include "support/ranks_program.hpp"
#include "support/stopwatch.hpp"

namespace reactors {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kPlotSamples = 400;

kinetics::Model model_for(const kinetics::Mechanism& mechanism, const Options& options) {
  using kinetics::JacobianKind, kinetics::ReactorKind;
  return kinetics::build_model(
      mechanism,
      options.jacobian == "approximate" ? JacobianKind::approximate : JacobianKind::exact,
      options.reactor == "constant-pressure" ? ReactorKind::constant_pressure
                                             : ReactorKind::constant_volume);
}

// One run of the program. Under mpirun, every rank reads the whole input and integrates its share
// of the cells, and only rank 0 writes the output.
class Program {
 public:
  Program(const Options& options, support::Ranks& ranks, const support::Outputs& outputs)
      : options_(options),
        ranks_(ranks),
        outputs_(outputs),
        mechanism_(kinetics::read_mechanism(options.mechanism, options.phase)),
        model_(model_for(mechanism_, options)),
        // CUDA takes a good part of a second to start, so it starts while the input is prepared.
        starting_(std::async(std::launch::async, [this] {
          const sungpu::MemorySpace space = support::memory_space_named(options_.backend);
          support::use_own_device(space);
          chemistry_ = kinetics::make_chemistry(model_, space);
          integrator_ = kinetics::make_integrator(*chemistry_, options_.settings);
          integrator_->warm_up();
        })) {
    outputs.protect(mechanism_.files);
  }

  void run_cases() {
    const support::CsvTable table = open_cases(options_.cases);
    const std::vector<kinetics::Case> cases = read_cases(table, mechanism_);
    const auto reference =
        options_.compare ? read_reference(table) : std::vector<kinetics::Outcome>();

    const std::vector<kinetics::Case> mine = ranks_.share_of(cases);
    start();
    const support::DeferredSignals deferred;
    const Clock::time_point start_time = Clock::now();
    const kinetics::Ignitions result = with_progress(cases.size(), [&](const auto& progress) {
      return integrator_->ignite(mine, options_.plot.empty() ? 0 : kPlotSamples, progress);
    });
    const bool cut_short = ranks_.largest(result.cut_short() ? 1 : 0) != 0;
    const auto signal = static_cast<int>(ranks_.largest(support::DeferredSignals::pending()));
    if (!cut_short) report(result.statistics, cases.size(), start_time);
    const std::vector<kinetics::Outcome> outcomes = gather(ranks_, result.outcomes, cases.size());

    // If the run was cut short before any case finished, nothing is written, so that an earlier
    // run's output files are not overwritten.
    const auto finished = std::count_if(outcomes.begin(), outcomes.end(),
                                        [](const auto& outcome) { return outcome.error.empty(); });
    if (ranks_.is_first() && (finished > 0 || !cut_short)) {
      write_results(table, cases, outcomes, reference);
    }
    if (signal != 0) {
      stop_on(signal, finished > 0 ? fmt::format("{} of {} cases are finished, and written to {}",
                                                 finished, cases.size(), options_.out)
                                   : "no case is finished, so nothing is written");
      return;
    }
    fail_at_first_error(table, outcomes, "case");
  }

  void run_cells() {
    const std::string fuel =
        options_.fuel.empty() ? kinetics::default_fuel(mechanism_) : options_.fuel;
    kinetics::FlowCells cells;
    try {
      // The exact Jacobian gives the same cells whichever one then advances them.
      cells = kinetics::draw_cells(mechanism_, kinetics::build_model(mechanism_), fuel,
                                   options_.cells, options_.seed);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(fmt::format("--fuel: {}", error.what()));
    }

    const double before = mean_temperature(cells.states);
    const std::size_t n = model_.size.unknowns();
    std::vector<double> states =
        ranks_.share_of(from_concentrations(model_.size, std::move(cells.states)), n);
    start();
    if (!cells.failures.empty()) {
      std::printf("ignitions   %zu of %d give the cells; the first of the others failed: %s\n",
                  kinetics::kIgnitions - cells.failures.size(), kinetics::kIgnitions,
                  sungpu::on_one_line(cells.failures[0]).c_str());
    }
    const Clock::time_point start_time = Clock::now();
    report(advance(states), options_.cells, start_time);
    states = to_concentrations(model_.size, ranks_.collect(std::move(states), options_.cells, n));
    if (!ranks_.is_first()) return;

    std::printf("result      in %g s, %s in air warms from %.4f K to %.4f K on average\n",
                options_.flow_step, fuel.c_str(), before, mean_temperature(states));
    if (!options_.out.empty()) outputs_.write(options_.out, concentrations_csv(states));
  }

  void run_states() {
    const support::CsvTable table = open_states(options_.states, mechanism_);
    States cells = read_states(table, mechanism_);
    const std::size_t count = cells.temperature.size(), n = model_.size.unknowns();
    std::vector<double> states = ranks_.share_of(from_mass_fractions(model_, cells), n);
    start();
    const Clock::time_point start_time = Clock::now();
    const kinetics::Ignitions result = with_progress(count, [&](const auto& progress) {
      return integrator_->advance_each(states, options_.flow_step, progress);
    });
    report(result.statistics, count, start_time);
    states = ranks_.collect(std::move(states), count, n);
    const std::vector<kinetics::Outcome> outcomes = gather(ranks_, result.outcomes, count);
    if (!ranks_.is_first()) return;

    update_mass_fractions(model_, states, options_.flow_step, cells);
    std::vector<std::string> status;
    std::vector<int> evaluations;
    for (const kinetics::Outcome& outcome : outcomes) {
      status.push_back(outcome.error.empty() ? "ok" : outcome.error);
      evaluations.push_back(outcome.evaluations);
    }
    outputs_.write(options_.out, states_csv(table, mechanism_, cells, status, evaluations));
    std::printf("results     %s\n", options_.out.c_str());
    fail_at_first_error(table, outcomes, "cell");
  }

 private:
  static void fail_at_first_error(const support::CsvTable& table,
                                  const std::vector<kinetics::Outcome>& outcomes,
                                  const char* noun) {
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      if (outcomes[row].error.empty()) continue;
      table.fail(
          row, fmt::format("this is the first {} without a result. {}", noun, outcomes[row].error));
    }
  }

  // Waits until the integrator, which another thread creates, is ready on every rank, and prints a
  // description of the run.
  void start() {
    starting_.get();
    support::use_own_device(chemistry_->space());
    // This throws if another rank has failed, so no rank starts unless all can.
    ranks_.meet();
    std::printf("mechanism   %s: %d species, %d reactions, %d Jacobian entries\n",
                sungpu::on_one_line(mechanism_.phase).c_str(), model_.size.species,
                model_.size.reactions, model_.size.entries);
    std::printf("back end    %s, integrator %s, solver %s\n",
                support::describe(chemistry_->space()).c_str(), options_.integrator.c_str(),
                options_.solver.c_str());
    if (ranks_.count() > 1) std::printf("ranks       %d\n", ranks_.count());
    std::fflush(stdout);
  }

  // Advances this rank's cells. A cell that fails is named by its number among all ranks' cells.
  kinetics::Statistics advance(std::vector<double>& states) const {
    try {
      return with_progress(options_.cells, [&](const auto& progress) {
        return integrator_->advance(states, options_.flow_step, progress);
      });
    } catch (const kinetics::CellError& error) {
      throw std::runtime_error(fmt::format("cell {} of {}: {}", ranks_.row_of(error.cell) + 1,
                                           options_.cells, error.what()));
    }
  }

  // Runs `job` with a callback that shows its progress. The job calls it often, so
  // the callback also stops the job, by throwing, if a signal such as SIGINT has arrived.
  template <class Job>
  std::invoke_result_t<Job, kinetics::Progress> with_progress(std::size_t cells,
                                                              const Job& job) const {
    support::ProgressLine line(static_cast<double>(cells) / ranks_.count());
    return job(kinetics::Progress([&](double done) {
      if (support::DeferredSignals::pending() != 0) throw std::runtime_error("interrupted");
      if (ranks_.is_first()) line.advance(done);
    }));
  }

  void report(const kinetics::Statistics& mine, std::size_t cells, Clock::time_point start_time) {
    const kinetics::Statistics all = gather(ranks_, mine);
    print_statistics(all, options_.settings.precision, cells, support::seconds_since(start_time));
  }

  void write_results(const support::CsvTable& table, const std::vector<kinetics::Case>& cases,
                     const std::vector<kinetics::Outcome>& outcomes,
                     const std::vector<kinetics::Outcome>& reference) const {
    outputs_.write(options_.out, results_csv(table, mechanism_, outcomes));
    std::printf("results     %s\n", options_.out.c_str());
    if (!options_.plot.empty()) {
      outputs_.write(options_.plot, ignition_plot(mechanism_.phase, model_.size.expands(), cases,
                                                  outcomes, reference));
      std::printf("plot        %s\n", options_.plot.c_str());
    }
    if (options_.compare) {
      const Deviation worst = worst_deviation(outcomes, reference);
      std::printf("error       at most %.2g%% in ignition delay and %.2g K in final temperature\n",
                  100 * worst.delay, worst.temperature);
    }
  }

  // Ends the run on every rank with the signal that one of the ranks received. The signal takes
  // effect when the caller's DeferredSignals object is destroyed. All ranks first wait until rank 0
  // has written its output, because mpirun kills every rank as soon as one of them exits.
  void stop_on(int signal, const std::string& summary) {
    if (ranks_.is_first())
      support::end_program("reactors", fmt::format("{}: {}", strsignal(signal), summary));
    ranks_.meet();
    std::raise(signal);
  }

  double mean_temperature(const std::vector<double>& states) const {
    const std::size_t n = model_.size.species + 1;
    double sum = 0;
    for (std::size_t k = n - 1; k < states.size(); k += n) sum += states[k];
    return sum / options_.cells;
  }

  std::string concentrations_csv(const std::vector<double>& states) const {
    std::vector<std::string> fields;
    for (const kinetics::Species& species : mechanism_.species) fields.push_back(species.name);
    fields.emplace_back("T");
    std::string text = support::csv_row(fields);
    for (auto value = states.begin(); value != states.end();) {
      for (std::string& field : fields) field = sungpu::shortest_numeral(*value++);
      text += support::csv_row(fields);
    }
    return text;
  }

  const Options& options_;
  support::Ranks& ranks_;
  const support::Outputs& outputs_;
  kinetics::Mechanism mechanism_;
  kinetics::Model model_;
  std::unique_ptr<kinetics::Chemistry> chemistry_;
  std::unique_ptr<kinetics::Integrator> integrator_;
  std::future<void> starting_;  // sets the two members above, and so must be destroyed before them
};

void run(const Options& options, support::Ranks& ranks) {
  const support::Outputs outputs(
      ranks.is_first() ? std::vector{options.out, options.plot} : std::vector<std::string>(),
      {options.mechanism, options.cases, options.states});
  ranks.meet();
  Program program(options, ranks, outputs);
  if (!options.states.empty()) return program.run_states();
  options.cases.empty() ? program.run_cells() : program.run_cases();
}

}  // namespace
}  // namespace reactors

int main(int argc, char** argv) {
  return support::run_on_ranks("reactors", argc, argv, reactors::define_options, reactors::run);
}
