// reactors: batched stiff chemistry in CVODE, on SUNMatrix_GpuSparse and SUNLinSol_GpuChol.
#include <chrono>
#include <cstdio>
#include <future>
#include <stdexcept>
#include <utility>

#include "kinetics/integration/flow.hpp"
#include "reactors/cases_file.hpp"
#include "reactors/gathering.hpp"
#include "reactors/options.hpp"
#include "reactors/report.hpp"
#include "support/progress.hpp"
#include "support/ranks_program.hpp"
#include "support/text.hpp"

namespace reactors {
namespace {

using Clock = std::chrono::steady_clock;
using support::concat;

constexpr int kPlotSamples = 400;

// Under mpirun every rank reads the whole input and integrates its share, and the first one writes.
class Program {
 public:
  Program(const Options& options, support::Ranks& ranks)
      : options_(options),
        ranks_(ranks),
        mechanism_(kinetics::read_mechanism(options.mechanism, options.phase)),
        model_(kinetics::build_model(mechanism_, options.jacobian != "approximate"
                                                     ? kinetics::JacobianKind::exact
                                                     : kinetics::JacobianKind::approximate)),
        // CUDA takes a good part of a second to start, in which the input can be prepared.
        starting_(std::async(std::launch::async, [this] {
          const support::Place place = support::place_named(options_.backend);
          support::use_own_device(place);
          kinetics::require_solver(options_.settings.solver, place);
          auto chemistry = kinetics::make_chemistry(model_, place);
          kinetics::warm_up(*chemistry, options_.settings);
          return chemistry;
        })) {}

  void run_cases() {
    const support::CsvTable table = open_cases(options_.cases);
    const std::vector<kinetics::Case> cases = read_cases(table, mechanism_);
    const auto reference =
        options_.compare ? read_reference(table) : std::vector<kinetics::Outcome>();

    const std::vector<kinetics::Case> mine = ranks_.share_of(cases);
    std::vector<kinetics::Outcome> outcomes;
    integrate(cases.size(), [&](const kinetics::Chemistry& chemistry,
                                const kinetics::Progress& progress) {
      kinetics::Ignitions result = kinetics::ignite(
          chemistry, options_.settings, mine, options_.plot.empty() ? 0 : kPlotSamples, progress);
      outcomes = std::move(result.outcomes);
      return result.statistics;
    });
    outcomes = gather(ranks_, outcomes, cases.size());
    if (!ranks_.is_first()) return;

    support::write_file(options_.out, results_csv(table, mechanism_, outcomes));
    std::printf("results     %s\n", options_.out.c_str());
    if (!options_.plot.empty()) {
      support::write_file(options_.plot,
                          ignition_plot(mechanism_.phase, cases, outcomes, reference));
      std::printf("plot        %s\n", options_.plot.c_str());
    }
    if (options_.compare) {
      const Deviation worst = worst_deviation(outcomes, reference);
      std::printf("error       at most %.2g%% in ignition delay and %.2g K in final temperature\n",
                  100 * worst.delay, worst.temperature);
    }
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      if (outcomes[row].error.empty()) continue;
      table.fail(row, "this is the first case without a result. " + outcomes[row].error);
    }
  }

  void run_cells() {
    const std::string fuel =
        options_.fuel.empty() ? kinetics::default_fuel(mechanism_) : options_.fuel;
    std::vector<double> states;
    try {
      states = kinetics::draw_cells(mechanism_, model_, fuel, options_.cells, options_.seed).states;
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(concat("--fuel: ", error.what()));
    }

    const double before = mean_temperature(states);
    const std::size_t n = model_.size.unknowns();
    states = ranks_.share_of(std::move(states), n);
    integrate(options_.cells, [&](const kinetics::Chemistry& chemistry,
                                  const kinetics::Progress& progress) {
      return kinetics::advance(chemistry, options_.settings, states, options_.flow_step, progress);
    });
    states = ranks_.collect(std::move(states), options_.cells, n);
    if (!ranks_.is_first()) return;

    std::printf("result      in %g s, %s in air warms from %.4f K to %.4f K on average\n",
                options_.flow_step, fuel.c_str(), before, mean_temperature(states));
    if (!options_.out.empty()) support::write_file(options_.out, states_csv(states));
  }

 private:
  template <class Job>
  void integrate(std::size_t cells, const Job& job) {
    const auto chemistry = starting_.get();
    support::use_own_device(chemistry->place());
    ranks_.meet();  // so that all start at once, and none if one cannot
    std::printf("mechanism   %s: %d species, %d reactions, %d Jacobian entries\n",
                support::on_one_line(mechanism_.phase).c_str(), model_.size.species,
                model_.size.reactions, model_.size.entries);
    std::printf("back end    %s, solver %s\n", support::describe(chemistry->place()).c_str(),
                options_.solver.c_str());
    if (ranks_.count() > 1) std::printf("ranks       %d\n", ranks_.count());
    std::fflush(stdout);
    const Clock::time_point start = Clock::now();
    const kinetics::Statistics statistics = [&] {
      support::ProgressLine line(static_cast<double>(cells) / ranks_.count());
      return gather(ranks_, job(*chemistry, [&](double done) {
                      if (ranks_.is_first()) line.advance(done);
                    }));
    }();
    print_statistics(statistics, options_.settings.precision, cells, support::seconds_since(start));
  }

  double mean_temperature(const std::vector<double>& states) const {
    const std::size_t n = model_.size.unknowns();
    double sum = 0;
    for (std::size_t k = n - 1; k < states.size(); k += n) sum += states[k];
    return sum / options_.cells;
  }

  std::string states_csv(const std::vector<double>& states) const {
    std::vector<std::string> fields;
    for (const kinetics::Species& species : mechanism_.species) fields.push_back(species.name);
    fields.emplace_back("T");
    std::string text = support::csv_row(fields);
    for (auto value = states.begin(); value != states.end();) {
      for (std::string& field : fields) field = support::format_number(*value++);
      text += support::csv_row(fields);
    }
    return text;
  }

  const Options& options_;
  support::Ranks& ranks_;
  kinetics::Mechanism mechanism_;
  kinetics::Model model_;
  std::future<std::unique_ptr<kinetics::Chemistry>> starting_;
};

void run(const Options& options, support::Ranks& ranks) {
  for (const std::string& path : {options.out, options.plot}) {
    if (ranks.is_first()) support::require_writable(path, {options.mechanism, options.cases});
  }
  ranks.meet();
  Program program(options, ranks);
  options.cases.empty() ? program.run_cells() : program.run_cases();
}

}  // namespace
}  // namespace reactors

int main(int argc, char** argv) {
  return support::run_on_ranks("reactors", argc, argv, reactors::define_options, reactors::run);
}
