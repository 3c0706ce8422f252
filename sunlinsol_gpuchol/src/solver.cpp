#include "solver.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/error.hpp"

namespace sungpu {
namespace {

std::string element_name(const char* array, int k) {
  return std::string(array) + "[" + std::to_string(k) + "]";
}

void require_distinct_solutions(const std::vector<VectorData>& x,
                                const std::vector<VectorData>& b) {
  std::unordered_map<const double*, std::size_t> written;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const auto [first, is_new] = written.emplace(x[k].values, k);
    require(is_new, "x[", first->second, "] and x[", k, "] share their values");
  }
  for (std::size_t k = 0; k < b.size(); ++k) {
    const auto found = written.find(b[k].values);
    if (found == written.end()) continue;
    require(found->second == k, "x[", found->second, "] would overwrite b[", k, "]");
  }
}

std::shared_ptr<Structure> if_square(std::shared_ptr<Structure> structure) {
  structure->require_square("the solver");
  return structure;
}

}  // namespace

Solver::Solver(std::shared_ptr<Structure> structure)
    : structure_(if_square(std::move(structure))),
      port_(structure_->executor(), structure_->shape().length()),
      factorisation_(structure_) {}

void Solver::setup(const Matrix& a, Settings settings) {
  factored_ = false;
  if (a.structure() != structure_) adopt(a.structure());
  refinement_steps_ = settings.refinement_steps;
  if (refinement_steps_ == 0) {
    refinement_.reset();
  } else {
    (refinement_ ? *refinement_ : refinement_.emplace(structure_)).remember(a.view());
  }
  factorisation_.factor(a.view(), settings.method);
  failure_ = factorisation_.failed_blocks() > 0 ? factorisation_.describe_failure() : std::string();
  factored_ = true;
  report_failure();
}

// The matrix is neither the constructor's nor a clone of it: it may differ in all but its size.
void Solver::adopt(const std::shared_ptr<Structure>& structure) {
  structure->require_square("the solver");
  const BatchShape mine = structure_->shape();
  const BatchShape theirs = structure->shape();
  require(mine.blocks == theirs.blocks && mine.n == theirs.n, "the solver was made for ",
          mine.blocks, " blocks of size ", mine.n, ", but the matrix has ", theirs.blocks,
          " of size ", theirs.n);
  *this = Solver(structure);
}

void Solver::solve(N_Vector x, N_Vector b) {
  require_factors();
  const VectorData input = port_.locate(b, "b");
  const VectorData output = port_.locate(x, "x");
  port_.apply(input, output, [&](const double* from, double* to) {
    queue_solve({1, {{from, to}}});
  });
  report_failure();
}

void Solver::solve_many(int count, const N_Vector* x, const N_Vector* b) {
  require_factors();
  require(count >= 0, "the count of right-hand sides is ", count);
  std::vector<VectorData> inputs, outputs;
  for (int k = 0; k < count; ++k) {
    inputs.push_back(port_.locate(non_null(b, "b")[k], element_name("b", k).c_str()));
    outputs.push_back(port_.locate(non_null(x, "x")[k], element_name("x", k).c_str()));
  }
  require_distinct_solutions(outputs, inputs);

  RightHandSides waiting;
  const auto solve_waiting = [&] {
    if (waiting.count > 0) queue_solve(waiting);
    waiting.count = 0;
  };
  for (int k = 0; k < count; ++k) {
    // There is one pair of staging buffers, so what goes through them cannot wait.
    const bool staged = port_.staged(inputs[k]) || port_.staged(outputs[k]);
    port_.apply(inputs[k], outputs[k], [&](const double* from, double* to) {
      waiting.sides[waiting.count++] = {from, to};
      if (staged || waiting.count == RightHandSides::kMost) solve_waiting();
    });
  }
  solve_waiting();
  for (int k = 0; k < count; ++k) {
    port_.leave(inputs[k]);
    port_.leave(outputs[k]);
  }
  report_failure();
}

void Solver::require_factors() const {
  require(factored_, "there are no factors: SUNLinSolSetup has not been called, ",
          "or its last call returned a negative code");
}

void Solver::queue_solve(const RightHandSides& sides) {
  refinement_ ? refinement_->solve(factorisation_, sides, refinement_steps_)
              : factorisation_.solve(sides);
}

void Solver::report_failure() const {
  if (!failure_.empty()) throw Error(Fault::bad_block, failure_);
}

const Factorisation& Solver::factorisation() const {
  require_factors();
  return factorisation_;
}

void Solver::get_block_status(int* status) const {
  require_factors();
  for (int block = 0; block < structure_->shape().blocks; ++block) {
    const int result = factorisation_.verdict_of(block);
    if (!verdict::failed(result)) {
      status[block] = 0;
    } else {
      status[block] = result == verdict::kNotFinite ? -1 : 1 + verdict::row_of(result);
    }
  }
}

std::size_t Solver::bytes() const {
  return port_.bytes() + factorisation_.bytes() + (refinement_ ? refinement_->bytes() : 0);
}

}  // namespace sungpu
