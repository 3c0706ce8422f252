#include "core/ranks.hpp"

#include <array>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <limits>
#include <new>

#include "core/error.hpp"

#if SUNDIALS_VERSION_MAJOR >= 7 && SUNDIALS_MPI_ENABLED && \
    __has_include(<nvector/nvector_mpimanyvector.h>)
#include <nvector/nvector_mpimanyvector.h>
#define SUNGPU_SEES_MPI_VECTOR
#endif

namespace sungpu {
namespace {

// A copy of the declaration of an MPIPlusX vector's public content. Using SUNDIALS' own header or
// getter would make the library depend on MPI. In SUNDIALS' struct the communicator is an MPI_Comm,
// which is a pointer in some MPI libraries and an int in others. Because of padding, `parts` has
// the same offset in either case, for both 32-bit and 64-bit sunindextype.
struct Content {
  void* communicator;
  std::array<sunindextype, 2> counts;
  N_Vector* parts;
  sunbooleantype owns_parts;
};

#ifdef SUNGPU_SEES_MPI_VECTOR
static_assert(sizeof(Content) == sizeof(_N_VectorContent_MPIManyVector) &&
                  offsetof(Content, parts) ==
                      offsetof(_N_VectorContent_MPIManyVector, subvec_array),
              "this SUNDIALS lays out its MPIPlusX vector in an unknown way");
#endif

Content content_of(N_Vector distributed) {
  Content content{};
  std::memcpy(&content, distributed->content, sizeof content);
  return content;
}

// gravity_of() maps a return code to a double, and code_of() maps it back exactly. Success (0) gets
// the smallest value, positive (recoverable) codes come next, and negative (fatal) codes get the
// largest values. The maximum over the ranks is therefore the most serious code.
constexpr double kLargestCode = std::numeric_limits<int>::max();
double gravity_of(int code) { return code >= 0 ? code : kLargestCode - code; }
int code_of(double gravity) {
  return static_cast<int>(gravity <= kLargestCode ? gravity : kLargestCode - gravity);
}

}  // namespace

bool is_distributed(N_Vector vector) noexcept {
  return vector != nullptr && vector->ops != nullptr && vector->ops->nvgetvectorid != nullptr &&
         N_VGetVectorID(vector) == SUNDIALS_NVEC_MPIPLUSX;
}

N_Vector local_part(N_Vector vector) noexcept {
  return is_distributed(vector) ? content_of(vector).parts[0] : vector;
}

// To find the maximum over the ranks without calling MPI, this takes N_VMaxNorm of a temporary
// shallow copy of the vector. The copy's local part is a stub whose local maximum norm is `value`.
double largest_among_ranks(N_Vector vector, double value) noexcept {
  if (!is_distributed(vector)) return value;
  std::remove_pointer_t<N_Vector_Ops> operations{};
  operations.nvmaxnormlocal = [](N_Vector self) { return *static_cast<double*>(self->content); };
  auto number = *vector;
  number.content = &value;
  number.ops = &operations;

  N_Vector part = &number;
  Content content = content_of(vector);
  content.parts = &part;
  auto copy = *vector;
  copy.content = &content;
  return N_VMaxNorm(&copy);
}

int agree(const char* function, N_Vector vector, int code) noexcept {
  const int gravest = code_of(largest_among_ranks(vector, gravity_of(code)));
  if (gravest == code) return code;
  std::array<char, 128> cause{};
  std::snprintf(cause.data(), cause.size(), "another rank %s (code %d); its last error says more",
                gravest == SUNLS_LUFACT_FAIL ? "has a block that failed" : "failed", gravest);
  report(function, cause.data(), Fault::external, kSolverCodes);
  return gravest;
}

OwnedVector clone_of(N_Vector vector) {
  require(vector->ops->nvclone != nullptr, "y does not implement N_VClone");
  OwnedVector clone(N_VClone(vector));
  if (!clone) throw std::bad_alloc();
  return clone;
}

OwnedVector keep_ranks_of(N_Vector vector) {
  if (!is_distributed(vector)) return nullptr;
  // N_VCloneEmpty and N_VClone each duplicate the communicator once. The ranks' collective calls
  // therefore match even if some ranks use one function and some use the other.
  const bool can_be_empty = local_part(vector)->ops->nvcloneempty != nullptr;
  OwnedVector kept(can_be_empty ? N_VCloneEmpty(vector) : N_VClone(vector));
  if (!kept) throw std::bad_alloc();
  return kept;
}

}  // namespace sungpu
