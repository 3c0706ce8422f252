#include "batched/cuda/groups/pieces.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <utility>

namespace sungpu::cuda::groups {
namespace {

using symbolic::Product;
using symbolic::Sum;

// The workers of half a warp load at the same time, and two that need different elements of one
// bank take turns. This counts such meetings between a piece and the earlier ones of its half.
int conflicts(const std::vector<Product>& products, const Sum* first, const Sum* end, int banks) {
  int count = 0;
  for (const Sum* other = first; other != end; ++other) {
    for (std::size_t k = 0; k < products.size(); ++k) {
      for (const int side : {0, 1, 2}) {
        const int distance = products[k][side] - other->products[k][side];
        count += distance != 0 && distance % banks == 0 ? 1 : 0;
      }
    }
  }
  return count;
}

// Fills out each piece, and gives its products the order with the fewest conflicts.
void arrange(symbolic::Round& round, Layout layout, int products_of_piece) {
  const int half = kBanks / layout.blocks;
  for (std::size_t worker = 0; worker < round.size(); ++worker) {
    Sum& piece = round[worker];
    const auto cost = [&](const std::vector<Product>& products) {
      return conflicts(products, &piece - worker % half, &piece, half);
    };
    piece.products.resize(products_of_piece, {layout.zero(), layout.zero(), Sum::kOne});
    for (Product& product : piece.products)
      std::replace(product.begin(), product.end(), Sum::kOne, layout.one());
    std::sort(piece.products.begin(), piece.products.end());
    int least = cost(piece.products);
    for (auto trial = piece.products;
         least > 0 && std::next_permutation(trial.begin(), trial.end());) {
      if (const int own = cost(trial); own < least) {
        least = own;
        piece.products = trial;
      }
    }
  }
}

Piece encoded(const Sum& sum, Layout layout) {
  const auto places = [&](int first, int second) {
    return static_cast<Places>(layout.place(first)) | static_cast<Places>(layout.place(second))
                                                          << 16;
  };
  const int scale = sum.scale >= 0               ? sum.scale
                    : sum.scale == Sum::kInverse ? sum.target
                                                 : layout.one();
  Piece piece{places(sum.target, scale), {}};
  const std::vector<Product>& products = sum.products;
  for (std::size_t k = 0; k < products.size(); ++k) {
    piece.operands[k] = places(products[k][0], products[k][1]);
  }
  if (products.size() == 2) piece.operands[2] = places(products[0][2], products[1][2]);
  return piece;
}

}  // namespace

Encoded encode(const std::vector<symbolic::Round>& rounds, Layout layout, bool cholesky) {
  assert(layout.doubles() <= Piece::kMostDoubles);
  Encoded result;
  for (std::size_t r = 0; r < rounds.size(); ++r) {
    if (r % Stretch::kRounds == 0) {
      result.stretches.push_back({static_cast<int>(result.pieces.size()), {}});
    }
    symbolic::Round round = rounds[r];
    assert(round.size() <= UINT8_MAX);
    arrange(round, layout, Piece::products(cholesky));
    result.stretches.back().pieces[r % Stretch::kRounds] = static_cast<std::uint8_t>(round.size());
    for (const Sum& piece : round) result.pieces.push_back(encoded(piece, layout));
  }
  result.stretches.resize(result.stretches.size() + Encoded::kSpareStretches);
  return result;
}

}  // namespace sungpu::cuda::groups
