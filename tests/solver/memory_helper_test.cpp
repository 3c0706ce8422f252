#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "solver/solver_test.hpp"

#if SUPPORT_HAVE_DEVICE
#include <cuda_runtime_api.h>
#endif

namespace tests {
namespace {

// Counts what it hands out, fills it with NaN, and refuses one chosen request and any above 8 GiB.
class CountingHelper {
 public:
  explicit CountingHelper(SUNContext context) : helper_(SUNMemoryHelper_NewEmpty(context)) {
    helper_->content = this;
    helper_->ops->alloc = allocate;
    helper_->ops->dealloc = release;
  }
  CountingHelper(const CountingHelper&) = delete;
  CountingHelper& operator=(const CountingHelper&) = delete;
  ~CountingHelper() {
    helper_->content = nullptr;
    SUNMemoryHelper_Destroy(helper_);
  }

  SUNMemoryHelper get() const { return helper_; }

  int requests = 0;
  int live = 0;
  int refused_request = -1;
  std::size_t bytes = 0;
  std::size_t largest_request = 0;

 private:
  static CountingHelper& self(SUNMemoryHelper helper) {
    return *static_cast<CountingHelper*>(helper->content);
  }

  static int allocate(SUNMemoryHelper helper, SUNMemory* memory, std::size_t size,
                      SUNMemoryType type, void* /*queue*/) {
    self(helper).largest_request = std::max(self(helper).largest_request, size);
    if (size > std::size_t{8} << 30) return -1;
    if (self(helper).requests++ == self(helper).refused_request) return -1;
    *memory = new std::remove_pointer_t<SUNMemory>{};
    (*memory)->type = type;
    if (type == SUNMEMTYPE_HOST) (*memory)->ptr = std::memset(::operator new(size), 0xff, size);
#if SUPPORT_HAVE_DEVICE
    if (type == SUNMEMTYPE_DEVICE) {
      cudaMalloc(&(*memory)->ptr, size);
      cudaMemset((*memory)->ptr, 0xff, size);
    }
#endif
    ++self(helper).live;
    self(helper).bytes += size;
    return 0;
  }

  static int release(SUNMemoryHelper helper, SUNMemory memory, void* /*queue*/) {
    if (memory->type == SUNMEMTYPE_HOST) ::operator delete(memory->ptr);
#if SUPPORT_HAVE_DEVICE
    if (memory->type == SUNMEMTYPE_DEVICE) cudaFree(memory->ptr);
#endif
    delete memory;
    --self(helper).live;
    return 0;
  }

  SUNMemoryHelper helper_;
};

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
