// fronts: reaction and diffusion in three dimensions, with each preconditioner in turn.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "fronts/integration.hpp"
#include "fronts/picture.hpp"
#include "support/program.hpp"

namespace fronts {
namespace {

using sungpu::MemorySpace;

struct Options {
  int extent = 0;
  int krylov_vectors = 20;
  std::vector<std::string> preconditioners{"ilu0", "ic0", "jacobi", "none"};
  std::string format = "dia";
  std::string backend, plot;
};

void define(CLI::App& app, Options& o) {
  app.description(
      "Grows chemical fronts in a cube with CVODE and GMRES, once for each preconditioner, and "
      "checks the scheme's convergence on a front that is known.");
  app.add_option("--grid", o.extent,
                 "Cells along a side; by default 100 on a GPU and 24 on the CPU")
      ->check(CLI::Range(2, 350));
  app.add_option("--plot", o.plot, "An SVG file for slices of the solution");
  app.option_defaults()->always_capture_default();
  app.add_option("--preconditioner", o.preconditioners, "Which to run, in this order")
      ->delimiter(',')
      ->check(CLI::IsMember(o.preconditioners));
  app.add_option("--format", o.format, "How the Jacobian is stored")
      ->check(CLI::IsMember({"dia", "csr"}));
  app.add_option("--krylov", o.krylov_vectors, "The most iterations in one solve")
      ->check(CLI::Range(1, 500));
  support::add_backend_option(app, o.backend);
}

// Returns the largest |a[k] - b[k]|, or infinity if any value is NaN.
double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    largest = std::max(largest, std::isnan(a[k] - b[k]) ? HUGE_VAL : std::abs(a[k] - b[k]));
  }
  return largest;
}

// Measures the order of convergence on three lattices, each with half the spacing of the one
// before.
void check_convergence(const Options& options, MemorySpace space, SUNContext context) {
  std::vector<double> errors;
  for (const int extent : {5, 11, 23}) {
    const Cube cube(space, Scene::plane_front, extent, options.format == "dia", context);
    const Integration run = integrate(cube, "ilu0", Options().krylov_vectors);
    errors.push_back(largest_difference(run.states.back(), cube.plane_front(cube.end_time())));
  }
  const double order = std::log2(errors[1] / errors[2]);
  fmt::print(
      "errors      {:.2e}, {:.2e} and {:.2e} on a plane front, with spacings 1/6, 1/12 and 1/24\n",
      errors[0], errors[1], errors[2]);
  fmt::print("order       {:.2f}\n", order);
  if (!(std::abs(order - 2) < 0.25)) throw std::runtime_error("the order of convergence is not 2");
}

void run(const Options& options) {
  const support::Outputs outputs({options.plot});
  const MemorySpace space = support::memory_space_named(options.backend);
  const support::Context context = support::make_context();
  fmt::print("back end    {}\n", support::describe(space));
  check_convergence(options, space, context.get());

  const int extent = options.extent > 0 ? options.extent : space == MemorySpace::device ? 100 : 24;
  const Cube cube(space, Scene::seeds, extent, options.format == "dia", context.get());
  fmt::print("unknowns    {}, stored as {}\n\n{:<11} {:>9} {:>7} {:>7} {:>11} {:>11}\n",
             2 * cube.lattice().cells(), options.format, "", "seconds", "steps", "setups",
             "iterations", "from first");
  std::vector<std::vector<double>> first;
  for (const std::string& preconditioner : options.preconditioners) {
    const Integration run = integrate(cube, preconditioner, options.krylov_vectors);
    if (first.empty()) first = run.states;
    fmt::print("{:<11} {:>9.3f} {:7} {:7} {:11} {:>11.1e}\n", preconditioner, run.seconds,
               run.steps, run.setups, run.iterations,
               largest_difference(run.states.back(), first.back()));
    std::fflush(stdout);
  }
  if (options.plot.empty()) return;
  outputs.write(options.plot, picture(cube.lattice(), first, cube.end_time()));
}

}  // namespace
}  // namespace fronts

int main(int argc, char** argv) {
  return support::run_program("fronts", argc, argv, fronts::define, fronts::run);
}
