// The fixture that runs one test body on every back end.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "common/system.hpp"
#include "support/memory_space.hpp"

namespace tests {

using sungpu::MemorySpace;
using support::own;
using support::values_of;
using testing::ElementsAre;
using testing::HasSubstr;

// Call this from SetUp when there is no GPU. It skips the test, or fails it if
// SUNGPU_REQUIRE_GPU=1.
inline void lacks_gpu(const std::string& reason) {
  const char* required = std::getenv("SUNGPU_REQUIRE_GPU");
  if (required != nullptr && std::string(required) == "1") {
    FAIL() << "SUNGPU_REQUIRE_GPU=1, but " << reason;
  }
  GTEST_SKIP() << reason;
}

class BackendTest : public testing::TestWithParam<MemorySpace> {
 protected:
  void SetUp() override {
    if (on_device() && SUNGpuSparse_DeviceAvailable() == 0) {
      lacks_gpu("there is no GPU, or no CUDA in this build");
    }
  }

  static bool on_device() { return GetParam() == MemorySpace::device; }
  static SUNMemoryType memory() { return sungpu::memory_type(GetParam()); }
  SUNContext context() const { return context_.get(); }

  // With a SUNDIALS that has no CUDA vector, the device is reached through host vectors.
  support::Vector vector(const std::vector<double>& values) const {
    return support::make_vector(SUPPORT_HAVE_DEVICE ? GetParam() : MemorySpace::host, values,
                                context());
  }
  support::Vector poisoned(std::size_t length) const {
    return vector(std::vector<double>(length, NAN));
  }

  support::Matrix matrix(const System& system, SUNMemoryHelper helper = nullptr) const {
    return system.matrix(memory(), context(), helper);
  }

  std::vector<double> multiply(SUNMatrix A, const std::vector<double>& x) const {
    const support::Vector y = poisoned(x.size());
    support::check(SUNMatMatvec(A, vector(x).get(), y.get()));
    return values_of(y.get());
  }

 private:
  support::Context context_ = support::make_context();
};

// For tests whose state must live on the device.
class DeviceVectorTest : public BackendTest {
 protected:
  void SetUp() override {
    if (on_device() && !support::why_no_device().empty()) lacks_gpu(support::why_no_device());
  }
};

inline std::string backend_name(const testing::TestParamInfo<MemorySpace>& info) {
  return info.param == MemorySpace::host ? "cpu" : "cuda";
}

#define ON_BOTH_BACKENDS(Suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(MemorySpace::host, MemorySpace::device), \
                           backend_name)

inline std::string last_error() { return SUNGpuSparse_LastError(); }

// Expects the call to return a negative code, and the last error to contain `cause`.
#define EXPECT_REFUSED(call, cause)              \
  do {                                           \
    EXPECT_LT((call), 0);                        \
    EXPECT_THAT(last_error(), HasSubstr(cause)); \
  } while (false)

}  // namespace tests
