// A system M y' = f(t, y), and the sparse matrices that describe it to the integrator.
#pragma once

#include <vector>

#include "integrator/harness/formula.hpp"

namespace tests {

using Values = std::vector<double>;

struct Csr {
  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind{};
  Values values{};  // empty in a pattern
};

Csr diagonal_matrix(const Values& diagonal);
Csr sparse_matrix(const std::vector<Values>& dense_rows);

struct Model {
  int n() const { return static_cast<int>(rates.size()); }
  bool has_mass_matrix() const { return mass.rowptr.size() > 1; }

  // Returns the places of the Jacobian's entries, in sorted rows.
  Csr pattern() const;

  // Returns the Jacobian's entries in any pattern. Duplicates get equal shares of their entry.
  Listing jacobian(const Csr& places) const;

  std::vector<Formula> rates;
  Csr mass{};
};

}  // namespace tests
