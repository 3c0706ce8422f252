// Finds the vectors that an integrator has made for itself.
//
// An integrator clones its vectors when it is initialised, which may be before our solver exists.
// It has no getter for them, and SUNDIALS does not install the headers that lay out its memory. But
// it shows that memory to every solver that it is given, through SUNLinSolSetATimes. So the memory
// is searched for words that point to vectors, as a conservative garbage collector would. That
// depends on no layout, and so serves every integrator of every release.
//
// Every read is a system call, which answers a bad address with an error. A word that is not a
// pointer, or memory that has been freed, is therefore harmless.
#pragma once

#include <sundials/sundials_nvector.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace sungpu {

// What the clones of a vector have in common.
struct VectorKind {
  explicit VectorKind(N_Vector model);

  SUNContext context;
  N_Vector_ID (*get_id)(N_Vector);
  sunindextype (*get_length)(N_Vector);
  sunindextype length;
};

class IntegratorMemory {
 public:
  // Returns nothing unless the address looks like the memory of CVODE(S), IDA(S), ARKODE or KINSOL.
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
