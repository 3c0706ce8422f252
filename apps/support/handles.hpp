// Owning handles for SUNDIALS' objects, and checks that turn its failures into exceptions.
#pragma once

#include <nvector/nvector_serial.h>
#include <sungpu/integrator.h>
#include <sunlinsol/sungpu_triangle.h>
#include <sunlinsol/sunlinsol_gpuchol.h>
#include <sunlinsol/sunlinsol_gpukrylov.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/context.hpp"

namespace support {

struct Release {
  void operator()(SUNContext context) const { SUNContext_Free(&context); }
  void operator()(N_Vector vector) const { N_VDestroy(vector); }
  void operator()(SUNMatrix matrix) const { SUNMatDestroy(matrix); }
  void operator()(SUNLinearSolver solver) const { SUNLinSolFree(solver); }
  void operator()(SUNGpuTriangle triangle) const { SUNGpuTriangle_Destroy(triangle); }
  void operator()(SUNGpuPrec preconditioner) const { SUNGpuPrec_Destroy(preconditioner); }
  void operator()(SUNGpuIntegrator integrator) const { SUNGpuIntegrator_Free(&integrator); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

using Context = Owned<SUNContext>;
using Vector = Owned<N_Vector>;
using Matrix = Owned<SUNMatrix>;
using LinearSolver = Owned<SUNLinearSolver>;
using Triangle = Owned<SUNGpuTriangle>;
using Preconditioner = Owned<SUNGpuPrec>;

// check() and own() take the result of a call into SunGpuSparse. If the call failed, they throw
// with the library's own error message.
inline void check(int code) {
  if (code != 0) throw std::runtime_error(SUNGpuSparse_LastError());
}

template <class Handle>
Owned<Handle> own(Handle handle) {
  if (handle == nullptr) throw std::runtime_error(SUNGpuSparse_LastError());
  return Owned<Handle>(handle);
}

// These overloads take the result of a call into SUNDIALS or another library. If the call failed,
// they throw a message that is built from `action` or `what`.
inline void check(int code, const char* action) {
  if (code != 0) {
    throw std::runtime_error(std::string("could not ") + action + " (code " + std::to_string(code) +
                             ")");
  }
}

template <class Handle>
Owned<Handle> own(Handle handle, const char* what) {
  if (handle == nullptr) throw std::runtime_error(std::string("could not create ") + what);
  return Owned<Handle>(handle);
}

// Combines a SUNDIALS Krylov solver and a preconditioner into one solver, which takes ownership of
// the two. The preconditioner may be null.
inline LinearSolver krylov_solver(LinearSolver krylov, Preconditioner preconditioner) {
  LinearSolver solver =
      own(SUNLinSol_GpuKrylov(krylov.get(), preconditioner.get(), krylov->sunctx));
  std::ignore = krylov.release();
  std::ignore = preconditioner.release();
  return solver;
}

inline Context make_context() { return own(sungpu::new_context(), "a SUNDIALS context"); }

inline Vector make_host_vector(const std::vector<double>& values, SUNContext context) {
  Vector vector = own(N_VNew_Serial(static_cast<sunindextype>(values.size()), context), "a vector");
  std::copy(values.begin(), values.end(), N_VGetArrayPointer(vector.get()));
  return vector;
}

}  // namespace support
