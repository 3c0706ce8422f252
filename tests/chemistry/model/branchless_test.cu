// The GPU's exp, log and reciprocal, against the host's in extended precision.
#include <cfloat>
#include <cmath>
#include <vector>

#include "chemistry/model/cuda/branchless.cuh"
#include "common/backend_test.hpp"
#include "core/buffer.hpp"
#include "core/tasks/for_each.cuh"

namespace tests {
namespace {

namespace branchless = sungpu::kinetics::branchless;

enum class Function { exp, log, reciprocal };

struct ApplyBranchless {
  __device__ void operator()(std::int64_t k) const {
    values[k] = function == Function::exp   ? branchless::exp(values[k])
                : function == Function::log ? branchless::log(values[k])
                                            : branchless::reciprocal(values[k]);
  }

  double* values;
  Function function;
};

class Branchless : public DeviceVectorTest {
 protected:
  static std::vector<double> applied(std::vector<double> values, Function function) {
    const auto copy = sungpu::to_device(values);
    sungpu::cuda::for_each_index(nullptr, values.size(), ApplyBranchless{copy.data(), function});
    copy.download(values.data());
    return values;
  }
};

TEST_P(Branchless, FunctionsAreRightToTheLastPlaceAndKeepNan) {
  std::vector<double> arguments;
  for (double x = -708; x < 709; x += 0.00317) arguments.push_back(x);
  for (int power = -1020; power < 1020; ++power) arguments.push_back((power + 0.5) * M_LN2);
  const std::vector<double> powers = applied(arguments, Function::exp),
                            inverses = applied(powers, Function::reciprocal);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const long double exact = std::exp(static_cast<long double>(arguments[k]));
    ASSERT_LT(std::fabs(powers[k] / exact - 1), 1.5 * DBL_EPSILON) << arguments[k];
    if (powers[k] > 1 / DBL_MIN) continue;
    ASSERT_LT(std::fabs(inverses[k] * static_cast<long double>(powers[k]) - 1), DBL_EPSILON) << k;
  }
  EXPECT_THAT(applied({0, -709.5, -1e5, -1e300, 710, 1e300, NAN, -NAN}, Function::exp),
              testing::Pointwise(testing::NanSensitiveDoubleEq(),
                                 std::vector<double>{1, 0, 0, 0, HUGE_VAL, HUGE_VAL, NAN, NAN}));
}

TEST_P(Branchless, LogIsRightToTheLastPlacesOfEveryNormalNumber) {
  std::vector<double> arguments{DBL_MIN, DBL_MAX};
  for (double x = -708; x < 709; x += 0.00317) arguments.push_back(std::exp(x));
  for (double x = 0.3; x < 3; x += 1.7e-5) arguments.push_back(x);
  for (int bit = 1; bit < 53; ++bit) {
    for (const double edge : {1.0, M_SQRT1_2, M_SQRT2}) {
      arguments.insert(arguments.end(), {edge + std::ldexp(1, -bit), edge - std::ldexp(1, -bit)});
    }
  }
  const std::vector<double> logarithms = applied(arguments, Function::log);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const long double exact = std::log(static_cast<long double>(arguments[k]));
    ASSERT_LE(std::fabs(logarithms[k] - exact), 1.5 * DBL_EPSILON * std::fabs(exact))
        << arguments[k];
  }
  EXPECT_EQ(applied({1}, Function::log)[0], 0);
  EXPECT_THAT(applied({0, -0.0, -1, DBL_MIN / 2, HUGE_VAL, -HUGE_VAL, NAN, -NAN}, Function::log),
              testing::Each(testing::IsNan()));
}

INSTANTIATE_TEST_SUITE_P(, Branchless, testing::Values(MemorySpace::device), backend_name);

}  // namespace
}  // namespace tests
