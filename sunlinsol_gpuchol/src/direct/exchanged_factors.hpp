// Factors that run the fast kernels on a plan with row exchanges built in. They serve a batch whose
// blocks all need the same exchanges, such as a DAE with zeros on its diagonal.
#pragma once

#include <memory>

#include "factors/factors.hpp"
#include "pivoting/repair/host_pivoting.hpp"

namespace sungpu {

// Both kinds of factors below read only the stored values. If the pattern lacks a diagonal entry,
// the matrix's implicit value there must be zero.

// Takes the exchanges from the pivots of one sample block.
std::unique_ptr<Factors> make_exchanged_factors(const repair::PivotedBlock& sample,
                                                const Structure& structure);

// Takes the exchanges from the pattern alone. That suits a large block whose rows can be reordered
// into a block triangular form with small components, and which would otherwise fill in. For any
// other block it returns null.
std::unique_ptr<Factors> make_triangular_form_factors(const Structure& structure,
                                                      symbolic::Target target);

}  // namespace sungpu
