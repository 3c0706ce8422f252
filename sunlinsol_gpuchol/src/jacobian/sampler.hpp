// A user's function, evaluated at states that the host makes up. Probing and checking run once, so
// they are plain host code, and pay for a copy each way.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/batch_shape.hpp"
#include "core/ranks.hpp"
#include "core/vector_data.hpp"
#include "jacobian/user_function.hpp"

namespace sungpu {

// In the vectors' own layout. An ODE's slope is empty.
struct State {
  std::vector<double> y, slope;
};

class Sampler {
 public:
  // It leaves y and the slope as they are, and refuses values that are not finite.
  Sampler(UserFunction function, double t, N_Vector y, N_Vector slope, void* user_data,
          BatchShape shape, const std::shared_ptr<Executor>& executor);

  const State& start() const { return start_; }
  const char* name() const { return function_.name(); }

  // False if the function fails recoverably, on any rank. A fatal failure throws.
  bool evaluate(const State& state, std::vector<double>& result);

  // The arguments of the last evaluation.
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

// The largest magnitude in each block, or 1 in a block of zeros: all that tells how far an unknown
// that is zero may be moved.
std::vector<double> block_sizes(BatchShape shape, const std::vector<double>& values);

}  // namespace sungpu
