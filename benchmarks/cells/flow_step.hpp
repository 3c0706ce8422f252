// Times one step of a flow's chemistry with any integrator, and measures the error of the result.
#pragma once

#include <cstddef>
#include <vector>

#include "chemistry/model/chemistry.hpp"
#include "reactors/common/settings.hpp"

namespace bench {

inline constexpr double kDefaultTolerance = kinetics::Settings().relative_tolerance;

// Returns settings with this relative tolerance, and an absolute one that keeps the defaults'
// ratio.
kinetics::Settings settings_at(kinetics::Method method, double relative_tolerance);

// A cell's error is the root mean square over its unknowns. It is always in units of the default
// tolerances, so that runs at different tolerances can be compared.
struct Measurement {
  kinetics::Settings settings;
  double cells_per_second = 0;
  double evaluations = 0;                   // of the rates, for the average cell
  double median_error = 0, high_error = 0;  // over the sample; the second is the 99th percentile
};

class FlowStep {
 public:
  // Integrates the first `sample` cells at a relative tolerance of 1e-11, as the reference. `host`
  // must be a chemistry on the CPU, and must outlive this object.
  FlowStep(const kinetics::Chemistry& host, std::vector<double> states, double duration,
           std::size_t sample);

  double duration() const { return duration_; }

  // Advances all cells, and takes the fastest of `repeats` runs. Each run is timed as reactors
  // times it. Throws if the result is far less accurate than the tolerances ask.
  Measurement measure(const kinetics::Chemistry& chemistry, const kinetics::Settings& settings,
                      int repeats) const;

  // Advances only the sample, on the CPU, with a CVODE for each cell.
  Measurement measure_cvode_alone(double relative_tolerance) const;

  // Returns the evaluations of the sample's average cell, which can be compared with CVODE's alone.
  double sample_evaluations(const kinetics::Chemistry& chemistry,
                            const kinetics::Settings& settings) const;

 private:
  Measurement run(const kinetics::Chemistry& chemistry, const kinetics::Settings& settings,
                  const std::vector<double>& start, int repeats) const;
  void judge(const std::vector<double>& states, Measurement& result) const;

  const kinetics::Chemistry& host_;
  std::size_t unknowns_;
  std::vector<double> states_;
  double duration_;
  std::vector<double> sample_, reference_;
};

}  // namespace bench
