// A reactor whose ignition delay is wanted, and its result.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "chemistry/model/model.hpp"
#include "reactors/common/statistics.hpp"

namespace sungpu::kinetics {

// A reactor has ignited when it is this many kelvins hotter than at the start.
inline constexpr double kIgnitionRise = 400;

struct Case {
  double temperature;
  double pressure;
  std::vector<double> mole_fractions;
  double end_time;

  std::vector<double> state(const Sizes& size) const;
};

// Returns a case that takes any mechanism only a few steps: all species in equal parts, for 1 ps.
Case artificial_case(int species);

struct Outcome {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

  double ignition_delay = kNone;  // stays kNone if the reactor does not ignite
  double final_temperature = kNone;
  double steepest_rise = kNone;  // the time at which the temperature rises fastest
  int evaluations = 0;           // of the rates; only counted for the cells of a flow
  std::vector<double> curve;     // temperatures at even steps of time, the last at the end time
  std::string error;             // why there is no result, if there is none
  bool abandoned = false;  // whether the job was stopped by an error that this case did not cause
};

struct Ignitions {
  bool cut_short() const;

  std::vector<Outcome> outcomes;  // in the order of the cases
  Statistics statistics;
};

}  // namespace sungpu::kinetics
