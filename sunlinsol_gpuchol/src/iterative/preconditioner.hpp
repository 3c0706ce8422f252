// The preconditioners behind the C interface.
#pragma once

#include <sunlinsol/sunlinsol_gpukrylov.h>

#include <cstdint>
#include <memory>
#include <string>

#include "matrix/matrix.hpp"

namespace sungpu::krylov {

class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  // Computes the preconditioner. Returns an empty string on success. If the factorisation breaks
  // down, for example at a zero pivot, it returns a message that says where.
  virtual std::string setup(const MatrixView& a) = 0;

  // Solves P z = r. It may be called only after a setup that did not break down.
  virtual void apply(N_Vector z, N_Vector r) = 0;

  virtual std::size_t bytes() const = 0;
};

std::unique_ptr<Preconditioner> make_incomplete_factors(const std::shared_ptr<Structure>& structure,
                                                        bool cholesky);

std::unique_ptr<Preconditioner> make_block_jacobi(const std::shared_ptr<Structure>& structure,
                                                  std::int64_t block_size, bool unknown_major);

}  // namespace sungpu::krylov
