// The C interface of the preconditioners.
#include "iterative/preconditioner.hpp"
#include "iterative/triangular/last_update.hpp"
#include "iterative/triangular/triangle.hpp"
#include "matrix/vector_layout.hpp"

using namespace sungpu;

struct SUNGpuPrec_ {
  std::shared_ptr<Structure> structure;
  std::unique_ptr<krylov::Preconditioner> method;
  triangular::LastUpdate last_setup{};
};

namespace {

template <class Make>
SUNGpuPrec construct(const char* function, SUNMatrix A, const Make& make) noexcept {
  return guarded_value(function, SUNGpuPrec{}, [&] {
    const std::shared_ptr<Structure>& structure = matrix_of(A).structure();
    return std::make_unique<SUNGpuPrec_>(SUNGpuPrec_{structure, make(structure)}).release();
  });
}

template <class Body>
int attempt(const char* function, SUNGpuPrec P, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] { body(*non_null(P, "the preconditioner")); });
}

}  // namespace

SUNGpuPrec SUNGpuPrec_ILU0(SUNMatrix A) {
  return construct(__func__, A, [](const auto& structure) {
    return krylov::make_incomplete_factors(structure, false);
  });
}

SUNGpuPrec SUNGpuPrec_IC0(SUNMatrix A) {
  return construct(__func__, A, [](const auto& structure) {
    return krylov::make_incomplete_factors(structure, true);
  });
}

SUNGpuPrec SUNGpuPrec_BlockJacobi(SUNMatrix A, sunindextype block_size,
                                  SUNGpuSparseVectorLayout layout) {
  return construct(__func__, A, [&](const auto& structure) {
    return krylov::make_block_jacobi(structure, block_size, is_unknown_major(layout));
  });
}

int SUNGpuPrec_Setup(SUNGpuPrec P, SUNMatrix A) {
  return attempt(__func__, P, [&](SUNGpuPrec_& p) {
    p.last_setup.run(
        [&] { return p.method->setup(triangular::view_of_clone(matrix_of(A), *p.structure)); });
  });
}

int SUNGpuPrec_Apply(SUNGpuPrec P, N_Vector z, N_Vector r) {
  return attempt(__func__, P, [&](const SUNGpuPrec_& p) {
    p.last_setup.require_sound("SUNGpuPrec_Setup");
    p.method->apply(z, r);
  });
}

int SUNGpuPrec_GetMemoryBytes(SUNGpuPrec P, size_t* bytes) {
  return attempt(__func__, P,
                 [&](const SUNGpuPrec_& p) { *non_null(bytes, "bytes") = p.method->bytes(); });
}

void SUNGpuPrec_Destroy(SUNGpuPrec P) { delete P; }
