// Measures what a program written for SUNDIALS' batched QR gains when it is linked with
// SunGpuSparse instead. The program advances the cells of a flow by one step, and times the linear
// solver. It does so twice: first with all cells in one batch, and then with the cells split into
// "boxes", like the subdomains of a CFD code.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <future>
#include <list>
#include <numeric>
#include <string>
#include <vector>

#include "core/text/text.hpp"
#include "reactors/cvode/integrator.hpp"
#include "reactors/flow_cells.hpp"
#include "worker.hpp"

namespace migration {
namespace {

constexpr const char* kUsage =
    "Usage: {} MECH.yaml [SECONDS]\n"
    "Advances cells of a flow by one step, of 5e-8 s unless given, through SUNDIALS' cuSPARSE and\n"
    "batchQR interface. Prints the time in the linear solver, and checks the answer.\n";

struct Job {
  std::size_t cells() const { return std::size_t{1} * boxes * cells_in_box; }

  const char* name;
  int threads, boxes, cells_in_box;
};
constexpr Job kOneBatch{"One batch", 1, 1, 32'768};
constexpr Job kBoxes{"Boxes", 8, 16, 4'096};

// The largest relative error that is accepted in any cell. It is far above the tolerance of 1e-6,
// because CVODE's norm averages over all cells of a batch, so a single cell's error can be much
// larger.
constexpr double kMostError = 1e-2;

// Advances all boxes, which are equal groups of cells, with one thread for each worker. Thread t
// gets boxes t, t + job.threads, and so on.
Tally advance_boxes(std::list<Worker>& workers, const Job& job, std::vector<double>& states,
                    double duration) {
  const std::size_t box_length = states.size() / job.boxes;
  std::vector<std::future<Tally>> shares;
  for (Worker& worker : workers) {
    const auto share = [&, first = static_cast<int>(shares.size())] {
      Tally tally;
      for (int box = first; box < job.boxes; box += job.threads) {
        tally += worker.advance(&states[box * box_length], duration);
      }
      return tally;
    };
    shares.push_back(std::async(std::launch::async, share));
  }
  Tally total;
  for (auto& share : shares) total += share.get();
  return total;
}

// Returns the largest relative difference in the temperature or in any species. A millionth of the
// total concentration is added to each denominator, so that very scarce species do not dominate.
double relative_difference(const double* state, const std::vector<double>& reference) {
  const double scarce = 1e-6 * std::accumulate(reference.begin(), reference.end() - 1, 0.0);
  double worst = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const double difference = std::abs(state[i] - reference[i]) / (std::abs(reference[i]) + scarce);
    worst = std::isnan(difference) ? INFINITY : std::max(worst, difference);
  }
  return worst;
}

// Compares a sample of cells from all boxes with the same cells integrated one at a time on the
// CPU, with a far tighter tolerance.
void check_answer(const kinetics::Model& model, const std::vector<double>& before,
                  const std::vector<double>& after, double duration) {
  constexpr std::size_t kSamples = 64;
  const auto chemistry = kinetics::make_chemistry(model, sungpu::MemorySpace::host);
  kinetics::Settings tight;
  tight.relative_tolerance = 1e-9;

  const std::size_t n = model.size.unknowns();
  double error = 0;
  double change = 0;
  for (std::size_t k = 0; k < kSamples; ++k) {
    const std::size_t first = k * (before.size() / n - 1) / (kSamples - 1) * n;
    std::vector<double> reference(&before[first], &before[first] + n);
    kinetics::BatchIntegrator(*chemistry, tight)
        .advance(reference, duration, kinetics::ignore_progress);
    error = std::max(error, relative_difference(&after[first], reference));
    change = std::max(change, relative_difference(&before[first], reference));
  }
  fmt::print("  Error           {:.1e} in {} cells, which change by up to {:.1e}\n", error,
             kSamples, change);
  if (error > kMostError) throw std::runtime_error("the answer is wrong");
}

void measure(const Job& job, const kinetics::Chemistry& chemistry, std::vector<double> before,
             double duration) {
  const std::size_t n = chemistry.model().size.unknowns();
  before.resize(job.cells() * n);
  std::list<Worker> workers;
  for (int t = 0; t < job.threads; ++t) workers.emplace_back(chemistry, job.cells_in_box);

  // A real flow takes many steps, and only the first of them has to load kernels and to fill the
  // caches and memory pools. A tiny step therefore runs before the timed one, and its time is
  // reported separately.
  const Job first_step{"", job.threads, job.threads, job.cells_in_box};
  std::vector<double> states(before.data(), before.data() + first_step.cells() * n);
  auto start = std::chrono::steady_clock::now();
  advance_boxes(workers, first_step, states, 1e-6 * duration);
  const double warm_up = support::seconds_since(start);

  states = before;
  start = std::chrono::steady_clock::now();
  const Tally tally = advance_boxes(workers, job, states, duration);
  const double whole = support::seconds_since(start);

  fmt::print("{}: {} x {} cells on {} thread(s); {} steps, {} Setups, {} Solves\n", job.name,
             job.boxes, job.cells_in_box, job.threads, tally.steps, tally.setups, tally.solves);
  fmt::print(
      "  Linear solver   {:.4f} s a thread: Setup {:.4f}, Solve {:.4f}, making and freeing "
      "{:.4f}\n",
      (tally.setup_seconds + tally.solve_seconds + tally.making_seconds) / job.threads,
      tally.setup_seconds / job.threads, tally.solve_seconds / job.threads,
      tally.making_seconds / job.threads);
  fmt::print("  Whole step      {:.4f} s, after a warm-up of {:.4f} s\n", whole, warm_up);
  check_answer(chemistry.model(), before, states, duration);
}

void run(const std::string& path, const std::string& seconds) {
  const double duration = sungpu::parse_number(seconds).value_or(0);
  if (duration <= 0) throw std::runtime_error("'" + seconds + "' is not a positive number");
  const kinetics::Mechanism mechanism = kinetics::read_mechanism(path);
  const kinetics::Model model = kinetics::build_model(mechanism);
  const auto chemistry = kinetics::make_chemistry(model, support::memory_space_named("cuda"));
  const kinetics::FlowCells cells =
      kinetics::draw_cells(mechanism, model, kinetics::default_fuel(mechanism),
                           std::max(kOneBatch.cells(), kBoxes.cells()), /*seed=*/1);

  fmt::print("{} unknowns a cell, on {}\n", model.size.unknowns(),
             support::describe(sungpu::MemorySpace::device));
  for (const Job& job : {kOneBatch, kBoxes}) measure(job, *chemistry, cells.states, duration);
}

}  // namespace
}  // namespace migration

int main(int argc, char** argv) try {
  const bool asks = argc == 2 && std::string(argv[1]) == "--help";
  if (asks || argc < 2 || argc > 3) {
    fmt::print(asks ? stdout : stderr, migration::kUsage, argv[0]);
    return asks ? 0 : 1;
  }
  migration::run(argv[1], argc == 3 ? argv[2] : "5e-8");
  return 0;
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 1;
}
