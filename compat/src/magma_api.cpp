// The C interface of SUNDIALS' MAGMA matrix and solver.
#include <sunlinsol/sunlinsol_magmadense.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#include <cstdio>
#include <memory>
#include <vector>

#include "compat/handles.hpp"
#include "compat/magma_matrix.hpp"
#include "direct/options.hpp"

namespace sungpu::compat {
namespace {

using Matrices = MatrixHandle<MagmaMatrix>;

struct MagmaSolver {
  static constexpr SUNLinearSolver_ID kId = SUNLINEARSOLVER_MAGMADENSE;
  static constexpr const char* kName = "MagmaDense";

  void setup(SUNMatrix A) { core.setup(Matrices::of(A)); }

  void solve(SUNMatrix /*A*/, N_Vector x, N_Vector b) {
    core.solve(x, b);
    if (!asynchronous) core.executor().wait();
  }

  LegacySolver core;
  bool asynchronous = true;
};

using Solvers = SolverHandle<MagmaSolver>;

std::shared_ptr<MagmaMatrix> make_matrix(const Shape& shape, SUNMemoryType memory,
                                         SUNMemoryHelper helper, void* stream) {
  require(memory == SUNMEMTYPE_DEVICE || memory == SUNMEMTYPE_UVM,
          "the memory type must be SUNMEMTYPE_DEVICE or SUNMEMTYPE_UVM");
  non_null(helper, "memhelper");
  // The executor is not given the user's memory helper, so the factors and the kernels' constant
  // tables use the library's own memory. The tables can then outlive this matrix, which saves time
  // in CFD codes that make a new matrix for each box (patch) of their grid.
  return std::make_shared<MagmaMatrix>(shape, memory, helper,
                                       make_executor(SUNMEMTYPE_DEVICE, nullptr, stream));
}

void print(const MagmaMatrix& a) {
  const Shape& shape = a.shape();
  std::vector<double> block(shape.slots);
  for (int k = 0; k < shape.blocks; ++k) {
    a.executor()->download(block.data(), a.block(k), sizeof(double) * block.size());
    std::printf("block %d\n", k);
    for (int i = 0; i < shape.rows; ++i) {
      for (int j = 0; j < shape.columns; ++j) std::printf(" %13.6e", block[j * shape.rows + i]);
      std::printf("\n");
    }
  }
}

}  // namespace
}  // namespace sungpu::compat

using namespace sungpu;
using namespace sungpu::compat;

SUNMatrix SUNMatrix_MagmaDenseBlock(sunindextype nblocks, sunindextype M, sunindextype N,
                                    SUNMemoryType memtype, SUNMemoryHelper memhelper, void* queue,
                                    SUNContext sunctx) {
  return Matrices::construct(__func__, sunctx, [&] {
    return make_matrix(dense_shape(nblocks, M, N), memtype, memhelper, queue);
  });
}

SUNMatrix SUNMatrix_MagmaDense(sunindextype M, sunindextype N, SUNMemoryType memtype,
                               SUNMemoryHelper memhelper, void* queue, SUNContext sunctx) {
  return Matrices::construct(__func__, sunctx, [&] {
    return make_matrix(dense_shape(1, M, N), memtype, memhelper, queue);
  });
}

sunindextype SUNMatrix_MagmaDense_Rows(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::all_rows);
}

sunindextype SUNMatrix_MagmaDense_Columns(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::all_columns);
}

sunindextype SUNMatrix_MagmaDense_LData(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::all_slots);
}

sunindextype SUNMatrix_MagmaDense_NumBlocks(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::blocks);
}

sunindextype SUNMatrix_MagmaDense_BlockRows(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::rows);
}

sunindextype SUNMatrix_MagmaDense_BlockColumns(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::columns);
}

sunindextype SUNMatrix_MagmaDense_BlockLData(SUNMatrix A) {
  return Matrices::size<sunindextype>(__func__, A, &Shape::slots);
}

sunrealtype* SUNMatrix_MagmaDense_Data(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](const MagmaMatrix& a) { return a.values(); });
}

sunrealtype* SUNMatrix_MagmaDense_Block(SUNMatrix A, sunindextype k) {
  return Matrices::pointer(__func__, A, [&](const MagmaMatrix& a) { return a.block(k); });
}

sunrealtype* SUNMatrix_MagmaDense_Column(SUNMatrix A, sunindextype j) {
  return Matrices::pointer(__func__, A, [&](const MagmaMatrix& a) {
    return a.column(j / a.shape().columns, j % a.shape().columns);
  });
}

sunrealtype* SUNMatrix_MagmaDense_BlockColumn(SUNMatrix A, sunindextype k, sunindextype j) {
  return Matrices::pointer(__func__, A, [&](const MagmaMatrix& a) { return a.column(k, j); });
}

sunrealtype** SUNMatrix_MagmaDense_BlockData(SUNMatrix A) {
  return Matrices::pointer(__func__, A, [](MagmaMatrix& a) { return a.block_addresses(); });
}

int SUNMatrix_MagmaDense_CopyToDevice(SUNMatrix A, sunrealtype* h_data) {
  return Matrices::attempt(__func__, A, [&](MagmaMatrix& a) {
    a.upload_values(non_null(h_data, "h_data"));
    a.executor()->wait();
  });
}

int SUNMatrix_MagmaDense_CopyFromDevice(SUNMatrix A, sunrealtype* h_data) {
  return Matrices::attempt(__func__, A, [&](const MagmaMatrix& a) {
    a.download_values(non_null(h_data, "h_data"));
    a.executor()->wait();
  });
}

void SUNMatrix_MagmaDense_Print(SUNMatrix A) { Matrices::attempt(__func__, A, print); }

SUNMatrix_ID SUNMatGetID_MagmaDense(SUNMatrix A) { return Matrices::id(A); }
SUNMatrix SUNMatClone_MagmaDense(SUNMatrix A) { return Matrices::clone(A); }
void SUNMatDestroy_MagmaDense(SUNMatrix A) { Matrices::destroy(A); }
int SUNMatZero_MagmaDense(SUNMatrix A) { return Matrices::zero(A); }
int SUNMatCopy_MagmaDense(SUNMatrix A, SUNMatrix B) { return Matrices::copy(A, B); }
int SUNMatScaleAdd_MagmaDense(sunrealtype c, SUNMatrix A, SUNMatrix B) {
  return Matrices::scale_add(c, A, B);
}
int SUNMatScaleAddI_MagmaDense(sunrealtype c, SUNMatrix A) {
  return Matrices::scale_add_identity(c, A);
}
int SUNMatMatvecSetup_MagmaDense(SUNMatrix A) { return Matrices::prepare_product(A); }
int SUNMatMatvec_MagmaDense(SUNMatrix A, N_Vector x, N_Vector y) {
  return Matrices::multiply(A, x, y);
}
int SUNMatSpace_MagmaDense(SUNMatrix A, long* lenrw, long* leniw) {
  return Matrices::space(A, lenrw, leniw);
}

SUNLinearSolver SUNLinSol_MagmaDense(N_Vector y, SUNMatrix A, SUNContext sunctx) {
  SUNLinearSolver S = Solvers::construct(
      __func__, sunctx, [&] { return MagmaSolver{LegacySolver(y, Matrices::of(A))}; });
#if SUNGPU_HAVE_SET_OPTIONS
  if (S == nullptr) return S;
  S->ops->setoptions = [](SUNLinearSolver self, auto... options) -> SUNErrCode {
    const auto set_async = [](SUNLinearSolver solver, std::string_view option,
                              std::string_view value) {
      return SUNLinSol_MagmaDense_SetAsync(solver, sungpu::whole_number(option, value));
    };
    return sungpu::apply_options({{"async", set_async}}, self, options...);
  };
#endif
  return S;
}

int SUNLinSol_MagmaDense_SetAsync(SUNLinearSolver S, sunbooleantype onoff) {
  return Solvers::attempt(__func__, S, [&](MagmaSolver& s) { s.asynchronous = onoff != 0; });
}

SUNLinearSolver_Type SUNLinSolGetType_MagmaDense(SUNLinearSolver S) { return Solvers::type(S); }
SUNLinearSolver_ID SUNLinSolGetID_MagmaDense(SUNLinearSolver S) { return Solvers::id(S); }
int SUNLinSolInitialize_MagmaDense(SUNLinearSolver S) { return Solvers::initialize(S); }
int SUNLinSolSetup_MagmaDense(SUNLinearSolver S, SUNMatrix A) { return Solvers::setup(S, A); }
int SUNLinSolSolve_MagmaDense(SUNLinearSolver S, SUNMatrix A, N_Vector x, N_Vector b,
                              sunrealtype tol) {
  return Solvers::solve(S, A, x, b, tol);
}
sunindextype SUNLinSolLastFlag_MagmaDense(SUNLinearSolver S) { return Solvers::last_flag(S); }
int SUNLinSolFree_MagmaDense(SUNLinearSolver S) { return Solvers::destroy(S); }
int SUNLinSolSpace_MagmaDense(SUNLinearSolver S, long* lenrwLS, long* leniwLS) {
  return Solvers::space(S, lenrwLS, leniwLS);
}
