// The GPU's exp and reciprocal, against the host's in extended precision.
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

struct ApplyBranchless {
  __device__ void operator()(std::int64_t k) const {
    values[k] = is_exp ? branchless::exp(values[k]) : branchless::reciprocal(values[k]);
  }

  double* values;
  bool is_exp;
};

class Branchless : public DeviceVectorTest {
 protected:
  static std::vector<double> applied(std::vector<double> values, bool is_exp) {
    const auto copy = sungpu::to_device(values);
    sungpu::cuda::for_each_index(nullptr, values.size(), ApplyBranchless{copy.data(), is_exp});
    copy.download(values.data());
    return values;
  }
};

TEST_P(Branchless, FunctionsAreRightToTheLastPlaceAndKeepNan) {
  std::vector<double> arguments;
  for (double x = -708; x < 709; x += 0.00317) arguments.push_back(x);
  for (int power = -1020; power < 1020; ++power) arguments.push_back((power + 0.5) * M_LN2);
  const std::vector<double> powers = applied(arguments, true), inverses = applied(powers, false);
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const long double exact = std::exp(static_cast<long double>(arguments[k]));
    ASSERT_LT(std::fabs(powers[k] / exact - 1), 1.5 * DBL_EPSILON) << arguments[k];
    if (powers[k] > 1 / DBL_MIN) continue;
    ASSERT_LT(std::fabs(inverses[k] * static_cast<long double>(powers[k]) - 1), DBL_EPSILON) << k;
  }
  EXPECT_THAT(applied({0, -709.5, -1e5, -1e300, 710, 1e300, NAN, -NAN}, true),
              testing::Pointwise(testing::NanSensitiveDoubleEq(),
                                 std::vector<double>{1, 0, 0, 0, HUGE_VAL, HUGE_VAL, NAN, NAN}));
}

INSTANTIATE_TEST_SUITE_P(, Branchless, testing::Values(MemorySpace::device), backend_name);

}  // namespace
}  // namespace tests
