#include "direct/precision_fallback.hpp"

#include <gtest/gtest.h>

namespace tests {
namespace {

using sungpu::PrecisionFallback;

int setups_in_full_precision(PrecisionFallback& fallback) {
  int setups = 0;
  while (fallback.first_precision(sungpu::Precision::single) == sungpu::Precision::full) ++setups;
  return setups;
}

TEST(PrecisionFallback, IsNeededOnlyForSingleFactorsThatRejectOverOneBlockInAHundred) {
  EXPECT_FALSE(PrecisionFallback::is_needed(sungpu::Precision::single, {2, 200}));
  EXPECT_TRUE(PrecisionFallback::is_needed(sungpu::Precision::single, {3, 200}));
  EXPECT_FALSE(PrecisionFallback::is_needed(sungpu::Precision::full, {200, 200}));
}

TEST(PrecisionFallback, EachFailureDoublesTheWaitUpToALimitAndASuccessEndsIt) {
  PrecisionFallback fallback;
  EXPECT_EQ(fallback.first_precision(sungpu::Precision::full), sungpu::Precision::full);
  EXPECT_EQ(setups_in_full_precision(fallback), 0);
  for (const int wait : {0, 1, 3, 7, 15, 31, 63, 63}) {
    fallback.note_failure();
    EXPECT_EQ(setups_in_full_precision(fallback), wait);
  }
  fallback.note_success();
  fallback.note_failure();
  EXPECT_EQ(setups_in_full_precision(fallback), 0);
}

}  // namespace
}  // namespace tests
