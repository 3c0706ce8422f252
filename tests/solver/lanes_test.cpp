// Each of the CPU's instruction sets, on batches for which the solver would choose a wider one.
#include <algorithm>
#include <string>
#include <vector>

#include "analysis/plan_cache.hpp"
#include "common/backend_test.hpp"
#include "cpu/cpu_factors.hpp"
#include "cpu/instruction_sets.hpp"

namespace tests {
namespace {

using sungpu::Precision;
using sungpu::analysis::Symmetry;
using sungpu::cpu::Instructions;

class Lanes : public testing::TestWithParam<Instructions> {
 protected:
  void SetUp() override {
    if ((GetParam() == Instructions::avx2 && !sungpu::cpu::Avx2::available()) ||
        (GetParam() == Instructions::avx512 && !sungpu::cpu::Avx512::available())) {
      GTEST_SKIP() << "this processor lacks these instructions";
    }
  }

  static const char* expected_kernel() {
    if (GetParam() == Instructions::portable) return "2 lanes";
    return GetParam() == Instructions::avx2 ? "4 lanes of AVX2" : "8 lanes of AVX-512";
  }

  // The last block, alone in its group, and one among others are spoilt.
  static void check(int n, Symmetry symmetry, Precision precision) {
    constexpr int kBlocks = 201, kZero = 13, kNotFinite = kBlocks - 1;
    System system =
        random_system(kBlocks, n, {0.4, System::Format::csr, symmetry == Symmetry::symmetric});
    const std::vector<double> b = random_vector(system.length());
    std::vector<double> expected = system.solve_with_klu(b);
    std::fill_n(system.block(kZero), system.nnz(), 0);
    std::fill_n(system.block(kNotFinite), system.nnz(), NAN);

    const support::Context context = support::make_context();
    const support::Matrix A = system.matrix(SUNMEMTYPE_HOST, context.get());
    const sungpu::Matrix& a = sungpu::matrix_of(A.get());
    const sungpu::Structure& structure = *a.structure();
    const auto factors = sungpu::cpu::make_lane_factors(
        sungpu::analysis::PlanCache::instance().plan_for(
            {structure.pattern().row_start, structure.pattern().column}, symmetry,
            sungpu::analysis::Target::cpu),
        structure, precision, GetParam());
    EXPECT_THAT(factors->kernel_name(), testing::EndsWith(expected_kernel()));

    std::vector<int> verdicts(kBlocks);
    sungpu::Alarms alarms{};
    factors->factor(a.view(), {}, {}, {verdicts.data(), &alarms});
    EXPECT_NE(alarms.failed, 0);
    EXPECT_TRUE(sungpu::verdict::is_bad_pivot(verdicts[kZero]));
    EXPECT_EQ(verdicts[kNotFinite], sungpu::verdict::kNotFinite);

    std::vector<double> x(b.size());
    factors->solve(structure.shape(), verdicts.data(), {1, {{b.data(), x.data()}}});
    for (const int block : {kZero, kNotFinite}) {
      for (int k = block * n; k < (block + 1) * n; ++k) {
        EXPECT_TRUE(std::isnan(x[k]));
        x[k] = expected[k] = 0;
      }
    }
    EXPECT_LE(relative_error(x, expected), precision == Precision::single ? 5e-7 : 1e-13);
  }
};

TEST_P(Lanes, MatchKluAndKeepBadBlocksApart) {
  for (const int n : {1, 7, 40}) {
    for (const Symmetry symmetry : {Symmetry::general, Symmetry::symmetric}) {
      for (const Precision precision : {Precision::full, Precision::single}) {
        SCOPED_TRACE(testing::Message()
                     << n << " unknowns, symmetric " << (symmetry == Symmetry::symmetric)
                     << ", single " << (precision == Precision::single));
        check(n, symmetry, precision);
      }
    }
  }
}

std::string name_of(const testing::TestParamInfo<Instructions>& info) {
  if (info.param == Instructions::portable) return "portable";
  return info.param == Instructions::avx2 ? "avx2" : "avx512";
}

INSTANTIATE_TEST_SUITE_P(, Lanes,
                         testing::Values(Instructions::portable, Instructions::avx2,
                                         Instructions::avx512),
                         name_of);

}  // namespace
}  // namespace tests
