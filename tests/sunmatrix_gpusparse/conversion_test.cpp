// Between our formats, and from and to SUNDIALS' sparse matrix.
#include <sunmatrix/sunmatrix_sparse.h>

#include <array>

#include "sunmatrix_gpusparse/listed.hpp"

namespace tests {
namespace {

class Conversion : public ListedTest {
 protected:
  support::Matrix empty_sparse(std::size_t rows, std::size_t columns, SUNGpuSparseFormat format,
                               std::size_t capacity = 1) const {
    return own(SUNSparseMatrix(static_cast<sunindextype>(rows), static_cast<sunindextype>(columns),
                               static_cast<sunindextype>(capacity),
                               format == SUNGPUSPARSE_CSR ? CSR_MAT : CSC_MAT, context()),
               "a sparse matrix");
  }

  support::Matrix sparse(const Listed& a, SUNGpuSparseFormat format = SUNGPUSPARSE_CSR) const {
    const CompressedArrays from(a, format);
    support::Matrix S = empty_sparse(a.rows, a.columns, format, a.slots.size() + 3);
    std::copy(from.pointers.begin(), from.pointers.end(), SUNSparseMatrix_IndexPointers(S.get()));
    std::copy(from.indices.begin(), from.indices.end(), SUNSparseMatrix_IndexValues(S.get()));
    std::copy(from.values.begin(), from.values.end(), SUNSparseMatrix_Data(S.get()));
    return S;
  }

  SUNMatrix from_sparse(SUNMatrix S) const {
    return SUNMatrix_GpuSparseFromSparse(S, memory(), nullptr, nullptr, context());
  }

  // By SUNDIALS' own Matvec.
  std::vector<double> sundials_product(const support::Matrix& S,
                                       const std::vector<double>& x) const {
    const support::Vector y =
        support::make_host_vector(std::vector<double>(SUNSparseMatrix_Rows(S.get())), context());
    support::check(SUNMatMatvec(S.get(), support::make_host_vector(x, context()).get(), y.get()));
    return values_of(y.get());
  }
};

constexpr std::array kFormats{SUNGPUSPARSE_CSR, SUNGPUSPARSE_CSC};

TEST_P(Conversion, AnyShapeComesFromAndGoesToEitherFormat) {
  for (const Listed& a :
       {Listed::with_rows(1, 9, {4, 0, 12, 1}, 9), Listed::with_rows(1, 2, {1, 3, 0, 2, 2}, 2),
        Listed::with_rows(1, 3, {0, 0, 0}, 1)}) {
    const std::vector<double> x = whole_numbers(a.columns);
    for (const SUNGpuSparseFormat from : kFormats) {
      const support::Matrix A = own(from_sparse(sparse(a, from).get()));
      EXPECT_EQ(SUNMatrix_GpuSparse_Format(A.get()), from);
      expect_equal(A, a);
      expect_equal(own(SUNMatrix_GpuSparse_ToCSR(A.get())), a);
      for (const SUNGpuSparseFormat to : kFormats) {
        const support::Matrix S = empty_sparse(a.rows, a.columns, to);
        support::check(SUNMatrix_GpuSparse_CopyToSparse(A.get(), S.get()));
        EXPECT_EQ(sundials_product(S, x), a.times(x));
        support::check(SUNMatZero(A.get()));
        support::check(SUNMatrix_GpuSparse_CopyFromSparse(A.get(), S.get()));
        expect_equal(A, a);
      }
    }
  }
}

TEST_P(Conversion, ABatchIsOneMatrixInTheOrderOfItsVectors) {
  const Listed a = Listed::with_rows(3, 4, {3, 0, 2, 5}, 4);
  const std::vector<double> x = whole_numbers(12);
  for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
    for (const SUNGpuSparseFormat format : kFormats) {
      const support::Matrix A = compressed(a);
      support::check(SUNMatrix_GpuSparse_SetVectorLayout(A.get(), layout));
      const support::Matrix S = empty_sparse(12, 12, format);
      const support::Matrix B = own(SUNMatClone(A.get()));
      support::check(SUNMatrix_GpuSparse_CopyToSparse(A.get(), S.get()));
      support::check(SUNMatrix_GpuSparse_CopyFromSparse(B.get(), S.get()));
      EXPECT_EQ(product(B, x), product(A, x));

      support::check(SUNMatScaleAddI(2, A.get()));
      const support::Matrix D = own(SUNMatrix_GpuSparse_ToDIA(A.get(), 10));
      EXPECT_EQ(SUNMatrix_GpuSparse_VectorLayout(D.get()), layout);
      for (const support::Matrix* M : {&A, &D}) {
        support::check(SUNMatrix_GpuSparse_CopyToSparse(M->get(), S.get()));
        EXPECT_EQ(sundials_product(S, x), product(A, x));
      }
    }
  }
}

TEST_P(Conversion, SundialsGetsSortedLinesWithoutDuplicatesOrPadding) {
  const support::Matrix A = compressed({1, 2, 2, {{0, 1}, {0, 0}, {0, 1}}, {1, 2, 4}});
  const support::Matrix D = own(SUNMatrix_GpuSparse_ToDIA(A.get(), 0));
  const std::array<double, 4> values{2, 0, 5, NAN};
  support::check(SUNMatrix_GpuSparse_SetValues(D.get(), values.data()));
  for (const support::Matrix* M : {&A, &D}) {
    const support::Matrix S = empty_sparse(2, 2, SUNGPUSPARSE_CSR);
    support::check(SUNMatrix_GpuSparse_CopyToSparse(M->get(), S.get()));
    const double* data = SUNSparseMatrix_Data(S.get());
    EXPECT_EQ(SUNSparseMatrix_NNZ(S.get()), M == &A ? 2 : 3);
    EXPECT_THAT(std::vector(data, data + 2), ElementsAre(2, 5));
    EXPECT_THAT(sundials_product(S, {1, 10}), ElementsAre(52, 0));
  }
}

TEST_P(Conversion, NamesWhatIsWrongWithASparseMatrix) {
  const Listed a{2, 1, 1, {{0, 0}}, {3, 4}};
  const support::Matrix A = compressed(a);
  EXPECT_REFUSED(SUNMatrix_GpuSparse_CopyToSparse(A.get(), A.get()), "S is not a SUNSparseMatrix");
  EXPECT_REFUSED(SUNMatrix_GpuSparse_CopyFromSparse(A.get(), nullptr), "S is NULL");
  EXPECT_REFUSED(SUNMatrix_GpuSparse_CopyToSparse(A.get(), sparse({1, 2, 3, {}, {}}).get()),
                 "A is 2 x 2, but S is 2 x 3");
  const support::Matrix coupling = sparse({1, 2, 2, {{0, 0}, {1, 0}}, {1, 1}});
  EXPECT_REFUSED(SUNMatrix_GpuSparse_CopyFromSparse(A.get(), coupling.get()), "entry (1, 0)");
  expect_equal(A, a);

  SUNSparseMatrix_IndexPointers(coupling.get())[2] = 99;
  EXPECT_EQ(from_sparse(coupling.get()), nullptr);
  EXPECT_THAT(last_error(), HasSubstr("end at 99, but it has room for 5"));
}

TEST_P(Conversion, AGridGoesToDiaAndBack) {
  const System grid = grid_system(2, 13, 11, 3);
  const support::Matrix D = own(SUNMatrix_GpuSparse_ToDIA(matrix(grid).get(), 0));
  const support::Matrix C = own(SUNMatrix_GpuSparse_ToCSR(D.get()));
  EXPECT_EQ(SUNMatrix_GpuSparse_NumDiagonals(D.get()), 7);
  EXPECT_EQ(SUNMatrix_GpuSparse_Format(C.get()), SUNGPUSPARSE_CSR);
  const std::vector<double> x = whole_numbers(grid.length());
  EXPECT_EQ(product(D, x), grid.multiply(x));
  EXPECT_EQ(product(C, x), grid.multiply(x));
}

TEST_P(Conversion, DiaIsRefusedWherePaddingWouldExplode) {
  const auto refusal = [&](const Listed& a, double max_fill) {
    const support::Matrix D(SUNMatrix_GpuSparse_ToDIA(compressed(a).get(), max_fill));
    return D ? "accepted" : last_error();
  };
  const auto full_row = [](int n) {
    Listed a{1, n, n, {}, whole_numbers(n)};
    for (int j = 0; j < n; ++j) a.slots.push_back({0, j});
    return a;
  };
  EXPECT_EQ(refusal(full_row(3), 0), "accepted");
  EXPECT_THAT(refusal(full_row(4), 0),
              HasSubstr("4 entries lie on 4 diagonals, which hold 4 times"));
  EXPECT_EQ(refusal(full_row(4), 4), "accepted");
  EXPECT_THAT(refusal(full_row(40'000), HUGE_VAL), HasSubstr("limit"));
  EXPECT_THAT(refusal(full_row(1), NAN), HasSubstr("max_fill must be at least 1"));
  EXPECT_THAT(refusal({1, 1, 2, {}, {}}, 0), HasSubstr("DIA needs a square matrix"));
  EXPECT_EQ(refusal({1, 2, 2, {}, {}}, 0), "accepted");
}

ON_BOTH_BACKENDS(Conversion);

}  // namespace
}  // namespace tests
