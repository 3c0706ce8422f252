// The scalars that a cell in flight keeps, and the names of its vectors.
#pragma once

#include <sungpu/cell/problem.hpp>

namespace sungpu::cell {

// What a cell waits for. All is evaluated at Progress::time and the vector kPoint, unless noted.
namespace request {
inline constexpr int kRates = 1;
inline constexpr int kLaterRates = 2;  // at Progress::later_time, for the derivative by time
inline constexpr int kJacobian = 4;
inline constexpr int kFactors = 8;  // of M - Progress::scale J
inline constexpr int kEvents = 16;  // at the samples of events.hpp
}  // namespace request

// Why a cell has made its request.
enum class Phase : int {
  finished,
  linearising,  // for a Newton step towards consistent initial values
  damping,      // to test a fraction of that step
  jumping,      // for events between the states before and after a stop
  sloping,      // for the derivative at the start
  probing,      // for the second derivative, which gives the first step size
  stepping,
  scanning  // for events in a step that has passed the error test
};

// The vectors of n values that every method has. A method's own start at kFirstOfMethod.
enum Vector : int {
  kWeight,  // the inverse of each unknown's tolerance
  kPoint,   // where f is evaluated; at the end of a step, the new state
  kHeld,    // the state before the latest doses, and before it was made consistent
  kState,   // the last accepted state
  kFirstOfMethod
};

// What only BDF keeps; see bdf.hpp.
struct BdfProgress {
  double history_step;      // the step size by which the history is scaled
  double jacobian_step;     // the step size at which the Jacobian was evaluated
  double least_step;        // the smallest one since then
  Fixed<float, 3> earlier;  // the sizes of the steps before the last, over `history_step`
  float contraction;        // the estimated rate of convergence of Newton's iteration
  float last_correction;    // the norm of that iteration's previous correction
  float saved_constant;     // what turns the saved correction into a derivative
  int order;
  int wait;  // the steps until another order is considered
  int factors_age;
  int error_failures;  // in this step
};

// The integration of a cell is cut into *legs* by its stops. Time is kept relative to the start of
// the leg, and as the sum of two doubles, so that a step may be far smaller than the time's last
// digit.
struct alignas(16) Progress {
  static constexpr int kNoJacobian = 1 << 30;

  long long cell;
  double origin, end;       // of the leg
  double earliest, latest;  // the range of the times that callbacks see in this leg
  double elapsed, elapsed_low;
  double step;         // the size of the step that is being tried
  double wanted_step;  // the same before it was cut to land on a time; after a step, the next one
  double atol_scale;

  double time, later_time;
  double scale;

  // While scanning, the range of the step that is being sampled, in fractions of the step. While
  // damping, the fraction of the Newton step, and the norm of the whole Newton step.
  double low, high;

  BdfProgress bdf;
  float error;       // of this step, in units of the tolerance
  float last_error;  // of the previous one
  float last_ratio;  // of this step's size to the previous one's, as the controller chose it
  float motion;      // the norm of the change of state in a step, which sizes the differences

  Phase phase;
  int request;
  int iteration;     // of Newton's method, or the stage of a Rosenbrock method
  int status;        // while in flight, the cause of the last failed attempt
  int failures;      // of this step
  int jacobian_age;  // in steps, or kNoJacobian
  int steps_left;
  int futile_attempts;  // since the time last moved; see Setbacks::check_headway()
  int sign_failures;    // a fading count of the steps that were rejected for negative unknowns
  int next_stop, next_output;
  Tally<int> tally;

  bool lands;    // whether the step ends exactly at the end of the leg or at an output time
  bool moved;    // whether a step of this leg has been accepted
  bool bridges;  // whether the events see another path than the solution; see bridge.hpp
  bool relaxed;  // whether this is the second try, in which unknowns may become negative
};

}  // namespace sungpu::cell
