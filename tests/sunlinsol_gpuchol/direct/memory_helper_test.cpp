#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "common/counting_helper.hpp"
#include "common/solver_test.hpp"

namespace tests {
namespace {

class MemoryHelper : public SolverTest {
 protected:
  void SetUp() override {
    if (on_device() && !support::why_no_device().empty()) lacks_gpu(support::why_no_device());
  }
};

TEST_P(MemoryHelper, SuppliesAllMemoryAndIsLeftAloneAfterTheFirstSetup) {
  for (const int n : {10, 70}) {
    CountingHelper helper(context());
    {
      const System system = random_system(33, n);
      const Factored f = prepare(system, SUNGPUCHOL_AUTO, helper.get());
      ASSERT_EQ(f.setup(), 0);

      EXPECT_EQ(helper.bytes, f.matrix_bytes() + f.solver_bytes());

      const int requests = helper.requests;
      ASSERT_EQ(SUNMatScaleAddI(1, f.A.get()), 0);
      ASSERT_EQ(f.setup(), 0);
      expect_solves_like_klu(f, system, 1);
      multiply(f.A.get(), random_vector(system.length()));
      EXPECT_EQ(helper.requests, requests);
    }
    EXPECT_EQ(helper.live, 0);
  }
}

TEST_P(MemoryHelper, EachAllocationMayFailInTurn) {
  for (const int n : {6, 70, 170}) {
    for (const int zero_pivots : {0, 2, 9}) {
      System system = random_system(9, n, {1});
      for (int b = 0; b < zero_pivots; ++b) {
        system.block(b)[0] = 0;
        system.block(b)[1] = system.block(b)[n] = n;
      }
      CountingHelper helper(context());
      for (bool refused = true; refused;) {
        helper.requests = 0;
        ++helper.refused_request;
        try {
          const Factored f = prepare(system, SUNGPUCHOL_AUTO, helper.get());
          const support::Matrix clone = own(SUNMatClone(f.A.get()));
          support::check(SUNMatCopy(f.A.get(), clone.get()));
          if (f.setup() != 0) {
            EXPECT_THAT(last_error(), HasSubstr("memory"));
            ASSERT_EQ(f.setup(), 0);
          }
          expect_solves_like_klu(f, system);
        } catch (const std::runtime_error& error) {
          EXPECT_THAT(error.what(), HasSubstr("memory"));
        }
        EXPECT_EQ(helper.live, 0);
        refused = helper.requests > helper.refused_request;
      }
      EXPECT_GE(helper.refused_request, 6);
    }
  }
}

// A random pattern fills in so much that the matrix itself stays small.
TEST_P(MemoryHelper, FactorsBeyondTwoToTheThirtyFirstAreAskedForInFull) {
  const System one = random_system(1, 3000, {0.002, System::Format::csr, true});
  const std::size_t entries = factor(one, SUNGPUCHOL_LU).factor_entries();
  const auto blocks = static_cast<sunindextype>((std::size_t{1} << 31) / entries + 1);
  CountingHelper helper(context());
  const support::Matrix A =
      own(SUNMatrix_GpuSparseWithMemHelp(blocks, one.n, one.pointers.data(), one.indices.data(),
                                         memory(), helper.get(), nullptr, context()));
  const support::LinearSolver S =
      own(SUNLinSol_GpuChol(poisoned(one.length() * blocks).get(), A.get(), context()));
  ASSERT_EQ(SUNLinSol_GpuChol_SetMethod(S.get(), SUNGPUCHOL_LU), 0);
  EXPECT_REFUSED(SUNLinSolSetup(S.get(), A.get()), "memory");
  EXPECT_GE(helper.largest_request, sizeof(double) * entries * blocks);
}

// DIA takes the longest way, since its first Setup analyses again.
TEST_P(MemoryHelper, EachAllocationOfAPreconditionerMayFailInTurn) {
  const System system = grid_system(1, 30, 1, 1);
  const std::vector<double> b = random_vector(system.length());
  const auto one_block =
      +[](SUNMatrix A) { return SUNGpuPrec_BlockJacobi(A, 30, SUNGPUSPARSE_BLOCK_MAJOR); };
  for (const auto make : {SUNGpuPrec_IC0, one_block}) {
    CountingHelper helper(context());
    const support::Matrix A = own(SUNMatrix_GpuSparse_ToDIA(matrix(system, helper.get()).get(), 0));
    const int of_matrix = helper.live;
    for (bool refused = true; refused; refused = helper.requests > helper.refused_request) {
      EXPECT_EQ(helper.live, of_matrix);
      helper.requests = 0;
      ++helper.refused_request;
      const support::Preconditioner P(make(A.get()));
      if (!P || SUNGpuPrec_Setup(P.get(), A.get()) != 0) {
        EXPECT_THAT(last_error(), HasSubstr("memory"));
        if (!P) continue;
        ASSERT_EQ(SUNGpuPrec_Setup(P.get(), A.get()), 0);
      }
      const int requests = helper.requests;
      const support::Vector x = vector(b);
      ASSERT_EQ(SUNGpuPrec_Apply(P.get(), x.get(), x.get()), 0);
      EXPECT_EQ(helper.requests, requests);
      EXPECT_LE(system.backward_error(values_of(x.get()), b), 1e-14);
    }
    EXPECT_GE(helper.refused_request, 6);
  }
}

ON_BOTH_BACKENDS(MemoryHelper);

}  // namespace
}  // namespace tests
