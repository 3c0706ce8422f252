// bench_openfoam: repeats the call that the plug-in for OpenFOAM has made in one step, from the
// files that its setting saveCells writes. It needs no OpenFOAM.
#include <fmt/core.h>
#include <sungpu/chemistry.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "support/csv.hpp"
#include "support/handles.hpp"
#include "support/memory_space.hpp"
#include "support/program.hpp"
#include "support/stopwatch.hpp"

namespace bench {
namespace {

using support::check;

struct Options {
  std::string folder, backend;
  int cells = 100'000;
};

void define_options(CLI::App& app, Options& o) {
  app.description("Times one step of an OpenFOAM case, from host arrays.");
  app.add_option("folder", o.folder, "The folder sungpu in one of the case's times")->required();
  app.add_option("--cells", o.cells, "The saved cells are repeated up to this number")
      ->check(support::positive())
      ->capture_default_str();
  support::add_backend_option(app, o.backend);
}

void run(const Options& options) {
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  const std::string path = options.folder + "/mechanism.yaml";
  const std::shared_ptr<SUNGpuChemistry_> gas(
      SUNGpuChemistry_Load(path.c_str(), nullptr, sungpu::memory_type(space), nullptr),
      [](SUNGpuChemistry own) { SUNGpuChemistry_Free(&own); });
  check(gas ? 0 : -1);
  check(SUNGpuChemistry_SetArrayMemory(gas.get(), SUNMEMTYPE_HOST));
  check(SUNGpuChemistry_SetLayout(gas.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));

  const support::CsvTable table(options.folder + "/cells.csv", {"T", "dt", "step"});
  if (table.rows() == 0) table.fail_at_header("there are no cells");
  const auto column = [&](const std::string& name) {
    std::vector<double> values(options.cells);
    for (std::size_t k = 0; k < values.size(); ++k) {
      values[k] = k < table.rows() ? table.number(k, name) : values[k - table.rows()];
    }
    return values;
  };
  std::vector<double> first_densities;
  for (int k = 0; k < SUNGpuChemistry_SpeciesCount(gas.get()); ++k) {
    const std::vector<double> own = column(fmt::format("density_{}", k));
    first_densities.insert(first_densities.end(), own.begin(), own.end());
  }
  const std::vector<double> first_temperatures = column("T"), dt = column("dt");

  // The first call also allocates, so the median is that of a later step.
  std::vector<double> seconds(5), temperatures;
  for (double& time : seconds) {
    std::vector<double> densities = first_densities, steps = column("step"), reached(dt.size());
    std::vector<int> statuses(dt.size()), skip(dt.size());
    temperatures = first_temperatures;
    SUNGpuChemistryPerCell per_cell{};
    per_cell.dt = dt.data();
    per_cell.step = steps.data();
    per_cell.t_reached = reached.data();
    per_cell.status = statuses.data();
    per_cell.skip = skip.data();
    const auto began = std::chrono::steady_clock::now();
    check(-std::abs(SUNGpuChemistry_AdvanceDensities(gas.get(), SUNGPU_ENTHALPY, options.cells,
                                                     densities.data(), nullptr, temperatures.data(),
                                                     0, &per_cell)));
    time = support::seconds_since(began);
  }
  std::sort(seconds.begin(), seconds.end());
  SUNGpuStatistics statistics{};
  check(SUNGpuChemistry_GetStatistics(gas.get(), &statistics));
  fmt::print("{} cells on {}: {:.1f} ms, {:.1f} evaluations each, hottest {:.4f} K\n",
             options.cells, support::describe(space), 1e3 * seconds[seconds.size() / 2],
             static_cast<double>(statistics.evaluations) / options.cells,
             *std::max_element(temperatures.begin(), temperatures.end()));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench_openfoam", argc, argv, bench::define_options, bench::run);
}
