// The solver behind the C interface. It keeps the state that lasts between calls, and gives the
// kernels access to the user's vectors.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "direct/kept_weights.hpp"
#include "direct/request.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {

class Factorisation;
class Refinement;
struct RightHandSides;

struct Settings {
  Request request;
  int refinement_steps = 0;
  // The error weights from SUNLinSolSetScalingVectors, if it was called after the last Setup or
  // Solve. They scale single-precision factors, and are not read in double precision.
  N_Vector weights = nullptr;
};

// The coefficients of the matrix to be factored, shift I + scale A.
struct Coefficients {
  double shift = 0, scale = 1;
};

class Solver {
 public:
  explicit Solver(std::shared_ptr<Structure> structure);
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  void check_vector(N_Vector vector, const char* name) const { vectors_.locate(vector, name); }

  // These functions update the solver's copy of the error weights, which the next Setup uses to
  // scale single-precision factors. keep_weights() always copies the vector. offer_weights() is for
  // Solve, and copies it at most once between two Setups, because an integrator passes weights with
  // every Solve.
  void keep_weights(N_Vector weights) { kept_weights().copy(vectors_, weights); }
  void offer_weights(N_Vector weights) {
    if (weights_) weights_->offer(vectors_, weights);
  }
  void forget_weights() {
    if (weights_) weights_->forget();
  }

  // If some block has failed, these four functions still do their work for the other blocks, and
  // then throw Fault::bad_block.
  void setup(const Matrix& a, Settings settings, Coefficients coefficients = {});
  void solve(N_Vector x, N_Vector b);
  void solve(const VectorData& x, const VectorData& b);
  void solve_many(int count, const N_Vector* x, const N_Vector* b);

  // These two functions throw if there has been no Setup, or if the last Setup stopped with an
  // error other than a failed block.
  const Factorisation& factorisation() const;
  void get_block_status(int* status) const;

  std::size_t bytes() const;

 private:
  bool keeps_graphs_valid(const Structure& other) const;
  void start_anew(const std::shared_ptr<Structure>& structure);
  void factor(const MatrixView& a, Settings settings);
  KeptWeights& kept_weights() { return weights_ ? *weights_ : weights_.emplace(structure_); }
  void queue_solve(const RightHandSides& sides);
  void require_factors() const;
  void report_failure() const;

  std::shared_ptr<Structure> structure_;
  VectorAccess vectors_;
  std::unique_ptr<Factorisation> factorisation_;
  std::unique_ptr<Refinement> refinement_;
  std::optional<KeptWeights> weights_;  // only for single precision

  // Factors that a CUDA graph has captured, but that a later Setup had to replace. The graph may
  // still be replayed, so their memory must not be freed. All their blocks are marked as failed, so
  // that such a replay gives NaN rather than outdated solutions.
  std::vector<std::pair<std::unique_ptr<Factorisation>, std::unique_ptr<Refinement>>> retired_;

  // The results of the last Setup.
  bool factored_ = false;  // whether it ran to its end
  int refinement_steps_ = 0;
  std::string failure_;
};

// Throws if the handle is NULL, or another kind of SUNLinearSolver.
void require_gpuchol(SUNLinearSolver handle);

}  // namespace sungpu
