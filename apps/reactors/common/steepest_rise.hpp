// Finds the time at which a reactor's temperature rises fastest, from samples of that temperature.
// The code runs on the CPU or the GPU, whichever holds the state.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace sungpu::kinetics {

// Times are fractions of the reactor's duration.
class SteepestRise {
 public:
  explicit SteepestRise(double first_temperature = 0) : temperature_(first_temperature) {}

  // A sample that is not later than the last one is ignored. So is one that is so near the last
  // that rounding would spoil the slope between them.
  SUNGPU_HOST_DEVICE void observe(double time, double temperature) {
    const double gap = time - time_, rise = temperature - temperature_;
    if (!(gap > 1e-9 * time) || (std::fabs(rise) < 1e-9 * temperature && gap < 1e-3)) return;
    const Slope next{time_ + gap / 2, rise / gap};
    if (next.value > steepest_) {
      steepest_ = next.value;
      peak_ = NAN;
    } else if (last_.value == steepest_ && std::isnan(peak_)) {
      peak_ = before_last_.time < 0 ? 0 : vertex(before_last_, last_, next);
    }
    before_last_ = last_;
    last_ = next;
    time_ = time;
    temperature_ = temperature;
  }

  // Returns NaN if the temperature has not risen, or if its rise was steepest at the very end.
  double time() const { return peak_; }

 private:
  struct Slope {
    double time = -1, value = 0;
  };

  // Returns the time of the maximum of the parabola through three slopes.
  SUNGPU_HOST_DEVICE static double vertex(Slope a, Slope b, Slope c) {
    const double rising = (b.value - a.value) / (b.time - a.time);
    const double falling = (c.value - b.value) / (c.time - b.time);
    return (a.time + b.time) / 2 + (c.time - a.time) / 2 * rising / (rising - falling);
  }

  double time_ = 0, temperature_;
  Slope last_, before_last_;
  double steepest_ = 1e-6;  // K per duration; anything less may be rounding
  double peak_ = NAN;
};

}  // namespace sungpu::kinetics
