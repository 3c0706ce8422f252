// Large indefinite blocks, which must stay on the fast kernels without being pivoted on the host.
#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "common/solver_test.hpp"
#include "direct/exchanged_factors.hpp"

namespace tests {
namespace {

using Row = std::map<int, double>;

System system_of(const std::vector<Row>& rows, int blocks = 1) {
  System system{blocks, static_cast<int>(rows.size()), {0}, {}, {}};
  for (const Row& row : rows) {
    for (const auto& [column, value] : row) system.indices.push_back(column);
    system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  for (int block = 0; block < blocks; ++block) {
    for (const Row& row : rows) {
      for (const auto& [column, value] : row) system.values.push_back(value * (1 + block));
    }
  }
  return system;
}

struct Stokes {
  // Returns two velocities and a pressure for each point of a square grid. Without an outflow the
  // grid is periodic, and the pressure has an arbitrary constant.
  std::vector<Row> rows() const {
    constexpr int kSide = 14, kPoints = kSide * kSide;
    std::vector<Row> all(std::size_t{3} * kPoints);
    for (int point = 0; point < kPoints; ++point) {
      const int pressure = 2 * kPoints + point;
      if (pressure_diagonal) all[pressure][pressure] = *pressure_diagonal;
      for (const int axis : {0, 1}) {
        const int stride = axis == 0 ? 1 : kSide, velocity = axis * kPoints + point;
        const bool at_wall = point / stride % kSide == kSide - 1;
        const int next = point + (at_wall ? 1 - kSide : 1) * stride;
        all[velocity][velocity] = 4.5 * viscosity;
        all[velocity][pressure] = all[pressure][velocity] = 1;
        if (at_wall && has_outflow) continue;
        all[velocity][2 * kPoints + next] = all[2 * kPoints + next][velocity] = -1;
        for (const int first : {0, kPoints}) {
          all[first + point][first + next] = viscosity * (wind - 1);
          all[first + next][first + point] = viscosity * (-wind - 1);
        }
      }
    }
    return all;
  }

  double viscosity = 1, wind = 0;
  std::optional<double> pressure_diagonal{};
  bool has_outflow = true;
};

class SaddlePoint : public SolverTest {
 protected:
  void expect_solved(const Factored& f, const System& system) const {
    const std::vector<double> known = random_vector(system.length()), b = system.multiply(known);
    const std::vector<double> x = solve(f, b);
    EXPECT_LE(relative_error(x, known), 1e-6);  // the guarantee's promise
    EXPECT_LE(system.backward_error(x, b), 1e-13);
  }

  // Expects that the solver takes the plan of this way, and needs no repair under it.
  void expect_way(const System& system, sungpu::Pivots pivots) const {
    const Factored f = factor(system);
    const sungpu::Matrix& a = sungpu::matrix_of(f.A.get());
    const auto target = on_device() ? sungpu::symbolic::Target::gpu : sungpu::symbolic::Target::cpu;
    const auto factors =
        sungpu::make_exchanged_factors({*a.structure(), a.view(), 0, false, target}, pivots);
    ASSERT_NE(factors, nullptr);
    for (int setup = 0; setup < 2; ++setup) {
      EXPECT_EQ(f.factor_entries(), factors->plan().factor_entries());
      EXPECT_EQ(f.repaired(), 0);
      expect_solved(f, system);
      ASSERT_EQ(f.setup(), 0);
    }
  }
};

TEST_P(SaddlePoint, ZerosOnTheDiagonalWaitForTheirFill) {
  for (const int blocks : {1, 3}) {
    for (const Stokes& flow : {Stokes{}, Stokes{1, 0.7}, Stokes{1e6}, Stokes{1, 0, 0.0}}) {
      expect_way(system_of(flow.rows(), blocks), sungpu::Pivots::delayed);
    }
  }
}

TEST_P(SaddlePoint, TinyPivotsAndShuffledRowsAreMatched) {
  expect_way(system_of(Stokes{1, 0, -1e-13}.rows()), sungpu::Pivots::matched);
  std::vector<Row> shuffled = Stokes{1, 0.3, 8.0}.rows();
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));
  expect_way(system_of(shuffled), sungpu::Pivots::matched);
}

TEST_P(SaddlePoint, NoOrdinaryFactorsAreKept) {
  const Factored f = factor(system_of(Stokes{}.rows()));
  const std::size_t bytes = f.solver_bytes();
  ASSERT_EQ(f.setup(), 0);
  EXPECT_EQ(f.solver_bytes(), bytes);
  EXPECT_EQ(f.method_used(), SUNGPUCHOL_LU);
}

TEST_P(SaddlePoint, APressureWithAFreeConstantIsSingular) {
  const Factored f = prepare(system_of(Stokes{1, 0, {}, false}.rows()));
  for (int setup = 0; setup < 3; ++setup) EXPECT_EQ(f.setup(), SUNLS_LUFACT_FAIL);
}

TEST_P(SaddlePoint, LaterValuesNeedNotSuitThePlan) {
  const Factored f = factor(system_of(Stokes{1, 0, 0.0}.rows()));
  for (const Stokes& later : {Stokes{1, 0, 8.0}, Stokes{1e-9, 0, 0.0}, Stokes{1, 0, 0.0}}) {
    const System system = system_of(later.rows());
    ASSERT_EQ(f.setup(system), 0) << last_error();
    const std::vector<double> b = random_vector(system.length());
    EXPECT_LE(system.backward_error(solve(f, b), b), 1e-12);
  }
}

ON_BOTH_BACKENDS(SaddlePoint);

}  // namespace
}  // namespace tests
