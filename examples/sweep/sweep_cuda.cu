// Integrates Robertson's problem for a million rate constants on a GPU. Each cell takes its own
// steps. Compile it with nvcc's option --extended-lambda.
#include <cstdio>
#include <sundials/sundials_context.hpp>
#include <sungpu/integrator.hpp>
#include <vector>

int main() {
  constexpr int kCells = 1'000'000;
  std::vector<double> states(3 * kCells);
  for (int cell = 0; cell < kCells; ++cell) states[3 * cell] = 1;

  const auto rates = [] __device__(sunindextype cell, double, const double* y, double* dydt) {
    const double k = 0.04 * (1 + cell / (kCells - 1.0));
    const double net = k * y[0] - 1e4 * y[1] * y[2], fast = 3e7 * y[1] * y[1];
    dydt[0] = -net, dydt[1] = net - fast, dydt[2] = fast;
  };
  sundials::Context context;
  sungpu::GpuIntegrator<3> integrator(rates, context);
  if (!integrator || SUNGpuIntegrator_SetArrayMemory(integrator, SUNMEMTYPE_HOST) != 0 ||
      SUNGpuIntegrator_Advance(integrator, kCells, states.data(), 0, 40, nullptr) != 0) {
    std::fprintf(stderr, "%s\n", SUNGpuSparse_LastError());
    return 1;
  }

  for (const int cell : {0, kCells - 1}) {
    const double* y = &states[3 * cell];
    std::printf("cell %d: %.6e %.6e %.6e\n", cell, y[0], y[1], y[2]);
  }
}
