// Evaluates a user's function at states that are chosen on the host. Probing and checking run only
// once, so they are plain host code, and can afford to copy each state to the device and each
// result back.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/batch_shape.hpp"
#include "core/ranks.hpp"
#include "core/vector_data.hpp"
#include "jacobian/user_function.hpp"

namespace sungpu {

// The values of y and of its slope, in the vectors' own layout. An ODE's slope is empty.
struct State {
  std::vector<double> y, slope;
};

class Sampler {
 public:
  // The sampler never changes y or the slope. It throws if they have a value that is not finite.
  Sampler(UserFunction function, double t, N_Vector y, N_Vector slope, void* user_data,
          BatchShape shape, const std::shared_ptr<Executor>& executor);

  const State& start() const { return start_; }
  const char* name() const { return function_.name(); }

  // Returns false if the function fails recoverably on any rank. A fatal failure throws.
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

// Runs `body`, and throws on every rank of an MPIPlusX vector if it throws on one.
void on_all_ranks(N_Vector vector, const std::function<void()>& body);

void require_finite(BatchShape shape, const std::vector<double>& values, const char* name);

// Returns the largest magnitude in each block, or 1 for a block of zeros. That is our only guide to
// how far an unknown that is zero may be moved.
std::vector<double> block_sizes(BatchShape shape, const std::vector<double>& values);

}  // namespace sungpu
