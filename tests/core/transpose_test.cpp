// Transposing between rows and SIMD lanes, at every width that this processor has.
#include "core/cpu/transpose.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "core/cpu/instruction_sets.hpp"

namespace tests {
namespace {

// The rows are arrays of their own, so that AddressSanitizer sees any access past their ends.
template <class InstructionSet, int Width>
void expect_round_trips() {
  if (!InstructionSet::available()) GTEST_SKIP() << "the processor lacks this instruction set";
  using Tiles = sungpu::cpu::Transpose<Width>;
  using Lanes = typename Tiles::Lanes;
  using Rows = std::vector<std::vector<double>>;
  for (int length = 1; length <= 3 * Width + 1; ++length) {
    Rows rows(Width, std::vector<double>(length)), back = rows;
    Rows columns(length, std::vector<double>(Width));
    for (int lane = 0; lane < Width; ++lane) {
      std::iota(rows[lane].begin(), rows[lane].end(), 100 * lane + 1);
    }
    InstructionSet::run([&] {
      Tiles::rows_to_lanes(
          length, [&](int lane) { return rows[lane].data(); },
          [&](int k, const Lanes& lanes) { std::memcpy(columns[k].data(), &lanes, sizeof lanes); });
      Tiles::lanes_to_rows(
          length,
          [&](int k, Lanes& lanes) { std::memcpy(&lanes, columns[k].data(), sizeof lanes); },
          [&](int lane) { return back[lane].data(); });
    });
    for (int k = 0; k < length; ++k) {
      for (int lane = 0; lane < Width; ++lane) EXPECT_EQ(columns[k][lane], rows[lane][k]);
    }
    EXPECT_EQ(back, rows);
  }
}

TEST(Transpose, TwoLanes) { expect_round_trips<sungpu::cpu::Portable, 2>(); }
TEST(Transpose, FourLanesWithoutAvx2) { expect_round_trips<sungpu::cpu::Portable, 4>(); }
TEST(Transpose, FourLanes) { expect_round_trips<sungpu::cpu::Avx2, 4>(); }
TEST(Transpose, EightLanes) { expect_round_trips<sungpu::cpu::Avx512, 8>(); }

}  // namespace
}  // namespace tests
