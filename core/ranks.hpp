// Support for MPIPlusX vectors: finding a rank's local part, and making all ranks give the same
// return code. Nothing here calls MPI directly.
//
// Integrators never combine return codes across ranks. If only one rank reported a failure, only
// that rank would retry with a smaller time step. Its MPI reductions would then no longer match
// those of the other ranks, and the program would give wrong results or hang.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>
#include <type_traits>

namespace sungpu {

// Whether this is an MPIPlusX vector. Returns false for NULL.
bool is_distributed(N_Vector vector) noexcept;

// Returns the local vector that an MPIPlusX vector wraps. Any other vector is returned as it is.
N_Vector local_part(N_Vector vector) noexcept;

// largest_among_ranks, agree and keep_ranks_of are collective: if the vector is an MPIPlusX vector,
// all of its ranks must make the call, or the program hangs. With any other vector, or with NULL,
// they do not communicate.

// Returns the largest `value` that any rank passes. No rank may pass a negative value or NaN. The
// call makes one MPI reduction, allocates nothing, and does not touch the vector's data.
double largest_among_ranks(N_Vector vector, double value) noexcept;

// Returns the most serious of the return codes that the ranks pass: a negative one if there is any,
// else a positive one, else 0. If the result differs from this rank's `code`, this thread's last
// error is set to say that `function` failed on another rank.
int agree(const char* function, N_Vector vector, int code) noexcept;

struct DestroyVector {
  void operator()(N_Vector vector) const { N_VDestroy(vector); }
};
using OwnedVector = std::unique_ptr<std::remove_pointer_t<N_Vector>, DestroyVector>;

// Clones a vector. Throws if there is no memory for the clone.
OwnedVector clone_of(N_Vector vector);

// Returns a clone that can be passed to agree() after the caller has destroyed `vector`. Returns
// null unless `vector` is an MPIPlusX vector.
OwnedVector keep_ranks_of(N_Vector vector);

}  // namespace sungpu
