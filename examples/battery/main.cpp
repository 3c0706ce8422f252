// battery: discharges many lithium-ion cells in IDA, each at its own current, until its voltage
// falls to the cut-off.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "battery/cell.hpp"
#include "battery/discharge.hpp"
#include "support/program.hpp"
#include "support/progress.hpp"
#include "support/stopwatch.hpp"
#include "support/sweep.hpp"

namespace battery {
namespace {

struct Options {
  int members = 256;
  int batch_size = 0;
  double slowest = 0.2, fastest = 4;
  std::string backend, out, plot;
};

void define(CLI::App& app, Options& o) {
  app.description(
      "Discharges lithium-ion cells at a range of rates, and checks some against runs alone on "
      "SUNDIALS' dense solver.");
  app.add_option("--batch-size", o.batch_size, "The most cells that share one IDA")
      ->check(support::positive());
  app.option_defaults()->always_capture_default();
  app.add_option("--members", o.members, "The number of cells")->check(support::positive());
  app.add_option("--slowest", o.slowest, "The first cell's C-rate")
      ->check(support::between(1e-3, 50));
  app.add_option("--fastest", o.fastest, "The last cell's C-rate")
      ->check(support::between(1e-3, 50));
  app.add_option("--out", o.out, "A CSV file for each cell's time and charge at its cut-off");
  app.add_option("--plot", o.plot, "An SVG file for the discharge curves");
  support::add_backend_option(app, o.backend);
}

// Discharges the cells in batches. Each time one cell's voltage falls to the cut-off, IDA restarts
// for the whole batch. On a CPU the cost of a restart grows with the number of cells, so batches
// are small. On a GPU that cost hardly grows, so batches are large.
std::vector<Discharge> sweep(sungpu::MemorySpace space, const Options& options,
                             const std::vector<double>& currents) {
  const int fitting = space == sungpu::MemorySpace::host ? 4 : 1024;
  const int size = options.batch_size > 0 ? options.batch_size : fitting;
  support::ProgressLine progress(options.members);
  std::vector<Discharge> results;
  for (auto first = currents.begin(); first != currents.end();) {
    const auto end = first + std::min<std::ptrdiff_t>(size, currents.end() - first);
    const std::vector<Discharge> batch = discharge(space, Solver::gpuchol, {first, end});
    results.insert(results.end(), batch.begin(), batch.end());
    progress.advance(static_cast<double>(batch.size()));
    first = end;
  }
  return results;
}

double charge(double current, double seconds) { return current * seconds / 3600; }

void run(const Options& options) {
  const support::Outputs outputs({options.out, options.plot});
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  const std::vector<double> currents = support::geometric_sweep(
      options.slowest * kCapacity, options.fastest * kCapacity, options.members);
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Discharge> results = sweep(space, options, currents);
  fmt::print("sweep       {} cells of {} unknowns in {:.3g} s\n", options.members, kUnknowns,
             support::seconds_since(start));
  fmt::print("back end    {}\n", support::describe(space));

  support::Chart chart{"Discharge to the cut-off; rings mark the end of a cell run alone",
                       {"charge (Ah)"},
                       {"voltage (V)"},
                       {}};
  double error = 0;
  for (const std::size_t member : support::spread(options.members, 6)) {
    const double current = currents[member];
    const Discharge alone =
        discharge(sungpu::MemorySpace::host, Solver::sundials_dense, {current}).front();
    error = std::max(error, charge(current, std::abs(results[member].end_time - alone.end_time)));
    auto& series = chart.series.emplace_back();
    series.name = fmt::format("{:g} C", std::round(100 * current / kCapacity) / 100);
    for (const auto& [time, voltage] : results[member].voltages) {
      series.line.emplace_back(charge(current, time), voltage);
    }
    series.marks.emplace_back(charge(current, alone.end_time), alone.voltages.back().second);
  }
  fmt::print(
      "error       {:.2e} Ah at most, against {} cells run alone on SUNDIALS' dense solver\n",
      error, chart.series.size());

  std::string text = "c_rate,end_time_s,charge_Ah\n";
  for (std::size_t m = 0; m < results.size(); ++m) {
    text += fmt::format("{},{},{}\n", currents[m] / kCapacity, results[m].end_time,
                        charge(currents[m], results[m].end_time));
  }
  if (!options.out.empty()) outputs.write(options.out, text);
  if (!options.plot.empty()) outputs.write(options.plot, chart.svg());
}

}  // namespace
}  // namespace battery

int main(int argc, char** argv) {
  return support::run_program("battery", argc, argv, battery::define, battery::run);
}
