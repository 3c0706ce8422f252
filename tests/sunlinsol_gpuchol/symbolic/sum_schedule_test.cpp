// The sums of symmetric factorisations, applied round by round as a GPU's workers do.
#include "symbolic/sum_schedule.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/system.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/symmetric_sums.hpp"

namespace tests {
namespace {

namespace symbolic = sungpu::symbolic;
using symbolic::Sum;

sungpu::Pattern pattern_of(const System& system) {
  return sungpu::Pattern::from_csr(system.n, system.pointers.data(), system.indices.data());
}

symbolic::Plan plan_for(const System& system) {
  const sungpu::Pattern pattern = pattern_of(system);
  return analyse({pattern.row_start, pattern.column}, symbolic::Symmetry::definite,
                 symbolic::Target::gpu);
}

using Square = std::vector<std::vector<double>>;

// One block's array of symmetric_sums.hpp, beside a dense elimination in the same order.
class SummedBlock {
 public:
  SummedBlock(const System& system, bool cholesky, int workers)
      : plan(plan_for(system)),
        a(system.n, std::vector<double>(system.n)),
        cholesky_(cholesky),
        workers_(workers),
        array_(plan.factor_entries() + std::size_t{symbolic::kSumVectors} * system.n) {
    const std::vector<int> pivot_of = symbolic::inverse(plan.order);
    system.for_each_slot([&](int row, int column, std::size_t slot) {
      const int i = pivot_of[row], j = pivot_of[column];
      a[i][j] = system.values[slot] * (!cholesky && i == j && row % 3 == 0 ? -1 : 1);
      if (i >= j) factor(i, j) = a[i][j];
    });
    dense = a;
    for (int k = 0; k < system.n; ++k) {
      for (int i = k + 1; i < system.n; ++i) {
        for (int j = k + 1; j <= i; ++j) dense[i][j] -= dense[i][k] * dense[j][k] / dense[k][k];
      }
    }
  }

  double& factor(int i, int j) { return array_.at(plan.position(i, j)); }
  double& at(symbolic::SumVector vector, int k) {
    return array_[element_of(vector, k, static_cast<int>(plan.factor_entries()), plan.size())];
  }

  void run(const std::vector<Sum>& sums) {
    const int products = cholesky_ ? 3 : 2;
    for (const auto& round :
         schedule_sums(sums, static_cast<int>(array_.size()), workers_, products)) {
      std::set<int> targets;
      for (const Sum& piece : round) targets.insert(piece.target);
      ASSERT_EQ(targets.size(), round.size());
      ASSERT_LE(round.size(), workers_);
      for (const Sum& piece : round) {
        ASSERT_LE(piece.products.size(), products);
        apply(piece, targets);
      }
    }
  }

  // Returns the border that starts as `start`, by the definition in factors/factor_check.hpp.
  std::vector<double> border(std::vector<double> start) const {
    for (int i = 0; i < plan.size(); ++i) {
      for (int k = 0; k < i; ++k) start[i] += std::abs(dense[i][k] / dense[k][k]) * start[k];
    }
    return start;
  }

  symbolic::Plan plan;
  Square a, dense;

 private:
  void apply(const Sum& piece, const std::set<int>& targets) {
    const auto operand = [&](int element) {
      EXPECT_EQ(targets.count(element), 0) << "a round reads what it writes";
      return element < 0 ? 1 : array_[element];
    };
    double& sum = array_[piece.target];
    for (const auto [first, second, third] : piece.products) {
      const double product = operand(first) * operand(second) * operand(third);
      sum += piece.target < plan.factor_entries() ? -product : std::abs(product);
    }
    sum = piece.scale == Sum::kInverse ? 1 / (cholesky_ ? std::sqrt(sum) : sum)
                                       : sum * operand(piece.scale);
  }

  bool cholesky_;
  int workers_;
  std::vector<double> array_;
};

std::vector<System> symmetric_systems() {
  const RandomOptions sparse{0.1, System::Format::csr, true}, full{1, System::Format::csr, true};
  return {grid_system(1, 1, 1, 1), grid_system(1, 50, 1, 1), grid_system(1, 5, 6, 4),
          random_system(1, 40, sparse), random_system(1, 17, full)};
}

// Returns |matrix| times `vector`.
std::vector<double> sizes_of(const Square& matrix, const std::vector<double>& vector) {
  std::vector<double> result(vector.size());
  for (std::size_t i = 0; i < vector.size(); ++i) {
    for (std::size_t j = 0; j < vector.size(); ++j) result[i] += std::abs(matrix[i][j]) * vector[j];
  }
  return result;
}

TEST(SumSchedule, CholeskyMatchesADenseElimination) {
  for (const System& system : symmetric_systems()) {
    for (const int workers : {1, 8, 128}) {
      SummedBlock block(system, true, workers);
      for (int k = 0; k < system.n; ++k) block.at(symbolic::kW, k) = 1;
      block.run(cholesky_sums(block.plan));
      const std::vector<double> w = block.border(std::vector<double>(system.n, 1));
      for (int k = 0; k < system.n; ++k) {
        const double root = std::sqrt(block.dense[k][k]);
        EXPECT_NEAR(block.factor(k, k) * root, 1, 1e-14);
        EXPECT_NEAR(block.at(symbolic::kW, k) * root / w[k], 1, 1e-13);
        for (const int i : block.plan.lower.indices(k)) {
          EXPECT_NEAR(block.factor(i, k), block.dense[i][k] / root, 1e-14 * root);
        }
      }
    }
  }
}

TEST(SumSchedule, LdltAndItsCheckMatchTheirDefinitions) {
  for (const System& system : symmetric_systems()) {
    SummedBlock block(system, false, 8);
    const int n = system.n;
    const std::vector<double> s = sizes_of(block.a, std::vector<double>(n, 1));
    std::vector<double> c(n);
    std::transform(s.begin(), s.end(), c.begin(), [](double size) { return 1 / size; });
    const std::vector<double> h = sizes_of(block.a, c);
    const auto expect = [&](symbolic::SumVector vector, const std::vector<double>& expected) {
      for (int k = 0; k < n; ++k)
        EXPECT_NEAR(block.at(vector, k), expected[k], 1e-13 * expected[k]);
    };
    const auto set = [&](symbolic::SumVector vector, const std::vector<double>& values) {
      for (int k = 0; k < n; ++k) block.at(vector, k) = values[k];
    };

    block.run(size_sums(block.plan));
    expect(symbolic::kC, c);
    expect(symbolic::kH, h);
    set(symbolic::kY, h);
    set(symbolic::kW, s);
    block.run(ldlt_sums(block.plan));
    expect(symbolic::kY, block.border(h));
    expect(symbolic::kW, block.border(s));

    Square lower(n, std::vector<double>(n)), upper = lower;
    for (int k = 0; k < n; ++k) {
      EXPECT_NEAR(block.factor(k, k) * block.dense[k][k], 1, 1e-14);
      for (int i = k; i < n; ++i) upper[k][i] = block.dense[i][k] / block.dense[k][k];
      for (int i = k + 1; i < n; ++i) lower[i][k] = block.dense[i][k];
    }
    set(symbolic::kY, c);
    set(symbolic::kW, std::vector<double>(n));
    block.run(growth_sums(block.plan));
    expect(symbolic::kY, sizes_of(upper, c));
    expect(symbolic::kW, sizes_of(lower, sizes_of(upper, c)));
  }
}

TEST(Plan, CountsTheLevelsOfItsEliminationTree) {
  const System diagonal{1, 3, {0, 1, 2, 3}, {0, 1, 2}, {1, 1, 1}};
  EXPECT_EQ(plan_for(diagonal).levels(), 1);
  EXPECT_EQ(plan_for(random_system(1, 17, {1, System::Format::csr, true})).levels(), 17);
}

// LDL^T scales no column, so a pivot and its column are finished in the same round.
TEST(SumSchedule, EnoughWorkersNeedFewRoundsForEachLevelOfTheTree) {
  const symbolic::Plan plan = plan_for(grid_system(1, 8, 8, 1));
  const int elements =
      static_cast<int>(plan.factor_entries()) + symbolic::kSumVectors * plan.size();
  EXPECT_LE(schedule_sums(cholesky_sums(plan), elements, 255, 3).size(), 2 * plan.levels() + 4);
  EXPECT_LE(schedule_sums(ldlt_sums(plan), elements, 255, 2).size(), 3 * plan.levels() / 2);
}

}  // namespace
}  // namespace tests
