// What the integrator's tests share: a way to run a body with every method, and their checks.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "common/backend_test.hpp"
#include "integrator/harness/integration.hpp"
#include "integrator/harness/problems.hpp"

namespace tests {

using support::check;
using Integers = std::vector<int>;

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline constexpr std::array kMethods{SUNGPU_BDF, SUNGPU_RODAS3, SUNGPU_RODAS4, SUNGPU_RODAS5P};

inline const char* name_of(SUNGpuMethod method) {
  return std::array{"BDF", "RODAS3", "RODAS4", "RODAS5P"}[method];
}

inline const char* name_of(Jacobian jacobian) {
  return std::array{"analytic", "differences", "found pattern"}[static_cast<int>(jacobian)];
}

class IntegratorTest : public BackendTest {
 protected:
  static Scheme with(SUNGpuMethod method) { return {memory(), method}; }

  static void for_each_method(void (*body)(const Scheme&)) {
    for (const SUNGpuMethod method : kMethods) {
      SCOPED_TRACE(name_of(method));
      body(with(method));
    }
  }
};

// Like TEST_P, but the body runs once for each method, which it finds in `scheme`.
#define TEST_EACH_METHOD(Suite, Name)                    \
  void Suite##Name(const Scheme& scheme);                \
  TEST_P(Suite, Name) { for_each_method(&Suite##Name); } \
  void Suite##Name(const Scheme& scheme)

// Returns the largest |actual - expected| / (floor + |expected|). An expected NaN must be met by a
// NaN. Any other NaN, or a difference in size, gives infinity.
inline double largest_error(const Values& actual, const Values& expected, double floor = 1) {
  if (actual.size() != expected.size()) return kInfinity;
  double largest = 0;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    if (std::isnan(actual[k]) != std::isnan(expected[k])) return kInfinity;
    largest =
        std::max(largest, std::abs(actual[k] - expected[k]) / (floor + std::abs(expected[k])));
  }
  return largest;
}

// Use these three in EXPECT_TRUE.
inline testing::AssertionResult near(const Values& actual, const Values& expected,
                                     double tolerance) {
  const double error = largest_error(actual, expected);
  if (error <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " differs from "
                                     << testing::PrintToString(expected) << " by " << error;
}

inline testing::AssertionResult all_done(const Outcome& outcome) {
  const auto is_done = [](int status) { return status == 0; };
  if (outcome.code == 0 && std::all_of(outcome.status.begin(), outcome.status.end(), is_done)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "code " << outcome.code << ", statuses " << testing::PrintToString(outcome.status)
         << " at " << testing::PrintToString(outcome.t_reached) << ": " << last_error();
}

inline testing::AssertionResult same_bits(const Outcome& a, const Outcome& b) {
  for (const auto array : {&Outcome::y, &Outcome::t_reached, &Outcome::step, &Outcome::outputs,
                           &Outcome::event_times}) {
    const Values &first = a.*array, &second = b.*array;
    if (first.size() != second.size()) return testing::AssertionFailure() << "the sizes differ";
    for (std::size_t k = 0; k < first.size(); ++k) {
      const bool same = first[k] == second[k] && std::signbit(first[k]) == std::signbit(second[k]);
      if (same || (std::isnan(first[k]) && std::isnan(second[k]))) continue;
      return testing::AssertionFailure()
             << "value " << k << " is " << first[k] << " and " << second[k];
    }
  }
  if (a.status != b.status) return testing::AssertionFailure() << "the statuses differ";
  if (a.evaluations != b.evaluations) return testing::AssertionFailure() << "the costs differ";
  return testing::AssertionSuccess();
}

// Returns `count` values that rise evenly from `first` towards `last`.
inline Values spread(int count, double first, double last) {
  Values values(count);
  for (int k = 0; k < count; ++k) values[k] = first + (last - first) * k / count;
  return values;
}

inline Values repeated(const Values& values, std::size_t times) {
  return cells_from(values, Values(times)).y;
}

inline Model decay() { return {{-y(0)}}; }

}  // namespace tests
