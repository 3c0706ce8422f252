// The models of models.hpp, for a back end's file to instantiate.
#pragma once

#include <sungpu/integrator.hpp>

#include "integrator/functors/models.hpp"

namespace tests::functors {

SUNGPU_INLINE double first_constant(sunindextype cell) {
  return 0.04 * (1 + static_cast<double>(cell % 7) / 7);
}

struct RobertsonRates {
  SUNGPU_INLINE void operator()(sunindextype cell, double /*t*/, const double* y, double* f) const {
    f[0] = 1e4 * y[1] * y[2] - first_constant(cell) * y[0];
    f[2] = 3e7 * y[1] * y[1];
    f[1] = -f[0] - f[2];
  }
};

struct RobertsonJacobian {
  SUNGPU_INLINE void operator()(sunindextype cell, double /*t*/, const double* y, double* d) const {
    d[0] = -first_constant(cell);
    d[1] = 1e4 * y[2];
    d[2] = 1e4 * y[1];
    d[7] = 6e7 * y[1];
    for (int j = 0; j < 3; ++j) d[3 + j] = -d[j] - d[6 + j];
  }
};

struct ForcedAndGrowing {
  SUNGPU_INLINE void operator()(sunindextype /*cell*/, double t, const double* y, double* f) const {
    f[0] = -50 * (y[0] - sin(t)) + cos(t);
    f[1] = y[1] > -0.5 && y[1] < -0.25 ? nan("") : y[1] * y[1];
  }
};

struct Chain {
  SUNGPU_INLINE void operator()(sunindextype /*cell*/, double /*t*/, const double* y,
                                double* f) const {
    for (int i = 0; i < kChainLength; ++i) f[i] = (i > 0 ? y[i - 1] : 0) - y[i];
  }
};

struct AboveAHalf {
  SUNGPU_INLINE void operator()(sunindextype /*cell*/, double /*t*/, const double* y,
                                double* g) const {
    g[0] = y[0] - 0.5;
  }
};

template <class Integrator>
class Holder final : public FunctorModel {
 public:
  explicit Holder(Integrator integrator) : integrator_(std::move(integrator)) {}
  SUNGpuIntegrator get() const override { return integrator_; }
  int set_event() override { return integrator_.set_events({{-1, SUNTRUE}}, AboveAHalf{}); }

 private:
  Integrator integrator_;
};

template <template <int> class Integrator>
std::unique_ptr<FunctorModel> make(Functor which, SUNContext context) {
  const auto hold = [](auto integrator) -> std::unique_ptr<FunctorModel> {
    return std::make_unique<Holder<decltype(integrator)>>(std::move(integrator));
  };
  if (which == Functor::chain) return hold(Integrator<kChainLength>(Chain{}, context));
  if (which == Functor::forced_and_growing) return hold(Integrator<2>(ForcedAndGrowing{}, context));
  return hold(Integrator<3>(RobertsonRates{}, RobertsonJacobian{}, context));
}

}  // namespace tests::functors
