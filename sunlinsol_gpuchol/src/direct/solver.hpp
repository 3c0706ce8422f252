// The solver behind the C interface: its state between calls, and the user's vectors.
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
  N_Vector weights = nullptr;  // given since the last call; read only in single precision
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

  // These take weights between Setups. keep_weights() always copies them. A Solve calls
  // offer_weights(), which copies them at most once between Setups, because every Solve brings
  // them.
  void keep_weights(N_Vector weights) { kept_weights().copy(vectors_, weights); }
  void offer_weights(N_Vector weights) {
    if (weights_) weights_->offer(vectors_, weights);
  }
  void forget_weights() {
    if (weights_) weights_->forget();
  }

  // These throw Fault::bad_block, after doing their work, if some block has failed.
  void setup(const Matrix& a, Settings settings, Coefficients coefficients = {});
  void solve(N_Vector x, N_Vector b);
  void solve_many(int count, const N_Vector* x, const N_Vector* b);

  // These throw unless the last Setup ran to its end.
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

  // Factors that a CUDA graph has captured, but that a later Setup had to replace. They are kept
  // because the graph may still be replayed, and then gives NaN.
  std::vector<std::pair<std::unique_ptr<Factorisation>, std::unique_ptr<Refinement>>> retired_;

  // The results of the last Setup.
  bool factored_ = false;  // whether it ran to its end
  int refinement_steps_ = 0;
  std::string failure_;
};

// Throws if the handle is NULL, or another kind of SUNLinearSolver.
void require_gpuchol(SUNLinearSolver handle);

}  // namespace sungpu
