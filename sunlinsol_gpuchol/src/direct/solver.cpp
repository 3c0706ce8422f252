#include "direct/solver.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "direct/factorisation.hpp"
#include "direct/refinement.hpp"

namespace sungpu {
namespace {

std::shared_ptr<Structure> if_square(std::shared_ptr<Structure> structure) {
  structure->require_square("the solver");
  return structure;
}

}  // namespace

Solver::Solver(std::shared_ptr<Structure> structure)
    : structure_(if_square(std::move(structure))),
      vectors_(structure_->executor(), structure_->shape().length()),
      factorisation_(std::make_unique<Factorisation>(structure_)) {}

Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

void Solver::setup(const Matrix& a, Settings settings, Coefficients coefficients) {
  factored_ = false;
  const bool is_foreign = a.structure() != structure_;
  if ((is_foreign && !keeps_graphs_valid(*a.structure())) ||
      !factorisation_->can_follow(settings.request)) {
    start_anew(a.structure());
  }
  MatrixView view = a.view().from(structure_->pattern_view(), a.data());
  view.shift = coefficients.shift;
  view.scale = coefficients.scale;

  // The solver's stream must wait for the work on the matrix's stream, which may still be writing
  // the values. The matrix's stream need not wait for the solver's, because Setup returns only
  // after the solver's stream has finished.
  Executor& executor = *structure_->executor();
  executor.order(a.structure()->executor()->stream(), executor.stream());
  factor(view, settings);
  failure_ =
      factorisation_->failed_blocks() > 0 ? factorisation_->describe_failure() : std::string();
  factored_ = true;
  report_failure();
}

void Solver::factor(const MatrixView& a, Settings settings) {
  const double* weights = nullptr;
  if (settings.request.precision == Precision::single) {
    weights = kept_weights().for_setup(vectors_, settings.weights);
  } else {
    weights_.reset();
  }
  factorisation_->factor(a, settings.request, {weights, structure_->shape()});

  refinement_steps_ = std::max(settings.refinement_steps, factorisation_->least_refinement_steps());
  if (refinement_steps_ > 0 && !refinement_) refinement_ = std::make_unique<Refinement>(structure_);
  if (refinement_steps_ == 0 && !factorisation_->is_captured()) refinement_.reset();
  if (refinement_) refinement_->remember(a);
}

// Whether a CUDA graph has captured a Solve, and the captured kernels can factor a matrix of the
// other structure without any change.
bool Solver::keeps_graphs_valid(const Structure& other) const {
  return factorisation_->is_captured() && other.shape().blocks == structure_->shape().blocks &&
         other.shape().unknown_major == structure_->shape().unknown_major &&
         other.executor()->device() == structure_->executor()->device() &&
         other.pattern().square() && other.pattern().same_slots(structure_->pattern());
}

// Rebuilds the solver for a structure that may differ in anything but the number and size of its
// blocks.
void Solver::start_anew(const std::shared_ptr<Structure>& structure) {
  structure->require_square("the solver");
  const BatchShape mine = structure_->shape();
  const BatchShape theirs = structure->shape();
  require(mine.blocks == theirs.blocks && mine.n == theirs.n, "the solver was made for ",
          mine.blocks, " blocks of size ", mine.n, ", but the matrix has ", theirs.blocks,
          " of size ", theirs.n);
  Solver fresh(structure);
  if (factorisation_->is_captured()) {
    factorisation_->fail_all_blocks();
    retired_.emplace_back(std::move(factorisation_), std::move(refinement_));
  }
  fresh.retired_ = std::move(retired_);
  *this = std::move(fresh);
}

void Solver::solve(N_Vector x, N_Vector b) {
  require_factors();
  const VectorData input = vectors_.locate(b, "b");
  VectorData output = vectors_.locate(x, "x");
  // If x and b have the same stream, synchronising with that stream once serves both vectors.
  if (output.stream == input.stream) output.stream.reset();
  solve(output, input);
}

void Solver::solve(const VectorData& x, const VectorData& b) {
  require_factors();
  vectors_.apply(b, x, [&](const double* from, double* to) { queue_solve({1, {{from, to}}}); });
  report_failure();
}

void Solver::solve_many(int count, const N_Vector* x, const N_Vector* b) {
  require_factors();
  const std::vector<VectorPair> pairs = vectors_.locate_pairs(count, {b, "b"}, {x, "x"}, true);
  RightHandSides waiting;
  vectors_.update_all(pairs, false, [&](const double* from, double* to, bool urgent) {
    waiting.sides[waiting.count++] = {from, to};
    if (!urgent && waiting.count < RightHandSides::kMost) return;
    queue_solve(waiting);
    waiting.count = 0;
  });
  report_failure();
}

void Solver::require_factors() const {
  require(factored_, "there are no factors: SUNLinSolSetup has not been called, ",
          "or its last call returned a negative code");
}

void Solver::queue_solve(const RightHandSides& sides) {
  refinement_steps_ > 0 ? refinement_->solve(*factorisation_, sides, refinement_steps_)
                        : factorisation_->solve(sides);
}

void Solver::report_failure() const {
  if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
}

const Factorisation& Solver::factorisation() const {
  require_factors();
  return *factorisation_;
}

void Solver::get_block_status(int* status) const {
  require_factors();
  for (int block = 0; block < structure_->shape().blocks; ++block) {
    const int result = factorisation_->status_of(block);
    if (!block_status::failed(result)) {
      status[block] = 0;
    } else {
      status[block] = result == block_status::kNotFinite ? -1 : 1 + block_status::row_of(result);
    }
  }
}

std::size_t Solver::bytes() const {
  std::size_t total = vectors_.bytes() + factorisation_->bytes() +
                      (refinement_ ? refinement_->bytes() : 0) + (weights_ ? weights_->bytes() : 0);
  for (const auto& [factors, refinement] : retired_) {
    total += factors->bytes() + (refinement ? refinement->bytes() : 0);
  }
  return total;
}

}  // namespace sungpu
