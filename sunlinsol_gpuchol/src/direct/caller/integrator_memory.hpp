// Finds the vectors that an integrator has made for itself. The solver needs them in order to
// replace their norm; see caller.hpp.
//
// An integrator clones its vectors when it is initialised, which may be before our solver exists.
// It has no getter for those vectors, and SUNDIALS does not install the headers that lay out its
// memory. But the integrator passes the address of that memory to SUNLinSolSetATimes whenever a
// solver is attached. So the memory is searched for words that point to vectors, as a conservative
// garbage collector would. The search depends on no layout, and so works for every integrator of
// every release.
//
// Every read goes through a system call, which returns an error for a bad address instead of
// crashing. Following a word that is not a pointer, or that points to freed memory, is therefore
// harmless.
#pragma once

#include <sundials/sundials_nvector.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace sungpu {

// The properties that a vector shares with all of its clones. The search recognises the clones by
// them.
struct VectorKind {
  explicit VectorKind(N_Vector model);

  SUNContext context;
  N_Vector_ID (*get_id)(N_Vector);
  sunindextype (*get_length)(N_Vector);
  sunindextype length;
};

class IntegratorMemory {
 public:
  // Returns an object only if `address` looks like the memory of CVODE(S), IDA(S), ARKODE or
  // KINSOL.
  static std::optional<IntegratorMemory> recognise(void* address);

  // Returns the vectors of this kind that the memory points to, directly or through an array.
  std::vector<N_Vector> vectors(const VectorKind& kind) const;

  bool points_to(N_Vector vector) const;

  bool operator==(const IntegratorMemory& other) const { return address_ == other.address_; }

 private:
  IntegratorMemory(const void* address, std::size_t bytes) : address_(address), bytes_(bytes) {}

  const void* address_;
  std::size_t bytes_;
};

}  // namespace sungpu
