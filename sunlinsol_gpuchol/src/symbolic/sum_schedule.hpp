// Schedules sums of products for a team of workers that share one array.
//
// Each element is formed as (element - the sum of some products of other elements) times a scale. A
// sum is cut into *pieces* of a few products, which gather their operands and so store only once.
// A *round* is a set of pieces that the workers can apply at the same time.
#pragma once

#include <array>
#include <vector>

namespace sungpu::symbolic {

// The elements that are multiplied. Sum::kOne may stand for some of them.
using Product = std::array<int, 3>;

struct Sum {
  // These stand for an element in `scale`. kInverse replaces the result by its inverse, or by the
  // inverse of its root if the kernel works with roots. kUnfinished marks a piece that is not the
  // last of its sum, and so is not scaled.
  static constexpr int kOne = -1, kInverse = -2, kUnfinished = -3;

  int target, scale;
  std::vector<Product> products;
};

// A round's pieces have distinct targets. Their other elements are final before the round begins.
using Round = std::vector<Sum>;

// Returns rounds of up to `workers` pieces, each of up to `products` products. Each sum must have a
// target of its own, and may read only the targets of earlier sums, or elements that no sum
// changes.
std::vector<Round> schedule_sums(const std::vector<Sum>& sums, int elements, int workers,
                                 int products);

}  // namespace sungpu::symbolic
