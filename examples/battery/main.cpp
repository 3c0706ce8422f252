// battery: discharges many lithium-ion cells, each at its own current, until its voltage falls to
// the cut-off.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "battery/ida_batch.hpp"
#include "battery/ida_cell.hpp"
#include "battery/methods.hpp"
#include "battery/sweep.hpp"
#include "support/program.hpp"
#include "support/progress.hpp"
#include "support/stopwatch.hpp"
#include "support/sweep.hpp"

namespace battery {
namespace {

using sungpu::MemorySpace;

struct Options {
  int members = 256;
  double slowest = 0.2, fastest = 4;
  std::string model = "spm";
  int volumes = 5, shells = 5;
  std::string integrator = "bdf";
  int batch_size = 0;
  std::string backend, out, plot;
};

// Throws if options contradict each other, and lets --batch-size select IDA.
void reconcile(const CLI::App& app, Options& o) {
  if (o.batch_size > 0 && app.count("--integrator") == 0) o.integrator = "ida";
  if (o.batch_size > 0 && o.integrator != "ida") {
    throw CLI::ValidationError("--batch-size needs --integrator ida");
  }
  if (o.integrator == "ida" && o.model != "spm") {
    throw CLI::ValidationError("--integrator ida and --batch-size need --model spm");
  }
  if (o.model != "dfn" && app.count("--volumes") + app.count("--shells") > 0) {
    throw CLI::ValidationError("--volumes and --shells need --model dfn");
  }
}

void define(CLI::App& app, Options& o) {
  app.description(
      "Discharges lithium-ion cells at a range of rates, and checks some against IDA with "
      "SUNDIALS' dense solver.");
  app.add_option("--batch-size", o.batch_size, "The most cells that share one IDA; selects ida")
      ->check(support::positive());
  app.option_defaults()->always_capture_default();
  app.add_option("--members", o.members, "The number of cells")->check(support::positive());
  app.add_option("--slowest", o.slowest, "The first cell's C-rate")
      ->check(support::between(1e-3, 50));
  app.add_option("--fastest", o.fastest, "The last cell's C-rate")
      ->check(support::between(1e-3, 50));
  app.add_option("--model", o.model, "The single-particle model, or Doyle-Fuller-Newman")
      ->check(CLI::IsMember({"spm", "dfn"}));
  app.add_option("--volumes", o.volumes, "For dfn: the control volumes in each of its three layers")
      ->check(support::between(1, 20));
  app.add_option("--shells", o.shells, "For dfn: the shells in each particle")
      ->check(support::between(2, 30));
  app.add_option("--integrator", o.integrator,
                 "A method of the per-cell integrator, or IDA in batches")
      ->check(CLI::IsMember({"bdf", "rodas3", "rodas4", "rodas5p", "ida"}));
  app.add_option("--out", o.out, "A CSV file for each cell's time and charge at its cut-off");
  app.add_option("--plot", o.plot, "An SVG file for the discharge curves");
  support::add_backend_option(app, o.backend);
  app.callback([&] { reconcile(app, o); });
}

// Each time one cell's voltage falls to the cut-off, IDA restarts for the whole batch. On a CPU the
// cost of a restart grows with the number of cells, so batches are small. On a GPU that cost hardly
// grows, so batches are large.
std::vector<Curve> discharge_in_batches(MemorySpace space, const Options& options,
                                        const std::vector<double>& currents) {
  const int fitting = space == MemorySpace::host ? 4 : 1024;
  const int batch_size = options.batch_size > 0 ? options.batch_size : fitting;
  support::ProgressLine progress(static_cast<double>(currents.size()));
  std::vector<Curve> curves;
  for (auto first = currents.begin(); first != currents.end();) {
    const auto end = first + std::min<std::ptrdiff_t>(batch_size, currents.end() - first);
    const std::vector<Curve> batch = discharge_in_one_ida(space, {first, end});
    curves.insert(curves.end(), batch.begin(), batch.end());
    progress.advance(static_cast<double>(batch.size()));
    first = end;
  }
  return curves;
}

double charge(double current, double seconds) { return current * seconds / 3600; }

support::Chart::Series series_of(double current, const Curve& curve, IdaCell::End alone) {
  support::Chart::Series series;
  series.name = fmt::format("{:g} C", std::round(100 * current / kCapacity) / 100);
  for (const auto& [time, voltage] : curve)
    series.line.emplace_back(charge(current, time), voltage);
  series.marks.emplace_back(charge(current, alone.time), alone.voltage);
  return series;
}

std::string table_of(const std::vector<double>& currents, const std::vector<double>& end_times) {
  std::string text = "c_rate,end_time_s,charge_Ah\n";
  for (std::size_t m = 0; m < currents.size(); ++m) {
    text += fmt::format("{},{},{}\n", currents[m] / kCapacity, end_times[m],
                        charge(currents[m], end_times[m]));
  }
  return text;
}

void run(const Options& options) {
  const support::Outputs outputs({options.out, options.plot});
  const MemorySpace space = support::memory_space_named(options.backend);
  const Model model = options.model == "dfn"
                          ? Model(DoyleFullerNewman(options.volumes, options.shells))
                          : Model(SingleParticle());
  const auto sweep_of = [&](const std::vector<double>& currents) {
    return Sweep(space, model, currents, kMethods.at(options.integrator));
  };
  const std::vector<double> currents = support::geometric_sweep(
      options.slowest * kCapacity, options.fastest * kCapacity, options.members);

  const auto start = std::chrono::steady_clock::now();
  std::vector<double> end_times;
  std::vector<Curve> curves;
  if (options.integrator == "ida") {
    curves = discharge_in_batches(space, options, currents);
    for (const Curve& curve : curves) end_times.push_back(curve.back().first);
  } else {
    end_times = sweep_of(currents).run().end_times;
  }
  fmt::print("sweep       {} cells of {} unknowns in {:.3g} s\n", options.members, model.unknowns(),
             support::seconds_since(start));
  fmt::print("back end    {}\n", support::describe(space));

  support::Chart chart{"Discharge to the cut-off; rings mark the end of a cell run alone",
                       {"charge (Ah)"},
                       {"voltage (V)"},
                       {}};
  const std::vector<std::size_t> sample = support::spread(options.members, 6);
  IdaCell ida(model);
  double error = 0;
  for (const std::size_t m : sample) {
    const IdaCell::End alone = ida.discharge(currents[m]);
    error = std::max(error, charge(currents[m], std::abs(end_times[m] - alone.time)));
    if (options.plot.empty()) continue;
    const Curve curve =
        curves.empty() ? sweep_of({currents[m]}).first_curve(end_times[m]) : curves[m];
    chart.series.push_back(series_of(currents[m], curve, alone));
  }
  fmt::print(
      "error       {:.2e} Ah at most, against {} cells run alone on SUNDIALS' dense solver\n",
      error, sample.size());

  if (!options.out.empty()) outputs.write(options.out, table_of(currents, end_times));
  if (!options.plot.empty()) outputs.write(options.plot, chart.svg());
}

}  // namespace
}  // namespace battery

int main(int argc, char** argv) {
  return support::run_program("battery", argc, argv, battery::define, battery::run);
}
