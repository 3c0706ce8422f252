// This program stands in for a SUNDIALS of another release, by reporting its own version number.
#include <sundials/sundials_version.h>

#include "common/backend_test.hpp"

int SUNDIALSGetVersionNumber(int* major, int* minor, int* patch, char* label, int /*len*/) {
  *major = SUNDIALS_VERSION_MAJOR;
  *minor = SUNDIALS_VERSION_MINOR + 1;
  *patch = 0;
  *label = '\0';
  return 0;
}

namespace tests {
namespace {

TEST(Version, AnotherMinorReleaseOfSundialsIsRefused) {
  const support::Context context = support::make_context();
  EXPECT_EQ(SUNMatrix_GpuSparseDense(1, 1, SUNMEMTYPE_HOST, nullptr, nullptr, context.get()),
            nullptr);
  EXPECT_THAT(last_error(), HasSubstr("was built for SUNDIALS " SUNDIALS_VERSION));
}

}  // namespace
}  // namespace tests
