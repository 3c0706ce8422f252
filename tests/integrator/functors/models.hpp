// Models for the C++ header, written once for both back ends. Each takes long to compile, so the
// tests share three.
#pragma once

#include <sungpu/integrator.h>

#include <memory>

namespace tests {

enum class Functor {
  // Robertson's problem with its Jacobian. Cell c has the parameter (c % 7) / 7. The event is that
  // the first unknown falls to a half.
  robertson,
  // y0' = -50 (y0 - sin t) + cos t, and y1' = y1^2, without a Jacobian. The second is NaN once y1
  // lies in (-0.5, -0.25).
  forced_and_growing,
  // A chain of kChainLength decays of rate 1, which is too long for registers.
  chain
};
inline constexpr int kChainLength = 40;

class FunctorModel {
 public:
  virtual ~FunctorModel() = default;
  virtual SUNGpuIntegrator get() const = 0;
  virtual int set_event() = 0;
};

std::unique_ptr<FunctorModel> functor_on_cpu(Functor which, SUNContext context);
std::unique_ptr<FunctorModel> functor_on_gpu(Functor which, SUNContext context);

}  // namespace tests
