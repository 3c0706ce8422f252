// Giving vectors the worst-block norm in place of their weighted RMS norms. Clones inherit it.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>

#include "matrix/block_norm.hpp"

namespace sungpu {

// The norm that a vector has. A matrix only *lends* its own: when the matrix, its clones and its
// solver are gone, the vector is as it was, so it need not be destroyed before their stream or
// memory helper. A norm that the user has asked for by name is *kept*, and a lent one never
// replaces it.
struct VectorNorm {
  std::weak_ptr<BlockNorm> lent;
  std::shared_ptr<BlockNorm> kept;

  std::shared_ptr<BlockNorm> get() const { return kept ? kept : lent.lock(); }
};

// Whether the vector has the operations that give_norm replaces.
bool can_take_norm(N_Vector vector);

void give_norm(N_Vector vector, const VectorNorm& norm);

// Empty for a vector that has none.
VectorNorm norm_of(N_Vector vector);

// The number of unknowns that the vector's norm averages over.
double averaged_length(N_Vector vector);

// Among this rank's blocks. It refuses a vector without the norm.
WorstBlock worst_block(N_Vector x, N_Vector weights);

// Whether no other rank of x has a larger norm. It is collective.
bool is_worst_among_ranks(N_Vector x, double norm) noexcept;

// Whether this thread has taken the norm of a vector since it began to watch that one. It watches
// one at a time, and sees only vectors that have been given a norm.
void watch_norms_of(N_Vector vector) noexcept;
bool has_taken_norm_of(N_Vector vector) noexcept;

// The worst block of this thread's last norm; kUnknown if the library has reported an error since.
int block_of_last_norm() noexcept;

}  // namespace sungpu
