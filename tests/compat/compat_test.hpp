// What the tests of both stand-ins share. Their constructors need a GPU, so on the host a test
// gives the same matrix a host executor. All that follows goes through the C interface.
#pragma once

#include <cuda_runtime_api.h>
#include <cvode/cvode.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "common/backend_test.hpp"
#include "common/counting_helper.hpp"
#include "compat/handles.hpp"

namespace tests {

using support::check;
using testing::Each;

class CompatTest : public DeviceVectorTest {
 protected:
  // Writes to a matrix's arrays directly, as a user's kernels would, without telling the interface.
  template <class T>
  static void write(T* to, const std::vector<T>& values) {
    transfer(to, values.data(), values.size());
  }

  template <class T>
  static std::vector<T> read(const T* from, std::size_t count) {
    std::vector<T> values(count);
    transfer(values.data(), from, count);
    return values;
  }

  void expect_solves(SUNLinearSolver S, SUNMatrix A, const System& system, double shift = 0) const {
    const std::vector<double> b = random_vector(system.length());
    const support::Vector x = poisoned(b.size());
    ASSERT_EQ(SUNLinSolSolve(S, A, x.get(), vector(b).get(), 0), 0) << last_error();
    EXPECT_LT(relative_error(values_of(x.get()), system.solve_with_klu(b, shift)), 1e-12);
  }

  void expect_multiplies(SUNMatrix A, const System& system, double shift = 0) const {
    const std::vector<double> x = random_vector(system.length());
    EXPECT_LT(relative_error(multiply(A, x), system.multiply(x, shift)), 1e-14);
  }

  // Robertson's reactions in each block, to t = 40. store(J, rows) is given the Jacobian of one
  // block, by rows. Newton's method survives a wrong matrix, but not in this many steps.
  using Store = std::function<void(SUNMatrix, const std::vector<double>&)>;
  void expect_robertson(N_Vector y, SUNLinearSolver S, SUNMatrix A, Store store) const {
    std::vector<double> start(N_VGetLength(y));
    for (std::size_t k = 0; k < start.size(); k += 3) start[k] = 1;
    support::set_values(y, start);

    const auto release = [](void* memory) { CVodeFree(&memory); };
    const std::unique_ptr<void, decltype(release)> cvode(CVodeCreate(CV_BDF, context()), release);
    check(CVodeInit(cvode.get(), robertson_rates, 0, y), "start CVODE");
    check(CVodeSStolerances(cvode.get(), 1e-7, 1e-13), "set tolerances");
    check(CVodeSetUserData(cvode.get(), &store), "set the user data");
    check(CVodeSetLinearSolver(cvode.get(), S, A), "attach the solver");
    check(CVodeSetJacFn(cvode.get(), robertson_jacobian), "attach the Jacobian");
    check(CVodeSetMaxNumSteps(cvode.get(), 500), "limit the steps");
    double t = 0;
    ASSERT_EQ(CVode(cvode.get(), 40, y, &t, CV_NORMAL), 0) << last_error();

    // As in Programs.RobertsonMatchesAnotherIntegrator.
    constexpr std::array kExpected{0.71583, 9.1855e-06, 0.28416};
    const std::vector<double> end = values_of(y);
    for (std::size_t k = 0; k < end.size(); ++k) EXPECT_NEAR(end[k] / kExpected[k % 3], 1, 3e-5);
  }

 private:
  template <class T>
  static void transfer(T* to, const T* from, std::size_t count) {
    if (!on_device()) {
      std::copy_n(from, count, to);
      return;
    }
    check(cudaDeviceSynchronize(), "finish the GPU's work");
    check(cudaMemcpy(to, from, sizeof(T) * count, cudaMemcpyDefault), "copy");
    check(cudaDeviceSynchronize(), "finish the copy");
  }

  static int robertson_rates(sunrealtype /*t*/, N_Vector state, N_Vector rates, void* /*store*/) {
    const std::vector<double> y = values_of(state);
    std::vector<double> f(y.size());
    for (std::size_t k = 0; k < y.size(); k += 3) {
      f[k] = -0.04 * y[k] + 1e4 * y[k + 1] * y[k + 2];
      f[k + 2] = 3e7 * y[k + 1] * y[k + 1];
      f[k + 1] = -f[k] - f[k + 2];
    }
    support::set_values(rates, f);
    return 0;
  }

  static int robertson_jacobian(sunrealtype /*t*/, N_Vector state, N_Vector /*rates*/, SUNMatrix J,
                                void* store, N_Vector /*scratch1*/, N_Vector /*scratch2*/,
                                N_Vector /*scratch3*/) {
    const std::vector<double> y = values_of(state);
    const double by_second = 1e4 * y[2], by_third = 1e4 * y[1], pairing = 6e7 * y[1];
    (*static_cast<Store*>(store))(
        J, {-0.04, by_second, by_third, 0.04, -by_second - pairing, -by_third, 0, pairing, 0});
    return 0;
  }
};

}  // namespace tests
