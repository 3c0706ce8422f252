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
  N_Vector weights = nullptr;  // newly given ones; only single precision reads them
};

// Of  shift I + scale A.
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

  // Weights that come between Setups. A Solve's are only offered, since they come with every one.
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

  // These need a Setup before them.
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

  // What graphs were captured with, and later Setups could not keep up to date.
  std::vector<std::pair<std::unique_ptr<Factorisation>, std::unique_ptr<Refinement>>> retired_;

  // From the last Setup.
  bool factored_ = false;  // whether it ran to its end
  int refinement_steps_ = 0;
  std::string failure_;
};

// Refuses NULL, and other kinds of SUNLinearSolver.
void require_gpuchol(SUNLinearSolver handle);

}  // namespace sungpu
