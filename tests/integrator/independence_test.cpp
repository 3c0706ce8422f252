// A cell's bits depend on nothing but its own inputs.
#ifdef _OPENMP
#include <omp.h>
#endif

#include <random>

#include "integrator/integrator_test.hpp"

namespace tests {
namespace {

using Independence = IntegratorTest;
ON_BOTH_BACKENDS(Independence);

// A job that uses most of the options, with cells that differ in cost and in how they end.
class BusyJob {
 public:
  static constexpr int kCells = 67;

  BusyJob(const Scheme& scheme, Jacobian jacobian)
      : integration(scheme, robertson().model, jacobian) {
    integration.set_tolerances(1e-3, 1e-8);
    integration.set_non_negative({1, 1, 1});
    integration.set_output_times({0.1, 0.7, 2});
    integration.set_stops({0.5});
    integration.set_events({y(0) - 0.7, y(2) - 0.01}, {{-1, SUNTRUE}, {0, SUNFALSE}}, 2);
  }

  // Runs the cells of these numbers, in this order.
  Outcome run(const Integers& numbers) {
    Cells cells;
    for (const int k : numbers) {
      cells.y.insert(cells.y.end(), {k == 13 ? kNan : 1, 0, 1e-4 * k});
      cells.doses.insert(cells.doses.end(), {0.01 * (k % 3), 0, 0});
      cells.parameters.push_back(k % 5 * k);
      cells.t0.push_back(k % 4 * 0.05);
      cells.t1.push_back(0.3 + k % 7);
      cells.step.push_back(k % 2 * 1e-4);
      cells.atol_scale.push_back(1 + k % 3);
      cells.skip.push_back(k % 11 == 10 ? 1 : 0);
    }
    return integration.advance(cells, 0, 0);
  }

  static Integers numbers(int count = kCells) {
    Integers all(count);
    for (int k = 0; k < count; ++k) all[k] = k % kCells;
    return all;
  }

  Integration integration;
};

TEST_EACH_METHOD(Independence, AloneAndInAnyOrder) {
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::differences}) {
    SCOPED_TRACE(name_of(jacobian));
    BusyJob job(scheme, jacobian);
    Integers order = BusyJob::numbers();
    const Outcome all = job.run(order);
    EXPECT_THAT(all.status, testing::IsSupersetOf({0, 1, int{SUNGPU_CELL_NOT_FINITE}}));
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    EXPECT_TRUE(same_bits(job.run(order), all.of(order)));
    for (const int cell : {0, 33, 66}) {
      EXPECT_TRUE(same_bits(BusyJob(scheme, jacobian).run({cell}), all.of({cell})));
    }
  }
}

void expect_equal_bits_in_batches(const Scheme& scheme, const Integers& sizes) {
  BusyJob job(scheme, Jacobian::analytic);
  const Outcome all = job.run(BusyJob::numbers());
  for (const int size : sizes) {
    const Integers numbers = BusyJob::numbers(size);
    EXPECT_TRUE(same_bits(job.run(numbers), all.of(numbers))) << size << " cells";
  }
}

TEST_EACH_METHOD(Independence, InBatchesOfAnySize) {
  expect_equal_bits_in_batches(scheme, {1, 7, 8, 9, 33, 257});
  if (scheme.on_device()) expect_equal_bits_in_batches(scheme, {4097, 100'000});
}

TEST_EACH_METHOD(Independence, HugeBatch) { expect_equal_bits_in_batches(scheme, {1'000'000}); }

TEST_EACH_METHOD(Independence, FromHostArraysAndInEitherLayout) {
  const Outcome expected = BusyJob(scheme, Jacobian::analytic).run(BusyJob::numbers());
  BusyJob job(scheme, Jacobian::analytic);
  job.integration.set_layout(SUNGPUSPARSE_UNKNOWN_MAJOR);
  EXPECT_TRUE(same_bits(job.run(BusyJob::numbers()), expected));
  job.integration.set_array_memory(SUNMEMTYPE_HOST);
  EXPECT_TRUE(same_bits(job.run(BusyJob::numbers()), expected));
  job.integration.set_layout(SUNGPUSPARSE_BLOCK_MAJOR);
  EXPECT_TRUE(same_bits(job.run(BusyJob::numbers()), expected));
}

TEST_EACH_METHOD(Independence, UnderAMemoryLimit) {
  const Integers numbers = BusyJob::numbers(scheme.on_device() ? 20'000 : 200);
  BusyJob job(scheme, Jacobian::differences);
  const Outcome unlimited = job.run(numbers);
  const auto limit = static_cast<std::size_t>(unlimited.statistics.bytes * 2 / 3);
  check(SUNGpuIntegrator_SetMemoryLimit(job.integration.get(), limit));
  for (const SUNMemoryType arrays : {scheme.memory, SUNMEMTYPE_HOST}) {
    job.integration.set_array_memory(arrays);
    job.integration.set_layout(arrays == scheme.memory ? SUNGPUSPARSE_BLOCK_MAJOR
                                                       : SUNGPUSPARSE_UNKNOWN_MAJOR);
    const Outcome limited = job.run(numbers);
    EXPECT_TRUE(same_bits(limited, unlimited)) << last_error();
    EXPECT_LE(static_cast<std::size_t>(limited.statistics.bytes), limit);
    EXPECT_LT(limited.statistics.cells_at_once, unlimited.statistics.cells_at_once);
  }
}

TEST(IndependenceOnTheCpu, OnAnyNumberOfThreads) {
#ifdef _OPENMP
  const int usual = omp_get_max_threads();
  for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS4}) {
    BusyJob job({SUNMEMTYPE_HOST, method}, Jacobian::differences);
    omp_set_num_threads(1);
    const Outcome expected = job.run(BusyJob::numbers(300));
    for (const int threads : {5, 2}) {
      omp_set_num_threads(threads);
      EXPECT_TRUE(same_bits(job.run(BusyJob::numbers(300)), expected)) << threads << " threads";
    }
  }
  omp_set_num_threads(usual);
#else
  GTEST_SKIP() << "this build has no OpenMP";
#endif
}

TEST_P(Independence, OfTheMethodsThatRanBefore) {
  BusyJob job(with(SUNGPU_RODAS5P), Jacobian::analytic);
  job.run(BusyJob::numbers());
  for (const SUNGpuMethod method : kMethods) {
    check(SUNGpuIntegrator_SetMethod(job.integration.get(), method));
    EXPECT_TRUE(same_bits(job.run({3, 4}), BusyJob(with(method), Jacobian::analytic).run({3, 4})))
        << name_of(method);
  }
}

}  // namespace
}  // namespace tests
