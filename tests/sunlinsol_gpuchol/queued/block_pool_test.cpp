// The CPU's pool. The GPU's has no solve of its own, and the integrator's tests cover it.
#include "queued/cpu/block_pool.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "batched/cpu/row_schedule.hpp"
#include "common/backend_test.hpp"
#include "matrix/pattern_cache.hpp"
#include "queued/queued_batch.hpp"
#include "sunlinsol_gpuchol/pivoting/judging.hpp"

namespace tests {
namespace {

constexpr int kBlocks = 19;  // two whole groups of the widest lanes, and part of a third

// A pool that factors a system's own blocks, as scale J plus a mass matrix of zeros.
class Pooled {
 public:
  explicit Pooled(const System& system)
      : system_(system),
        pool_(sungpu::cpu::BlockPool::make(
            sungpu::cached::from_compressed({sungpu::Format::csr, system.n, system.n,
                                             system.pointers.data(), system.indices.data()}),
            kBlocks, sungpu::make_executor(SUNMEMTYPE_HOST, nullptr, nullptr), {})),
        scales_(kBlocks, 1),
        mass_(system.nnz(), 0) {}

  void factor(const std::vector<int>& list, sungpu::cpu::SideBySide listed = {}) {
    pool_->factor(pool_->matrices(system_.values.data(), scales_.data(), mass_.data()),
                  {static_cast<int>(list.size()), nullptr, list.data()}, listed);
  }

  std::vector<double> solve(std::vector<double> b) {
    std::array<bool, kBlocks> wanted{};
    wanted.fill(true);
    pool_->solve(wanted.data(), b.data());
    return b;
  }

  std::vector<int> statuses() const { return {pool_->statuses(), pool_->statuses() + kBlocks}; }

 private:
  const System& system_;
  std::unique_ptr<sungpu::cpu::BlockPool> pool_;
  std::vector<double> scales_, mass_;
};

std::vector<int> all_blocks() {
  std::vector<int> list(kBlocks);
  std::iota(list.begin(), list.end(), 0);
  return list;
}

// A pool needs the whole diagonal in its pattern, where a negative zero puts it.
System with_diagonal(std::vector<hostile::Square> blocks) {
  hostile::Square& first = blocks.front();
  for (int i = 0; i < first.n; ++i) {
    if (first(i, i) == 0) first(i, i) = -0.0;
  }
  return hostile::as_system(blocks);
}

// A pool takes only sorted patterns.
System sorted(System system) {
  std::vector<hostile::Square> blocks(system.blocks, hostile::Square(system.n));
  for (int b = 0; b < system.blocks; ++b) {
    system.for_each_slot(
        [&](int i, int j, sunindextype k) { blocks[b](i, j) = system.block(b)[k]; });
  }
  return hostile::as_system(blocks);
}

class CpuPool : public BackendTest {
 protected:
  // Returns the statuses that the solver's own kernels give under a Newton iteration.
  std::vector<int> solver_statuses(const System& system) {
    const support::Matrix A = matrix(system);
    const sungpu::Matrix& a = sungpu::matrix_of(A.get());
    sungpu::QueuedBatch batch(a.structure());
    batch.factor(batch.planned(SUNGPUCHOL_LU), a.view(), SUNGPUCHOL_LU, /*for_newton=*/true);
    return {batch.statuses().data(), batch.statuses().data() + system.blocks};
  }

  bool sums_products(const System& system) {
    const support::Matrix A = matrix(system);
    sungpu::QueuedBatch batch(sungpu::matrix_of(A.get()).structure());
    const sungpu::symbolic::Plan& plan = batch.planned(SUNGPUCHOL_LU).plan();
    return sungpu::cpu::row_schedule(plan, batch.structure(), sizeof(double))->sums_products;
  }
};

TEST_P(CpuPool, MatchesKluInBothWaysOfEliminating) {
  std::vector<System> systems{sorted(grid_system(kBlocks, 12, 12, 1)),
                              sorted(grid_system(kBlocks, 50, 1, 1))};
  for (const int n : {1, 2, 7, 8, 9, 30, 70}) {
    for (const double density : {0.0, 0.05, 0.2, 1.0}) {
      systems.push_back(random_system(kBlocks, n, {density}));
    }
  }
  std::array<int, 2> large_by_way{};
  for (const System& system : systems) {
    if (system.n >= 30) ++large_by_way[sums_products(system) ? 1 : 0];
    const std::vector<double> b = random_vector(system.length());
    Pooled pool(system);
    pool.factor(all_blocks());
    EXPECT_THAT(pool.statuses(), testing::Each(sungpu::block_status::kFactored));
    EXPECT_LE(relative_error(pool.solve(b), system.solve_with_klu(b)), 1e-13)
        << system.n << " unknowns, " << system.nnz() << " entries";
  }
  EXPECT_THAT(large_by_way, testing::Each(testing::Ge(2)));
}

TEST_P(CpuPool, ABlockHasTheSameBitsHoweverItIsListed) {
  const System system = random_system(kBlocks, 40, {0.06});
  const std::vector<double> b = random_vector(system.length());
  Pooled in_order(system), shuffled(system);
  in_order.factor(all_blocks());
  shuffled.factor({17, 3, 8, 0, 12, 5, 18, 9, 1, 14, 6});

  // The padding of these values is NaN, which must reach no block.
  const std::vector<int> rest{16, 2, 4, 15, 7};
  constexpr std::size_t kStride = 24;
  std::vector<double> values(kStride * system.nnz(), NAN);
  for (std::size_t k = 0; k < system.nnz(); ++k) {
    for (std::size_t place = 0; place < rest.size(); ++place) {
      values[k * kStride + place] = system.values[rest[place] * system.nnz() + k];
    }
  }
  shuffled.factor(rest, {values.data(), kStride});
  for (const int block : {13, 11, 10}) shuffled.factor({block});
  EXPECT_EQ(shuffled.solve(b), in_order.solve(b));
}

// The pool accepts most blocks by a shorter test than the solver's, which must change no verdict.
TEST_P(CpuPool, JudgesHostileBlocksAsTheSolverDoes) {
  std::ptrdiff_t accepted = 0, all = 0;
  for (const hostile::Family& family : hostile::families()) {
    if (family.must_fail) continue;  // Their last pivot is a rounding error, or zero by chance.
    for (const int n : {2, 3, 6, 13, 30}) {
      hostile::Random random(n);
      std::vector<hostile::Square> blocks(kBlocks, hostile::Square(n));
      for (hostile::Square& a : blocks) {
        hostile::Random shape(n);
        family.fill(a, shape, random);
      }
      const System system = with_diagonal(blocks);
      Pooled pool(system);
      pool.factor(all_blocks());
      const std::vector<int> statuses = pool.statuses();
      EXPECT_EQ(statuses, solver_statuses(system)) << family.name << ", " << n << " unknowns";
      accepted += std::count(statuses.begin(), statuses.end(), sungpu::block_status::kFactored);
      all += kBlocks;
    }
  }
  EXPECT_GT(accepted, all / 10);
  EXPECT_LT(accepted, all - all / 10);
}

TEST_P(CpuPool, JudgesEachOfTheseBlocksAlone) {
  struct Case {
    const char* name;
    std::array<double, 4> rows;
    bool is_accepted;
  };
  const std::vector<Case> cases{
      {"a last pivot of zero", {1, 2, 2, 4}, false},
      {"a first pivot of zero", {0, 1, 1, 0}, false},
      {"a tiny pivot", {1e-12, 1, 1, 1e-12}, false},
      {"a NaN", {2, NAN, 1, 2}, false},
      {"an infinity", {2, 1, INFINITY, 2}, false},
      {"a column beyond the limits", {0x1p410, 1, 1, 2}, false},
      {"sizes below the limits", {0x1p-410, 0, 0, 0x1p-410}, false},
      {"sizes that only the whole check accepts", {0x1p300, 1, 1, 0x1p300}, true},
      {"small sizes of that kind", {0x1p-300, 0, 0, 0x1p-300}, true},
      {"growth that the scaling removes", {2, 1e12, 1e-12, 2}, true}};
  for (const Case& own : cases) {
    constexpr int kOdd = 10;
    System system = full_system(kBlocks, 2, {4, 1, 1, 3});
    std::copy(own.rows.begin(), own.rows.end(), system.block(kOdd));
    Pooled pool(system);
    pool.factor(all_blocks());
    std::vector<int> expected(kBlocks, sungpu::block_status::kFactored);
    if (!own.is_accepted) expected[kOdd] = sungpu::block_status::kRejected;
    EXPECT_EQ(pool.statuses(), expected) << own.name;
    EXPECT_EQ(solver_statuses(system), expected) << own.name;
  }
}

INSTANTIATE_TEST_SUITE_P(, CpuPool, testing::Values(sungpu::MemorySpace::host), backend_name);

}  // namespace
}  // namespace tests
