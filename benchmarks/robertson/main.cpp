// bench_robertson: time against achieved error for many Robertson systems on the GPU, through the
// C++ header, beside CVODE system by system on one core.
#include <cvode/cvode.h>
#include <fmt/core.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <vector>

#include "core/buffer.hpp"
#include "model.hpp"
#include "support/cvode.hpp"
#include "support/handles.hpp"
#include "support/memory_space.hpp"
#include "support/program.hpp"
#include "support/stopwatch.hpp"

namespace bench {
namespace {

using support::check;
using Values = std::vector<double>;

constexpr double kEnd = 1e5;

struct Options {
  int systems = 1'000'000;
  int sample = 2000;
  Values tolerances{1e-4, 1e-6, 1e-8};
  Values atol_over_rtol{1e-4, 1e-4, 1e-4};
};

void define_options(CLI::App& app, Options& o) {
  const CLI::Validator positive = support::positive();
  app.description("Times Robertson's problem from t = 0 to 1e5, and measures its error.");
  app.option_defaults()->always_capture_default()->delimiter(',');
  app.add_option("--systems", o.systems, "The number of systems")->check(positive);
  app.add_option("--sample", o.sample, "How many have their error measured")->check(positive);
  app.add_option("--rtol", o.tolerances, "Relative tolerances")->check(positive);
  app.add_option("--atol-over-rtol", o.atol_over_rtol, "Gives each unknown's absolute tolerance")
      ->check(positive)
      ->expected(3);
}

Values constants_of(int systems) {
  constexpr std::array kUsual{0.04, 3e7, 1e4};
  Values constants;
  for (int j = 0; j < systems; ++j) {
    for (int i = 0; i < 3; ++i) constants.push_back(kUsual[i] * (1 + std::sin(i + 37.0 * j) / 2));
  }
  return constants;
}

Values start_of(int systems) {
  Values states(std::size_t{3} * systems);
  for (std::size_t k = 0; k < states.size(); k += 3) states[k] = 1;
  return states;
}

struct Result {
  Values states;
  double seconds = HUGE_VAL, steps = 0;  // the steps are those of the average system
  long long failed = 0;
};

Result run_cvode(const Values& constants, int systems, double rtol, const Values& atol) {
  const auto rates = [](double t, N_Vector y, N_Vector dydt, void* model) {
    (*static_cast<RobertsonRates*>(model))(0, t, N_VGetArrayPointer(y), N_VGetArrayPointer(dydt));
    return 0;
  };
  const support::Context context = support::make_context();
  const auto y = support::make_vector(sungpu::MemorySpace::host, start_of(1), context.get());
  const auto matrix = support::own(SUNDenseMatrix(3, 3, context.get()));
  const auto solver = support::own(SUNLinSol_Dense(y.get(), matrix.get(), context.get()));
  RobertsonRates model{};
  support::IntegratorErrors errors(context.get());
  const auto cvode = support::make_cvode(rates, y.get(), &model, errors);
  check(CVodeSVtolerances(cvode.get(), rtol, support::make_host_vector(atol, context.get()).get()));
  check(CVodeSetMaxNumSteps(cvode.get(), -1));
  check(CVodeSetLinearSolver(cvode.get(), solver.get(), matrix.get()));

  Result result{start_of(systems)};
  const auto began = std::chrono::steady_clock::now();
  for (std::size_t first = 0; first < result.states.size(); first += 3) {
    model.constants = &constants[first];
    std::copy_n(&result.states[first], 3, N_VGetArrayPointer(y.get()));
    check(CVodeReInit(cvode.get(), 0, y.get()));
    double reached = 0;
    if (CVode(cvode.get(), kEnd, y.get(), &reached, CV_NORMAL) < 0) ++result.failed;
    std::copy_n(N_VGetArrayPointer(y.get()), 3, &result.states[first]);
    long steps = 0;
    check(CVodeGetNumSteps(cvode.get(), &steps));
    result.steps += static_cast<double>(steps) / systems;
  }
  result.seconds = support::seconds_since(began);
  return result;
}

// The time is the median of some calls, with the states on the device.
Result run_ours(SUNGpuIntegrator integrator, int systems) {
  Result result{start_of(systems)};
  sungpu::Buffer<double> states = sungpu::to_device(result.states);
  Values seconds(7);
  for (double& time : seconds) {
    states.upload(result.states.data());
    const auto began = std::chrono::steady_clock::now();
    const int code = SUNGpuIntegrator_Advance(integrator, systems, states.data(), 0, kEnd, nullptr);
    time = support::seconds_since(began);
    if (code != SUNGPU_CELLS_FAILED) check(code);
  }
  std::sort(seconds.begin(), seconds.end());
  SUNGpuStatistics statistics{};
  check(SUNGpuIntegrator_GetStatistics(integrator, &statistics));
  states.download(result.states.data());
  return {result.states, seconds[seconds.size() / 2],
          static_cast<double>(statistics.steps + statistics.rejected_steps) / systems,
          statistics.failed_cells};
}

void run(const Options& options) {
  const sungpu::MemorySpace space = support::memory_space_named("cuda");
  const int sample = std::min(options.sample, options.systems);
  const Values constants = constants_of(options.systems);
  const Values reference = run_cvode(constants, sample, 1e-12, Values(3, 1e-20)).states;
  const auto atol_for = [&](double rtol) {
    Values atol = options.atol_over_rtol;
    for (double& value : atol) value *= rtol;
    return atol;
  };
  const auto print = [&](const char* name, double rtol, const Result& result) {
    double error = 0;
    for (std::size_t k = 0; k < reference.size(); ++k) {
      error = std::max(error, std::abs(result.states[k] / reference[k] - 1));
    }
    const double scale = 3.0 * options.systems / static_cast<double>(result.states.size());
    fmt::print("{:<12}{:>9.2g}{:>12.3f}{:>8.1f}{:>10.2g}{:>8}\n", name, rtol,
               1e3 * scale * result.seconds, result.steps, error, result.failed);
  };

  fmt::print("{} systems on {}. CVODE's time is scaled up from the sample, on one core.\n",
             options.systems, support::describe(space));
  fmt::print("{:<12}{:>9}{:>12}{:>8}{:>10}{:>8}\n", "method", "rtol", "ms", "steps", "error",
             "failed");
  for (const double rtol : options.tolerances) {
    print("CVODE", rtol, run_cvode(constants, sample, rtol, atol_for(rtol)));
  }
  const support::Context context = support::make_context();
  const sungpu::Buffer<double> on_device = sungpu::to_device(constants);
  with_gpu_integrator(on_device.data(), context.get(), [&](SUNGpuIntegrator g) {
    check(SUNGpuIntegrator_SetAutonomous(g, SUNTRUE));
    for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS3, SUNGPU_RODAS4, SUNGPU_RODAS5P}) {
      check(SUNGpuIntegrator_SetMethod(g, method));
      for (const double rtol : options.tolerances) {
        check(SUNGpuIntegrator_SetTolerances(g, rtol, atol_for(rtol).data()));
        print(std::array{"bdf", "rodas3", "rodas4", "rodas5p"}[method], rtol,
              run_ours(g, options.systems));
      }
    }
  });
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench_robertson", argc, argv, bench::define_options, bench::run);
}
