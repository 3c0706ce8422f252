// Support for MPIPlusX vectors: finding a rank's local part, and making all ranks return the same
// code. Nothing here calls MPI directly.
//
// Integrators never combine return codes across ranks. A rank that failed alone would shrink its
// step alone, and the ranks' reductions would then pair up wrongly or hang.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>
#include <type_traits>

namespace sungpu {

// Whether this is an MPIPlusX vector. NULL is not.
bool is_distributed(N_Vector vector) noexcept;

// Returns the local vector that an MPIPlusX vector wraps. Any other vector is returned as it is.
N_Vector local_part(N_Vector vector) noexcept;

// largest_among_ranks, agree and keep_ranks_of are collective over the ranks of an MPIPlusX vector.
// With any other vector, or with NULL, they do not communicate.

// The largest of the ranks' values, none of which may be negative or NaN. It takes one reduction,
// and neither allocates nor touches the vector's data.
double largest_among_ranks(N_Vector vector, double value) noexcept;

// Returns the gravest of the ranks' codes: a negative one if there is any, else a positive one,
// else 0. If that differs from this rank's code, the last error is set to say that `function`
// failed on another rank.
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
