// The number type on which the CPU evaluates several cells at once.
#pragma once

#include <algorithm>

#include "chemistry/model/thermo.hpp"
#include "core/cpu/lane_number.hpp"

namespace sungpu::kinetics {

template <int Width>
using Lanes = cpu::LaneNumber<Width>;

template <int Width>
class Negatives<Lanes<Width>> {
 public:
  void include(const Lanes<Width>& value) { value.add_bits_to(one_, two_); }
  Lanes<Width> zero_if_two(const Lanes<Width>& value) const {
    return Lanes<Width>::by_sign(two_, 0, value);
  }

 private:
  using Bits = typename Lanes<Width>::Bits;

  Bits one_{}, two_{};
};

// The lanes may lie in different ranges of a fit, so each range that holds one is evaluated.
template <int Width>
struct ThermoFits<Lanes<Width>> {
  using Real = Lanes<Width>;

  explicit ThermoFits(const Temperature<Real>& temperature) : temperature_(temperature) {
    for (int lane = 0; lane < Width; ++lane) {
      coldest_ = std::min(coldest_, temperature.value[lane]);
      hottest_ = std::max(hottest_, temperature.value[lane]);
    }
  }

  Thermo<Real> of(const ModelView& model, int species) const {
    int range = model.thermo_start[species];
    const int end = model.thermo_start[species + 1];
    while (range + 1 < end && model.thermo[range + 1].from <= coldest_) ++range;
    Thermo<Real> result{};
    // One copy of the formulas serves every range, so that all lanes round alike.
    double from = -HUGE_VAL;
    do {
      const Thermo<Real> hotter(model.thermo[range].a, temperature_);
      const auto choose = [&](Real Thermo<Real>::*member) {
        result.*member = if_less(temperature_.value, from, result.*member, hotter.*member);
      };
      choose(&Thermo<Real>::cp);
      choose(&Thermo<Real>::cp_slope);
      choose(&Thermo<Real>::h);
      choose(&Thermo<Real>::potential);
      from = ++range < end ? model.thermo[range].from : HUGE_VAL;
    } while (from <= hottest_ && range < end);
    return result;
  }

 private:
  Temperature<Real> temperature_;
  double coldest_ = HUGE_VAL, hottest_ = -HUGE_VAL;
};

}  // namespace sungpu::kinetics
