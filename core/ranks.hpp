// MPIPlusX vectors: a rank's own part, and agreement among ranks. Nothing here calls MPI itself.
//
// Integrators never reduce a return code. A rank that failed alone would shrink its step alone, and
// the ranks' reductions would then pair up wrongly or hang.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>
#include <type_traits>

namespace sungpu {

// Whether this is an MPIPlusX vector. NULL is not.
bool is_distributed(N_Vector vector) noexcept;

// What an MPIPlusX vector wraps; any other vector, itself.
N_Vector local_part(N_Vector vector) noexcept;

// The next three are collective over an MPIPlusX vector's ranks, and local with any other or NULL.

// The largest of the ranks' values, none of which may be negative or NaN. It takes one reduction,
// and neither allocates nor touches the vector's data.
double largest_among_ranks(N_Vector vector, double value) noexcept;

// The gravest of the ranks' codes: a negative one, else a positive one, else 0. Where that is not
// the rank's own, its last error says so in the name of `function`.
int agree(const char* function, N_Vector vector, int code) noexcept;

struct DestroyVector {
  void operator()(N_Vector vector) const { N_VDestroy(vector); }
};
using OwnedVector = std::unique_ptr<std::remove_pointer_t<N_Vector>, DestroyVector>;

// Throws if there is no memory for it.
OwnedVector clone_of(N_Vector vector);

// A vector to agree through once the caller's is gone; null unless that is an MPIPlusX vector.
OwnedVector keep_ranks_of(N_Vector vector);

}  // namespace sungpu
