// The single-particle model in IDA's form F(y, y') = f(y) - M y' = 0, for CPU and GPU.
#pragma once

#include <cstdint>

#include "battery/models/single_particle.hpp"

namespace battery {

// A functor that evaluates one cell of a batch. If `slope`, which is y', is not null, it computes
// the residual. Otherwise it computes the Jacobian dF/dy + cj dF/dy'.
struct IdaEvaluation {
  int members;
  int entries;  // of one cell's Jacobian
  const double* currents;
  const double* state;
  const double* slope;
  double cj;
  double* result;

  SUNGPU_HOST_DEVICE void operator()(std::int64_t member) const {
    const std::int64_t first = member * SingleParticle::kUnknowns;
    const Parts all{0, SingleParticle::parts()};
    const auto y = [&](int i) { return state[first + i]; };
    if (slope != nullptr) {
      SingleParticle::rates(all, currents[member], y, [&](int i, double rate) {
        result[first + i] = SingleParticle::algebraic(i) ? rate : rate - slope[first + i];
      });
    } else {
      double* entry = result + member * entries;
      SingleParticle::jacobian(all, currents[member], y, [&](int row, int column, double value) {
        *entry++ = row != column || SingleParticle::algebraic(row) ? value : value - cj;
      });
    }
  }
};

// Runs the evaluation on the default stream. This function is defined only if SUPPORT_HAVE_DEVICE.
void evaluate_on_device(const IdaEvaluation& evaluation);

}  // namespace battery
