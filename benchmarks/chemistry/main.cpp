// bench_chemistry: times the chemistry through its C interface.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "support/program.hpp"
#include "support/stopwatch.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;
using support::check;

struct Options {
  std::string mechanism, phase, backend, states, species, constants;
  std::vector<int> cells{32'768};
  std::vector<double> durations{1e-7, 1e-6};
  std::string reactor = "constant-volume", method;
  double rtol = 1e-6, atol = 0;
  int repeats = 3;
  bool only_rates = false;
};

void define_options(CLI::App& app, Options& o) {
  const CLI::Validator positive = support::positive();
  app.description("Times the chemistry's rates, its Jacobian, and one step of a flow.");
  app.option_defaults()->always_capture_default();
  app.add_option("mechanism", o.mechanism, "A file of Cantera or KPP")->required();
  app.add_option("--phase", o.phase, "The phase to use; by default the file's first");
  support::add_backend_option(app, o.backend);
  app.add_option("--cells", o.cells, "The numbers of cells")->delimiter(',')->check(positive);
  app.add_option("--dt", o.durations, "The flow's steps, s")->delimiter(',')->check(positive);
  app.add_option("--states", o.states, "A gas's cells, which are repeated; by default drawn ones");
  app.add_option("--species", o.species, "A network's cell: a CSV file of species, concentration");
  app.add_option("--constants", o.constants, "That cell's CSV file of rate_constant");
  app.add_option("--reactor", o.reactor)
      ->check(CLI::IsMember({"constant-volume", "constant-pressure"}));
  app.add_option("--integrator", o.method, "By default the library's choice")
      ->check(CLI::IsMember({"bdf", "rodas3", "rodas4", "rodas5p"}));
  app.add_option("--rtol", o.rtol)->check(positive);
  app.add_option("--atol", o.atol, "By default the library's choice")->check(positive);
  app.add_option("--repeats", o.repeats, "Calls after the first, of which the fastest counts")
      ->check(positive);
  app.add_flag("--only-rates", o.only_rates, "Time only the rates and the Jacobian");
}

// A workload's arrays in one memory space.
struct Arrays {
  Arrays(const Workload& work, MemorySpace space)
      : executor(sungpu::make_executor(memory_type(space), nullptr, nullptr)),
        species(copy(work.species)),
        temperature(copy(work.temperature)),
        pressure(copy(work.pressure)),
        rate_constants(copy(work.rate_constants)),
        fixed(copy(work.fixed)),
        constants{rate_constants.data(), fixed.data()} {}

  sungpu::Buffer<double> copy(const std::vector<double>& values) const {
    return values.empty() ? sungpu::Buffer<double>() : sungpu::buffer_of(executor, values);
  }

  std::shared_ptr<sungpu::Executor> executor;
  sungpu::Buffer<double> species, temperature, pressure, rate_constants, fixed;
  SUNGpuNetworkConstants constants;
};

class Benchmark {
 public:
  Benchmark(const Options& options, MemorySpace space, int cells)
      : options_(options),
        space_(space),
        chemistry_(SUNGpuChemistry_Load(options.mechanism.c_str(), options.phase.c_str(),
                                        memory_type(space), nullptr)) {
    if (!chemistry_) throw std::runtime_error(SUNGpuSparse_LastError());
    is_network_ = SUNGpuChemistry_IsNetwork(handle()) == 1;
    if (is_network_ && (options.species.empty() || options.constants.empty())) {
      throw std::runtime_error("a network needs --species and --constants");
    }
    work_ = is_network_ ? network_cells(handle(), options.species, options.constants, cells)
                        : gas_cells(options.mechanism, options.phase, options.states, cells);
    const std::map<std::string, SUNGpuMethod> methods{{"bdf", SUNGPU_BDF},
                                                      {"rodas3", SUNGPU_RODAS3},
                                                      {"rodas4", SUNGPU_RODAS4},
                                                      {"rodas5p", SUNGPU_RODAS5P}};
    if (!options.method.empty())
      check(SUNGpuChemistry_SetMethod(handle(), methods.at(options.method)));
    check(SUNGpuChemistry_SetScalarTolerances(handle(), options.rtol, options.atol));
  }

  void time_rates() const {
    const Arrays arrays(work_, space_);
    const auto states = arrays.copy(work_.states), rates = arrays.copy(work_.states);
    const SUNGpuNetworkConstants* constants = is_network_ ? &arrays.constants : nullptr;
    const support::Matrix jacobian = support::own(SUNGpuChemistry_NewMatrix(handle(), work_.cells));
    const double of_rates = nanoseconds_per_cell([&] {
      check(SUNGpuChemistry_Rates(handle(), work_.cells, states.data(), constants, rates.data()));
    });
    const double of_jacobian = nanoseconds_per_cell([&] {
      check(SUNGpuChemistry_Jacobian(handle(), states.data(), constants, jacobian.get()));
    });
    fmt::print("rates       {:.3g} ns a cell\njacobian    {:.3g} ns a cell, for {} entries\n",
               of_rates, of_jacobian, SUNMatrix_GpuSparse_BlockNNZ(jacobian.get()));
  }

  // The first call also allocates the work space.
  void time_step(double duration, MemorySpace place) const {
    check(SUNGpuChemistry_SetArrayMemory(handle(), memory_type(place)));
    std::vector<double> seconds;
    std::vector<double> result(is_network_ ? work_.species.size() : work_.cells);
    for (int call = 0; call <= options_.repeats; ++call) {
      const Arrays arrays(work_, place);
      const auto start = std::chrono::steady_clock::now();
      check(advance(arrays, duration));
      seconds.push_back(support::seconds_since(start));
      (is_network_ ? arrays.species : arrays.temperature).download(result.data());
    }
    SUNGpuStatistics counts{};
    check(SUNGpuChemistry_GetStatistics(handle(), &counts));
    const auto mean = [&](long long sum) { return static_cast<double>(sum) / work_.cells; };
    const double best = *std::min_element(seconds.begin() + 1, seconds.end());
    fmt::print(
        "{:<11} {:.4g} ms for {:g} s, and {:.4g} in the first call; {:.1f} steps and {:.1f} "
        "evaluations a cell; mean {} {:.8g}\n",
        place == space_ ? "step" : "from host", 1e3 * best, duration, 1e3 * seconds[0],
        mean(counts.steps), mean(counts.evaluations), is_network_ ? "amount" : "T",
        std::accumulate(result.begin(), result.end(), 0.0) / static_cast<double>(result.size()));
  }

 private:
  struct Free {
    void operator()(SUNGpuChemistry chemistry) const { SUNGpuChemistry_Free(&chemistry); }
  };

  SUNGpuChemistry handle() const { return chemistry_.get(); }

  int advance(const Arrays& a, double duration) const {
    if (is_network_) {
      return SUNGpuChemistry_AdvanceNetwork(handle(), work_.cells, a.species.data(), &a.constants,
                                            duration, nullptr);
    }
    const SUNGpuReactor reactor =
        options_.reactor == "constant-volume" ? SUNGPU_CONSTANT_VOLUME : SUNGPU_CONSTANT_PRESSURE;
    return SUNGpuChemistry_Advance(handle(), reactor, work_.cells, a.temperature.data(),
                                   a.pressure.data(), a.species.data(), duration, nullptr);
  }

  template <class Work>
  double nanoseconds_per_cell(const Work& evaluate) const {
    constexpr int kCalls = 20;
    evaluate();
    const auto stopwatch = support::make_stopwatch(space_);
    stopwatch->time([&] {
      for (int call = 0; call < kCalls; ++call) evaluate();
    });
    return 1e9 * stopwatch->seconds() / kCalls / work_.cells;
  }

  const Options& options_;
  MemorySpace space_;
  std::unique_ptr<SUNGpuChemistry_, Free> chemistry_;
  bool is_network_ = false;
  Workload work_;
};

void run(const Options& options) {
  const MemorySpace space = support::memory_space_named(options.backend);
  fmt::print("back end    {}\n", support::describe(space));
  for (const int cells : options.cells) {
    fmt::print("cells       {}\n", cells);
    const Benchmark benchmark(options, space, cells);
    benchmark.time_rates();
    if (options.only_rates) continue;
    for (const double duration : options.durations) {
      benchmark.time_step(duration, space);
      if (space == MemorySpace::device) benchmark.time_step(duration, MemorySpace::host);
    }
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench_chemistry", argc, argv, bench::define_options, bench::run);
}
