// One problem under any of SUNDIALS' integrators, attached in any of the documented ways.
#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <vector>

#include "common/solver_test.hpp"

namespace tests {

// y' = f(t, y). IDA gets it as y' - f = 0, and then needs the diagonal in the pattern.
struct Problem {
  using Values = std::vector<double>;
  using Function = std::function<Values(double t, const Values& y)>;

  System pattern;
  Values start;
  Function rates, jacobian;  // the latter gives the values of the pattern's slots
  double rtol, atol;
};

// Robertson's reactions in each block.
Problem robertson(int blocks);

enum class Package { cvode, ida, arkode };
enum class Attachment { plain, fused, differences, fused_differences };

struct Route {
  using MakeSolver = std::function<support::LinearSolver(N_Vector y, SUNMatrix A)>;

  Package package = Package::cvode;
  Attachment attachment = Attachment::plain;
  bool solver_before_init = false;
  MakeSolver make_solver = nullptr;  // by default GpuChol
  bool deduces_slopes = false;       // ARKodeSetDeduceImplicitRhs
};

std::ostream& operator<<(std::ostream& out, const Route& route);

// Every package with every attachment that it has, for GpuChol.
std::vector<Route> direct_routes();

// Its Jacobian callbacks add their terms into the matrix, as assembly does.
class Driver {
 public:
  Driver(Problem problem, const Route& route, support::Vector y, SUNMatrix A);

  // Integrates up to `end`, and returns the integrator's flag.
  int advance(double end);
  long steps() const;

  Problem::Values values() const { return values_of(y_.get()); }
  void* memory() const { return memory_.get(); }
  SUNLinearSolver solver() const { return solver_.get(); }

  static int rates(double t, N_Vector y, N_Vector slope, void* self);
  static int jacobian(double t, N_Vector y, N_Vector slope, SUNMatrix J, void* self, N_Vector w1,
                      N_Vector w2, N_Vector w3);

 private:
  static int residual(double t, N_Vector y, N_Vector slope, N_Vector result, void* self);
  int add_jacobian(double t, N_Vector y, double scale, double shift, SUNMatrix J) const;

  void initialise();
  void attach_to_cvode(Attachment attachment, SUNMatrix A) const;
  void attach_to_ida(Attachment attachment, SUNMatrix A) const;
  void attach_to_arkode(Attachment attachment, SUNMatrix A) const;

  Problem problem_;
  Package package_;
  support::Vector y_, slope_;
  support::LinearSolver solver_;
  std::shared_ptr<void> memory_;
};

class DriverTest : public SolverTest {
 protected:
  struct Outcome {
    int flag;
    long steps;
    Problem::Values y;
  };

  Outcome integrate(const Problem& problem, const Route& route, double end) const {
    const support::Matrix A = matrix(problem.pattern);
    Driver driver(problem, route, vector(problem.start), A.get());
    const int flag = driver.advance(end);
    return {flag, driver.steps(), driver.values()};
  }
};

}  // namespace tests
