// The library shares its process: with forks, signals, other threads and tight limits.
#include <omp.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <thread>

#include "common/solver_test.hpp"

namespace tests {
namespace {

class Process : public SolverTest {
 protected:
  // What the body returns in a forked child; -1 if that hangs or crashes.
  static int in_child(const std::function<int()>& body) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(300);
      _exit(body());
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  bool solves(const Factored& f, const System& system) const {
    const std::vector<double> b = random_vector(system.length());
    return f.setup() == 0 && system.backward_error(solve(f, b), b) <= 1e-13;
  }
};

using HostProcess = Process;

TEST_P(Process, AForkedChildSolvesOnTheHostAndIsRefusedTheDevice) {
  omp_set_num_threads(2);
  const System system = random_system(4000, 20);
  const Factored f = factor(system);
  const auto is_refused = [&] {
    return f.setup() < 0 && last_error().find("fork") != std::string::npos &&
           SUNGpuSparse_DeviceAvailable() == 0 && last_error().find("fork") != std::string::npos;
  };
  EXPECT_EQ(in_child([&] { return (on_device() ? is_refused() : solves(f, system)) ? 0 : 1; }), 0);
  EXPECT_TRUE(solves(f, system));
}

TEST_P(HostProcess, DenseBlocksAreRightOnAnyNumberOfThreads) {
  const int before = omp_get_max_threads();
  for (const auto& [threads, system] :
       {std::pair(2, random_system(64, 400, {1})), {256, grid_system(300, 9, 9, 9)}}) {
    omp_set_num_threads(threads);
    EXPECT_TRUE(solves(prepare(system), system)) << threads << " threads";
  }
  omp_set_num_threads(before);
}

TEST_P(HostProcess, LittleAddressSpaceGivesTheRightAnswerOrAnError) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer needs the address space";
#endif
  const auto run = [&] {
    const System system = grid_system(1, 100, 100, 1);
    const Factored f = prepare(system);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * getpagesize() + 100'000'000, RLIM_INFINITY};
    setrlimit(RLIMIT_AS, &limit);
    omp_set_num_threads(256);
    std::_Exit(solves(f, system) ? 0 : 1);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

std::atomic<int> signals_handled{0};

// NOLINTBEGIN(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp): rand is what is tested
TEST_P(HostProcess, AnAnalysisLeavesSignalsAndRandAlone) {
  constexpr int kMostDraws = 100'000;
  const System mesh = grid_system(1, 300, 300, 1);
  const Factored f = prepare(mesh);
  std::vector<int> expected(kMostDraws), drawn;
  std::srand(7);
  for (int& draw : expected) draw = std::rand();

  std::srand(7);
  const auto before = std::signal(SIGTERM, [](int) { ++signals_handled; });
  std::atomic<bool> analysed{false};
  std::thread other([&] {
    while (!analysed && drawn.size() < kMostDraws) {
      drawn.push_back(std::rand());
      std::raise(SIGTERM);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  EXPECT_EQ(f.setup(), 0);
  analysed = true;
  other.join();
  std::signal(SIGTERM, before);

  expected.resize(drawn.size());
  EXPECT_GT(drawn.size(), 10);
  EXPECT_TRUE(drawn == expected);
  EXPECT_EQ(signals_handled, drawn.size());
}
// NOLINTEND(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp)

ON_BOTH_BACKENDS(Process);
INSTANTIATE_TEST_SUITE_P(, HostProcess, testing::Values(MemorySpace::host), backend_name);

}  // namespace
}  // namespace tests
