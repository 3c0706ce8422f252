// Preconditioned GMRES in CVODES and IDAS, on the heat equation of a rod.
#include <cvodes/cvodes.h>
#include <idas/idas.h>
#include <sunlinsol/sunlinsol_spgmr.h>

#include "common/decay.hpp"

namespace tests {
namespace {

constexpr int kPoints = 60;
constexpr double kAngle = M_PI / (kPoints + 1);
constexpr double kConductance = 1 / (kAngle * kAngle);

// u' = J u, with u = 0 beyond the ends. Its modes are sines.
struct Rod {
  static System laplacian() {
    System system{1, kPoints, {0}, {}, {}};
    for (int i = 0; i < kPoints; ++i) {
      for (int j = std::max(i - 1, 0); j <= std::min(i + 1, kPoints - 1); ++j) {
        system.indices.push_back(j);
        system.values.push_back(kConductance * (i == j ? -2 : 1));
      }
      system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
    }
    return system;
  }

  static std::vector<double> solution(double t) {
    std::vector<double> u(kPoints);
    for (int mode = 1; mode <= kPoints; mode += 3) {
      const double size = std::exp(2 * kConductance * (std::cos(mode * kAngle) - 1) * t) / mode;
      for (int i = 0; i < kPoints; ++i) u[i] += size * std::sin(mode * kAngle * (i + 1));
    }
    return u;
  }

  static int rates(double /*t*/, N_Vector y, N_Vector slope, void* self) {
    const std::vector<double> result = static_cast<Rod*>(self)->jacobian.multiply(values_of(y));
    std::copy(result.begin(), result.end(), N_VGetArrayPointer(slope));
    return 0;
  }

  static int residual(double t, N_Vector y, N_Vector slope, N_Vector result, void* self) {
    rates(t, y, result, self);
    N_VLinearSum(1, slope, -1, result, result);
    return 0;
  }

  static int write_jacobian(SUNMatrix J, void* self) {
    Rod& rod = *static_cast<Rod*>(self);
    std::vector<double> values = rod.jacobian.values;
    if (rod.bad_jacobians-- > 0) values[0] = NAN;
    return SUNMatrix_GpuSparse_SetValues(J, values.data());
  }

  static int ode_jacobian(double /*t*/, N_Vector /*y*/, N_Vector /*f*/, SUNMatrix J, void* self,
                          N_Vector /*w1*/, N_Vector /*w2*/, N_Vector /*w3*/) {
    return write_jacobian(J, self);
  }

  // cj I - J, from cj (I - J / cj).
  static int dae_jacobian(double /*t*/, double cj, N_Vector /*y*/, N_Vector /*slope*/,
                          N_Vector /*residual*/, SUNMatrix J, void* self, N_Vector /*w1*/,
                          N_Vector /*w2*/, N_Vector /*w3*/) {
    return write_jacobian(J, self) + SUNMatScaleAddI(-1 / cj, J) + SUNMatScaleAdd(cj - 1, J, J);
  }

  System jacobian = laplacian();
  int bad_jacobians = 0;
};

SUNGpuPrec block_jacobi(SUNMatrix A) {
  return SUNGpuPrec_BlockJacobi(A, 20, SUNGPUSPARSE_BLOCK_MAJOR);
}

class Krylov : public DecayTest {
 protected:
  static constexpr double kEnd = 1;

  void prepare_rod(SUNGpuPrec (*make)(SUNMatrix), bool integrator_products) {
    y = host(Rod::solution(0));
    f.A = matrix(rod.jacobian);
    f.S = own(SUNLinSol_GpuKrylov(SUNLinSol_SPGMR(y.get(), SUN_PREC_LEFT, 10, context()),
                                  own(make(f.A.get())).release(), context()));
    if (integrator_products) support::check(SUNLinSol_GpuKrylov_UseIntegratorProducts(f.S.get()));
    rod.bad_jacobians = 1;
  }

  // Both return how many products the integrator formed.
  long integrate_with_cvode() {
    const Integrator cvode(CVodeCreate(CV_BDF, context()),
                           [](void* memory) { CVodeFree(&memory); });
    EXPECT_EQ(CVodeInit(cvode.get(), Rod::rates, 0, y.get()), 0);
    EXPECT_EQ(CVodeSetUserData(cvode.get(), &rod), 0);
    EXPECT_EQ(CVodeSStolerances(cvode.get(), 1e-7, 1e-9), 0);
    EXPECT_EQ(CVodeSetLinearSolver(cvode.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(CVodeSetJacFn(cvode.get(), Rod::ode_jacobian), 0);
    EXPECT_EQ(CVode(cvode.get(), kEnd, y.get(), &time, CV_NORMAL), 0);
    long products = 0;
    EXPECT_EQ(CVodeGetNumJtimesEvals(cvode.get(), &products), 0);
    return products;
  }

  long integrate_with_ida() {
    const support::Vector slope = host(rod.jacobian.multiply(Rod::solution(0)));
    const Integrator ida(IDACreate(context()), [](void* memory) { IDAFree(&memory); });
    EXPECT_EQ(IDAInit(ida.get(), Rod::residual, 0, y.get(), slope.get()), 0);
    EXPECT_EQ(IDASetUserData(ida.get(), &rod), 0);
    EXPECT_EQ(IDASStolerances(ida.get(), 1e-7, 1e-9), 0);
    EXPECT_EQ(IDASetLinearSolver(ida.get(), f.S.get(), f.A.get()), 0);
    EXPECT_EQ(IDASetJacFn(ida.get(), Rod::dae_jacobian), 0);
    EXPECT_EQ(IDASolve(ida.get(), kEnd, &time, y.get(), slope.get(), IDA_NORMAL), 0);
    long products = 0;
    EXPECT_EQ(IDAGetNumJtimesEvals(ida.get(), &products), 0);
    return products;
  }

  Rod rod;
};

TEST_P(Krylov, EachPreconditionerServesBothIntegratorsAndSurvivesABreakdown) {
  for (const auto make : {SUNGpuPrec_ILU0, SUNGpuPrec_IC0, block_jacobi}) {
    for (const bool integrator_products : {false, true}) {
      for (const bool ida : {false, true}) {
        prepare_rod(make, integrator_products);
        EXPECT_EQ((ida ? integrate_with_ida() : integrate_with_cvode()) > 0, integrator_products);
        EXPECT_LT(rod.bad_jacobians, 0);
        EXPECT_LE(relative_error(values_of(y.get()), Rod::solution(kEnd)), 1e-5);
      }
    }
  }
}

ON_BOTH_BACKENDS(Krylov);

}  // namespace
}  // namespace tests
