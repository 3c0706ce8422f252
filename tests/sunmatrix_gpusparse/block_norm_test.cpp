#include <algorithm>
#include <array>
#include <cmath>

#include "common/backend_test.hpp"

namespace tests {
namespace {

class BlockNorm : public BackendTest {
 protected:
  // The matrix is gone by the time the norm is used.
  support::Vector normed(const std::vector<double>& values, int n,
                         SUNGpuSparseVectorLayout layout = SUNGPUSPARSE_BLOCK_MAJOR) const {
    const support::Matrix A =
        matrix({static_cast<int>(values.size()) / n, n, std::vector<sunindextype>(n + 1), {}, {}});
    support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), layout));
    support::Vector x = vector(values);
    support::check(SUNGpuSparse_UseWorstBlockNorm(x.get(), A.get()));
    return x;
  }

  static sunindextype worst_block(N_Vector x, N_Vector weights) {
    sunindextype block = -1;
    support::check(SUNGpuSparse_GetWorstBlock(x, weights, &block));
    return block;
  }
};

TEST_P(BlockNorm, IsTheLargestOfTheBlocksOwnNorms) {
  for (const auto& [blocks, n] : {std::pair(1, 1), {3, 1000}, {777, 11}, {30'001, 54}}) {
    SCOPED_TRACE(blocks);
    const std::vector<double> x = random_vector(std::size_t{1} * blocks * n, 1);
    const std::vector<double> w = random_vector(x.size(), 2);
    std::vector<double> sums(blocks);
    for (std::size_t k = 0; k < x.size(); ++k) sums[k / n] += std::pow(x[k] * w[k], 2);
    const auto worst = std::max_element(sums.begin(), sums.end());
    const double expected = std::sqrt(*worst / n);

    EXPECT_NEAR(N_VWrmsNorm(normed(x, n).get(), vector(w).get()), expected, 1e-14);
    EXPECT_EQ(worst_block(normed(x, n).get(), vector(w).get()), worst - sums.begin());
    EXPECT_NEAR(N_VWrmsNorm(normed(transposed(x, blocks), n, SUNGPUSPARSE_UNKNOWN_MAJOR).get(),
                            vector(transposed(w, blocks)).get()),
                expected, 1e-14);
  }
}

TEST_P(BlockNorm, ForgetsEachSearchBeforeTheNext) {
  constexpr int kBlocks = 300'000;
  std::vector<double> values(kBlocks, 1);
  const support::Vector x = normed(values, 1);
  const support::Vector ones = vector(values);
  for (const int block : {kBlocks - 1, 0, 123'456}) {
    values[block] = 2;
    support::set_values(x.get(), values);
    EXPECT_EQ(worst_block(x.get(), ones.get()), block);
    values[block] = 1;
  }
}

TEST_P(BlockNorm, HonoursAMask) {
  const support::Vector x = normed({100, 1, 2, 2}, 2);
  EXPECT_DOUBLE_EQ(N_VWrmsNormMask(x.get(), vector({1, 1, 1, 1}).get(), vector({0, 1, 1, 1}).get()),
                   2);
}

TEST_P(BlockNorm, DoesNotHideANaN) {
  const support::Vector x = normed({1e9, NAN, 5}, 1);
  EXPECT_TRUE(std::isnan(N_VWrmsNorm(x.get(), vector({1, 1, 1}).get())));
  EXPECT_EQ(worst_block(x.get(), vector({1, 1, 1}).get()), 1);
}

TEST_P(BlockNorm, PassesToClonesAndVectorArrays) {
  support::Vector x = normed({0, 0, 3, 3}, 2);
  const support::Vector child(N_VClone(x.get()));
  N_VScale(2, x.get(), child.get());
  x.reset();
  const support::Vector ones(N_VClone(child.get()));
  N_VConst(1, ones.get());

  std::array vectors{child.get(), ones.get()};
  std::array weights{ones.get(), ones.get()};
  std::array<double, 2> norms{};
  ASSERT_EQ(N_VWrmsNormVectorArray(2, vectors.data(), weights.data(), norms.data()), 0);
  EXPECT_THAT(norms, ElementsAre(6, 1));
}

TEST_P(BlockNorm, LeavesOtherVectorsAlone) {
  const support::Matrix A = matrix(random_system(4, 1));
  const support::Vector x = support::make_host_vector({0, 0, 0, 2}, context());
  const support::Vector ones = support::make_host_vector({1, 1, 1, 1}, context());
  ASSERT_EQ(SUNGpuSparse_UseWorstBlockNorm(x.get(), A.get()), 0);
  ASSERT_EQ(SUNGpuSparse_UseWorstBlockNorm(x.get(), A.get()), 0);
  EXPECT_EQ(N_VWrmsNorm(x.get(), ones.get()), 2);
  EXPECT_EQ(N_VWrmsNorm(ones.get(), x.get()), 1);

  const support::Vector stray(N_VClone_Serial(x.get()));
  N_VScale(1, x.get(), stray.get());
  EXPECT_EQ(N_VWrmsNorm(stray.get(), ones.get()), 1);

  sunindextype block = 0;
  EXPECT_REFUSED(SUNGpuSparse_GetWorstBlock(ones.get(), x.get(), &block),
                 "does not have the worst-block norm");
  EXPECT_REFUSED(SUNGpuSparse_UseWorstBlockNorm(vector({1}).get(), A.get()), "length 1");
}

ON_BOTH_BACKENDS(BlockNorm);

}  // namespace
}  // namespace tests
