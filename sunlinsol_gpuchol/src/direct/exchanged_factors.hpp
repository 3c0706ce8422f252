// The fast kernels, on a plan that has the pivots of one sample block built in. It serves a batch
// whose blocks all need the same exchanges, such as a DAE with zeros on its diagonal.
#pragma once

#include <memory>

#include "factors/factors.hpp"
#include "pivoting/repair/host_pivoting.hpp"

namespace sungpu {

// Neither kind can see an implicit diagonal: the matrix must have none, or a zero one.

std::unique_ptr<Factors> make_exchanged_factors(const repair::PivotedBlock& sample,
                                                const Structure& structure);

// For a large block that is a triangle of small parts once its rows are reordered; null for any
// other. Its exchanges follow from the pattern alone, and without them it would fill in.
std::unique_ptr<Factors> make_triangular_form_factors(const Structure& structure,
                                                      symbolic::Target target);

}  // namespace sungpu
