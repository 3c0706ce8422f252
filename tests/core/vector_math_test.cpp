// exp and log on the processor's widest vectors, against the C library's in extended precision.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <vector>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/lane_number.hpp"

namespace tests {
namespace {

using Values = std::vector<double>;

template <class Function>
Values on_lanes(Values values, const Function& function) {
  const std::size_t count = values.size();
  values.resize(count + 8);
  sungpu::cpu::with_widest_lanes([&](auto instructions, auto width) {
    using Number = sungpu::cpu::LaneNumber<width>;
    instructions.run([&] {
      for (std::size_t k = 0; k < count; k += width) {
        function(Number::load(&values[k])).store(&values[k]);
      }
    });
  });
  values.resize(count);
  return values;
}

// Each result must be within three units in the last place, or have the same infinity or NaN.
template <class Function>
void expect_last_places(const Values& arguments, const Function& function) {
  const Values results = on_lanes(arguments, function);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const long double exact = function(static_cast<long double>(arguments[k]));
    if (const auto rounded = static_cast<double>(exact); std::isfinite(rounded)) {
      ASSERT_LE(std::fabs(results[k] - exact), 3 * DBL_EPSILON * std::fabs(exact) + DBL_TRUE_MIN)
          << arguments[k];
    } else {
      ASSERT_THAT(results[k], testing::NanSensitiveDoubleEq(rounded)) << arguments[k];
    }
  }
}

Values extreme_arguments() {
  Values all;
  for (const double x : Values{0, DBL_TRUE_MIN, DBL_MIN, 1, 1e5, 1e17, DBL_MAX, HUGE_VAL, NAN}) {
    all.insert(all.end(), {x, -x});
  }
  return all;
}

TEST(VectorMath, ExpIsRightFromUnderflowToOverflow) {
  Values arguments = extreme_arguments();
  for (int k = -240'000; k < 240'000; ++k) arguments.push_back(0.00317 * k);
  for (int k = -35'000; k < 35'000; ++k) arguments.push_back(k * M_LN2 / 32);
  expect_last_places(arguments, [](const auto& x) {
    using std::exp;
    return exp(x);
  });
}

TEST(VectorMath, LogIsRightForEveryNumber) {
  Values arguments = extreme_arguments();
  for (int k = -240'000; k < 240'000; ++k) arguments.push_back(std::exp(0.00317 * k));
  for (int k = 0; k < 200'000; ++k) arguments.push_back(0.3 + 1.7e-5 * k);
  for (int bit = 1; bit < 54; ++bit) {
    for (const double edge : {0.75, 1.0, 1.5}) {
      arguments.insert(arguments.end(), {edge + std::ldexp(1, -bit), edge - std::ldexp(1, -bit)});
    }
  }
  expect_last_places(arguments, [](const auto& x) {
    using std::log;
    return log(x);
  });
}

}  // namespace
}  // namespace tests
