// bench_battery: times a sweep of Doyle-Fuller-Newman cells on the per-cell integrator, beside IDA
// on one cell after another.
#include <fmt/core.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "battery/klu_system.hpp"
#include "battery/methods.hpp"
#include "battery/sweep.hpp"
#include "support/program.hpp"
#include "support/stopwatch.hpp"
#include "support/sweep.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;

struct Options {
  int cells = 0;
  int volumes = 5, shells = 5;
  std::vector<std::string> methods{"bdf", "rodas3", "rodas4", "rodas5p"};
  std::vector<double> tolerances{1e-4, 1e-6, 1e-8};
  int sample = 32, repeats = 3;
  std::string backend;
};

void define(CLI::App& app, Options& o) {
  app.description(
      "Times discharges from 0.05 to 2 C on the per-cell integrator, and on IDA on one core.");
  app.add_option("--cells", o.cells, "By default 4,096 on the GPU, and 256 on the CPU")
      ->check(support::positive());
  app.option_defaults()->always_capture_default();
  app.add_option("--volumes", o.volumes, "The control volumes in each of the three layers")
      ->check(support::between(1, 20));
  app.add_option("--shells", o.shells, "The shells in each particle")
      ->check(support::between(2, 30));
  app.add_option("--methods", o.methods, "The per-cell integrator's methods")
      ->delimiter(',')
      ->check(CLI::IsMember(battery::kMethods));
  app.add_option("--rtol", o.tolerances, "Relative tolerances; each atol is 100 times smaller")
      ->delimiter(',')
      ->check(support::between(1e-9, 1e-3));
  app.add_option("--sample", o.sample, "The cells that IDA runs, and on which errors are measured")
      ->check(support::positive());
  app.add_option("--repeats", o.repeats, "The runs of which the fastest counts")
      ->check(support::positive());
  support::add_backend_option(app, o.backend,
                              "auto takes the GPU if there is one; cpu is one core");
}

battery::Tolerances tolerances_at(double rtol) { return {rtol, rtol / 100}; }

// Returns the time of the fastest run. On the CPU it is processor time, which other programs on the
// machine disturb less than they do the clock.
template <class Work>
double best_seconds(MemorySpace space, int repeats, const Work& work) {
  double best = INFINITY;
  for (int run = 0; run < repeats; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t ticks = std::clock();
    work();
    best = std::min(best, space == MemorySpace::host
                              ? static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC
                              : support::seconds_since(start));
  }
  return best;
}

struct Measurement {
  double seconds = 0;                                     // for the whole sweep
  std::vector<double> end_times;                          // of the sample
  double steps = 0, evaluations = 0, factorisations = 0;  // of the average cell
  long long repairs = 0;
};

class Contest {
 public:
  Contest(const Options& options, MemorySpace space, int cells)
      : space_(space),
        repeats_(options.repeats),
        model_(battery::DoyleFullerNewman(options.volumes, options.shells)),
        currents_(
            support::geometric_sweep(0.05 * battery::kCapacity, 2 * battery::kCapacity, cells)),
        sample_(support::spread(cells, options.sample)) {
    battery::IdaCell tight(model_, {1e-11, 1e-12}, klu_system);
    for (const std::size_t cell : sample_) exact_.push_back(tight.discharge(currents_[cell]).time);
  }

  void print_heading() const {
    battery::IdaCell ida(model_, {}, klu_system);
    const auto failures = std::count_if(currents_.begin(), currents_.end(), [&](double current) {
      return !ida.starts_from(model_.guess(0), current);
    });
    fmt::print("sweep       {} cells of {} unknowns and {} Jacobian entries\n", currents_.size(),
               model_.unknowns(), model_.colind.size());
    fmt::print("back end    {}\n", support::describe(space_));
    fmt::print("IDACalcIC   {} cells fail from open circuit, so IDA gets a guess for its current\n",
               failures);
    fmt::print("sample      {} cells give IDA's time, and the relative errors of the end times\n\n",
               sample_.size());
    fmt::print(kRow, "", "rtol", "ms", "x KLU", "x dense", "median error", "largest", "steps",
               "rates", "factors", "repairs");
  }

  void compare(double rtol, const std::vector<std::string>& methods) const {
    const Measurement klu = measure_ida(rtol, klu_system);
    const Measurement dense = measure_ida(rtol, battery::dense_system);
    const auto print = [&](const std::string& name, const Measurement& m) {
      const std::vector<double> errors = sorted_errors(m);
      const auto text = [](const char* format, double x) {
        return fmt::format(fmt::runtime(format), x);
      };
      fmt::print(kRow, name, text("{:.0e}", rtol), text("{:.1f}", 1e3 * m.seconds),
                 text("{:.2f}", klu.seconds / m.seconds), text("{:.2f}", dense.seconds / m.seconds),
                 text("{:.1e}", errors[errors.size() / 2]), text("{:.1e}", errors.back()),
                 std::lround(m.steps), std::lround(m.evaluations), std::lround(m.factorisations),
                 m.repairs);
      if (!(errors.back() <= 100 * rtol)) throw std::runtime_error(name + " gave a wrong end time");
    };
    print("IDA, KLU", klu);
    print("IDA, dense", dense);
    for (const std::string& name : methods)
      print(name, measure_ours(rtol, battery::kMethods.at(name)));
  }

 private:
  static constexpr const char* kRow =
      "{:<11}{:>6}{:>10}{:>8}{:>9}{:>14}{:>9}{:>7}{:>7}{:>9}{:>9}\n";

  Measurement measure_ida(double rtol, battery::MakeLinearSystem make_system) const {
    battery::IdaCell ida(model_, tolerances_at(rtol), make_system);
    const double share = 1 / static_cast<double>(sample_.size());
    Measurement m;
    const double seconds = best_seconds(MemorySpace::host, repeats_, [&] {
      m = {};
      for (const std::size_t cell : sample_) {
        m.end_times.push_back(ida.discharge(currents_[cell]).time);
        const support::Ida::Counts counts = ida.ida().counts();
        m.steps += share * static_cast<double>(counts.steps);
        m.evaluations += share * static_cast<double>(counts.residuals);
        m.factorisations += share * static_cast<double>(counts.factorisations);
      }
    });
    m.seconds = seconds * share * static_cast<double>(currents_.size());
    return m;
  }

  // The time includes finding consistent values, and copying the states to the GPU and back.
  Measurement measure_ours(double rtol, SUNGpuMethod method) const {
    battery::Sweep sweep(space_, model_, currents_, method, tolerances_at(rtol));
    std::vector<double> end_times;
    Measurement m;
    m.seconds = best_seconds(space_, repeats_, [&] { end_times = sweep.run().end_times; });
    for (const std::size_t cell : sample_) m.end_times.push_back(end_times[cell]);

    SUNGpuStatistics statistics{};
    support::check(SUNGpuIntegrator_GetStatistics(sweep.integrator(), &statistics));
    const double share = 1 / static_cast<double>(currents_.size());
    m.steps = share * static_cast<double>(statistics.steps);
    m.evaluations = share * static_cast<double>(statistics.evaluations);
    m.factorisations = share * static_cast<double>(statistics.factorisations);
    m.repairs = statistics.repairs;
    return m;
  }

  std::vector<double> sorted_errors(const Measurement& m) const {
    std::vector<double> errors(exact_.size());
    for (std::size_t k = 0; k < errors.size(); ++k) {
      errors[k] = std::abs(m.end_times[k] / exact_[k] - 1);
    }
    std::sort(errors.begin(), errors.end());
    return errors;
  }

  MemorySpace space_;
  int repeats_;
  battery::Model model_;
  std::vector<double> currents_;
  std::vector<std::size_t> sample_;
  std::vector<double> exact_;  // the sample's end times, from IDA at a far tighter tolerance
};

void run(const Options& options) {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
  const MemorySpace space = support::memory_space_named(options.backend);
  const int usual_cells = space == MemorySpace::device ? 4096 : 256;
  const Contest contest(options, space, options.cells > 0 ? options.cells : usual_cells);
  contest.print_heading();
  for (const double rtol : options.tolerances) contest.compare(rtol, options.methods);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench_battery", argc, argv, bench::define, bench::run);
}
