// bench_cells: time against achieved error, for each method of the per-cell integrator and for
// CVODE, on the cells of reactors --cells.
#include <fmt/core.h>

#include <string>
#include <vector>

#include "flow_step.hpp"
#include "reactors/flow_cells.hpp"
#include "reactors/integrators.hpp"
#include "support/memory_space.hpp"
#include "support/program.hpp"
#include "table.hpp"

namespace bench {
namespace {

struct Options {
  std::vector<std::string> mechanisms;
  std::string phase, backend;
  int cells = 0;
  int sample = 512;
  int repeats = 1;
  std::vector<double> durations{1e-7, 1e-6};
  std::vector<double> tolerances{1e-4, 1e-6, 1e-7, 1e-8, 1e-10};
  std::vector<std::string> integrators{"bdf", "rodas3", "rodas4", "rodas5p"};
};

void define_options(CLI::App& app, Options& o) {
  const CLI::Validator positive = support::positive();
  app.description("Times one step of a flow's chemistry, and measures its error.");
  app.option_defaults()->always_capture_default()->delimiter(',');
  app.add_option("mechanisms", o.mechanisms, "Files in Cantera's YAML format")
      ->delimiter('\0')
      ->required();
  app.add_option("--phase", o.phase, "The phase to use; by default each file's first");
  support::add_backend_option(app, o.backend);
  app.add_option("--cells", o.cells, "By default 32,768 on the GPU and 512 on the CPU")
      ->check(positive)
      ->default_str("");
  app.add_option("--sample", o.sample, "How many of the cells have their error measured")
      ->check(positive);
  app.add_option("--repeats", o.repeats, "Time the fastest of this many runs")->check(positive);
  app.add_option("--dt", o.durations, "The flow's steps, s")->check(positive);
  app.add_option("--rtol", o.tolerances, "Relative tolerances; the absolute one is 1e-9 of each")
      ->check(positive);
  app.add_option("--integrator", o.integrators, "The methods that are compared with CVODE")
      ->check(CLI::IsMember({"bdf", "rodas3", "rodas4", "rodas5p"}));
}

// Each method gets the Jacobian that reactors gives it by default.
void compare(const Options& options, const kinetics::Chemistry& exact,
             const kinetics::Chemistry& approximate, const FlowStep& step) {
  print_heading();
  const Measurement batches =
      step.measure(exact, settings_at(kinetics::Method::cvode, kDefaultTolerance), options.repeats);
  print_row("CVODE batches", batches);
  Measurement alone;
  for (const double tolerance : options.tolerances) {
    const Measurement row = step.measure_cvode_alone(tolerance);
    print_row("CVODE alone", row);
    if (tolerance == kDefaultTolerance) alone = row;
  }
  for (const std::string& name : options.integrators) {
    const kinetics::Method method = kinetics::methods().at(name);
    const kinetics::Chemistry& chemistry =
        kinetics::prefers_approximate_jacobian(method, step.duration()) ? approximate : exact;
    std::vector<Measurement> rows;
    for (const double tolerance : options.tolerances) {
      const kinetics::Settings settings = settings_at(method, tolerance);
      print_row(name, rows.emplace_back(step.measure(chemistry, settings, options.repeats)));
    }
    for (const Measurement& row : rows) {
      if (row.settings.relative_tolerance != kDefaultTolerance) continue;
      print_ratios(name, row, step.sample_evaluations(chemistry, row.settings), alone, batches);
    }
    print_equal_error(name, rows, batches);
  }
}

void run(const Options& options) {
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  const int default_cells = space == sungpu::MemorySpace::device ? 32'768 : 512;
  const int cells = options.cells > 0 ? options.cells : default_cells;
  fmt::print("back end {}; CVODE alone integrates only the sample, on the CPU\n",
             support::describe(space));
  for (const std::string& path : options.mechanisms) {
    const kinetics::Mechanism mechanism = kinetics::read_mechanism(path, options.phase);
    const kinetics::Model model = kinetics::build_model(mechanism);
    const auto host = kinetics::make_chemistry(model, sungpu::MemorySpace::host);
    const kinetics::Model sparser =
        kinetics::build_model(mechanism, kinetics::JacobianKind::approximate);
    const auto exact = kinetics::make_chemistry(model, space);
    const auto approximate = kinetics::make_chemistry(sparser, space);
    const kinetics::FlowCells drawn = kinetics::draw_cells(
        mechanism, model, kinetics::default_fuel(mechanism), cells, /*seed=*/1);
    for (const double duration : options.durations) {
      fmt::print("\n{}: {} cells, {:g} s\n", sungpu::on_one_line(mechanism.phase), cells, duration);
      compare(options, *exact, *approximate,
              FlowStep(*host, drawn.states, duration, options.sample));
    }
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench_cells", argc, argv, bench::define_options, bench::run);
}
