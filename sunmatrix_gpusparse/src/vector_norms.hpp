// Replaces the weighted RMS norms of a vector by the worst-block norm, which is the largest
// weighted RMS norm of any one block (see block_norm.hpp). Clones of the vector inherit the new
// norm.
#pragma once

#include <sundials/sundials_nvector.h>

#include <memory>

#include "matrix/block_norm.hpp"

namespace sungpu {

// The norm that a vector has been given. A matrix only *lends* its norm: once the matrix, its
// clones and its solver are destroyed, the vector returns to its original norm. The vector may
// therefore outlive the matrix's stream and memory helper. A norm that the user has asked for
// explicitly is *kept* by the vector, and takes precedence over a lent one.
struct VectorNorm {
  std::weak_ptr<BlockNorm> lent;
  std::shared_ptr<BlockNorm> kept;

  std::shared_ptr<BlockNorm> get() const { return kept ? kept : lent.lock(); }
};

// Whether the vector has the operations that give_norm replaces.
bool can_take_norm(N_Vector vector);

void give_norm(N_Vector vector, const VectorNorm& norm);

// Returns the vector's norm, which is empty if it has not been given one.
VectorNorm norm_of(N_Vector vector);

// The number of unknowns that the vector's norm averages over: the size of one block if the vector
// uses the worst-block norm, and otherwise the vector's length.
double averaged_length(N_Vector vector);

// Finds the block with the largest weighted RMS norm among this MPI rank's blocks. Throws if x has
// not been given a norm by give_norm(), directly or as a clone.
WorstBlock worst_block(N_Vector x, N_Vector weights);

// Whether this MPI rank's `norm` is at least as large as that of every other rank of x. All ranks
// must make the call.
bool is_worst_among_ranks(N_Vector x, double norm) noexcept;

// has_taken_norm_of() says whether this thread has computed a vector's norm after calling
// watch_norms_of() for that vector. A thread watches one vector at a time, and only vectors that
// went through give_norm() are noticed.
void watch_norms_of(N_Vector vector) noexcept;
bool has_taken_norm_of(N_Vector vector) noexcept;

// The block that had the largest norm when this thread last computed a vector's norm. The result is
// WorstBlock::kUnknown if the library has reported an error on this thread after that computation.
int block_of_last_norm() noexcept;

}  // namespace sungpu
