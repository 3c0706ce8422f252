// The promises of docs/guide/guarantee.md, on seeded batches of hostile blocks. Each batch draws
// its family, size, scaling, method, precision and kernel.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <thread>

#include "common/backend_test.hpp"
#include "queued/kernel_table.hpp"
#include "sunlinsol_gpuchol/pivoting/judging.hpp"

namespace tests::hostile {
namespace {

constexpr double kWellConditioned = 1e5;

// What is promised of an accepted block's error: at most `wrong` if it is well-conditioned, and at
// most `per_condition` times its condition number.
struct Promise {
  double wrong, per_condition;
};
constexpr Promise kInDouble{1e-6, 0x1p15 * 0x1p-53};
constexpr Promise kInSingle{1e-2, 0x1p15 * 0x1p-24};

struct Sizes {
  int least, most, largest_batch;
};
constexpr Sizes kSmall{2, 32, 20'000}, kMedium{33, 160, 400}, kLarge{161, 700, 17};

struct Tally {
  void add(const Tally& other) {
    blocks += other.blocks, failed += other.failed, repaired += other.repaired;
    worst_error = {std::max(worst_error[0], other.worst_error[0]),
                   std::max(worst_error[1], other.worst_error[1])};
    worst_multiple = std::max(worst_multiple, other.worst_multiple);
    for (const auto& [name, count] : other.by_kernel) by_kernel[name] += count;
    for (const auto& [name, count] : other.faults) faults[name] += count;
  }

  std::int64_t blocks = 0, failed = 0, repaired = 0;
  std::array<double, 2> worst_error{};  // of a well-conditioned block, in double and in single
  double worst_multiple = 0;            // of the condition number times a double's roundoff
  std::map<std::string, std::int64_t> by_kernel, faults;
};

class Batch {
 public:
  Batch(MemorySpace space, Sizes sizes, std::uint64_t seed)
      : space_(space),
        seed_(seed),
        random_(seed),
        family_(families()[seed % families().size()]),
        // Small sizes are the likelier.
        n_(static_cast<int>(sizes.least * std::pow((sizes.most + 1.0) / sizes.least,
                                                   std::pow(uniform(random_, 0, 1), 2)))),
        count_(std::min(sizes.largest_batch,
                        std::array{1, 16, 17, 1000, INT_MAX, INT_MAX}[below(random_, 6)])),
        scaling_(below(random_, 6)),
        single_(below(random_, 4) == 0) {
    const std::array methods{SUNGPUCHOL_AUTO, SUNGPUCHOL_LU, SUNGPUCHOL_LDLT, SUNGPUCHOL_CHOLESKY};
    method_ = methods[below(random_, 2 + static_cast<int>(family_.kind))];
    const std::uint64_t shape = random_();
    const int most_exponent = std::array{10, 100, 330}[below(random_, 3)];
    for (int block = 0; block < count_; ++block) add_block(Random(shape), most_exponent);
  }

  Tally run() {
    const auto& table = sungpu::kernel_table(space_ == MemorySpace::device);
    const sungpu::ForcedKernel forced(table[below(random_, static_cast<int>(table.size()))]);
    std::vector<std::vector<double>> sides(kNorms);
    for (std::size_t k = 0; k < known_.size(); ++k) {
      sides[k % kNorms].insert(sides[k % kNorms].end(), known_[k].b.begin(), known_[k].b.end());
    }
    solved_ = solve_squares(blocks_, sides, space_, method_, single_);
    for (int block = 0; block < count_; ++block) judge(block);

    tally_.blocks = count_;
    tally_.repaired = solved_.repaired;
    const std::array methods{"", ": Cholesky", ": LDLT", ": LU"};
    tally_
        .by_kernel[solved_.kernel + methods[solved_.method] + (solved_.single ? ", single" : "")] =
        count_;
    return tally_;
  }

 private:
  // Each block is solved for a solution in the units of the guarantee, in those of its Cholesky
  // variant, and in those that the family had before it was scaled.
  enum Norm { kPromised, kCholesky, kUnscaled, kNorms };

  bool scales_rows() const { return scaling_ == 0 || scaling_ == 2; }
  bool scales_columns() const { return scaling_ == 1 || scaling_ == 2; }

  // Scales are powers of two, so a singular block stays so.
  void add_block(Random shape, int most_exponent) {
    Square a(n_);
    family_.fill(a, shape, random_);
    const auto scales = [&](bool wanted) {
      std::vector<double> result(n_, 1.0);
      for (double& scale : result) {
        if (wanted) scale = std::ldexp(1.0, below(random_, 2 * most_exponent + 1) - most_exponent);
      }
      return result;
    };
    const bool symmetric = family_.kind != Kind::general;
    const std::vector<double> rows = scales(symmetric ? scaling_ < 2 : scales_rows());
    std::vector<double> columns = symmetric ? rows : scales(scales_columns());
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < n_; ++j) a(i, j) *= rows[i] * columns[j];
    }
    for (double& scale : columns) scale = 1 / scale;
    known_.emplace_back(a, promised_sizes(a, false), random_);
    known_.emplace_back(a, promised_sizes(a, family_.kind == Kind::semidefinite), random_);
    known_.emplace_back(a, columns, random_);
    blocks_.push_back(std::move(a));
  }

  void judge(int block) {
    const auto known = [&](Norm norm) -> const Known& { return known_[block * kNorms + norm]; };
    const auto condition_in = [&](Norm norm) {
      return condition(blocks_[block], known(norm).sizes);
    };
    const Norm promised = solved_.method == SUNGPUCHOL_CHOLESKY ? kCholesky : kPromised;
    if (solved_.status[block] != 0) {
      ++tally_.failed;
      if (family_.must_fail) return;
      const double least = std::min(condition_in(promised), condition_in(kUnscaled));
      if (least < kWellConditioned) note_fault("a well-conditioned block was refused");
      return;
    }
    if (family_.must_fail) return note_fault("a block that must fail was accepted");

    const Promise promise = solved_.single ? kInSingle : kInDouble;
    const bool two_sided = family_.kind == Kind::general ? scaling_ == 2 : scaling_ < 2;
    for (const Norm norm : {promised, kUnscaled}) {
      // Scaling rows and columns can turn a harmful block into a harmless one, so no check could
      // tell.
      if (norm == kUnscaled && two_sided) continue;
      const double error =
          known(norm).error_of(&solved_.solutions[norm][std::size_t{1} * block * n_]);
      if (error < std::min(promise.per_condition, 1e-5)) continue;
      const double number = condition_in(norm);
      if (number < kWellConditioned) {
        double& worst = tally_.worst_error[solved_.single ? 1 : 0];
        worst = std::max(worst, error);
        if (error > promise.wrong)
          note_fault(norm == promised ? "wrong" : "wrong in the unscaled units");
      }
      if (norm != promised || number > 1e14) continue;
      if (error > promise.per_condition * number) note_fault("the error exceeds its multiple");
      if (!solved_.single)
        tally_.worst_multiple = std::max(tally_.worst_multiple, error / number * 0x1p53);
    }
  }

  void note_fault(const char* what) {
    std::ostringstream text;
    text << what << ": " << family_.name << ", seed " << seed_ << ", " << count_ << " of " << n_
         << ", scaling " << scaling_ << ", method " << method_ << ", " << solved_.kernel
         << (solved_.single ? ", single" : "");
    ++tally_.faults[text.str()];
  }

  MemorySpace space_;
  std::uint64_t seed_;
  Random random_;
  const Family& family_;
  int n_, count_, scaling_;
  bool single_;
  SUNGpuCholMethod method_;
  std::vector<Square> blocks_;
  std::vector<Known> known_;
  Solved solved_;
  Tally tally_;
};

class Hostile : public BackendTest {
 protected:
  // GoogleTest's --gtest_random_seed picks other batches.
  static Tally run(Sizes sizes, std::int64_t blocks, unsigned threads = 1) {
    const auto first = std::uint64_t(GTEST_FLAG_GET(random_seed)) << 32;
    std::atomic<std::uint64_t> seed{first + 1'000'000 * std::uint64_t(sizes.least)};
    std::atomic<std::int64_t> done{0};
    const auto work = [&, space = GetParam()] {
      Tally own;
      while (done < blocks) {
        const Tally batch = Batch(space, sizes, seed++).run();
        own.add(batch);
        done += batch.blocks;
      }
      return own;
    };
    std::vector<std::future<Tally>> workers(threads);
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    Tally total;
    for (auto& worker : workers) total.add(worker.get());
    EXPECT_THAT(total.faults, testing::IsEmpty());
    return total;
  }

  static void run_at_length(Sizes sizes, std::int64_t blocks_on_gpu) {
    const Tally tally = run(sizes, on_device() ? blocks_on_gpu : blocks_on_gpu / 100,
                            std::max(1U, std::thread::hardware_concurrency()));
    std::cout << tally.blocks << " blocks, " << tally.repaired << " repaired, " << tally.failed
              << " failed; worst errors " << tally.worst_error[0] << " and " << tally.worst_error[1]
              << "; worst multiple " << tally.worst_multiple << '\n';
    for (const auto& [name, count] : tally.by_kernel)
      std::cout << "  " << name << ": " << count << '\n';
    for (const auto& [name, count] : tally.faults) std::cout << count << " x " << name << '\n';
  }
};

TEST_P(Hostile, SmallBlocks) {
  const Tally tally = run({kSmall.least, kSmall.most, 200}, 30'000);
  EXPECT_GT(tally.repaired, tally.blocks / 10);
  EXPECT_GT(tally.blocks - tally.repaired - tally.failed, tally.blocks / 10);
}

// These batches have nearly reducible blocks, whose first solution is mostly error in the units
// that a repair gives them.
TEST_P(Hostile, ARepairRefinesEvenAWorthlessFirstSolution) {
  for (const std::uint64_t seed : {2'001'160, 2'008'816}) {
    EXPECT_THAT(Batch(GetParam(), kSmall, seed).run().faults, testing::IsEmpty());
  }
}

TEST_P(Hostile, MediumBlocks) { EXPECT_GT(run({kMedium.least, 100, 4}, 300).repaired, 0); }

TEST_P(Hostile, LargeBlocks) { EXPECT_GT(run({kLarge.least, 200, 1}, 48).repaired, 0); }

TEST_P(Hostile, HugeNumberOfSmallBlocks) {
  run_at_length({kSmall.least, kSmall.most, on_device() ? kSmall.largest_batch : 1000},
                100'000'000);
}

TEST_P(Hostile, HugeNumberOfMediumBlocks) {
  run_at_length({kMedium.least, kMedium.most, on_device() ? kMedium.largest_batch : 17}, 1'000'000);
}

TEST_P(Hostile, HugeNumberOfLargeBlocks) {
  run_at_length({kLarge.least, kLarge.most, on_device() ? kLarge.largest_batch : 2},
                on_device() ? 10'000 : 30'000);
}

ON_BOTH_BACKENDS(Hostile);

}  // namespace
}  // namespace tests::hostile
