// A Jacobian by forward differences, with one colour of all blocks moved in each evaluation.
#pragma once

#include <memory>
#include <vector>

#include "jacobian/difference_kernels.hpp"
#include "jacobian/pattern_test_kernels.hpp"
#include "jacobian/user_function.hpp"
#include "matrix/matrix.hpp"

namespace sungpu {

// Where a Jacobian is wanted. An ODE has no cj and no slope.
struct Point {
  double t, cj;
  N_Vector y, slope;
  N_Vector value;  // of the function there
  void* user_data;
};

// For the function's arguments at other points.
struct Scratch {
  N_Vector y, slope, result;
};

// The integrator's. The vectors may be among the scratch ones.
struct Scales {
  N_Vector weights, rate_weights;
  double step;
};

class DifferenceJacobian {
 public:
  // The constraints, in SUNDIALS' code, are copied. They may be null.
  DifferenceJacobian(std::shared_ptr<Structure> structure, UserFunction function,
                     N_Vector constraints);

  // Fills j, unless the function fails: its result is returned. It throws if the function depends
  // on an entry that the pattern lacks. Collective over an MPIPlusX vector's ranks.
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

  // A port stages one input, and a step has up to three.
  VectorAccess first_, second_, third_;
  long evaluations_ = 0;
};

}  // namespace sungpu
