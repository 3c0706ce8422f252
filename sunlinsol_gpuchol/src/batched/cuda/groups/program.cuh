// Runs a program of pieces on a group of blocks in shared memory; see pieces.hpp.
//
// Thread block: one group. Thread t is the part of worker t / Blocks for block t % Blocks.
#pragma once

#include "batched/cuda/groups/pieces.hpp"
#include "batched/cuda/idioms.cuh"
#include "factors/cuda/reciprocal.cuh"

namespace sungpu::cuda::groups {

struct Program {
  int length;  // in stretches, without the spare ones
  const Stretch* stretches;
  const Piece* pieces;
};

// A table's element is fetched as whole words, so that it takes one load and few registers.
template <class Element, class Words>
__device__ Element from_words(const Words& words) {
  static_assert(sizeof(Element) == sizeof(Words));
  Element element;
  memcpy(&element, &words, sizeof element);
  return element;
}

// The two doubles of one block at a pair of places. Decoding lies between a barrier and the round's
// loads, so it is cut to three instructions: one XOR for both halves, and a dot product for each.
struct Operands {
  __device__ Operands(double* group, int block, Places places)
      : first(located(shared_address(group), places ^ block * 0x10001U, false)),
        second(located(shared_address(group), places ^ block * 0x10001U, true)) {}

  double &first, &second;
};

// A sum whose target lies in a vector adds its products in absolute value. For Cholesky, their
// second operands are never negative.
template <bool Cholesky>
__device__ void apply(const Piece& piece, double* group, int block, int place_of_vectors) {
  const int target_place = piece.target_and_scale & 0xffff;
  const int sign = target_place >= place_of_vectors ? INT_MIN : 0;
  const auto signed_as_wanted = [&](double value) {
    return __hiloint2double(__double2hiint(value) | sign, __double2loint(value));
  };
  const bool inverts = piece.target_and_scale >> 16 == target_place;
  const auto [target, own_scale] = Operands(group, block, piece.target_and_scale);
  double sum = target;
  if constexpr (Cholesky) {
    const double scale = own_scale;
#pragma unroll
    for (const Places product : piece.operands) {
      const auto [entry, other] = Operands(group, block, product);
      sum -= signed_as_wanted(entry) * other;
    }
    target = inverts ? rsqrt(sum) : sum * scale;
  } else {
    const auto [first_inverse, second_inverse] = Operands(group, block, piece.operands[2]);
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const auto [entry, other] = Operands(group, block, piece.operands[k]);
      sum -= signed_as_wanted(entry * (other * (k == 0 ? first_inverse : second_inverse)));
    }
    target = inverts ? reciprocal(sum) : sum;
  }
}

// Runs a program, after a barrier. A stretch's pieces are fetched while the one before it is
// applied, so that no round waits for memory.
template <int Blocks, bool Cholesky>
__device__ void run(const Program& program, double* group, int place_of_vectors) {
  struct Share {
    uint4 pieces[Stretch::kRounds];
    bool has_piece[Stretch::kRounds];
  };
  const int worker = threadIdx.x / Blocks;
  const auto share_of = [&](Stretch stretch) {
    Share share;
    const auto* piece =
        reinterpret_cast<const uint4*>(program.pieces) + stretch.first_piece + worker;
#pragma unroll
    for (int round = 0; round < Stretch::kRounds; ++round) {
      share.has_piece[round] = worker < stretch.pieces[round];
      if (share.has_piece[round]) share.pieces[round] = __ldg(piece);
      piece += stretch.pieces[round];
    }
    return share;
  };
  const auto stretch_at = [&](int k) {
    return from_words<Stretch>(__ldg(reinterpret_cast<const uint2*>(program.stretches) + k));
  };

  Share next = share_of(stretch_at(0));
  Stretch after_next = stretch_at(1);
  __syncthreads();
  for (int k = 0; k < program.length; ++k) {
    const Share share = next;
    next = share_of(after_next);
    after_next = stretch_at(k + 2);
#pragma unroll
    for (int round = 0; round < Stretch::kRounds; ++round) {
      if (share.has_piece[round]) {
        apply<Cholesky>(from_words<Piece>(share.pieces[round]), group, threadIdx.x % Blocks,
                        place_of_vectors);
      }
      __syncthreads();
    }
  }
}

}  // namespace sungpu::cuda::groups
