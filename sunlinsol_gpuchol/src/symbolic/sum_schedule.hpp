// Schedules sums of products for a team of workers that share one array.
//
// Each element is formed as (element - the sum of some products of other elements) times a scale. A
// sum is cut into *pieces* of a few products, which gather their operands and so store only once.
// A *round* is a set of pieces that the workers can apply at the same time.
#pragma once

#include <array>
#include <vector>

namespace sungpu::symbolic {

// The two elements that are multiplied.
using Product = std::array<int, 2>;

struct Sum {
  // These stand for an element in `scale`. The second replaces the result by 1 / sqrt(result).
  static constexpr int kUnscaled = -1, kInverseRoot = -2;

  int target, scale;
  std::vector<Product> products;
};

// A piece is a Sum of at most this many products. Only the last piece of a sum has its scale.
inline constexpr int kProductsOfPiece = 3;

// A round's pieces have distinct targets. Their other elements are final before the round begins.
using Round = std::vector<Sum>;

// Returns rounds of up to `workers` pieces. Each sum must have a target of its own, and may read
// only the targets of earlier sums, or elements that no sum changes. None may be kUnscaled.
std::vector<Round> schedule_sums(const std::vector<Sum>& sums, int elements, int workers);

}  // namespace sungpu::symbolic
