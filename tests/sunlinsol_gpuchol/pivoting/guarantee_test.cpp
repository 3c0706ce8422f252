// What the solver promises about any block, on seeded random ones and on chemistry near a bad
// pivot.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <sstream>

#include "common/data.hpp"
#include "common/dense.hpp"
#include "common/solver_test.hpp"
#include "core/text/text.hpp"
#include "matrix/pattern.hpp"
#include "symbolic/plan.hpp"

namespace tests {
namespace {

using Format = System::Format;
using Vector = std::vector<double>;

struct Tally {
  void report() const {
    std::cout << blocks << " blocks, " << repaired << " repaired, " << failed
              << " failed; the worst error that counts is " << worst << '\n';
  }

  long blocks = 0, repaired = 0, failed = 0;
  double worst = 0;
};

enum class Kind {
  dominant,
  gaussian,
  small_pivot,
  zero_pivot,
  ill_conditioned,
  singular,
  not_finite
};

// Fills a batch with blocks of all kinds, which keep its pattern, and its symmetry if it has any.
class RandomBlocks {
 public:
  RandomBlocks(System& system, bool symmetric, unsigned seed)
      : system_(system), symmetric_(symmetric), random_(seed) {}

  // Mostly healthy batches stay on the fast path, where a bad block has its best chance to hide.
  std::vector<Kind> fill(double share_of_bad_ones) {
    std::vector<Kind> kinds;
    for (int block = 0; block < system_.blocks; ++block) {
      kinds.push_back(uniform() < share_of_bad_ones ? static_cast<Kind>(1 + below(6))
                                                    : Kind::dominant);
      store(block, make(block, kinds.back()));
    }
    return kinds;
  }

 private:
  double uniform() { return std::uniform_real_distribution<>()(random_); }
  double normal() { return std::normal_distribution<>()(random_); }
  int below(int end) { return std::uniform_int_distribution<>(0, end - 1)(random_); }

  Dense make(int block, Kind kind) {
    Dense a(system_, block);
    if (kind == Kind::dominant) return a;
    system_.for_each_slot([&](int i, int j, std::size_t) {
      a(i, j) = normal();
      if (symmetric_) a(j, i) = a(i, j);
    });
    const int k = below(a.n);
    if (kind == Kind::small_pivot) a(k, k) *= std::pow(10, -16 * uniform());
    if (kind == Kind::zero_pivot) a(k, k) = 0;
    if (kind == Kind::singular || kind == Kind::ill_conditioned) make_singular(a);
    if (kind == Kind::ill_conditioned) a(k, k) += std::pow(10, -16 * uniform());
    if (kind == Kind::not_finite) a(k, k) = below(2) == 0 ? NAN : -HUGE_VAL;
    return a;
  }

  // Makes the block singular to working precision: either a product of too low a rank, or with a
  // diagonal that gives it a null vector.
  void make_singular(Dense& a) {
    if (system_.format == Format::dense && below(2) == 0) {
      std::fill(a.values.begin(), a.values.end(), 0);
      for (int rank = 1; rank < a.n; ++rank) {
        Vector u(a.n), v(a.n);
        for (int i = 0; i < a.n; ++i) u[i] = normal(), v[i] = symmetric_ ? u[i] : normal();
        system_.for_each_slot([&](int i, int j, std::size_t) { a(i, j) += u[i] * v[j]; });
      }
      return;
    }
    Vector null(a.n);
    for (double& value : null) value = normal();
    for (int i = 0; i < a.n; ++i) {
      long double sum = 0;
      for (int j = 0; j < a.n; ++j) sum += i == j ? 0 : static_cast<long double>(a(i, j)) * null[j];
      a(i, i) = static_cast<double>(-sum / null[i]);
    }
  }

  // An entry that is stored twice has its value in its first slot.
  void store(int block, Dense a) {
    system_.for_each_slot(
        [&](int i, int j, std::size_t k) { system_.block(block)[k] = std::exchange(a(i, j), 0); });
  }

  System& system_;
  bool symmetric_;
  std::mt19937_64 random_;
};

class Guarantee : public SolverTest {
 protected:
  struct Outcome {
    std::vector<int> status;
    Vector x;
  };

  double most_forward_error() const { return precision == SUNGPUCHOL_DOUBLE ? 1e-6 : 1e-2; }

  // With scales over more decades, single precision would mostly fall back to double.
  double decades() const { return precision == SUNGPUCHOL_DOUBLE ? 30 : 2; }

  Outcome run(const System& system, const Scaling& scaling, const Vector& b,
              SUNGpuCholMethod method, Tally& tally) const {
    const Factored f = prepare(scaling.scaled(system), method);
    support::check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), precision));
    const int code = f.setup();
    EXPECT_EQ(code, f.failed() > 0 ? SUNLS_LUFACT_FAIL : 0) << last_error();
    tally.blocks += system.blocks;
    tally.repaired += f.repaired();
    tally.failed += f.failed();
    return {f.status(),
            scaling.unscaled_solution(solve(f, scaling.scaled_right_hand_side(b), code))};
  }

  void try_random_batch(unsigned seed, int blocks, int n, Tally& tally) const {
    std::mt19937 random(seed);
    const auto one_in = [&](unsigned count) { return random() % count == 0; };
    RandomOptions options{std::min(1.0, static_cast<double>(2 + random() % 8) / n),
                          one_in(3)   ? Format::dense
                          : one_in(2) ? Format::csr
                                      : Format::csc,
                          one_in(3)};
    options.messy = options.format != Format::dense && one_in(3);
    const SUNGpuCholMethod method = !one_in(3)          ? SUNGPUCHOL_AUTO
                                    : options.symmetric ? SUNGPUCHOL_LDLT
                                                        : SUNGPUCHOL_LU;
    SCOPED_TRACE(fmt::format("seed {}, {} blocks of {}, method {}", seed, blocks, n,
                             static_cast<int>(method)));

    System system = random_system(blocks, n, options);
    const std::vector<Kind> kinds =
        RandomBlocks(system, options.symmetric, seed).fill(one_in(6) ? 0.01 : 0.9);
    Scaling scaling(system, decades(), seed);
    for (int block = 0; block < blocks; ++block) {
      if (options.symmetric || one_in(2)) scaling.exempt(block);
    }
    const Vector b = random_vector(system.length(), seed);
    const auto [status, x] = run(system, scaling, b, method, tally);

    for (int block = 0; block < blocks; ++block) {
      if (kinds[block] == Kind::not_finite) {
        EXPECT_EQ(status[block], -1) << "block " << block;
      } else if (kinds[block] == Kind::singular) {
        EXPECT_GT(status[block], 0) << "block " << block;
      } else {
        const Dense a(system, block);
        const Vector exact = a.solve_exactly(part_of(b, block, n));
        if (relative_error(a.solve_with_lapack(part_of(b, block, n)), exact) >= 1e-11) continue;
        // LAPACK is sometimes lucky with a block that is all but singular.
        if (status[block] != 0 && kinds[block] == Kind::ill_conditioned) continue;
        const double error = relative_error(part_of(x, block, n), exact);
        tally.worst = std::max(tally.worst, error);
        EXPECT_LE(error, most_forward_error())
            << "block " << block << " of kind " << static_cast<int>(kinds[block]) << ", status "
            << status[block];
      }
    }
  }

  void try_some_batches() const;
  void try_a_million_blocks() const;

  SUNGpuCholPrecision precision = SUNGPUCHOL_DOUBLE;
};

void Guarantee::try_some_batches() const {
  Tally tally;
  for (unsigned seed = 0; seed < 240; ++seed) {
    const int n = seed % 40 == 0  ? 161 + static_cast<int>(seed) / 4
                  : seed % 8 == 0 ? 25 + static_cast<int>(seed) / 2
                                  : 1 + static_cast<int>(seed * 7 % 24);
    try_random_batch(seed, 1 + static_cast<int>(seed * 37 % (n > 24 ? 23 : 301)), n, tally);
  }
  EXPECT_GT(tally.repaired, tally.blocks / 20);
  tally.report();
}

void Guarantee::try_a_million_blocks() const {
  Tally tally;
  for (unsigned seed = 1000; tally.blocks < 1'000'000; ++seed) {
    const bool large = seed % 10 == 0;
    try_random_batch(seed, large ? 200 : 2500,
                     large ? 20 + static_cast<int>(seed % 101) : 2 + static_cast<int>(seed % 17),
                     tally);
  }
  tally.report();
}

TEST_P(Guarantee, HoldsForRandomPatternsScalingsCountsAndMethods) { try_some_batches(); }

TEST_P(Guarantee, HugeHoldsForAMillionBlocks) { try_a_million_blocks(); }

TEST_P(Guarantee, HoldsInSinglePrecision) {
  precision = SUNGPUCHOL_SINGLE;
  try_some_batches();
}

TEST_P(Guarantee, HugeHoldsInSinglePrecision) {
  precision = SUNGPUCHOL_SINGLE;
  try_a_million_blocks();
}

// One Jacobian, and the first step size at which a pivot of the planned order changes its sign.
class Crossing {
 public:
  Crossing(const JacobianSamples& samples, int state)
      : jacobian_(samples.jacobians), gamma_(samples.gamma[state]) {
    jacobian_.blocks = 1;
    jacobian_.values = part_of(samples.jacobians.values, state, static_cast<int>(jacobian_.nnz()));
  }

  // Zero if there is none.
  double find(const std::vector<int>& order) const {
    double low = gamma_;
    for (; all_positive(2 * low, order); low *= 2) {
      if (low > 1e9 * gamma_) return 0;
    }
    for (double step = low / 2; low + step > low; step /= 2) {
      if (all_positive(low + step, order)) low += step;
    }
    return low;
  }

  System newton_matrices(const Vector& gammas) const {
    System system = jacobian_;
    system.blocks = static_cast<int>(gammas.size());
    system.values.clear();
    for (const double gamma : gammas) {
      jacobian_.for_each_slot([&](int i, int j, std::size_t k) {
        system.values.push_back((i == j ? 1 : 0) - gamma * jacobian_.values[k]);
      });
    }
    return system;
  }

 private:
  bool all_positive(double gamma, const std::vector<int>& order) const {
    Dense a(newton_matrices({gamma}), 0);
    for (auto k = order.begin(); k != order.end(); ++k) {
      if (!(a(*k, *k) > 0)) return false;
      for (auto j = k + 1; j != order.end(); ++j) {
        const double u = a(*k, *j) / a(*k, *k);
        for (auto i = k + 1; u != 0 && i != order.end(); ++i) a(*i, *j) -= a(*i, *k) * u;
      }
    }
    return true;
  }

  System jacobian_;
  double gamma_;
};

// The error weights 1e-6 |y| + 1e-12 of each state.
std::vector<Vector> weights_of_states(const std::string& path, int n) {
  std::istringstream file(sungpu::read_file(path));
  std::vector<Vector> weights;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream fields(line);
    Vector& state = weights.emplace_back();
    for (std::string field;
         static_cast<int>(state.size()) < n && std::getline(fields, field, ',');) {
      state.push_back(1e-6 * std::abs(std::strtod(field.c_str(), nullptr)) + 1e-12);
    }
  }
  return weights;
}

double weighted_error(Vector actual, Vector expected, const Vector& weights) {
  for (std::size_t i = 0; i < weights.size(); ++i)
    actual[i] /= weights[i], expected[i] /= weights[i];
  return relative_error(actual, expected);
}

class NearACrossing : public Guarantee {
 protected:
  void try_crossings(const std::string& name, const std::string& kind, int state_step,
                     Tally& tally) const {
    const JacobianSamples samples(outside_file("jacobians/" + name + kind + ".bin"));
    const int n = samples.jacobians.n;
    const std::vector<Vector> weights =
        weights_of_states(outside_file("jacobians/" + name + "_states.csv"), n);
    const auto pattern = sungpu::Pattern::from_csr(n, samples.jacobians.pointers.data(),
                                                   samples.jacobians.indices.data());
    const std::vector<int> order = sungpu::symbolic::analyse({pattern.row_start, pattern.column},
                                                             sungpu::symbolic::Symmetry::general,
                                                             sungpu::symbolic::Target::cpu)
                                       .order;

    for (int state = 0; state < samples.jacobians.blocks; state += state_step) {
      SCOPED_TRACE(fmt::format("{}{}, state {}", name, kind, state));
      const Crossing crossing(samples, state);
      const double gamma = crossing.find(order);
      if (gamma == 0) continue;
      Vector gammas;
      for (int digits = 4; digits <= 14; ++digits) {
        for (const double side : {-1, 1})
          gammas.push_back(gamma * (1 + side * std::pow(10, -digits)));
      }
      try_blocks(crossing.newton_matrices(gammas), weights[state], state, tally);
    }
  }

  void try_blocks(const System& system, const Vector& weights, unsigned seed, Tally& tally) const {
    const int n = system.n;
    Vector b = random_vector(system.length(), seed);
    for (std::size_t k = 0; k < b.size(); ++k) b[k] *= weights[k % n];
    const std::vector outcomes{
        run(system, Scaling(system, 0, seed), b, SUNGPUCHOL_AUTO, tally),
        run(system, Scaling(system, decades(), seed), b, SUNGPUCHOL_AUTO, tally)};
    for (int block = 0; block < system.blocks; ++block) {
      const Dense a(system, block);
      const Vector exact = a.solve_exactly(part_of(b, block, n));
      const double lapack =
          weighted_error(a.solve_with_lapack(part_of(b, block, n)), exact, weights);
      for (const auto& [status, x] : outcomes) {
        SCOPED_TRACE(fmt::format("block {}{}, LAPACK's error {}", block,
                                 &x == &outcomes[0].x ? "" : ", scaled", lapack));
        if (status[block] != 0) {
          EXPECT_GT(lapack, 1e-9);
          continue;
        }
        const double error = weighted_error(part_of(x, block, n), exact, weights);
        tally.worst = std::max(tally.worst, error);
        EXPECT_LE(error, std::max(most_forward_error(), lapack));
      }
    }
  }
};

TEST_P(NearACrossing, IsAccurateOrRefusedWhereAPivotCrossesZero) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  Tally tally;
  for (const std::string name : {"h2o2", "drm19", "gri30"}) try_crossings(name, "", 3, tally);
  EXPECT_GT(tally.repaired, 100);
  tally.report();
}

TEST_P(NearACrossing, HugeIsAccurateOrRefusedAtEveryState) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  Tally tally;
  for (const Published& mechanism : published_mechanisms()) {
    for (const std::string kind : {"", "_approx"}) try_crossings(mechanism.name, kind, 1, tally);
  }
  EXPECT_GT(tally.repaired, 1000);
  tally.report();
}

TEST_P(Guarantee, ChemistryFitsSinglePrecisionUnderItsWeights) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  double worst = 0;
  for (const Published& mechanism : published_mechanisms()) {
    SCOPED_TRACE(mechanism.name);
    const std::string path = outside_file("jacobians/" + mechanism.name);
    const System system = JacobianSamples(path + ".bin").newton_matrices();
    const int n = system.n;
    const std::vector<Vector> tolerances = weights_of_states(path + "_states.csv", n);
    Vector b = random_vector(system.length()), weights(b.size());
    for (std::size_t k = 0; k < b.size(); ++k) {
      weights[k] = 1 / tolerances[k / n][k % n];
      b[k] /= weights[k];
    }

    const Factored f = prepare(system);
    const support::Vector given = vector(weights);
    support::check(SUNLinSol_GpuChol_SetPrecision(f.S.get(), SUNGPUCHOL_SINGLE));
    support::check(SUNLinSol_GpuChol_SetInNewtonIteration(f.S.get(), SUNTRUE));
    support::check(SUNLinSolSetScalingVectors(f.S.get(), given.get(), given.get()));
    ASSERT_EQ(f.setup(), 0);
    EXPECT_EQ(f.repaired(), 0);
    EXPECT_TRUE(on_device() ||
                get(SUNLinSol_GpuChol_GetPrecisionUsed, f.S.get()) == SUNGPUCHOL_SINGLE);
    const Vector x = solve(f, b), expected = system.solve_with_klu(b);
    for (int block = 0; block < system.blocks; ++block) {
      const double error =
          weighted_error(part_of(x, block, n), part_of(expected, block, n), tolerances[block]);
      EXPECT_LE(error, 1e-4) << "block " << block;
      worst = std::max(worst, error);
    }
  }
  std::cout << "the worst weighted error is " << worst << '\n';
}

ON_BOTH_BACKENDS(Guarantee);
ON_BOTH_BACKENDS(NearACrossing);

}  // namespace
}  // namespace tests
