#include "direct/method_choice.hpp"

#include <gtest/gtest.h>

#include "common/system.hpp"

namespace tests {
namespace {

sungpu::MethodChoice choice_for(const std::vector<sunindextype>& pointers,
                                const std::vector<sunindextype>& indices) {
  return sungpu::MethodChoice(sungpu::Pattern::from_csr(
      static_cast<sunindextype>(pointers.size() - 1), pointers.data(), indices.data()));
}

TEST(MethodChoice, AnUnsymmetricPatternGoesStraightToLu) {
  // The cycle has as many entries in each row as in each column.
  for (const auto& choice :
       {choice_for({0, 2, 3}, {0, 1, 1}), choice_for({0, 1, 2, 3}, {1, 2, 0})}) {
    EXPECT_EQ(choice.first_method(SUNGPUCHOL_AUTO), SUNGPUCHOL_LU);
    EXPECT_FALSE(choice.doubts_symmetry(SUNGPUCHOL_AUTO));
  }
}

TEST(MethodChoice, ANamedMethodIsKeptWhateverItsResult) {
  sungpu::MethodChoice choice = choice_for({0, 2, 4}, {0, 1, 0, 1});
  for (const SUNGpuCholMethod method : {SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT, SUNGPUCHOL_LU}) {
    EXPECT_EQ(choice.first_method(method), method);
    EXPECT_FALSE(choice.doubts_symmetry(method));
    EXPECT_FALSE(choice.falls_back_to_lu(method, false, {10, 10}));
  }
}

TEST(MethodChoice, AutoKeepsCholeskyWhileTheValuesAreSymmetricAndRepairsAreRare) {
  sungpu::MethodChoice choice = choice_for({0, 2, 4}, {0, 1, 0, 1});
  EXPECT_EQ(choice.first_method(SUNGPUCHOL_AUTO), SUNGPUCHOL_CHOLESKY);
  EXPECT_TRUE(choice.doubts_symmetry(SUNGPUCHOL_AUTO));

  EXPECT_FALSE(choice.falls_back_to_lu(SUNGPUCHOL_AUTO, true, {1, 100}));
  EXPECT_TRUE(choice.falls_back_to_lu(SUNGPUCHOL_AUTO, true, {1, 99}));
  EXPECT_FALSE(choice.doubts_symmetry(SUNGPUCHOL_AUTO));

  EXPECT_TRUE(choice.falls_back_to_lu(SUNGPUCHOL_AUTO, false, {0, 100}));
  EXPECT_TRUE(choice.doubts_symmetry(SUNGPUCHOL_AUTO));
}

}  // namespace
}  // namespace tests
