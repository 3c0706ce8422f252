// Finds the temperature at which a gas has a given energy.
#pragma once

#include <cmath>

#include "chemistry/model/balances.hpp"

namespace sungpu::kinetics {

// Returns the temperature, or NaN if there is none from 1 K to 100,000 K. `energy` is over R, and
// amount(k) returns that of species k.
//
// This is Newton's method inside a bracket. Where two ranges of a fit do not join, the energy may
// lie in their gap, and the bracket then closes on the joint. Far outside their ranges the fits
// turn back, and the search does not go past such a turn, since any root beyond it is spurious.
template <class Amount>
SUNGPU_HOST_DEVICE double temperature_of(const ModelView& model, const Amount& amount,
                                         double energy, double guess) {
  constexpr double kPrecision = 1e-13;
  constexpr int kMostIterations = 150;
  double low = 1, high = 1e5;
  bool root_above_low = false, root_below_high = false;
  double kelvin = guess > low && guess < high ? guess : 1000, last_sound = kelvin;
  double last_width = HUGE_VAL;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const Energy at(model, amount, kelvin);
    const bool sound = at.capacity > 0;
    const double step = (energy - at.value) / at.capacity;
    if (sound && std::fabs(step) <= kPrecision * kelvin) return kelvin + step;

    const bool too_hot = sound ? step < 0 : kelvin > last_sound;
    (too_hot ? high : low) = kelvin;
    (too_hot ? root_below_high : root_above_low) = sound || (at.value > energy) == too_hot;
    if (sound) last_sound = kelvin;
    const bool bracketed = root_above_low && root_below_high;
    if (high - low <= kPrecision * high) return bracketed ? kelvin : NAN;

    // Across a gap, Newton's steps would go back and forth. Every fourth step therefore halves the
    // bracket, unless the three before it have done so.
    const bool stalls = bracketed && iteration % 4 == 3 && high - low > last_width / 2;
    if (iteration % 4 == 3) last_width = high - low;
    const double next = std::fmin(std::fmax(kelvin + step, kelvin / 1.5), kelvin * 1.5);
    kelvin = sound && !stalls && next > low && next < high ? next : (low + high) / 2;
  }
  return root_above_low && root_below_high ? kelvin : NAN;
}

}  // namespace sungpu::kinetics
