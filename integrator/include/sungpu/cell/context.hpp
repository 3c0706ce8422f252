// What all parts of the control logic share: the problem, a cell's scalars, and its workspace.
//
// The logic is written once for a *team*, which is the threads that work on one cell: a warp or one
// thread. All threads of a team hold equal copies of the scalars, and each owns some elements of
// the vectors. The template parameter `Workspace` describes the team and its memory:
//
//   kFull                  false leaves out mass matrices, events and non-negativity
//   kStages                the stages of the Rosenbrock method if they are known, or else 0
//   each(visit)            calls visit(i) for each unknown that this thread owns
//   total(term)            returns the sum of term(i) over all unknowns to every thread
//   sum(value)             returns the sum of the threads' values to all of them
//   with_order(q, body)    calls body(q), with a constant if that helps the loops in it
//   with_stage(s, body)    does the same for a stage; it is only needed if kStages is 0
//   vector(k)              the vector k; see progress.hpp
//   side()                 a vector that holds a right-hand side, and then its solution
//   rate(i, later)         the requested derivative i; at the later time if `later` is set
//   factored()             whether the latest factorisation succeeded
//   jacobian_is_finite()
//   takes_differences()    whether the Jacobian comes from differences
//   leads()                true in one thread of the team
//
// If kFull is true, it also has:
//
//   sync()                 lets each thread read what the others have written
//   each_of(count, visit)  calls visit(k) for this thread's share of all k < count
//   best(value, index)     returns the index that came with the team's highest value
//   event(sample, e)       the requested function of event e
//   jacobian(entry)        an entry of the latest Jacobian
#pragma once

#include <sungpu/cell/problem.hpp>
#include <sungpu/cell/progress.hpp>

namespace sungpu::cell {

inline constexpr double kRoundoff = 0x1p-52;

SUNGPU_INLINE bool is_finite(double value) { return value - value == 0; }
SUNGPU_INLINE bool is_nan(double value) { return !(value <= 0 || value > 0); }
SUNGPU_INLINE double square(double value) { return value * value; }

// These return their second argument if either is NaN. The host's fmin() and fmax() are calls.
template <class T>
SUNGPU_INLINE T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
SUNGPU_INLINE T greater(T a, T b) {
  return a > b ? a : b;
}

SUNGPU_INLINE double infinity() {
#ifdef __CUDA_ARCH__
  return __longlong_as_double(0x7ff0000000000000LL);
#else
  return HUGE_VAL;
#endif
}
SUNGPU_INLINE double not_a_number() { return nan(""); }

// The next four functions serve weights and step-size control, which need only a few digits.
SUNGPU_INLINE double rough_inverse(double value) {
#ifdef __CUDA_ARCH__
  double inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(value));
  return inverse;
#else
  return 1 / value;
#endif
}
SUNGPU_INLINE float rough_ratio(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fdividef(a, b);
#else
  return a / b;
#endif
}
SUNGPU_INLINE float rough_root(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return sqrtf(value);
#endif
}
// Returns value^(-1 / degree).
SUNGPU_INLINE float inverse_root(float value, int degree) {
  const float exponent = rough_ratio(-1, static_cast<float>(degree));
#ifdef __CUDA_ARCH__
  return __powf(value, exponent);
#else
  return powf(value, exponent);
#endif
}

// Returns the time that lies `ahead` of the last accepted state.
SUNGPU_INLINE double time_after(const Progress& now, double ahead) {
  const double time = now.origin + (now.elapsed + (now.elapsed_low + ahead));
  return greater(lesser(time, now.latest), now.earliest);
}

// What the control logic does next for a cell. The order is that in which one leads to another.
enum class Next { accept, complete, retry, start, leave, linearise, depart, attempt, finish, wait };

template <class Workspace>
struct Context {
  SUNGPU_INLINE bool has_mass() const { return Workspace::kFull && problem.mass.start != nullptr; }
  SUNGPU_INLINE bool has_events() const { return Workspace::kFull && problem.event_count > 0; }
  SUNGPU_INLINE bool has_role(int i, int which) const {
    return problem.roles != nullptr && (problem.roles[i] & which) != 0;
  }
  SUNGPU_INLINE bool is_algebraic(int i) const {
    return has_mass() && has_role(i, role::kAlgebraic);
  }

  // Returns element i of f, for the equations as Problem::combination forms them.
  SUNGPU_INLINE double rate(int i, bool later = false) const {
    if constexpr (Workspace::kFull) {
      if (problem.combination.start != nullptr) {
        return problem.combination.times(i, [&](int j) { return work.rate(j, later); });
      }
    }
    return work.rate(i, later);
  }

  // Returns element i of M times the vector whose element j is value(j).
  template <class Value>
  SUNGPU_INLINE double mass_times(int i, const Value& value) const {
    if constexpr (Workspace::kFull) {
      if (has_mass()) return problem.mass.times(i, value);
    }
    return value(i);
  }

  SUNGPU_INLINE double time_after(double ahead) const { return cell::time_after(now, ahead); }

  // Returns how far a time of this leg lies ahead of the last accepted state.
  SUNGPU_INLINE double distance_to(double time) const {
    return ((time - now.origin) - now.elapsed) - now.elapsed_low;
  }

  // The floor gives an unknown that is zero a finite weight even if its atol is zero.
  SUNGPU_INLINE double weight_at(int i, double value) const {
    constexpr double kLeastTolerance = 1e-140;
    return rough_inverse(problem.rtol * fabs(value) +
                         (now.atol_scale * problem.atol[i] + kLeastTolerance));
  }

  SUNGPU_INLINE void update_weights() const {
    work.each([&](int i) { work.vector(kWeight)[i] = weight_at(i, work.vector(kState)[i]); });
  }

  // Returns the sum of the squares of weighted(i), without the unknowns that have the role `out`.
  // Such an unknown still makes the sum NaN if its value is not finite.
  template <class Weighted>
  SUNGPU_INLINE double squares(const Weighted& weighted, int out = role::kOutOfErrorNorm) const {
    if ((problem.all_roles & out) == 0) {
      return work.total([&](int i) { return square(weighted(i)); });
    }
    return work.total(
        [&](int i) { return square(((problem.roles[i] & out) != 0 ? 0.0 : 1.0) * weighted(i)); });
  }

  // Returns the root mean square, given the sum of the squares.
  SUNGPU_INLINE static float norm(double sum, double share) {
    return rough_root(static_cast<float>(sum * share));
  }

  // These return the error norm of the vector whose element i is value(i). The second has a
  // double's whole range.
  template <class Value>
  SUNGPU_INLINE float rough_error_norm(const Value& value) const {
    return norm(squares([&](int i) { return value(i) * work.vector(kWeight)[i]; }),
                problem.error_share);
  }
  template <class Value>
  SUNGPU_INLINE double error_norm(const Value& value) const {
    return sqrt(squares([&](int i) { return value(i) * work.vector(kWeight)[i]; }) *
                problem.error_share);
  }

  SUNGPU_INLINE void copy(int to, int from) const {
    work.each([&](int i) { work.vector(to)[i] = work.vector(from)[i]; });
  }

  // Prepares for a new start, at which doses or the algebraic equations may change the state. The
  // old one goes to kHeld, unless a bridge has its own there.
  SUNGPU_INLINE void hold_state() const {
    if (!(has_mass() && now.bridges)) copy(kHeld, kState);
    now.moved = false;
    now.wanted_step = 0;
  }

  SUNGPU_INLINE Next wait_for(int what, Phase phase) const {
    now.request = what;
    now.phase = phase;
    return Next::wait;
  }

  // Gives up the attempt at a step, for another that is `factor` times as large.
  SUNGPU_INLINE Next reject(int cause, float factor) const {
    now.status = cause;
    now.wanted_step = now.step * factor;
    return Next::retry;
  }

  SUNGPU_INLINE Next finish(int result) const {
    now.status = result;
    return Next::finish;
  }

  // Returns the cause for which a factorisation has failed.
  SUNGPU_INLINE int fault_of_matrix() const {
    return work.jacobian_is_finite() ? status::kSingular : status::kNotFinite;
  }

  const Problem& problem;
  const Cells& cells;
  Workspace& work;
  Progress& now;
};

// Returns the increment of an unknown for a difference quotient, as it is left after rounding. The
// floor keeps the quotient's rounding error small beside the change that a step makes (Hindmarsh
// and others, 2005). An unknown that is zero, or that may be algebraic, has no scale but its
// tolerance. It gets a small share of that, since a Rosenbrock method needs an accurate quotient,
// unless the share is so tiny that a sum with terms near 1 would lose it.
SUNGPU_INLINE double increment_for(const Problem& problem, const Progress& now, double value,
                                   double weight) {
  constexpr double kRootOfRoundoff = 0x1p-26;
  const double noise = lesser(1000 * kRoundoff * problem.n * now.motion, 1.0);
  const double tolerance = rough_inverse(weight);
  const double floor = value == 0 || problem.mass.start != nullptr
                           ? greater(greater(noise, 1e-3) * tolerance, lesser(tolerance, 1e-9))
                           : greater(noise, kRootOfRoundoff) * tolerance;
  return (value + greater(kRootOfRoundoff * fabs(value), floor)) - value;
}

}  // namespace sungpu::cell
