// heat: integrates many cooling plates in one IDA, and factors their Newton matrices by Cholesky.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "heat/plate.hpp"
#include "support/chart.hpp"
#include "support/program.hpp"
#include "support/progress.hpp"
#include "support/stopwatch.hpp"
#include "support/sweep.hpp"

namespace heat {
namespace {

using support::own;

constexpr double kEndTime = 1;
constexpr int kOutputs = 10;

struct Options {
  int members = 2000;
  int extent = 16;
  std::string backend, plot;
};

void define(CLI::App& app, Options& o) {
  app.description(
      "Cools square plates with Biot numbers from 0.1 to 10, and checks them against the analytic "
      "solution.");
  app.option_defaults()->always_capture_default();
  app.add_option("--members", o.members, "The number of plates")->check(support::positive());
  app.add_option("--grid", o.extent, "Finite volumes along a side")->check(CLI::Range(1, 4096));
  app.add_option("--plot", o.plot, "An SVG file for the cooling curves");
  support::add_backend_option(app, o.backend);
}

void run(const Options& options) {
  const support::Outputs outputs({options.plot});
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  const std::vector<double> biot_numbers = support::geometric_sweep(0.1, 10, options.members);
  const support::Context context = support::make_context();
  Plates plates(space, options.extent, biot_numbers, context.get());
  const std::vector<double> differential = plates.differential();

  const support::Vector y = support::make_vector(space, plates.exact(0), context.get());
  const support::Vector mask = support::make_vector(space, differential, context.get());
  const support::Matrix newton = own(SUNMatClone(plates.conduction()));
  const support::LinearSolver solver = own(SUNLinSol_GpuChol(y.get(), newton.get(), context.get()));
  support::Ida ida(plates, y.get(), mask.get(), newton.get(), solver.get(), 1e-6, 1e-9);

  support::Chart chart{"Cooling plates; rings mark the analytic solution",
                       {"time"},
                       {"temperature at the centre"},
                       {}};
  const std::vector<std::size_t> shown = support::spread(options.members, 5);
  for (const std::size_t member : shown) {
    chart.series.push_back({fmt::format("Bi = {:g}", biot_numbers[member]), {}, {}});
  }

  double error = 0;
  double seconds = 0;
  {
    support::ProgressLine progress(kOutputs + 1);
    for (int output = 0; output <= kOutputs; ++output) {
      const auto start = std::chrono::steady_clock::now();
      if (output == 0) {
        ida.restart(kEndTime / kOutputs);
      } else {
        ida.advance_to(kEndTime * output / kOutputs);
      }
      const std::vector<double> actual = support::values_of(y.get());
      seconds += support::seconds_since(start);
      progress.advance(1);

      const std::vector<double> exact = plates.exact(ida.time());
      for (std::size_t k = 0; k < exact.size(); ++k) {
        error = std::max(error, differential[k] * std::abs(actual[k] - exact[k]));
      }
      for (std::size_t s = 0; s < shown.size(); ++s) {
        const std::size_t centre = shown[s] * plates.unknowns() +
                                   std::size_t{1} * options.extent / 2 * (options.extent + 1);
        chart.series[s].line.emplace_back(ida.time(), actual[centre]);
        chart.series[s].marks.emplace_back(ida.time(), exact[centre]);
      }
    }
  }

  fmt::print("sweep       {} plates of {} unknowns in {:.3g} s\n", options.members,
             plates.unknowns(), seconds);
  fmt::print("back end    {}\n", support::describe(space));
  fmt::print("solver      {}\n", support::describe(solver.get()));
  fmt::print("error       {:.2e} at most, against the analytic solution\n", error);
  if (!options.plot.empty()) outputs.write(options.plot, chart.svg());
}

}  // namespace
}  // namespace heat

int main(int argc, char** argv) {
  return support::run_program("heat", argc, argv, heat::define, heat::run);
}
