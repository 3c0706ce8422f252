// Matrices and solvers that are made again and again, as a CFD code does for its boxes.
#include <array>
#include <thread>

#include "common/solver_test.hpp"
#include "core/tables.hpp"
#include "matrix/pattern_cache.hpp"

namespace tests {
namespace {

using sungpu::Serial;

TEST(PatternCache, FindsAPatternByAllThatDescribesIt) {
  using Array = std::vector<sunindextype>;
  const auto find = [](const Array& pointers, const Array& indices,
                       sungpu::Format format = sungpu::Format::csr, sunindextype width = 2) {
    return sungpu::cached::from_compressed(
        {format, 2, width, pointers.data(), indices.data(), static_cast<int>(pointers[0])});
  };
  const auto known = find({0, 2, 3}, {0, 1, 1});
  const std::array same{find({0, 2, 3}, {0, 1, 1}), find({1, 3, 4}, {1, 2, 2})};
  const std::array others{find({0, 2, 3}, {0, 1, 0}),
                          find({0, 1, 3}, {0, 1, 1}),
                          find({0, 1, 1}, {0}),
                          find({0, 2, 3}, {0, 1, 1}, sungpu::Format::csc),
                          find({0, 2, 3}, {0, 1, 1}, sungpu::Format::csr, 3),
                          sungpu::cached::dense(2, 2)};
  EXPECT_TRUE(known->serial != Serial::none && same[0] == known && same[1] == known);
  for (const auto& other : others) EXPECT_TRUE(other->serial != known->serial);
}

class Creation : public SolverTest {
 protected:
  struct Numbers {
    int count;
    const int* values;
  };

  // Three copies of a number that tells which call built them.
  sungpu::Tables<Numbers> tables(sungpu::TableKey key) {
    return {executor, key, [&](Numbers& view, sungpu::TableUpload& upload) {
              view.count = 3;
              upload.add(view.values, std::vector<int>(view.count, ++builds));
            }};
  }

  int last_in(const sungpu::Tables<Numbers>& numbers) const {
    int last = 0;
    executor->download(&last, numbers->values + numbers->count - 1, sizeof last);
    return last;
  }

  std::shared_ptr<sungpu::Executor> executor;
  int builds = 0;
};

TEST_P(Creation, TablesAreBuiltOnceForEachKey) {
  executor = sungpu::make_executor(memory(), nullptr, nullptr);
  const Serial pattern = sungpu::next_serial();
  const Serial plan = sungpu::next_serial();
  const std::array<sungpu::TableKey, 5> keys{
      {{pattern}, {pattern, plan}, {pattern, plan, 1}, {pattern, Serial::none}, {Serial::none}}};
  std::vector<int> found;
  for (int round = 0; round < 2; ++round) {
    for (const sungpu::TableKey& key : keys) found.push_back(last_in(tables(key)));
  }
  EXPECT_EQ(found, (std::vector{1, 2, 3, 4, 5, 1, 2, 3, 6, 7}));
}

// Some systems share a pattern but differ in their number of blocks. Others share a plan but differ
// in their slots.
TEST_P(Creation, ThreadsThatShareTablesEachGetTheirOwnAnswer) {
  std::vector<System> systems;
  for (const int n : {11, 70}) {
    for (const int blocks : {3, 40}) {
      for (const auto format : {System::Format::csr, System::Format::dense}) {
        systems.push_back(random_system(blocks, n, {1, format}));
      }
    }
  }
  std::array<double, 4> worst{};
  const auto run_boxes = [&](std::size_t t) {
    const support::Context own_context = support::make_context();
    for (std::size_t box = 0; box < 2 * systems.size(); ++box) {
      const System& system = systems[(box + t) % systems.size()];
      const std::vector<double> b = random_vector(system.length());
      const support::Vector x = support::make_host_vector(b, own_context.get());
      const support::Matrix A = system.matrix(memory(), own_context.get());
      const support::LinearSolver S = own(SUNLinSol_GpuChol(x.get(), A.get(), own_context.get()));
      support::check(SUNLinSolSetup(S.get(), A.get()));
      support::check(SUNLinSolSolve(S.get(), A.get(), x.get(), x.get(), 0));
      worst[t] = std::max(worst[t], system.backward_error(values_of(x.get()), b));
    }
  };
  std::array<std::thread, worst.size()> threads;
  for (std::size_t t = 0; t < threads.size(); ++t) threads[t] = std::thread(run_boxes, t);
  for (std::thread& thread : threads) thread.join();
  EXPECT_LE(*std::max_element(worst.begin(), worst.end()), 1e-14);
}

ON_BOTH_BACKENDS(Creation);

}  // namespace
}  // namespace tests
