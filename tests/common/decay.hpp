// A stiff batch with a known solution, for driving the solver through each of SUNDIALS' packages.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "common/solver_test.hpp"

// Release 7.1 renamed ARKODE's functions.
#if SUNDIALS_VERSION_MAJOR * 100 + SUNDIALS_VERSION_MINOR >= 701
#define ARK(name) ARKode##name
#else
#define ARK(name) ARKStep##name
#endif

namespace tests {

// In each block u' = -k u and v' = 1000 (u - v), with its own k, from u = 1 and v = 0.
struct Decay {
  static constexpr int kBlocks = 20;
  static constexpr int kLength = 2 * kBlocks;
  static constexpr double kFast = 1000;

  static System pattern() {
    return {kBlocks, 2, {0, 1, 3}, {0, 0, 1}, std::vector<double>(3 * std::size_t{kBlocks})};
  }

  static std::vector<double> start() {
    std::vector<double> y(kLength);
    for (int k = 0; k < kLength; k += 2) y[k] = 1;
    return y;
  }

  double rate(int block) const { return speed * (1 + 0.1 * block); }

  std::vector<double> solution(double t, int first = 0, int end = kBlocks) const {
    std::vector<double> y;
    for (int b = first; b < end; ++b) {
      const double u = std::exp(-rate(b) * t);
      y.insert(y.end(), {u, kFast * (u - std::exp(-kFast * t)) / (kFast - rate(b))});
    }
    return y;
  }

  static int rates(double /*t*/, N_Vector y, N_Vector slope, void* self) {
    const double* in = N_VGetArrayPointer(y);
    double* out = N_VGetArrayPointer(slope);
    for (int b = 0; b < kBlocks; ++b, in += 2, out += 2) {
      out[0] = -static_cast<Decay*>(self)->rate(b) * in[0];
      out[1] = kFast * (in[0] - in[1]);
    }
    return 0;
  }

  // Writes J + shift I.
  int write_jacobian(SUNMatrix J, double shift) {
    std::vector<double> values;
    for (int b = 0; b < kBlocks; ++b)
      values.insert(values.end(), {shift - rate(b), kFast, shift - kFast});
    if (jacobians++ < bad_jacobians) values[7] = NAN;
    return SUNMatrix_GpuSparse_SetValues(J, values.data());
  }

  static int jacobian(double /*t*/, N_Vector /*y*/, N_Vector /*f*/, SUNMatrix J, void* self,
                      N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    return static_cast<Decay*>(self)->write_jacobian(J, 0);
  }

  double speed = 1;
  int jacobians = 0;
  int bad_jacobians = 0;  // this many of the first Jacobians hold a NaN, so Setup fails
};

inline constexpr int kAlways = 1000;

using Integrator = std::shared_ptr<void>;

class DecayTest : public SolverTest {
 protected:
  void SetUp() override {
    SolverTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    f = prepare(Decay::pattern());
#if SUNDIALS_VERSION_MAJOR >= 7
    SUNContext_ClearErrHandlers(context());
#endif
  }

  support::Vector host(const std::vector<double>& values) const {
    return support::make_host_vector(values, context());
  }

  void expect_solution_at(double t) const {
    EXPECT_LE(relative_error(values_of(y.get()), decay.solution(t)), 1e-6);
  }

  Decay decay;
  Factored f;
  support::Vector y = host(Decay::start());
  double time = 0;
};

}  // namespace tests
