// The sums of a Cholesky factorisation and solve, applied round by round as a GPU's workers do.
#include "symbolic/sum_schedule.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "common/system.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/cholesky_sums.hpp"

namespace tests {
namespace {

namespace symbolic = sungpu::symbolic;
using symbolic::Sum;

void apply_in_rounds(const std::vector<Sum>& sums, int workers, std::vector<double>& array) {
  for (const symbolic::Round& round :
       schedule_sums(sums, static_cast<int>(array.size()), workers)) {
    std::set<int> targets;
    for (const Sum& piece : round) targets.insert(piece.target);
    ASSERT_EQ(targets.size(), round.size());
    ASSERT_LE(round.size(), workers);
    const auto operand = [&](int element) {
      EXPECT_EQ(targets.count(element), 0) << "a round reads what it writes";
      return array[element];
    };
    for (const Sum& piece : round) {
      ASSERT_LE(piece.products.size(), symbolic::kProductsOfPiece);
      double& sum = array[piece.target];
      for (const auto [first, second] : piece.products) sum -= operand(first) * operand(second);
      if (piece.scale == Sum::kInverseRoot) sum = 1 / std::sqrt(sum);
      if (piece.scale >= 0) sum *= operand(piece.scale);
    }
  }
}

sungpu::Pattern pattern_of(const System& system) {
  return sungpu::Pattern::from_csr(system.n, system.pointers.data(), system.indices.data());
}

symbolic::Plan plan_for(const System& system) {
  const sungpu::Pattern pattern = pattern_of(system);
  return analyse({pattern.row_start, pattern.column}, symbolic::Symmetry::definite,
                 symbolic::Target::gpu);
}

TEST(SumSchedule, FactorsAndSolvesLikeKlu) {
  const RandomOptions sparse{0.1, System::Format::csr, true}, full{1, System::Format::csr, true};
  for (const System& system :
       {grid_system(1, 1, 1, 1), grid_system(1, 50, 1, 1), grid_system(1, 5, 6, 4),
        random_system(1, 40, sparse), random_system(1, 17, full)}) {
    const symbolic::Plan plan = plan_for(system);
    const std::vector<int> slot = pattern_of(system).slot;
    const std::vector<double> b = random_vector(system.n);
    for (const int workers : {1, 8, 128}) {
      std::vector<double> array(plan.factor_entries());
      for (std::size_t k = 0; k < system.nnz(); ++k) {
        const std::int64_t position = plan.entry_position[k];
        if (position != symbolic::Plan::kNowhere) array[position] = system.values[slot[k]];
      }
      array.insert(array.end(), b.begin(), b.end());
      apply_in_rounds(factor_sums(plan), workers, array);  // These include the forward sweep.
      apply_in_rounds(backward_sums(plan), workers, array);
      EXPECT_LE(relative_error({array.end() - system.n, array.end()}, system.solve_with_klu(b)),
                1e-14)
          << system.n << " unknowns and " << workers << " workers";
    }
  }
}

TEST(Plan, CountsTheLevelsOfItsEliminationTree) {
  const System diagonal{1, 3, {0, 1, 2, 3}, {0, 1, 2}, {1, 1, 1}};
  EXPECT_EQ(plan_for(diagonal).levels(), 1);
  EXPECT_EQ(plan_for(random_system(1, 17, {1, System::Format::csr, true})).levels(), 17);
}

// A sweep needs a round for each level of the elimination tree.
TEST(SumSchedule, EnoughWorkersNeedHardlyMoreRoundsThanTheTreeHasLevels) {
  const symbolic::Plan plan = plan_for(grid_system(1, 8, 8, 1));
  const int elements = static_cast<int>(plan.factor_entries()) + plan.size();
  EXPECT_LE(schedule_sums(forward_sums(plan), elements, 32).size(), plan.levels() + 2);
  EXPECT_LE(schedule_sums(backward_sums(plan), elements, 32).size(), plan.levels() + 2);
}

}  // namespace
}  // namespace tests
