// Storage by diagonals. Every matrix here has NaN in its padding.
#include <numeric>

#include "common/data.hpp"
#include "core/text/text.hpp"
#include "sunmatrix_gpusparse/listed.hpp"

namespace tests {
namespace {

using Offsets = std::vector<sunindextype>;

class Dia : public ListedTest {
 protected:
  struct Both {
    void upload() const { support::check(SUNMatrix_GpuSparse_SetValues(A.get(), a.values.data())); }

    support::Matrix A;
    Listed a;
  };

  SUNMatrix construct(int blocks, int n, const Offsets& offsets) const {
    return SUNMatrix_GpuSparseDIA(blocks, n, static_cast<sunindextype>(offsets.size()),
                                  offsets.data(), memory(), nullptr, nullptr, context());
  }

  // value(block, i, j, a small whole number) gives each entry.
  template <class Value>
  Both dia(int blocks, int n, const Offsets& offsets, const Value& value) const {
    Both m{own(construct(blocks, n, offsets)), {blocks, n, n, {}, {}}};
    const sunindextype pitch = SUNMatrix_GpuSparse_DiagonalPitch(m.A.get());
    for (const sunindextype offset : offsets) {
      for (int i = 0; i < pitch; ++i) {
        const int j = i + static_cast<int>(offset);
        const bool inside = i < n && j >= 0 && j < n;
        m.a.slots.push_back({inside ? i : -1, inside ? j : -1});
      }
    }
    m.a.values = whole_numbers(blocks * m.a.slots.size());
    double* v = m.a.values.data();
    for (int b = 0; b < blocks; ++b) {
      for (const auto [i, j] : m.a.slots) {
        *v = i < 0 ? NAN : value(b, i, j, *v);
        ++v;
      }
    }
    m.upload();
    return m;
  }

  Both dia(int blocks, int n, const Offsets& offsets) const {
    return dia(blocks, n, offsets, [](int, int, int, double number) { return number; });
  }

  Factored with_solver(Both& m) const {
    support::LinearSolver S =
        own(SUNLinSol_GpuChol(poisoned(m.a.y_length()).get(), m.A.get(), context()));
    return {std::move(m.A), std::move(S)};
  }

  static System system_of(const Listed& a) {
    CompressedArrays csr(a, SUNGPUSPARSE_CSR);
    return {a.blocks, a.rows, csr.pointers, csr.indices, csr.values};
  }
};

Offsets all_offsets(int n) {
  Offsets offsets(2 * n - 1);
  std::iota(offsets.begin(), offsets.end(), 1 - n);
  return offsets;
}

TEST_P(Dia, HasEveryOperationWithAnyDiagonals) {
  for (const int n : {1, 2, 7, 127, 129, 700}) {
    std::vector<Offsets> choices{{}, {0}, {n - 1}};
    if (n > 2) choices.insert(choices.end(), {{n - 1, 1 - n}, {1, -2, 0, 2, -1}});
    if (n < 128) choices.push_back(all_offsets(n));
    for (const Offsets& offsets : choices) {
      const Both m = dia(n % 2 == 0 ? 1 : 5, n, offsets);
      expect_all_operations(m.A, m.a);
    }
  }
}

TEST_P(Dia, TakesALargeGridAndALargeBatch) {
  for (const Both& m : {dia(1, 16'900, {-130, -1, 0, 1, 130}), dia(70'001, 2, {0, 1})}) {
    expect_equal(m.A, m.a);
  }
}

TEST_P(Dia, TakesUnknownMajorVectors) {
  const Both m = dia(3, 200, {-9, 4});
  support::check(SUNMatrix_GpuSparse_SetVectorLayout(m.A.get(), SUNGPUSPARSE_UNKNOWN_MAJOR));
  support::check(SUNMatScaleAddI(1, m.A.get()));
  const std::vector<double> x = whole_numbers(600);
  EXPECT_EQ(product(m.A, transposed(x, 3)), transposed(m.a.times(x, 1, 1), 3));
}

TEST_P(Dia, GettersDescribeTheLayout) {
  const Both m = dia(2, 3, {1, -2});
  EXPECT_EQ(SUNMatrix_GpuSparse_Format(m.A.get()), SUNGPUSPARSE_DIA);
  EXPECT_EQ(SUNMatrix_GpuSparse_NumDiagonals(m.A.get()), 2);
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(m.A.get()), 6);
  EXPECT_EQ(SUNMatrix_GpuSparse_IndexPointers(m.A.get()), nullptr);
  EXPECT_REFUSED(SUNMatrix_GpuSparse_DiagonalPitch(compressed(m.a).get()), "not stored as DIA");
  if (on_device()) return;
  const auto first = [](const int* array, int count) {
    return std::vector<int>(array, array + count);
  };
  EXPECT_THAT(first(SUNMatrix_GpuSparse_DiagonalOffsets(m.A.get()), 2), ElementsAre(1, -2));
  EXPECT_THAT(first(SUNMatrix_GpuSparse_EntryRows(m.A.get()), 6), ElementsAre(0, 1, -1, -1, -1, 2));
  EXPECT_THAT(first(SUNMatrix_GpuSparse_EntryColumns(m.A.get()), 6),
              ElementsAre(1, 2, -1, -1, -1, 0));
}

TEST_P(Dia, NamesWhatIsWrongWithTheOffsets) {
  const auto refusal = [&](SUNMatrix A) { return support::Matrix(A) ? "accepted" : last_error(); };
  const auto without_offsets = [&](sunindextype n, sunindextype count) {
    return SUNMatrix_GpuSparseDIA(1, n, count, nullptr, memory(), nullptr, nullptr, context());
  };
  EXPECT_THAT(refusal(construct(1, 4, {-1, 0, -1})), HasSubstr("offset -1 is repeated"));
  EXPECT_THAT(refusal(construct(1, 4, {0, 4})), HasSubstr("offsets[1] is 4, outside -3 to 3"));
  EXPECT_THAT(refusal(construct(1, 4, {-4})), HasSubstr("offsets[0] is -4"));
  EXPECT_THAT(refusal(construct(1, 0, {})), HasSubstr("block size must be at least 1"));
  EXPECT_THAT(refusal(without_offsets(4, -1)), HasSubstr("from 0 to 7 diagonals, not -1"));
  EXPECT_THAT(refusal(without_offsets(4, 1)), HasSubstr("offsets is NULL"));
  EXPECT_THAT(refusal(without_offsets(1'000'000, 5000)), HasSubstr("limit"));
}

TEST_P(Dia, CopyAndScaleAddCrossFormatsAndOffsets) {
  const Both narrow = dia(3, 150, {0, 1});
  const Both wide = dia(3, 150, {1, -149, 0});
  const support::Matrix csc = compressed(wide.a, SUNGPUSPARSE_CSC);
  for (const support::Matrix* A : {&csc, &wide.A}) {
    support::check(SUNMatScaleAdd(0, A->get(), narrow.A.get()));
    expect_equal(*A, narrow.a);
  }
  support::check(SUNMatCopy(compressed(wide.a).get(), wide.A.get()));
  expect_equal(wide.A, wide.a);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_REFUSED(SUNMatCopy(wide.A.get(), narrow.A.get()), "entry (149, 0)");
  }
}

TEST_P(Dia, PaddingIsNeitherWrittenNorConverted) {
  const Both m = dia(2, 130, {-129, 3, 129});
  support::check(SUNMatScaleAddI(2, m.A.get()));
  const support::Matrix csr = own(SUNMatrix_GpuSparse_ToCSR(m.A.get()));
  EXPECT_EQ(SUNMatrix_GpuSparse_BlockNNZ(csr.get()), 129);
  expect_equal(csr, m.a, 2, 1);
  expect_equal(own(SUNMatrix_GpuSparse_ToDIA(m.A.get(), 4)), m.a, 2, 1);

  const Scratch scratch;
  const auto written = [&](const support::Matrix& A) {
    support::check(SUNMatrix_GpuSparse_WriteBlock(A.get(), 1, scratch.path("a.mtx").c_str()));
    return sungpu::read_file(scratch.path("a.mtx"));
  };
  EXPECT_EQ(written(m.A), written(csr));
}

// Sizes for each family of the solver's kernels.
TEST_P(Dia, TheSolverTakesIt) {
  for (const int n : {5, 40, 130, 600}) {
    for (const bool symmetric : {false, true}) {
      Both m = dia(3, n, {1 - n, -2, -1, 0, 1, 2, n - 1}, [&](int b, int i, int j, double number) {
        return i == j ? 60.0 + b : symmetric ? (i + j) % 5 : number;
      });
      const Factored f = with_solver(m);
      support::check(SUNLinSol_GpuChol_SetRefinementSteps(f.S.get(), n % 3));
      ASSERT_EQ(f.setup(), 0) << last_error();
      EXPECT_EQ(f.method_used(), symmetric ? SUNGPUCHOL_CHOLESKY : SUNGPUCHOL_LU);
      EXPECT_EQ(f.repaired(), 0);
      expect_solves_like_klu(f, system_of(m.a));
    }
  }
}

TEST_P(Dia, TheSolverNeedsNoMainDiagonal) {
  for (const int n : {6, 200}) {
    Both m = dia(40, n, {1, 1 - n}, [](int, int, int, double number) { return number + 20; });
    const Factored f = with_solver(m);
    ASSERT_EQ(f.setup(), 0) << last_error();
    expect_solves_like_klu(f, system_of(m.a));

    support::check(SUNMatScaleAddI(1.0 / 64, f.A.get()));
    for (double& value : m.a.values) value /= 64;
    ASSERT_EQ(f.setup(), 0) << last_error();
    expect_solves_like_klu(f, system_of(m.a), 1);
  }
}

// The search for the cause of a bad pivot must not blame the padding, in any block.
TEST_P(Dia, TheSolverTellsRepairedSingularAndNotFiniteBlocksApart) {
  Both m = dia(20, 4, {-1, 0, 1}, [](int b, int i, int j, double) -> double {
    if (b == 3 && i == j) return 0;
    if (b == 5 && i == 2) return 0;
    if (b == 7 && i == 1) return NAN;
    return i == j ? 9 : 1 + i;
  });
  const Factored f = with_solver(m);
  EXPECT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(f.repaired(), 1);
  EXPECT_EQ(f.failed(), 2);
  EXPECT_GT(f.status()[5], 0);
  EXPECT_EQ(f.status()[7], -1);
}

ON_BOTH_BACKENDS(Dia);

}  // namespace
}  // namespace tests
