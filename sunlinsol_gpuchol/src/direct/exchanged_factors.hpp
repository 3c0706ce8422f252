// Factors for which the same fixed row exchanges are applied to every block, so that the fast
// kernels, which do not pivot, can compute them. They serve a batch whose blocks all need the same
// exchanges, such as a DAE with zeros on its diagonal.
#pragma once

#include <memory>
#include <vector>

#include "factors/factors.hpp"

namespace sungpu {

// All kinds of factors below read only the stored values. If the pattern lacks a diagonal entry,
// the matrix's implicit value there must be zero.

// One block of a batch, from whose values the pivots of all blocks are chosen.
struct Sample {
  const Structure& structure;
  const MatrixView& a;
  int block;
  bool for_newton;
  symbolic::Target target;
};

// The ways to choose them, from the quickest to the surest.
enum class Pivots {
  // The rows stay, and each zero on the diagonal waits until elimination has filled it in.
  delayed,
  // A matching moves large entries to the diagonal, and the order is then chosen for little fill.
  matched,
  // The sample is factored with pivoting on the host, and its exchanges and order are reused.
  pivoted
};

// Returns null if that way does not apply to the sample, or finds it singular. The call blocks
// while the sample's values are downloaded.
std::unique_ptr<Factors> make_exchanged_factors(const Sample& sample, Pivots pivots);

// Returns for each unknown whether the sample is zero on its diagonal. It blocks likewise.
std::vector<bool> zeros_on_diagonal(const Sample& sample);

// Returns factors whose row exchanges are chosen from the pattern alone. They bring the block into
// a block triangular form with small diagonal blocks, which avoids most fill. It returns null if no
// such form is found. It also returns null if the block is small, or stores its whole diagonal.
std::unique_ptr<Factors> make_triangular_form_factors(const Structure& structure,
                                                      symbolic::Target target);

}  // namespace sungpu
