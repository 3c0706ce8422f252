// The fast kernels, on a plan that has the pivots of one sample block built in. It serves a batch
// whose blocks all need the same exchanges, such as a DAE with zeros on its diagonal.
#pragma once

#include <memory>

#include "factors.hpp"
#include "repair/host_pivoting.hpp"

namespace sungpu::repair {

// They cannot see an implicit diagonal: the matrix must have none, or a zero one.
std::unique_ptr<Factors> make_exchanged_factors(const PivotedBlock& sample,
                                                const Structure& structure, const Backend& backend);

}  // namespace sungpu::repair
