// The CPU back end: SIMD lanes across the blocks of a group, OpenMP across groups.
#include <algorithm>
#include <atomic>
#include <cfenv>
#include <memory>
#include <utility>

#include "cpu/group_kernels.hpp"
#include "cpu/parallel.hpp"
#include "factors.hpp"

namespace sungpu::cpu {
namespace {

// A bad block divides by zero. Where the program traps on that, it must still be just a verdict.
class NoTraps {
 public:
  NoTraps() { std::feholdexcept(&environment_); }
  NoTraps(const NoTraps&) = delete;
  NoTraps& operator=(const NoTraps&) = delete;
  ~NoTraps() { std::fesetenv(&environment_); }

 private:
  std::fenv_t environment_{};
};

// Each instruction set compiles a copy of the kernels, by inlining all that `body` calls.
template <int Width>
struct Portable {
  static constexpr int kWidth = Width;
  static constexpr const char* kName = Width == 1 ? "cpu supernodal" : "cpu supernodal, 2 lanes";
  template <class Body>
  [[gnu::flatten]] static void run(const Body& body) {
    body();
  }
};

#ifdef __x86_64__
struct Avx2 {
  static constexpr int kWidth = 4;
  static constexpr const char* kName = "cpu supernodal, 4 lanes of AVX2";
  template <class Body>
  [[gnu::flatten, gnu::target("avx2,fma")]] static void run(const Body& body) {
    body();
  }
};
#endif

template <class InstructionSet>
class CpuFactors final : public Factors {
 public:
  CpuFactors(std::shared_ptr<const analysis::Plan> shared_plan, const Structure& structure)
      : Factors(std::move(shared_plan)),
        blocks_(structure.shape().blocks),
        groups_(ceil_div<std::int64_t>(blocks_, kWidth)),
        threads_(threads_for(groups_, kWidth * plan().factor_entries())),
        lower_schedule_(plan(), plan().lower, plan().upper()),
        factors_(structure.executor(), groups_, kWidth * plan().factor_entries()),
        work_(structure.executor(), threads_, std::size_t{kWidth} * plan().size()) {
    if (!plan().symmetric()) upper_schedule_ = Schedule(plan(), plan().upper(), plan().lower);
  }

  void factor(const MatrixView& a, Pivots pivots, Report report) override {
    for_each_group([&](Kernels& kernels) {
      kernels.factor(a, lower_schedule_, upper_schedule_, pivots, report.verdicts);
    });
    if (std::count(report.verdicts, report.verdicts + blocks_, verdict::kFactored) < blocks_) {
      report.alarms->failed = 1;
    }
  }

  void solve(BatchShape shape, const int* verdicts, const double* b, double* x) override {
    for_each_group([&](Kernels& kernels) { kernels.solve(shape, verdicts, b, x); });
  }

  const char* kernel_name() const override { return InstructionSet::kName; }
  std::size_t bytes() const override { return factors_.bytes() + work_.bytes(); }

 private:
  static constexpr int kWidth = InstructionSet::kWidth;
  using Kernels = GroupKernels<kWidth>;

  // Runs of doubles that each start on a cache line, whatever alignment a memory helper gives.
  class AlignedRuns {
   public:
    AlignedRuns(const std::shared_ptr<Executor>& executor, std::size_t runs, std::size_t length)
        : stride_(ceil_div(length, kLine) * kLine),
          lines_(executor, runs * stride_ / kLine + 1, kLine) {
      void* start = lines_.data();
      std::size_t room = lines_.bytes();
      first_ = static_cast<double*>(std::align(kLine * sizeof(double), 0, start, room));
    }
    double* operator[](std::size_t run) const { return first_ + run * stride_; }
    std::size_t bytes() const { return lines_.bytes(); }

   private:
    static constexpr std::size_t kLine = 8;
    std::size_t stride_;
    Buffer<double> lines_;
    double* first_;
  };

  template <class Body>
  void for_each_group(const Body& body) {
    const int threads = std::min(threads_, threads_for(groups_, kWidth * plan().factor_entries()));
    for_each_run(groups_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      const NoTraps no_traps;
      InstructionSet::run([&] {
        for (std::int64_t group = first; group < end; ++group) {
          const auto blocks = std::min<std::int64_t>(kWidth, blocks_ - group * kWidth);
          Kernels kernels(
              plan(), {group * kWidth, static_cast<int>(blocks), factors_[group], work_[thread]});
          body(kernels);
        }
      });
    });
  }

  int blocks_;
  std::int64_t groups_;
  int threads_;
  Schedule lower_schedule_, upper_schedule_;
  AlignedRuns factors_, work_;
};

// The widest lanes that the processor has and that the batch mostly fills.
std::unique_ptr<Factors> make_factors(std::shared_ptr<const analysis::Plan> plan,
                                      const Structure& structure) {
  const int blocks = structure.shape().blocks;
#ifdef __x86_64__
  if (blocks > 2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return std::make_unique<CpuFactors<Avx2>>(std::move(plan), structure);
  }
#endif
  if (blocks > 1) return std::make_unique<CpuFactors<Portable<2>>>(std::move(plan), structure);
  return std::make_unique<CpuFactors<Portable<1>>>(std::move(plan), structure);
}

void check_symmetry(const Structure& structure, const MatrixView& a, Report report) {
  const BatchShape shape = structure.shape();
  const bool stop_at_first = report.verdicts == nullptr;
  std::atomic<bool> found{false};
  parallel_for(shape.blocks, a.pattern.entries(), [&](std::int64_t block) {
    for (int row = 0; row < shape.n && !(stop_at_first && found); ++row) {
      const int row_verdict = symmetry_of_row(a, block, row);
      if (row_verdict == verdict::kFactored) continue;
      found = true;
      if (!stop_at_first) report.verdicts[block] = std::min(report.verdicts[block], row_verdict);
    }
  });
  if (found) report.alarms->unsymmetric = 1;
  if (found && !stop_at_first) report.alarms->failed = 1;
}

}  // namespace

const Backend& backend() {
  static constexpr Backend kBackend{make_factors, check_symmetry};
  return kBackend;
}

}  // namespace sungpu::cpu
