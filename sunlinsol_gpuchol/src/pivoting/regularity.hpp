// Decides by test solves whether a block is regular (not singular), with a known bound on the
// chance of being wrong.
//
// A *trial* is one test solve. It solves A z = b, by any means, for b_i = h_i r_i. Here h is any
// positive vector, and the r_i are independent draws from the standard Cauchy distribution. The
// trial's *misfit* is
//
//   the largest  (|b - A z|_i + delta (|A| |z|)_i) / h_i.
//
// Suppose that changing A's entries by at most a relative delta makes it singular, with a left null
// vector v. Then |v . b| <= misfit * sum |v_i| h_i. The Cauchy distribution is stable under sums,
// so the misfit is at least the size of one standard Cauchy draw, whatever n, v and h are. The mean
// of such a draw to the power -3/4 is 1 / cos(3 pi / 8). Hence the product of cos(3 pi / 8) /
// misfit^(3/4) over the trials is a supermartingale that starts at 1, and by Ville's inequality the
// chance that it ever reaches 2^k is at most 2^-k. A product that large is therefore strong
// evidence that the block is regular.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/portability.hpp"
#include "pivoting/compensated.hpp"

namespace sungpu::pivoting {

// Hashes 64 bits, with the finaliser of the SplitMix64 generator (Steele, Lea and Flood, 2014).
SUNGPU_HOST_DEVICE inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

// Returns a hash of one entry. A block's random seed is the sum of these hashes over its entries.
// The block's random numbers therefore depend only on its values. They do not depend on its index
// in the batch, or on the order in which threads add the hashes.
SUNGPU_HOST_DEVICE inline std::uint64_t seed_of_entry(int entry, double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return scrambled(bits + scrambled(entry + std::uint64_t{1}));
}

SUNGPU_HOST_DEVICE inline double cauchy_draw(std::uint64_t seed, int trial, int row) {
  constexpr double kPi = 3.14159265358979323846;
  const std::uint64_t counter = static_cast<std::uint64_t>(trial) << 32 | unsigned(row);
  const std::uint64_t bits = scrambled(seed + (counter + 1) * 0x9e3779b97f4a7c15U);
  return std::tan(kPi * (static_cast<double>(bits >> 11) * 0x1p-53 - 0.5));
}

// Computes (|b - A z|_i + delta (|A| |z|)_i) / h_i for one row i. The largest such value is the
// misfit that the top of this file defines.
class RowMisfit {
 public:
  // The delta in the formula above. If changing each entry by this relative amount can make a block
  // singular, the block counts as singular to working precision.
  static constexpr double kDelta = 0x1p-51;

  SUNGPU_HOST_DEVICE explicit RowMisfit(double b) : residual_(b) {}

  SUNGPU_HOST_DEVICE void add_entry(double value, double z) {
    residual_.subtract(value, z);
    size_ += std::fabs(value * z);
  }

  // Returns the row's value of that formula, where `h` is h_i. NaN is returned as infinity.
  SUNGPU_HOST_DEVICE double relative_to(double h) const {
    const double misfit = (std::fabs(residual_.value()) + kDelta * size_) / h;
    return misfit < HUGE_VAL ? misfit : HUGE_VAL;
  }

 private:
  CompensatedSum residual_;
  double size_ = 0;
};

// The evidence that a block is regular, in bits: the binary logarithm of the product over trials
// that the top of this file describes.
class Evidence {
 public:
  // A singular block passes with a chance of at most 2^-40, which is 1e-12.
  static constexpr double kEnoughBits = 40;

  // This many trials are enough to pass a block whose typical misfit is 0.09, which corresponds to
  // a condition number of 1e14.
  static constexpr int kMostTrials = 24;

  // Adds the result of one trial. A misfit below 2^-40 is counted as 2^-40. That floor keeps the
  // proof valid for random draws that have only 53 bits. It also means that a block needs at least
  // two trials to pass.
  SUNGPU_HOST_DEVICE void add(double misfit) {
    constexpr double kCostOfTrial = 1.386;  // -log2(cos(3 pi / 8)), rounded up
    bits_ -= 0.75 * std::log2(std::fmax(misfit, 0x1p-40)) + kCostOfTrial;
  }

  SUNGPU_HOST_DEVICE bool proves_regular() const { return bits_ >= kEnoughBits; }

  // Whether the evidence has fallen so low (to -8 bits) that more trials would be wasted.
  SUNGPU_HOST_DEVICE bool is_hopeless() const { return !(bits_ > -8); }

 private:
  double bits_ = 0;
};

}  // namespace sungpu::pivoting
