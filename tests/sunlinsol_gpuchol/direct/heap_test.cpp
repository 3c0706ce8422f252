// The host's heap runs out at each allocation in turn. This replaces operator new, so it is a
// program of its own.
#include <cstdlib>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "common/solver_test.hpp"
#include "queued/kernel_table.hpp"

namespace {

thread_local long allocations_left = -1;  // the one that finds 0 here fails
thread_local long live_allocations = 0;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  void* memory = allocations_left-- == 0 ? nullptr : std::malloc(bytes + 1);
  if (memory == nullptr) throw std::bad_alloc();
  ++live_allocations;
  return memory;
}
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++live_allocations;
  return std::malloc(bytes + 1);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  if (memory != nullptr) --live_allocations;
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  operator delete(memory);
}

namespace tests {
namespace {

class Heap : public SolverTest {
 protected:
  // Makes a call with what is left of the budget. If that ran out, the call is made again.
  template <class Call>
  void expect_success_in_the_end(const Call& succeeds) {
    allocations_left = budget;
    const bool success = succeeds();
    budget = std::exchange(allocations_left, -1);
    if (success) return;
    EXPECT_NE(last_error().find("memory"), std::string::npos) << last_error();
    EXPECT_TRUE(succeeds()) << last_error();
  }

  void run(const System& system) {
    const std::vector<double> b = random_vector(system.length());
    const support::Vector x = vector(b);
    Factored f;
    support::Matrix clone;
    expect_success_in_the_end([&] {
      f.A.reset(SUNMatrix_GpuSparse(system.blocks, system.n, system.pointers.data(),
                                    system.indices.data(), memory(), context()));
      return f.A != nullptr;
    });
    expect_success_in_the_end([&] {
      clone.reset(SUNMatClone(f.A.get()));
      return SUNMatrix_GpuSparse_SetValues(clone.get(), system.values.data()) == 0;
    });
    expect_success_in_the_end([&] {
      f.S.reset(SUNLinSol_GpuChol(x.get(), f.A.get(), context()));
      return f.S != nullptr;
    });
    expect_success_in_the_end([&] { return SUNLinSolSetup(f.S.get(), clone.get()) == 0; });
    expect_success_in_the_end(
        [&] { return SUNLinSolSolve(f.S.get(), nullptr, x.get(), x.get(), 0) == 0; });
    EXPECT_LE(system.backward_error(values_of(x.get()), b), 1e-13);
  }

  // Pushes what the library remembers of earlier patterns out of its caches, except for the plans.
  void meet_other_patterns(int count) const {
    for (sunindextype n = 1; n <= count; ++n) {
      own(SUNMatrix_GpuSparseDIA(1, n, 0, nullptr, SUNMEMTYPE_HOST, nullptr, nullptr, context()));
    }
  }

  // Fails each allocation in turn, and returns how many are live in the end.
  long fail_each(const System& system, bool known_pattern) {
    long failing = 0;
    do {
      if (!known_pattern) meet_other_patterns(32);
      budget = failing++;
      run(system);
    } while (budget < 0 && !HasFailure());
    // A GPU finds its kernels' tables with the pattern, and has little left to allocate.
    const long fewest_if_known = on_device() ? 15 : 25;
    EXPECT_GT(failing, known_pattern ? fewest_if_known : 50);
    if (!known_pattern) meet_other_patterns(300);
    return live_allocations;
  }

  void expect_no_harm(const System& system, bool known_pattern) {
    const long live_after_failures = fail_each(system, known_pattern);  // the caches are full now
    const long live = fail_each(system, known_pattern);
    // A GPU keeps a list of the tables of every pattern that it has met, up to a limit.
    if (!known_pattern && on_device()) return;
    EXPECT_EQ(live, live_after_failures);
  }

  long budget = -1;
};

System with_zero_pivots(System system, int blocks) {
  for (int b = 0; b < blocks; ++b) system.block(b)[0] = 0;
  return system;
}

TEST_P(Heap, EachAllocationMayFailInTurn) {
  expect_no_harm(with_zero_pivots(random_system(9, 5, {1}), 2), /*known_pattern=*/false);
  expect_no_harm(with_zero_pivots(random_system(9, 5, {1}), 2), /*known_pattern=*/true);
  expect_no_harm(with_zero_pivots(random_system(9, 5, {1}), 9), /*known_pattern=*/false);
  expect_no_harm(with_zero_pivots(grid_system(3, 70, 1, 1), 1), /*known_pattern=*/false);
}

// The time of this test grows as the square of the allocations. For this grid the GPU's groups make
// tens of thousands, so they get the chain above, and the grid goes to the fronts.
TEST_P(Heap, EachAllocationOfALargeRepairMayFailInTurn) {
  std::optional<sungpu::ForcedKernel> forced;
  for (const sungpu::Kernel& kernel : sungpu::kernel_table(on_device())) {
    if (kernel.name == std::string("cuda fronts, solve by task graph")) forced.emplace(kernel);
  }
  expect_no_harm(with_zero_pivots(grid_system(3, 15, 14, 1), 1), /*known_pattern=*/false);
}

ON_BOTH_BACKENDS(Heap);

}  // namespace
}  // namespace tests
