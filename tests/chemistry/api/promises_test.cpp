// A cell's bits do not depend on its batch, and a call keeps to the caller's resources.
#include <algorithm>
#include <cfenv>
#include <limits>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "chemistry/api/harness.hpp"
#include "common/counting_helper.hpp"
#include "support/stream.hpp"

namespace tests::chemistry {
namespace {

// The helper and the stream reach the device only if SUNDIALS has its CUDA vector.
class ChemistryPromises : public ChemistryTest {
 protected:
  void SetUp() override {
    if (on_device() && !support::why_no_device().empty()) lacks_gpu(support::why_no_device());
  }

  // Loose tolerances keep the tests of large batches short.
  Subject rough_hydrogen() const {
    Subject gas = hydrogen();
    check(SUNGpuChemistry_SetScalarTolerances(gas.get(), 1e-3, 1e-8));
    return gas;
  }
};
IN_EVERY_PLACE(ChemistryPromises);

// A chunk's work space may take an eighth of this limit, which is too little for half of the cells.
constexpr std::size_t kTightLimit = 256 << 10;
constexpr int kCellsOfSeveralChunks = 333;

// Sets the number of OpenMP's threads for a scope.
class ThreadCount {
 public:
  explicit ThreadCount(int count) : before_(exchange(count)) {}
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() { exchange(before_); }

 private:
  static int exchange(int count) {
#ifdef _OPENMP
    const int before = omp_get_max_threads();
    omp_set_num_threads(count);
    return before;
#else
    return count;
#endif
  }

  int before_;
};

TEST_P(ChemistryPromises, ACellsBitsAreTheSameAloneAndInAnyOrder) {
  Subject gas = hydrogen();
  for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS4}) {
    check(SUNGpuChemistry_SetMethod(gas.get(), method));
    for (const Form form : kGasForms) {
      SCOPED_TRACE(testing::Message()
                   << "form " << static_cast<int>(form) << ", method " << method);
      Cells cells = varied_cells(gas, form, 11);
      for (Cell& cell : cells) cell.step = 1e-7 * cell.dt;
      const Cells together = gas.advance(form, cells);
      for (const int k : {8, 9}) {
        EXPECT_TRUE(same_results(gas.advance(form, {cells[k]}, cells[k].dt), {together[k]}));
      }
      EXPECT_TRUE(same_results(gas.advance(form, {cells.rbegin(), cells.rend()}),
                               {together.rbegin(), together.rend()}));
    }
  }
}

TEST_P(ChemistryPromises, TheBitsAreTheSameInEitherLayoutAndWithinAMemoryLimit) {
  for (const Form form : {Form::fixed_volume, Form::enthalpy}) {
    CountingHelper helper(context());
    Subject gas = rough_hydrogen();
    Cells cells = varied_cells(gas, form, kCellsOfSeveralChunks);
    cells[200].skip = 1;
    cells[301].dt = -1;
    const Cells expected = gas.attempt(form, cells);
    check(SUNGpuChemistry_SetMemoryHelper(gas.get(), helper.get()));
    check(SUNGpuChemistry_SetMemoryLimit(gas.get(), kTightLimit));
    for (const auto layout : {SUNGPUSPARSE_BLOCK_MAJOR, SUNGPUSPARSE_UNKNOWN_MAJOR}) {
      gas.set_layout(layout);
      EXPECT_TRUE(same_results(gas.attempt(form, cells), expected)) << last_error();
      EXPECT_EQ(gas.statistics().failed_cells, 1);
    }
    EXPECT_LE(helper.most_live_bytes, kTightLimit);
  }
}

TEST_P(ChemistryPromises, TheLimitHoldsAsTheMethodAndTheReactorChange) {
  CountingHelper helper(context());
  Subject gas = rough_hydrogen();
  check(SUNGpuChemistry_SetMemoryHelper(gas.get(), helper.get()));
  check(SUNGpuChemistry_SetMemoryLimit(gas.get(), kTightLimit));
  for (const Form form : kReactorForms) {
    const Cells cells = varied_cells(gas, form, 150);
    for (const SUNGpuMethod method : {SUNGPU_BDF, SUNGPU_RODAS3, SUNGPU_BDF}) {
      check(SUNGpuChemistry_SetMethod(gas.get(), method));
      gas.advance(form, cells);
      EXPECT_LE(helper.most_live_bytes, kTightLimit);
      const auto reported = static_cast<double>(gas.statistics().bytes);
      EXPECT_NEAR(reported / static_cast<double>(helper.live_bytes), 1, 0.1);
    }
  }
}

TEST_P(ChemistryPromises, ARepeatedCallAllocatesNothing) {
  // Each thread allocates when it evaluates its first cell, which need not be in the first call.
  const ThreadCount threads(1);
  CountingHelper helper(context());
  for (const Form form : {Form::fixed_pressure, Form::internal_energy}) {
    Subject gas = rough_hydrogen();
    check(SUNGpuChemistry_SetMemoryHelper(gas.get(), helper.get()));
    const Cells cells = varied_cells(gas, form, 20);
    gas.advance(form, cells);
    const int requests = helper.requests;
    EXPECT_GT(helper.live, 0);
    for (const Cells& again : {cells, Cells{cells[1]}, Cells{cells[0]}}) {
      gas.advance(form, again);
      EXPECT_EQ(gas.heap_allocations_of_call, 0);
    }
    EXPECT_EQ(helper.requests, requests);
  }
  EXPECT_EQ(helper.live, 0);
}

// Advances a cell with a short time step and one with a long step, each of which needs its own
// integrator. A lack of memory must either change nothing, or fail the second cell alone.
void expect_known_state(Subject& gas, const Cells& cells, const Cells& complete,
                        const char* cause) {
  const Cells after = gas.attempt(Form::fixed_volume, cells);
  if (gas.code < 0) {
    EXPECT_THAT(last_error(), HasSubstr(cause));
  }
  Cells expected = gas.code < 0 ? cells : complete;
  if (gas.code == SUNGPU_CELLS_FAILED) {
    expected[1] = cells[1];
    expected[1].status = SUNGPU_CELL_NO_MEMORY;
    expected[1].t_reached = expected[1].evaluations = 0;
  }
  EXPECT_TRUE(same_results(after, expected));
}

TEST_P(ChemistryPromises, EachAllocationMayFailInTurn) {
  Subject unlimited = rough_hydrogen();
  const Cells cells = varied_cells(unlimited, Form::fixed_volume, 2);
  const Cells complete = unlimited.advance(Form::fixed_volume, cells);
  for (int refused = 0;; ++refused) {
    SCOPED_TRACE(refused);
    CountingHelper helper(context());
    helper.refused_request = refused;
    Subject gas = rough_hydrogen();
    check(SUNGpuChemistry_SetMemoryHelper(gas.get(), helper.get()));
    expect_known_state(gas, cells, complete, "memory");
    if (helper.requests <= refused) break;
    EXPECT_TRUE(same_results(gas.advance(Form::fixed_volume, cells), complete));
  }
}

TEST_P(ChemistryPromises, ALimitThatIsTooSmallLeavesEachCellInAKnownState) {
  Subject gas = rough_hydrogen();
  const Cells cells = varied_cells(gas, Form::fixed_volume, 2);
  const Cells complete = gas.advance(Form::fixed_volume, cells);
  for (std::size_t limit = 16; limit < kTightLimit; limit += limit / 16) {
    SCOPED_TRACE(limit);
    check(SUNGpuChemistry_SetMemoryLimit(gas.get(), limit));
    expect_known_state(gas, cells, complete, "bytes");
    if (gas.code == 0) break;
  }
  EXPECT_EQ(gas.code, 0);
}

TEST_P(ChemistryPromises, TheCallersStreamGivesTheSameBits) {
  if (!on_device()) GTEST_SKIP() << "the CPU has no streams";
  const support::Stream first(MemorySpace::device), second(MemorySpace::device);
  Subject gas = rough_hydrogen();
  const Cells cells = varied_cells(gas, Form::enthalpy, 40);
  const Cells expected = rough_hydrogen().advance(Form::enthalpy, cells);
  for (void* stream : {first.handle(), second.handle(), static_cast<void*>(nullptr)}) {
    check(SUNGpuChemistry_SetStream(gas.get(), stream));
    EXPECT_TRUE(same_results(gas.advance(Form::enthalpy, cells), expected));
  }
}

// Records the reports of progress, and cancels at the first with at least `enough` finished cells.
struct Reports {
  static int record(sunindextype finished, sunindextype ncells, void* data) {
    Reports& reports = *static_cast<Reports*>(data);
    EXPECT_EQ(ncells, kCellsOfSeveralChunks);
    reports.finished.push_back(finished);
    return finished >= reports.enough ? 1 : 0;
  }

  sunindextype enough = std::numeric_limits<sunindextype>::max();
  std::vector<sunindextype> finished;
};

TEST_P(ChemistryPromises, ProgressRisesThroughAllChunksAndCanCancelThem) {
  Subject gas = rough_hydrogen();
  check(SUNGpuChemistry_SetMemoryLimit(gas.get(), kTightLimit));
  Cells cells = varied_cells(gas, Form::fixed_pressure, kCellsOfSeveralChunks);
  cells.back().skip = 1;
  Reports reports;
  check(SUNGpuChemistry_SetProgress(gas.get(), Reports::record, &reports));
  const Cells complete = gas.advance(Form::fixed_pressure, cells);
  ASSERT_GE(reports.finished.size(), 12U);
  EXPECT_EQ(reports.finished.front(), 0);
  EXPECT_EQ(reports.finished.back(), kCellsOfSeveralChunks);
  EXPECT_TRUE(std::is_sorted(reports.finished.begin(), reports.finished.end()));

  for (const int enough : {0, 1, 150}) {
    SCOPED_TRACE(enough);
    reports = {enough, {}};
    const Cells after = gas.attempt(Form::fixed_pressure, cells);
    EXPECT_EQ(gas.code, SUNGPU_CELLS_FAILED);
    EXPECT_EQ(std::count_if(reports.finished.begin(), reports.finished.end(),
                            [&](sunindextype finished) { return finished >= enough; }),
              1);
    int done = 0;
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (after[k].status == 0) {
        ++done;
        EXPECT_TRUE(same_results({after[k]}, {complete[k]}));
      } else {
        EXPECT_EQ(after[k].status, SUNGPU_CELL_CANCELLED);
        EXPECT_EQ(static_cast<bool>(same_state(after[k], cells[k])), after[k].t_reached == 0);
      }
    }
    EXPECT_GE(done, enough);
    EXPECT_EQ(after.back().status, 0);
    EXPECT_EQ(gas.statistics().failed_cells, kCellsOfSeveralChunks - done);
  }
}

#ifdef __GLIBC__
constexpr int kTrappedExceptions = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

void set_traps_of_all_threads(int exceptions) {
#ifdef _OPENMP
#pragma omp parallel
#endif
  {
    fedisableexcept(FE_ALL_EXCEPT);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(exceptions);
  }
}

TEST_P(ChemistryPromises, TheCallersFloatingPointTrapsCauseNoSignal) {
  const ThreadCount threads(2);
  Subject untrapped = rough_hydrogen();
  Cells cells = varied_cells(untrapped, Form::fixed_pressure, 2000);
  Cells states(cells.size());
  for (std::size_t k = 0; k < cells.size(); ++k) {
    states[k].species = untrapped.state_of(cells[k]);
    if (k % 100 < 2) continue;
    // Most cells are faulty, so that every thread meets some.
    states[k].species.back() = cells[k].temperature = k % 3 == 0 ? 0 : k % 3 == 1 ? NAN : 1e300;
  }
  const Cells expected = untrapped.attempt(Form::fixed_pressure, cells);

  set_traps_of_all_threads(kTrappedExceptions);
  const int traps = fegetexcept();
  Subject gas = rough_hydrogen();
  const Cells after = gas.attempt(Form::fixed_pressure, cells);
  gas.rates(states);
  check(gas.jacobian(states, own(SUNGpuChemistry_NewMatrix(gas.get(), 2000)).get()));
  load(reference_file("more_laws.yaml"));
  const int code = SUNGpuChemistry_SetMinTemperature(gas.get(), NAN);
  const int traps_afterwards = fegetexcept();
  set_traps_of_all_threads(0);

  EXPECT_TRUE(same_results(after, expected));
  EXPECT_LT(code, 0);
  EXPECT_EQ(traps_afterwards, traps);
}
#endif

}  // namespace
}  // namespace tests::chemistry
