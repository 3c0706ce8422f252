// Brings the user's equations M y' = f into the form that the integrator works with.
//
// Each equation of that form is a combination of the user's. The combinations are chosen so that
// the rows of the mass matrix are either zero or independent, which separates the algebraic
// equations exactly: no small step can then lose them in the rounding of M. They are also ordered
// so that M - h J has an entry at every place of its diagonal, where the kernels take their pivots.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "jacobian/colouring.hpp"
#include "matrix/pattern.hpp"

namespace sungpu::integrator {

using SparseRow = std::map<int, double>;

// A sparse matrix in the arrays of cell::SparseRows.
struct PackedRows {
  PackedRows() = default;
  explicit PackedRows(const std::vector<SparseRow>& rows);

  std::vector<int> start, index;  // `start` is empty if there is no matrix
  std::vector<double> weight;
};

struct Equations {
  // `user_mass` is empty for the identity.
  Equations(const Pattern& user_pattern, const std::vector<SparseRow>& user_mass,
            bool by_differences);

  bool has_mass() const { return !mass.start.empty(); }

  PackedRows mass, combination;
  std::vector<bool> is_algebraic;     // for each equation
  std::vector<bool> has_derivative;   // for each unknown: whether its column of M is not zero
  std::vector<double> diagonal_mass;  // empty unless M is diagonal, and there is no combination
  std::vector<double> inverse_mass;   // of the user's diagonal, or 0 where that is zero

  // The pattern of M - h J, as sorted CSR with a whole diagonal, and the entries of M in its order.
  std::shared_ptr<const Pattern> pattern;
  std::vector<double> mass_by_entry;
  std::vector<int> column_start, row, entry;  // the same pattern by columns

  // Each entry of J as a combination of a callback's results. Its terms are the indices of the
  // user's stored values, or with differences the rows of the user's equations.
  PackedRows sources;

  // Only for differences: the colours, and the user's pattern without duplicates.
  Colouring colouring;
  PackedRows tested;
};

}  // namespace sungpu::integrator
