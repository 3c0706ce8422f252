// The number type on which the rates of several cells are evaluated at once.
#pragma once

#include "chemistry/model/choices.hpp"
#include "core/cpu/lane_number.hpp"

namespace kinetics {

template <int Width>
using Lanes = sungpu::cpu::LaneNumber<Width>;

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

}  // namespace kinetics
