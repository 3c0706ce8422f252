// SIMD lanes across the blocks of a group, OpenMP across groups.
#include <algorithm>
#include <memory>
#include <utility>

#include "cpu/cpu_factors.hpp"
#include "cpu/group_factor.hpp"
#include "cpu/group_narrowing.hpp"
#include "cpu/group_solve.hpp"
#include "cpu/instruction_sets.hpp"
#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

// Runs of bytes that each start on a cache line, whatever alignment a memory helper gives.
class AlignedRuns {
 public:
  AlignedRuns(const std::shared_ptr<Executor>& executor, std::size_t runs, std::size_t length)
      : stride_(ceil_div(length, kLine) * kLine),
        lines_(executor, runs * (stride_ / kLine) + 1, kLine) {
    void* start = lines_.data();
    std::size_t room = lines_.bytes();
    first_ = static_cast<std::byte*>(std::align(kLine, 0, start, room));
  }

  void* operator[](std::size_t run) const { return first_ + run * stride_; }
  std::size_t stride() const { return stride_; }
  std::size_t bytes() const { return lines_.bytes(); }

 private:
  static constexpr std::size_t kLine = 64;
  std::size_t stride_;
  Buffer<std::byte> lines_;
  std::byte* first_;
};

// A small group is over before a stream has started, so it asks for the next group's factors.
Lookahead lookahead_for(std::size_t group_bytes) {
  constexpr std::size_t kLargestToAskAhead = 64 << 10;
  constexpr std::ptrdiff_t kAlongTheStream = 4096;
  if (group_bytes > kLargestToAskAhead) return {kAlongTheStream, -kAlongTheStream};
  const auto next_group = static_cast<std::ptrdiff_t>(group_bytes);
  return {next_group, next_group};
}

// Full factors are made where they stay. Single ones are made in each thread's own room, which
// stays in its cache, and are then narrowed.
template <class InstructionSet, int Width>
class LaneFactors final : public Factors {
 public:
  LaneFactors(std::shared_ptr<const analysis::Plan> shared_plan, const Structure& structure,
              Precision precision, const char* name)
      : Factors(std::move(shared_plan)),
        name_(name),
        single_(precision == Precision::single),
        blocks_(structure.shape().blocks),
        groups_(ceil_div<std::int64_t>(blocks_, Width)),
        threads_(threads_for(groups_, Width * plan().factor_entries())),
        script_(plan(), structure.pattern()),
        factors_(structure.executor(), groups_,
                 single_ ? sizeof(Floats) * (plan().factor_entries() + plan().size())
                         : sizeof(Lanes) * plan().factor_entries()),
        work_(
            structure.executor(), threads_,
            sizeof(Lanes) * (single_ ? work_vectors() + plan().factor_entries() : plan().size())) {}

  void factor(const MatrixView& a, Weights weights, PivotTest test, Report report) override {
    for_each_group([&](const Group<Width>& group, void* stored, Lanes* work) {
      Lanes* full = single_ ? work + work_vectors() : static_cast<Lanes*>(stored);
      GroupFactor<Width>(plan(), group, full, work).run(a, script_, test, report.verdicts);
      if (!single_) return;
      narrow(plan(), group, weights, full, static_cast<Floats*>(stored), work, report.verdicts);
    });
    raise_alarm_if_failed(report, blocks_);
  }

  void solve(BatchShape shape, const int* verdicts, const RightHandSides& sides) override {
    single_ ? solve_with<float>(shape, verdicts, sides)
            : solve_with<double>(shape, verdicts, sides);
  }

  Precision precision() const override { return single_ ? Precision::single : Precision::full; }
  std::string kernel_name() const override { return name_; }
  std::size_t bytes() const override { return factors_.bytes() + work_.bytes(); }

 private:
  using Lanes = typename Group<Width>::Lanes;
  using Floats = typename Group<Width>::Floats;

  std::int64_t work_vectors() const { return std::int64_t{2} * plan().size(); }

  template <class Real>
  void solve_with(BatchShape shape, const int* verdicts, const RightHandSides& sides) {
    using Solve = GroupSolve<Width, Real>;
    const Lookahead lookahead = lookahead_for(factors_.stride());
    for_each_group([&](const Group<Width>& group, void* stored, Lanes* work) {
      Solve solve(plan(), group, static_cast<typename Solve::Stored*>(stored), work, lookahead);
      for (const auto [b, x] : sides) solve.run(shape, verdicts, b, x);
    });
  }

  template <class Body>
  void for_each_group(const Body& body) {
    const int threads = std::min(threads_, threads_for(groups_, Width * plan().factor_entries()));
    for_each_run(groups_, threads, [&](int thread, std::int64_t first, std::int64_t end) {
      InstructionSet::run([&] {
        for (std::int64_t group = first; group < end; ++group) {
          body(Group<Width>(group, blocks_), factors_[group], static_cast<Lanes*>(work_[thread]));
        }
      });
    });
  }

  const char* name_;
  bool single_;
  int blocks_;
  std::int64_t groups_;
  int threads_;
  Script script_;
  AlignedRuns factors_, work_;
};

}  // namespace

// The widest lanes that the processor has and that the batch mostly fills. Eight would leave a
// small batch too few groups to share among threads.
std::unique_ptr<Factors> make_lane_factors(std::shared_ptr<const analysis::Plan> plan,
                                           const Structure& structure, Precision precision,
                                           Instructions widest) {
  const int blocks = structure.shape().blocks;
  if (blocks >= 32 && widest == Instructions::avx512 && Avx512::available()) {
    return std::make_unique<LaneFactors<Avx512, 8>>(std::move(plan), structure, precision,
                                                    "cpu supernodal, 8 lanes of AVX-512");
  }
  if (blocks > 2 && widest != Instructions::portable && Avx2::available()) {
    return std::make_unique<LaneFactors<Avx2, 4>>(std::move(plan), structure, precision,
                                                  "cpu supernodal, 4 lanes of AVX2");
  }
  if (blocks > 1) {
    return std::make_unique<LaneFactors<Portable, 2>>(std::move(plan), structure, precision,
                                                      "cpu supernodal, 2 lanes");
  }
  return std::make_unique<LaneFactors<Portable, 1>>(std::move(plan), structure, precision,
                                                    "cpu supernodal");
}

}  // namespace sungpu::cpu
