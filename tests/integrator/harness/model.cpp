#include "integrator/harness/model.hpp"

namespace tests {

Csr diagonal_matrix(const Values& diagonal) {
  Csr matrix;
  matrix.values = diagonal;
  for (sunindextype i = 0; i < static_cast<sunindextype>(diagonal.size()); ++i) {
    matrix.colind.push_back(i);
    matrix.rowptr.push_back(i + 1);
  }
  return matrix;
}

Csr sparse_matrix(const std::vector<Values>& dense_rows) {
  Csr matrix;
  for (const Values& row : dense_rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] == 0) continue;
      matrix.colind.push_back(static_cast<sunindextype>(j));
      matrix.values.push_back(row[j]);
    }
    matrix.rowptr.push_back(static_cast<sunindextype>(matrix.colind.size()));
  }
  return matrix;
}

Csr Model::pattern() const {
  Csr places;
  for (const Formula& rate : rates) {
    for (const auto& [column, derivative] : rate.derivatives()) places.colind.push_back(column);
    places.rowptr.push_back(static_cast<sunindextype>(places.colind.size()));
  }
  return places;
}

Listing Model::jacobian(const Csr& places) const {
  Listing entries;
  for (int i = 0; i < n(); ++i) {
    const std::vector<int> columns(places.colind.begin() + places.rowptr[i],
                                   places.colind.begin() + places.rowptr[i + 1]);
    std::vector<int> copies(n());
    for (const int j : columns) ++copies[j];
    for (const int j : columns) {
      const auto found = rates[i].derivatives().find(j);
      Code entry = found == rates[i].derivatives().end() ? Formula(0).code() : found->second;
      if (copies[j] > 1) {
        entry.push_back({Operation::constant, 0, 1.0 / copies[j]});
        entry.push_back({Operation::multiply, 0, 0});
      }
      entries.append(entry);
    }
  }
  return entries;
}

}  // namespace tests
