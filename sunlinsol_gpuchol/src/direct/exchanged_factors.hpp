// Factors for which the same fixed row exchanges are applied to every block, so that the fast
// kernels, which do not pivot, can compute them. They serve a batch whose blocks all need the same
// exchanges, such as a DAE with zeros on its diagonal.
#pragma once

#include <memory>

#include "factors/factors.hpp"
#include "pivoting/repair/host_pivoting.hpp"

namespace sungpu {

// Both kinds of factors below read only the stored values. If the pattern lacks a diagonal entry,
// the matrix's implicit value there must be zero.

// Returns factors that apply the same fixed row exchanges to every block. `sample` is one block
// that has been factored with pivoting, and its exchanges and order of pivots are reused for all.
std::unique_ptr<Factors> make_exchanged_factors(const repair::PivotedBlock& sample,
                                                const Structure& structure);

// Returns factors whose row exchanges are chosen from the pattern alone. They bring the block into
// a block triangular form with small diagonal blocks, which avoids most fill. It returns null if no
// such form is found. It also returns null if the block is small, or stores its whole diagonal.
std::unique_ptr<Factors> make_triangular_form_factors(const Structure& structure,
                                                      symbolic::Target target);

}  // namespace sungpu
