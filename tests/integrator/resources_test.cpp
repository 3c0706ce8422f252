// Memory, streams, progress, and the arrays that a callback is handed.
#include <atomic>
#include <optional>
#include <thread>

#include "common/counting_helper.hpp"
#include "integrator/integrator_test.hpp"
#include "support/stream.hpp"

namespace tests {
namespace {

// The helper and the stream reach the device only if SUNDIALS has its CUDA vector.
class Resources : public IntegratorTest {
 protected:
  void SetUp() override {
    if (on_device() && !support::why_no_device().empty()) lacks_gpu(support::why_no_device());
  }
};
ON_BOTH_BACKENDS(Resources);

TEST_EACH_METHOD(Resources, ARepeatedCallAllocatesNothing) {
  const support::Context context = support::make_context();
  for (const Jacobian jacobian : {Jacobian::analytic, Jacobian::found_pattern}) {
    CountingHelper helper(context.get());
    {
      Integration integration(scheme, rotated_network(7, 2), jacobian);
      integration.set_tolerances(1e-3, 1e-6);
      integration.set_output_times({0.5});
      integration.set_events({y(0) - 0.6}, {{0, SUNTRUE}});
      if (jacobian == Jacobian::analytic) integration.set_array_memory(SUNMEMTYPE_HOST);
      check(SUNGpuIntegrator_SetMemoryHelper(integration.get(), helper.get()));
      const Cells cells = cells_from(network_solution(7, 0), repeated({0, M_PI_2}, 20));
      const Outcome first = integration.advance(cells, 0, 1);
      EXPECT_EQ(first.status, Integers(40, 1));
      const int requests = helper.requests;
      EXPECT_GT(requests, 0);
      EXPECT_EQ(integration.advance(cells, 0, 1).heap_allocations, 0);
      EXPECT_EQ(integration.advance({network_solution(7, 0)}, 0, 1).heap_allocations, 0);
      EXPECT_EQ(helper.requests, requests);
    }
    EXPECT_EQ(helper.live, 0);
  }
}

TEST_P(Resources, TheHelperIsAskedForNoMoreThanTheLimit) {
  constexpr std::size_t kLimit = 1 << 20;
  CountingHelper helper(context());
  Integration integration(with(SUNGPU_BDF), network(54, 4));
  integration.set_tolerances(1e-3, 1e-6);
  integration.set_array_memory(SUNMEMTYPE_HOST);
  check(SUNGpuIntegrator_SetMemoryHelper(integration.get(), helper.get()));
  check(SUNGpuIntegrator_SetMemoryLimit(integration.get(), kLimit));
  const Values parameters(on_device() ? 1000 : 100, 10);
  const Outcome outcome =
      integration.advance(cells_from(network_solution(54, 0), parameters), 0, 1);
  EXPECT_TRUE(all_done(outcome));
  EXPECT_LE(helper.most_live_bytes, kLimit);
  EXPECT_NEAR(
      static_cast<double>(outcome.statistics.bytes) / static_cast<double>(helper.live_bytes), 1,
      0.1);
}

TEST_P(Resources, ALimitTooSmallForOneCellIsRefused) {
  Integration integration(with(SUNGPU_BDF), decay());
  check(SUNGpuIntegrator_SetMemoryLimit(integration.get(), 16));
  const Outcome refused = integration.advance({{1}}, 0, 1);
  EXPECT_REFUSED(refused.code, "bytes");
  EXPECT_THAT(refused.y, ElementsAre(1));
  check(SUNGpuIntegrator_SetMemoryLimit(integration.get(), 0));
  EXPECT_TRUE(all_done(integration.advance({{1}}, 0, 1)));
}

TEST_P(Resources, EachAllocationMayFailInTurn) {
  const Cells cells = cells_from(network_solution(3, 0), {0, M_PI_2});
  for (int refused = 0;; ++refused) {
    CountingHelper helper(context());
    helper.refused_request = refused;
    std::optional<Integration> integration(std::in_place, with(SUNGPU_BDF), rotated_network(3, 2));
    check(SUNGpuIntegrator_SetMemoryHelper(integration->get(), helper.get()));
    const Outcome outcome = integration->advance(cells, 0, 0.01);
    if (helper.requests <= refused) break;
    EXPECT_REFUSED(outcome.code, "memory");
    EXPECT_EQ(outcome.y, cells.y);
    EXPECT_TRUE(all_done(integration->advance(cells, 0, 0.01)));
    integration.reset();
    EXPECT_EQ(helper.live, 0);
  }
}

TEST_P(Resources, TheWorkGoesOnTheCallersStream) {
  if (!on_device()) GTEST_SKIP() << "the CPU has no streams";
  const support::Stream first(GetParam()), second(GetParam());
  Integration integration(with(SUNGPU_BDF), robertson().model);
  const Cells cells = cells_from({1, 0, 0}, spread(100, 0, 5));
  const Outcome expected = integration.advance(cells, 0, 1);
  for (void* stream : {first.handle(), second.handle(), static_cast<void*>(nullptr)}) {
    check(SUNGpuIntegrator_SetStream(integration.get(), stream));
    integration.before_callback = [&](const SUNGpuWork& work) {
      return SUNGpuWork_Stream(&work) == stream ? 0 : 1;
    };
    EXPECT_TRUE(same_bits(integration.advance(cells, 0, 1), expected));
  }
}

TEST_P(Resources, TwoIntegratorsRunOnTwoThreadsAtOnce) {
  const Cells cells = cells_from({1, 0, 0}, spread(20, 0, 5));
  const auto run = [&, scheme = with(SUNGPU_BDF)] {
    return Integration(scheme, robertson().model).advance(cells, 0, 1);
  };
  Outcome other;
  std::thread thread([&] { other = run(); });
  const Outcome own_outcome = run();
  thread.join();
  EXPECT_TRUE(all_done(own_outcome));
  EXPECT_TRUE(same_bits(own_outcome, other));
}

// Records the calls of the progress callback, and cancels at the one of the given number.
struct ProgressLog {
  static int report(sunindextype finished, sunindextype ncells, void* data) {
    ProgressLog& log = *static_cast<ProgressLog*>(data);
    EXPECT_EQ(std::this_thread::get_id(), log.caller);
    EXPECT_EQ(ncells, log.cells);
    log.finished.push_back(finished);
    return log.finished.size() == log.cancelling_call ? 1 : 0;
  }

  sunindextype cells;
  std::size_t cancelling_call;
  std::vector<sunindextype> finished{};
  std::thread::id caller = std::this_thread::get_id();
};

TEST_P(Resources, ProgressRisesFromNoCellsToAll) {
  Integration integration(with(SUNGPU_BDF), decay());
  ProgressLog log{500, 0};
  check(SUNGpuIntegrator_SetProgress(integration.get(), ProgressLog::report, &log));
  EXPECT_TRUE(all_done(integration.advance({Values(500, 1)}, 0, 1)));
  ASSERT_GE(log.finished.size(), 2U);
  EXPECT_EQ(log.finished.front(), 0);
  EXPECT_EQ(log.finished.back(), 500);
  EXPECT_TRUE(std::is_sorted(log.finished.begin(), log.finished.end()));
}

TEST_EACH_METHOD(Resources, CancellingLeavesEachCellAtAnAcceptedState) {
  // Only the first cell can finish. The others would need billions of steps.
  Integration integration(scheme, decay());
  integration.set_step_limits(0, 1e-9);
  check(SUNGpuIntegrator_SetMaxSteps(integration.get(), std::numeric_limits<int>::max()));
  Cells cells{Values(300, 1)};
  cells.t1 = Values(300, 1);
  cells.t1[0] = 0;
  for (const std::size_t cancelling_call : {1, 2}) {
    ProgressLog log{300, cancelling_call};
    check(SUNGpuIntegrator_SetProgress(integration.get(), ProgressLog::report, &log));
    const Outcome outcome = integration.advance(cells, 0, 0);
    EXPECT_EQ(outcome.code, SUNGPU_CELLS_FAILED);
    EXPECT_GE(std::count(outcome.status.begin(), outcome.status.end(), SUNGPU_CELL_CANCELLED), 299);
    Values expected;
    for (const double time : outcome.t_reached) expected.push_back(std::exp(-time));
    EXPECT_TRUE(near(outcome.y, expected, 1e-11));
  }
}

TEST(ResourcesOnTheCpu, ItemsArePaddedWithValidStates) {
  Integration integration({SUNMEMTYPE_HOST, SUNGPU_BDF}, {{-y(0), -y(1)}}, Jacobian::differences);
  std::atomic<int> faults{0};
  integration.before_callback = [&](const SUNGpuWork& work) {
    const int stride = SUNGpuWork_Stride(&work), items = SUNGpuWork_Items(&work);
    if (items > SUNGpuWork_MaxItems(&work)) ++faults;
    for (int item = 0; item < items || item % SUNGPU_WORK_PADDING != 0; ++item) {
      const double second = SUNGpuWork_States(&work)[stride + item];
      const double time = SUNGpuWork_Time(&work, item);
      const sunindextype cell = SUNGpuWork_Cell(&work, item);
      if (!(second > 0.1 && time >= 1 && time <= 2 && cell > 0 && cell < 11)) ++faults;
      SUNGpuWork_Results(&work)[item] = kNan;
    }
    return 0;
  };
  Cells cells{Values(22, 1)};
  cells.y[1] = kNan;
  EXPECT_EQ(integration.advance(cells, 1, 2).statistics.failed_cells, 1);
  EXPECT_EQ(faults, 0);
}

}  // namespace
}  // namespace tests
