// A search for a wrong success. It starts from hostile blocks, and keeps each random change that
// makes an accepted block's error larger while the block stays well-conditioned.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <optional>

#include "common/backend_test.hpp"
#include "sunlinsol_gpuchol/pivoting/judging.hpp"

namespace tests::hostile {
namespace {

struct Candidate {
  Square a;
  double error;
};

// Changes an entry, a row or a column, by anything from a rounding to some decades.
Square mutated(Square a, Random& random) {
  for (int changes = 1 + below(random, 3); changes > 0; --changes) {
    const double size = std::pow(10.0, uniform(random, -8, 0.5)) * uniform(random, -1, 1);
    const int i = below(random, a.n), j = below(random, a.n), kind = below(random, 5);
    if (kind == 0) a(i, j) *= std::pow(10.0, size);
    if (kind == 1) a(i, j) += size * a(i, below(random, a.n));
    for (int k = 0; k < a.n; ++k) {
      if (kind == 2) a(i, k) *= std::pow(10.0, size);
      if (kind == 3) a(k, j) *= std::pow(10.0, size);
      if (kind == 4 && i != j) a(i, k) += size * a(j, k);
    }
  }
  for (double& value : a.values) value = value == 0 ? -0.0 : value;  // which keeps it stored
  return a;
}

class Search : public BackendTest {
 protected:
  // Returns the largest error that it met, in the units of the guarantee.
  static double climb(std::uint64_t seed, int generations, bool single) {
    constexpr int kBrood = 128;
    Random random(seed), shape(seed);
    Candidate best{Square(2 + below(random, 7)), 0};
    families()[seed % families().size()].fill(best.a, shape, random);

    for (int generation = 0; generation < generations; ++generation) {
      std::vector<Square> brood;
      std::vector<Known> known;
      std::vector<double> b;
      for (int k = 0; k < kBrood; ++k) {
        brood.push_back(mutated(best.a, random));
        known.emplace_back(brood.back(), promised_sizes(brood.back(), false), random);
        b.insert(b.end(), known.back().b.begin(), known.back().b.end());
      }
      const Solved solved = solve_squares(brood, {b}, GetParam(), SUNGPUCHOL_LU, single);
      // An error is partly luck, so the record to beat fades.
      double to_beat = best.error / 4;
      for (int k = 0; k < kBrood; ++k) {
        const bool refused = solved.status[k] != 0;
        const double error = known[k].error_of(&solved.solutions[0][std::size_t{1} * k * best.a.n]);
        if (error <= to_beat || condition(brood[k], known[k].sizes) >= 1e5) continue;
        EXPECT_FALSE(refused) << "seed " << seed;
        best = {brood[k], std::max(error, best.error)};
        to_beat = error;
      }
    }
    EXPECT_LE(best.error, single ? 1e-2 : 1e-6) << "seed " << seed;
    return best.error;
  }
};

TEST_P(Search, FindsNoWrongSuccess) {
  double largest = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    largest = std::max(largest, climb(seed, 25, false));
  }
  EXPECT_GT(largest, 1e-12) << "the search does not climb";
}

// These climbs lead to blocks with one huge column. Scaled by their rows alone, a negligible entry
// looks like a good pivot.
TEST_P(Search, AHugeColumnDoesNotMisleadARepair) {
  for (const std::uint64_t seed : {2194, 6034, 6226, 6394})
    EXPECT_LE(climb(seed, 200, false), 1e-6);
}

TEST_P(Search, HugeFindsNoWrongSuccessInTenMinutes) {
  if (on_device()) GTEST_SKIP() << "its batches are too small for a GPU";
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(10);
  std::array<double, 2> largest{};
  std::uint64_t seed = 1000;
  for (; std::chrono::steady_clock::now() < end; ++seed) {
    const bool single = seed % 5 == 0;
    double& record = largest[single ? 1 : 0];
    record = std::max(record, climb(seed, 400, single));
  }
  std::cout << seed - 1000 << " climbs; largest errors " << largest[0] << " and " << largest[1]
            << '\n';
}

ON_BOTH_BACKENDS(Search);

}  // namespace
}  // namespace tests::hostile
