// Computes the ignition delays of many independent reactors.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "reactors/cvode/job.hpp"

namespace kinetics {

// A reactor has ignited when it is this many kelvins hotter than at the start.
inline constexpr double kIgnitionRise = 400;

struct Case {
  double temperature;
  double pressure;
  std::vector<double> mole_fractions;
  double end_time;

  std::vector<double> state() const;
};

struct Outcome {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

  double ignition_delay = kNone;  // stays kNone if the reactor does not ignite
  double final_temperature = kNone;
  std::vector<double> curve;  // temperatures at even steps of time, the last at the end time
  std::string error;          // why there is no result, if there is none
  bool abandoned = false;  // whether the job was stopped by an error that this case did not cause
};

struct Ignitions {
  bool cut_short() const;

  std::vector<Outcome> outcomes;  // in the order of the cases
  Statistics statistics;
};

// Integrates every case. A case that CVODE cannot integrate gets a message in Outcome::error, and
// the other cases still get their results.
//
// Any other exception, such as a lack of memory or one thrown by `progress`, stops the job early.
// The finished cases then keep their results, and the unfinished ones get the exception's message
// as their error.
Ignitions ignite(
    const Chemistry& chemistry, const Settings& settings, const std::vector<Case>& cases,
    int curve_samples = 0, const Progress& progress = [](double) {});

}  // namespace kinetics
