// Every row of each back end's table, forced on every plan for which it is valid.
#include "queued/kernel_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>

#include "common/head_and_tail.hpp"
#include "common/solver_test.hpp"
#include "core/cpu/instruction_sets.hpp"

namespace tests {
namespace {

using Format = System::Format;

class KernelTable : public SolverTest {
 protected:
  // One block is zero, and the last is not finite. Both must leave the others alone.
  void expect_right(const Factored& f, System system, bool single) const {
    const std::vector<double> b = random_vector(system.length());
    std::vector<double> expected = system.solve_with_klu(b);
    const double tolerance = single ? 1e-6 : 1e-13;
    EXPECT_EQ(f.repaired(), 0);
    EXPECT_LE(relative_error(solve(f, b), expected), tolerance);

    const int zero = system.blocks / 3, not_finite = system.blocks - 1;
    std::fill_n(system.block(zero), system.nnz(), 0);
    system.block(not_finite)[system.nnz() / 2] = NAN;
    EXPECT_EQ(f.setup(system), SUNLS_LUFACT_FAIL);
    EXPECT_EQ(f.failed(), 2);
    EXPECT_GT(f.status()[zero], 0);
    EXPECT_EQ(f.status()[not_finite], -1);
    std::vector<double> x = solve(f, b, SUNLS_LUFACT_FAIL);
    for (const int block : {zero, not_finite}) {
      for (int k = block * system.n; k < (block + 1) * system.n; ++k) {
        EXPECT_TRUE(std::isnan(x[k]));
        x[k] = expected[k] = 0;
      }
    }
    EXPECT_LE(relative_error(x, expected), tolerance);
  }

  void expect_repairs_on_every_kernel(const System& system, int repairs) const {
    for (const sungpu::Kernel& kernel : sungpu::kernel_table(on_device())) {
      const sungpu::ForcedKernel forced(kernel);
      EXPECT_EQ(factor(system, SUNGPUCHOL_LU).repaired(), repairs)
          << kernel.name << ", n " << system.n;
    }
  }

  // Calls test(f) with the system's factors by this method, for each kernel that can compute them.
  template <class Test>
  void for_each_kernel(const System& system, SUNGpuCholMethod method, const Test& test) const {
    for (const sungpu::Kernel& kernel : sungpu::kernel_table(on_device())) {
      SCOPED_TRACE(fmt::format("{}, n {}", kernel.name, system.n));
      const sungpu::ForcedKernel forced(kernel);
      const Factored f = factor(system, method);
      if (f.kernel() == kernel.name) test(f);
    }
  }

  static bool processor_lacks(const std::string& kernel) {
    return (kernel.find("AVX-512") != std::string::npos && !sungpu::cpu::Avx512::available()) ||
           (kernel.find("AVX2") != std::string::npos && !sungpu::cpu::Avx2::available());
  }
};

TEST_P(KernelTable, EveryKernelMatchesKluAndKeepsBadBlocksApart) {
  std::vector<std::pair<System, SUNGpuCholMethod>> cases;
  for (const int n : {1, 7, 22, 40, 64}) {
    cases.emplace_back(random_system(105, n, {0.4, Format::csr, false, true}), SUNGPUCHOL_LU);
    for (const SUNGpuCholMethod method : {SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT}) {
      cases.emplace_back(random_system(105, n, {0.4, Format::csr, true}), method);
    }
  }
  cases.emplace_back(random_system(105, 11), SUNGPUCHOL_LU);  // It lists no entry twice.
  cases.emplace_back(head_and_tail(9, 140, 50), SUNGPUCHOL_LU);
  cases.emplace_back(head_and_tail(9, 700, 20), SUNGPUCHOL_LU);  // Its last row is very long.
  cases.emplace_back(random_system(9, 190, {0.9, Format::csc, false, true}), SUNGPUCHOL_LU);
  for (const SUNGpuCholMethod method : {SUNGPUCHOL_LU, SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT}) {
    cases.emplace_back(grid_system(9, 11, 10, 1), method);
    cases.emplace_back(random_system(9, 99, {1, Format::csc, method != SUNGPUCHOL_LU}), method);
  }

  for (const sungpu::Kernel& kernel : sungpu::kernel_table(on_device())) {
    const sungpu::ForcedKernel forced(kernel);
    int runs = 0;
    for (const auto& [system, method] : cases) {
      for (const bool single : {false, true}) {
        SCOPED_TRACE(fmt::format("{}, n {}, method {}{}", kernel.name, system.n,
                                 static_cast<int>(method), single ? ", single" : ""));
        const Factored f = prepare(system, method);
        SUNLinSol_GpuChol_SetPrecision(f.S.get(), single ? SUNGPUCHOL_SINGLE : SUNGPUCHOL_DOUBLE);
        ASSERT_EQ(f.setup(), 0) << last_error();
        if (f.kernel() != kernel.name) continue;
        expect_right(f, system, single);
        ++runs;
      }
    }
    EXPECT_TRUE(runs > 0 || processor_lacks(kernel.name)) << kernel.name << " never ran";
  }
}

// A GPU has a solve kernel for each of these sizes, if the batch is small.
TEST_P(KernelTable, EveryLuKernelSolvesEachSmallSizeInEitherLayout) {
  constexpr int kBlocks = 37;
  for (int n = 1; n <= 17; ++n) {
    const System system = random_system(kBlocks, n, {0.4, n % 2 == 0 ? Format::csr : Format::csc});
    const std::vector<double> b = random_vector(system.length());
    const std::vector<double> expected = system.solve_with_klu(b);
    for_each_kernel(system, SUNGPUCHOL_LU, [&](const Factored& f) {
      EXPECT_EQ(f.repaired(), 0);
      EXPECT_LE(relative_error(solve(f, b), expected), 1e-13);
      ASSERT_EQ(SUNMatrix_GpuSparse_SetVectorLayout(f.A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR), 0);
      EXPECT_LE(relative_error(solve(f, transposed(b, kBlocks)), transposed(expected, kBlocks)),
                1e-13);
    });
  }
}

// A GPU puts fewer of these blocks into a group as they grow, and the last group is never full.
TEST_P(KernelTable, EveryCholeskyKernelSolvesSeveralSidesInEitherLayout) {
  constexpr int kBlocks = 11;
  for (const int width : {6, 16, 20, 26}) {
    const System system = grid_system(kBlocks, width, width, 1);
    const std::array b{random_vector(system.length(), 1), random_vector(system.length(), 2)};
    const std::array expected{system.solve_with_klu(b[0]), system.solve_with_klu(b[1])};
    for_each_kernel(system, SUNGPUCHOL_CHOLESKY, [&](const Factored& f) {
      for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
        const auto laid_out = [&](const std::vector<double>& values) {
          return layout == SUNGPUSPARSE_BLOCK_MAJOR ? values : transposed(values, kBlocks);
        };
        ASSERT_EQ(SUNMatrix_GpuSparse_SetVectorLayout(f.A.get(), layout), 0);
        const std::array owned{vector(laid_out(b[0])), vector(laid_out(b[1]))};
        std::array sides{owned[0].get(), owned[1].get()};
        ASSERT_EQ(SUNLinSol_GpuChol_SolveMany(f.S.get(), 2, sides.data(), sides.data()), 0);
        for (const int k : {0, 1}) {
          EXPECT_LE(relative_error(values_of(sides[k]), laid_out(expected[k])), 1e-13);
        }
      }
    });
  }
}

// Some kernels pack so many blocks in several parts, within the array that they factored them in.
TEST_P(KernelTable, EverySymmetricKernelTakesALargeBatchInEitherPrecision) {
  const System system = grid_system(on_device() ? 9001 : 33, 9, 9, 1);
  const std::vector<double> b = random_vector(system.length());
  for (const SUNGpuCholMethod method : {SUNGPUCHOL_CHOLESKY, SUNGPUCHOL_LDLT}) {
    for_each_kernel(system, method, [&](const Factored& f) {
      EXPECT_LE(system.backward_error(solve(f, b), b), 1e-14);
      SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE);
      SUNLinSol_GpuChol_SetInNewtonIteration(f.S.get(), SUNTRUE);
      ASSERT_EQ(f.setup(), 0);
      EXPECT_LE(system.backward_error(solve(f, b), b), 1e-6);
    });
  }
}

// Each block is the identity but for one pair of neighbours, which hold [d, 1; 1, d]. The second
// pivot is about 1 / d^2 times d, and the limit on that ratio lies between the two values of d.
TEST_P(KernelTable, EveryLdltKernelSeesGrowthAtAnyPivot) {
  for (const int width : {6, 16}) {
    System system = grid_system(2 * width * (width - 1), width, width, 1);
    for (int b = 0; b < system.blocks; ++b) {
      const int p = b / 2, q = p + width;
      system.for_each_slot([&](int i, int j, std::size_t k) {
        const bool in_pair = (i == p || i == q) && (j == p || j == q);
        const double diagonal = b % 2 == 0 ? -1e-3 : -1e-1;
        system.block(b)[k] = in_pair && i == j ? diagonal : in_pair || i == j ? 1 : 0;
      });
    }
    for_each_kernel(system, SUNGPUCHOL_LDLT,
                    [&](const Factored& f) { EXPECT_EQ(f.repaired(), system.blocks / 2); });
  }
}

// Some kernels test the symmetry themselves, and the others leave that to a kernel of its own.
TEST_P(KernelTable, EveryCholeskyKernelNamesTheRowThatIsUnsymmetricOrIndefinite) {
  for (const int width : {6, 16}) {
    const System healthy = grid_system(11, width, width, 1);
    System broken = healthy;
    std::vector<int> expected(healthy.blocks);
    broken.for_each_slot([&](int row, int column, auto slot) {
      if (row == 3 && column == 2) broken.block(1)[slot] *= 1 + 1e-12;
      if (row == 7 && column == 7) broken.block(4)[slot] *= -1;
      if (row == 9 && column == 8) broken.block(10)[slot] = HUGE_VAL;
    });
    expected[1] = 1 + 2;
    expected[4] = 1 + 7;
    expected[10] = -1;
    for_each_kernel(healthy, SUNGPUCHOL_CHOLESKY, [&](const Factored& f) {
      EXPECT_EQ(f.setup(broken), SUNLS_LUFACT_FAIL);
      EXPECT_EQ(f.status(), expected);
      EXPECT_EQ(f.setup(healthy), 0);
      expect_solves_like_klu(f, healthy);
    });
  }
}

// Each block is the identity but for a_qp = 1 and a_pr = 2^40. If p is the first of the three
// pivots, row q grows by 2^40 in the caller's units, and not at all in the natural ones. Two of the
// six ways to name three unknowns put p first, whatever the plan's order is.
TEST_P(KernelTable, EveryKernelSeesGrowthThatOnlyTheCallersUnitsShow) {
  for (const int n : {3, 22, 50, 140}) {
    std::vector<double> identity(std::size_t{1} * n * n);
    for (int i = 0; i < n; ++i) identity[i * n + i] = 1;
    System system = full_system(18, n, identity);
    int block = 0;
    for (std::array<int, 3> unknowns :
         {std::array{0, 1, 2}, std::array{0, n / 2, n - 1}, std::array{n - 3, n - 2, n - 1}}) {
      do {
        const auto [p, q, r] = unknowns;
        system.block(block)[q * n + p] = 1;
        system.block(block++)[p * n + r] = 0x1p40;
      } while (std::next_permutation(unknowns.begin(), unknowns.end()));
    }
    expect_repairs_on_every_kernel(system, system.blocks / 3);
  }
}

// The multipliers of a_ij = 1 + min(i, j) are all 1. So the border doubles with each pivot, and its
// bounds prove nothing, although the factors do not grow.
TEST_P(KernelTable, NoKernelRepairsABlockForItsBorderAlone) {
  for (const int n : {22, 50, 140}) {
    std::vector<double> rows(std::size_t{1} * n * n);
    for (int k = 0; k < n * n; ++k) rows[k] = 1 + std::min(k / n, k % n);
    expect_repairs_on_every_kernel(full_system(3, n, rows), 0);
    for_each_kernel(full_system(3, n, rows), SUNGPUCHOL_LDLT,
                    [](const Factored& f) { EXPECT_EQ(f.repaired(), 0); });
  }
}

TEST_P(KernelTable, NamesAreDistinct) {
  std::set<std::string> names;
  for (const sungpu::Kernel& kernel : sungpu::kernel_table(on_device())) names.insert(kernel.name);
  EXPECT_EQ(names.size(), sungpu::kernel_table(on_device()).size());
}

ON_BOTH_BACKENDS(KernelTable);

}  // namespace
}  // namespace tests
