// Looks for the roots of the event functions in a step that has passed its error test.
//
// The functions are sampled at kSamples evenly spaced points of a *window*, which is at first the
// whole step. The first gap between two samples that holds a root, or that could hide two, becomes
// the next window. When a window is clear, the search goes on with the rest of the step. It keeps
// no values, because a fraction of the step always gives the same state and so the same values.
#pragma once

#include <sungpu/cell/context.hpp>

namespace sungpu::cell {

// Six samples determine a polynomial of degree five, which is the highest of any interpolant. No
// root of a function that is linear in the state and the time can therefore be missed.
inline constexpr int kSamples = 6;

// Returns the fraction of the step at which a sample lies.
SUNGPU_INLINE double fraction_of_sample(const Progress& now, int sample) {
  return sample == kSamples - 1
             ? now.high
             : now.low + (now.high - now.low) * (sample * (1.0 / (kSamples - 1)));
}

template <class Workspace>
class EventSearch {
 public:
  SUNGPU_INLINE explicit EventSearch(const Context<Workspace>& context)
      : c_(context), problem_(context.problem), work_(context.work), now_(context.now) {}

  SUNGPU_INLINE Next begin() const { return look_at(0, 1); }

  // When this returns Next::complete, `high` is the fraction of the step that the cell takes, and
  // `status` is positive if an event stops the cell there.
  SUNGPU_INLINE Next take_samples() const {
    const bool narrow = now_.high - now_.low <= kNarrowest;
    int gap = kSamples - 1;
    for (int e = 0; e < problem_.event_count; ++e) {
      Values g;
      double faults = 0;
      SUNGPU_UNROLL
      for (int m = 0; m < kSamples; ++m) faults += 0 * (g[m] = work_.event(m, e));
      if (is_nan(faults)) return c_.reject(status::kNotFinite, 0.25F);
      gap = lesser(gap, first_suspect_gap(e, g, narrow));
    }
    if (gap == kSamples - 1) return go_on_from(now_.high);

    const double right = fraction_of_sample(now_, gap + 1);
    if (!narrow) return look_at(fraction_of_sample(now_, gap), right);
    if (!take_crossings(gap, c_.time_after(right * now_.step))) return go_on_from(right);
    now_.high = right;
    return Next::complete;
  }

  // Takes the samples before and after a stop, and returns whether an event stops the cell.
  SUNGPU_INLINE bool take_jump() const { return take_crossings(0, now_.earliest); }

  SUNGPU_INLINE void clear_records() const {
    if (c_.cells.event_times == nullptr || !work_.leads()) return;
    for (int e = 0; e < problem_.event_count; ++e) {
      for (int r = 0; r < problem_.event_records; ++r) time_of(e, r) = not_a_number();
    }
  }

 private:
  using Values = Fixed<double, kSamples>;

  // A root is located to within a gap of a window of this fraction of the step.
  static constexpr double kNarrowest = 0x1p-36;

  SUNGPU_INLINE Next look_at(double low, double high) const {
    now_.low = low;
    now_.high = high;
    return c_.wait_for(request::kEvents, Phase::scanning);
  }

  SUNGPU_INLINE Next go_on_from(double fraction) const {
    if (fraction < 1) return look_at(fraction, 1);
    now_.high = 1;
    return Next::complete;
  }

  SUNGPU_INLINE bool crosses(int e, double left, double right) const {
    const int direction = problem_.event_direction[e];
    return (direction >= 0 && left < 0 && right >= 0) || (direction <= 0 && left > 0 && right <= 0);
  }

  // Records the events in a gap at this time, and returns whether one of them stops the cell.
  SUNGPU_INLINE bool take_crossings(int gap, double time) const {
    for (int e = problem_.event_count - 1; e >= 0; --e) {
      if (!crosses(e, work_.event(gap, e), work_.event(gap + 1, e))) continue;
      record(e, time);
      if (problem_.event_is_terminal[e] != 0) now_.status = 1 + e;
    }
    return now_.status > 0;
  }

  // Let b be the largest second difference of the samples. Within a gap, the polynomial through the
  // samples stays within 2 b of its chord, and its slope within 8 b of the chord's. So a gap hides
  // nothing if its ends are farther than 2 b from zero, or if they differ by at least 8 b.
  SUNGPU_INLINE int first_suspect_gap(int e, const Values& g, bool narrow) const {
    double bend = 0;
    SUNGPU_UNROLL
    for (int m = 1; m < kSamples - 1; ++m) {
      bend = greater(bend, fabs((g[m + 1] - g[m]) - (g[m] - g[m - 1])));
    }
    int first = kSamples - 1;
    SUNGPU_UNROLL
    for (int m = kSamples - 2; m >= 0; --m) {
      const bool may_hide = !narrow && lesser(fabs(g[m]), fabs(g[m + 1])) <= 2 * bend &&
                            fabs(g[m + 1] - g[m]) < 8 * bend && (g[m] != 0 || g[m + 1] != 0);
      if (may_hide || crosses(e, g[m], g[m + 1])) first = m;
    }
    return first;
  }

  SUNGPU_INLINE double& time_of(int e, int record) const {
    const long long records = problem_.event_records;
    return c_.cells
        .event_times[c_.cells.at(now_.cell, e * records + record, problem_.event_count * records)];
  }

  SUNGPU_INLINE void record(int e, double time) const {
    if (c_.cells.event_times == nullptr || !work_.leads()) return;
    for (int r = 0; r < problem_.event_records; ++r) {
      if (!is_nan(time_of(e, r))) continue;
      time_of(e, r) = time;
      return;
    }
  }

  const Context<Workspace> c_;
  const Problem& problem_;
  Workspace& work_;
  Progress& now_;
};

}  // namespace sungpu::cell
