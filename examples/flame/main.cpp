// flame: a premixed flame of hydrogen in air, by operator splitting. The program's own diffusion
// alternates with the library's chemistry, and on a GPU both work on the same device arrays.
#include <fmt/core.h>
#include <sungpu/chemistry.h>

#include <memory>
#include <stdexcept>
#include <vector>

#include "flame/diffusion.hpp"
#include "support/chart.hpp"
#include "support/memory_space.hpp"
#include "support/program.hpp"

namespace flame {
namespace {

using support::data_of;

// All quantities are in SI units.
constexpr double kPressure = 101325, kFreshTemperature = 300, kFreshDensity = 0.8495;
constexpr double kTimeStep = 5e-7;
constexpr int kSteps = 800, kStepsBetweenCurves = 200;

struct Options {
  std::string backend, plot;
};

void define(CLI::App& app, Options& o) {
  app.description("Computes the speed of a flame in stoichiometric hydrogen and air.");
  app.add_option("--plot", o.plot, "An SVG file for the temperature profiles");
  support::add_backend_option(app, o.backend);
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error(SUNGpuSparse_LastError());
}

// The first cells hold the products of complete combustion, which light the fresh gas.
std::vector<double> first_state(SUNGpuChemistry gas) {
  const int species = SUNGpuChemistry_SpeciesCount(gas);
  std::vector<double> state(std::size_t{kCells} * (species + 1));
  const auto set_row = [&](int row, double burnt, double fresh) {
    require(row >= 0);
    for (int cell = 0; cell < kCells; ++cell) {
      state[row * kCells + cell] = cell < kCells / 8 ? burnt : fresh;
    }
  };
  set_row(SUNGpuChemistry_SpeciesIndex(gas, "H2"), 0, 0.02852);
  set_row(SUNGpuChemistry_SpeciesIndex(gas, "O2"), 0, 0.22636);
  set_row(SUNGpuChemistry_SpeciesIndex(gas, "H2O"), 0.25488, 0);
  set_row(SUNGpuChemistry_SpeciesIndex(gas, "N2"), 0.74512, 0.74512);
  set_row(species, 2521, kFreshTemperature);
  return state;
}

// Returns the thickness that the gas behind the front had before it burnt, in m.
double burnt_thickness(const std::vector<double>& T) {
  constexpr double kFront = 1000;  // K
  int cell = 1;
  while (cell < kCells - 1 && T[cell] > kFront) ++cell;
  return (cell - (kFront - T[cell]) / (T[cell - 1] - T[cell])) * kCellMass / kFreshDensity;
}

void diffuse([[maybe_unused]] bool on_gpu, const Diffusion& diffusion) {
  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (on_gpu) return run_on_device(diffusion);
  }
  for (int cell = 0; cell < kCells; ++cell) diffusion(cell);
}

void run(const Options& options) {
  const support::Outputs outputs({options.plot});
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  const bool on_gpu = space == sungpu::MemorySpace::device;
  const support::Context context = support::make_context();

  SUNGpuChemistry gas = SUNGpuChemistry_Load(
      "h2o2.yaml", nullptr, on_gpu ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST, context.get());
  require(gas != nullptr);
  const std::unique_ptr<SUNGpuChemistry, void (*)(SUNGpuChemistry*)> owner(&gas,
                                                                           SUNGpuChemistry_Free);
  require(SUNGpuChemistry_SetLayout(gas, SUNGPUSPARSE_UNKNOWN_MAJOR) == 0);
  // These tolerances are enough for a flame speed, and the fresh gas is too cold to react.
  require(SUNGpuChemistry_SetScalarTolerances(gas, 1e-5, 1e-9) == 0);
  require(SUNGpuChemistry_SetMinTemperature(gas, kFreshTemperature + 10) == 0);
  const int species = SUNGpuChemistry_SpeciesCount(gas), last_row = species * kCells;

  const auto array = [&](const std::vector<double>& values) {
    return support::make_vector(space, values, context.get());
  };
  const support::Vector state = array(first_state(gas)), spare = array(first_state(gas));
  const support::Vector pressures = array(std::vector(kCells, kPressure));
  const support::Vector chemical_steps = array(std::vector(kCells, 0.0));
  double *Y = data_of(state.get()), *T = Y + last_row, *P = data_of(pressures.get());
  SUNGpuChemistryPerCell per_cell{};
  per_cell.step = data_of(chemical_steps.get());  // Each call starts with the last one's steps.

  // Explicit diffusion is stable only in shorter steps, so two of them make half a time step.
  const auto diffuse_half_a_step = [&] {
    diffuse(on_gpu, {species, kTimeStep / 4, Y, data_of(spare.get())});
    diffuse(on_gpu, {species, kTimeStep / 4, data_of(spare.get()), Y});
  };

  support::Chart chart{"A flame runs into hydrogen and air",
                       {"position in the gas before it burnt, mm"},
                       {"temperature, K"},
                       {}};
  std::vector<double> profile, fronts;
  for (int step = 1; step <= kSteps; ++step) {
    diffuse_half_a_step();
    require(SUNGpuChemistry_Advance(gas, SUNGPU_CONSTANT_PRESSURE, kCells, T, P, Y, kTimeStep,
                                    &per_cell) == 0);
    diffuse_half_a_step();
    if (step % kStepsBetweenCurves != 0) continue;

    const std::vector<double> values = support::values_of(state.get());
    profile.assign(values.begin() + last_row, values.end());
    fronts.push_back(burnt_thickness(profile));
    chart.series.push_back({fmt::format("{:g} ms", 1e3 * step * kTimeStep), {}, {}});
    for (int cell = 0; cell < kCells; ++cell) {
      chart.series.back().line.emplace_back(1e3 * (cell + 0.5) * kCellMass / kFreshDensity,
                                            profile[cell]);
    }
  }

  const double last_advance = fronts.back() - fronts[fronts.size() - 2];
  fmt::print("back end    {}\n", support::describe(space));
  fmt::print("speed       {:.3f} m/s\n", last_advance / (kStepsBetweenCurves * kTimeStep));
  if (!options.plot.empty()) outputs.write(options.plot, chart.svg());
}

}  // namespace
}  // namespace flame

int main(int argc, char** argv) {
  return support::run_program("flame", argc, argv, flame::define, flame::run);
}
