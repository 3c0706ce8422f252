// Computes a Jacobian by forward differences. Each evaluation of the function perturbs the unknowns
// of one colour, a set of columns that share no row, in all blocks at once.
#pragma once

#include <memory>
#include <vector>

#include "jacobian/difference_kernels.hpp"
#include "jacobian/pattern_test_kernels.hpp"
#include "jacobian/user_function.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {

// The point at which a Jacobian is wanted. For a DAE, `slope` is y' and the Jacobian is dF/dy + cj
// dF/dy'. An ODE uses neither `cj` nor `slope`.
struct Point {
  double t, cj;
  N_Vector y, slope;
  N_Vector value;  // the function's value at this point
  void* user_data;
};

// Vectors for the function's arguments and result at the perturbed points.
struct Scratch {
  N_Vector y, slope, result;
};

// The integrator's error weights and step size. The vectors may be the same as those of Scratch.
struct Scales {
  N_Vector weights, rate_weights;
  double step;
};

class DifferenceJacobian {
 public:
  // The constraints are encoded as for CVodeSetConstraints, and are copied. They may be null.
  DifferenceJacobian(std::shared_ptr<Structure> structure, UserFunction function,
                     N_Vector constraints);

  // Fills `j` and returns 0. If the user's function fails, its return code is returned instead. The
  // call throws if the function depends on an entry that the pattern lacks. With an MPIPlusX
  // vector, every rank must make this call, or the others will hang.
  int evaluate(Matrix& j, const Point& at, const Scales& scales, const Scratch& scratch);

  int colours() const { return colouring_->colours; }
  long evaluations() const { return evaluations_; }

 private:
  double least_increment(const Point& at, const Scales& scales) const;
  void choose_increments(const Point& at, N_Vector weights, double step, double least);
  template <class MakeStep>
  int evaluate_moved(const Point& at, const Scratch& scratch, const MakeStep& make_step);
  void take_quotients(int colour, N_Vector base, N_Vector moved, Matrix& j);
  int test_pattern(const Matrix& j, const Point& at, const Scratch& scratch);
  int run_test(const Matrix& j, TestMove move, const Point& at, const Scratch& scratch,
               std::vector<int>& suspects);

  template <class Step>
  void run(const Step& step) const;

  std::shared_ptr<Structure> structure_;
  UserFunction function_;
  Tables<ColouringView> colouring_;
  Buffer<double> increments_, changes_, constraints_;
  Buffer<int> suspects_;

  // A VectorAccess has only one buffer for copying an input vector between host and device. A
  // kernel here reads up to three vectors at once, so three are needed.
  VectorAccess first_, second_, third_;
  long evaluations_ = 0;
};

}  // namespace sungpu
