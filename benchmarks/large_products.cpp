// Times the product y = A x for one large matrix.
#include <sunmatrix/sunmatrix_sparse.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "large_operations.hpp"
#include "measure.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;
using support::own;

// The DIA format is timed only if it stores at most this many values for each nonzero. At 8 bytes a
// value, more would exceed the 12 bytes that CSR reads for each nonzero.
constexpr double kMostFill = 1.5;

support::Matrix sundials_matrix(const LargeMatrix& a, SUNContext context) {
  support::Matrix S =
      own(SUNSparseMatrix(a.rows, a.columns, std::max(a.nnz(), 1), CSR_MAT, context), "a matrix");
  std::copy(a.row_start.begin(), a.row_start.end(), SUNSparseMatrix_IndexPointers(S.get()));
  std::copy(a.column.begin(), a.column.end(), SUNSparseMatrix_IndexValues(S.get()));
  std::copy(a.values.begin(), a.values.end(), SUNSparseMatrix_Data(S.get()));
  return S;
}

}  // namespace

std::vector<Comparison> compare_products(const LargeMatrix& a, const Testbed& testbed) {
  const support::Context context = support::make_context();
  const support::Matrix sparse = sundials_matrix(a, context.get());
  const std::vector<double> x = random_vector(a.columns);
  const support::Vector in = support::make_vector(testbed.space, x, context.get());
  const auto time_matvec = [&](const char* who, SUNMatrix A, double analysis) {
    const support::Vector out =
        support::make_vector(testbed.space, std::vector<double>(a.rows, NAN), context.get());
    const double time = median_time(testbed.space, 1, testbed.calls(), [&] {
      support::check(SUNMatMatvec(A, in.get(), out.get()), "multiply");
    });
    return Timing{who, time, backward_error(a, x, support::values_of(out.get())), analysis, ""};
  };
  const double vector_bytes = 8.0 * a.rows + 8.0 * a.columns;

  Comparison csr(a, testbed.space, "CSR product");
  auto start = std::chrono::steady_clock::now();
  const support::Matrix A = own(SUNMatrix_GpuSparseFromSparse(
      sparse.get(), sungpu::memory_type(testbed.space), nullptr, nullptr, context.get()));
  csr.ours = time_matvec("GpuSparse", A.get(), support::seconds_since(start));
  csr.floor = testbed.floor(12.0 * a.nnz() + 4.0 * a.rows + vector_bytes);
  if (testbed.with_peers && testbed.space == MemorySpace::host) {
    csr.peer = time_matvec("SUNDIALS", sparse.get(), 0);
  } else if (testbed.with_peers) {
    if constexpr (SUPPORT_HAVE_DEVICE) csr.peer = time_cusparse_product(a, x, testbed.calls());
  }

  start = std::chrono::steady_clock::now();
  const support::Matrix D(SUNMatrix_GpuSparse_ToDIA(A.get(), kMostFill));
  if (!D) return {csr};
  Comparison dia(a, testbed.space, "DIA product");
  dia.ours = time_matvec("GpuSparse", D.get(), support::seconds_since(start));
  const auto diagonals = static_cast<double>(SUNMatrix_GpuSparse_NumDiagonals(D.get()));
  dia.floor = testbed.floor(8.0 * diagonals * a.rows + vector_bytes);
  dia.peer = csr.peer;
  return {csr, dia};
}

}  // namespace bench
