// Evaluates a user's function at states that are chosen on the host. Finding a Jacobian's pattern
// (probe.cpp) and checking a Jacobian (check.cpp) are done only once, so they are plain host code,
// and can afford to copy each state to the device and each result back.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/batch_shape.hpp"
#include "core/ranks.hpp"
#include "core/vector_data.hpp"
#include "jacobian/user_function.hpp"

namespace sungpu {

// The values of y and of its slope y', in the same order as in the user's vectors. For an ODE,
// `slope` is empty.
struct State {
  std::vector<double> y, slope;
};

class Sampler {
 public:
  // The sampler works on copies, and never changes the vectors `y` and `slope`. The constructor
  // throws if either has a value that is not finite.
  Sampler(UserFunction function, double t, N_Vector y, N_Vector slope, void* user_data,
          BatchShape shape, const std::shared_ptr<Executor>& executor);

  const State& start() const { return start_; }
  const char* name() const { return function_.name(); }

  // Evaluates the function at `state`, into `result`. It returns false if the function returns a
  // positive (recoverable) code on any MPI rank, and throws if it returns a negative one.
  bool evaluate(const State& state, std::vector<double>& result);

  // The vectors that were passed to the function in the last evaluation.
  N_Vector y() const { return y_.get(); }
  N_Vector slope() const { return slope_.get(); }
  N_Vector result() const { return result_.get(); }

 private:
  std::vector<double> finite_values(N_Vector vector, const char* name);
  void download(N_Vector vector, const char* name, std::vector<double>& values);
  void upload(const std::vector<double>& values, N_Vector vector);

  UserFunction function_;
  double t_;
  void* user_data_;
  BatchShape shape_;
  std::shared_ptr<Executor> executor_;
  VectorAccess vectors_;
  State start_;
  OwnedVector y_, slope_, result_;
};

// Runs `body`. If `vector` is an MPIPlusX vector and `body` throws on one of its ranks, this
// function throws on every rank, so that no rank goes on to hang in a later collective call.
void on_all_ranks(N_Vector vector, const std::function<void()>& body);

void require_finite(BatchShape shape, const std::vector<double>& values, const char* name);

// Returns the largest magnitude in each block, or 1 for a block of zeros. An unknown that is zero
// has no scale of its own, so this size is used to decide how far to perturb it.
std::vector<double> block_sizes(BatchShape shape, const std::vector<double>& values);

}  // namespace sungpu
