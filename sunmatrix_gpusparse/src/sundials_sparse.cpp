// The library links only SUNDIALS' core, so this file uses the sparse matrix's public content and
// none of its functions.
#include "matrix/sundials_sparse.hpp"

#include <sunmatrix/sunmatrix_sparse.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <new>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace sungpu {
namespace {

using Sparse = std::remove_pointer_t<SUNMatrixContent_Sparse>;

Sparse& content_of(SUNMatrix sparse) {
  require(non_null(sparse, "S")->ops != nullptr && sparse->ops->getid != nullptr &&
              SUNMatGetID(sparse) == SUNMATRIX_SPARSE,
          "S is not a SUNSparseMatrix");
  return *static_cast<Sparse*>(non_null(sparse->content, "the content of S"));
}

Pattern pattern_of(const Sparse& s) {
  require(s.indexptrs[s.NP] <= s.NNZ, "the pointers of S end at ", s.indexptrs[s.NP],
          ", but it has room for ", s.NNZ, " values");
  return Pattern::from_compressed(
      {s.sparsetype == CSR_MAT ? Format::csr : Format::csc, s.M, s.N, s.indexptrs, s.indexvals});
}

void require_same_size(const Structure& structure, const Sparse& s) {
  const std::int64_t rows = structure.shape().length();
  const std::int64_t columns = std::int64_t{structure.shape().blocks} * structure.pattern().columns;
  require(s.M == rows && s.N == columns, "A is ", rows, " x ", columns, ", but S is ", s.M, " x ",
          s.N);
}

// Enlarges an array of a SUNSparseMatrix. It uses realloc(), because SUNDIALS allocates these
// arrays with malloc() and releases them with free().
template <class T>
void grow(T*& array, std::int64_t count) {
  void* grown = std::realloc(array, sizeof(T) * count);
  if (grown == nullptr) throw std::bad_alloc();
  array = static_cast<T*>(grown);
}

void reserve(Sparse& s, std::int64_t entries) {
  require(entries <= std::numeric_limits<sunindextype>::max(), "the ", entries,
          " entries of A do not fit this SUNDIALS' 32-bit sunindextype");
  if (entries <= s.NNZ) return;
  grow(s.data, entries);
  grow(s.indexvals, entries);
  s.NNZ = static_cast<sunindextype>(entries);
}

// Calls visit(row, column, block, entry) for each entry of each block. The calls come in sorted
// order: each row's entries by rising column, and each column's entries by rising row.
template <class Visit>
void for_each_entry(const MatrixView& a, BatchShape shape, const Visit& visit) {
  for (int block = 0; block < shape.blocks; ++block) {
    a.pattern.for_each_entry(a.implicit_diagonal != 0, [&](int i, int j, int entry) {
      visit(shape.at(block, i), shape.at(block, j), block, entry);
    });
  }
}

}  // namespace

Matrix from_sparse(SUNMatrix sparse, std::shared_ptr<Executor> executor) {
  const Sparse& s = content_of(sparse);
  Matrix a(std::make_shared<Structure>(pattern_of(s), 1, std::move(executor)));
  a.set_values(s.data);
  return a;
}

void copy_from_sparse(Matrix& a, SUNMatrix sparse) {
  const Sparse& s = content_of(sparse);
  require_same_size(*a.structure(), s);
  const BatchShape shape = a.structure()->shape();
  const PatternView target = a.structure()->pattern().host_view();
  const Pattern source = pattern_of(s);

  std::vector<double> values(std::size_t{1} * shape.blocks * target.slots);
  for (int k = 0; k < source.slots(); ++k) {
    const Unknown row = shape.unknown_at(source.slot_row[k]);
    const Unknown column = shape.unknown_at(source.slot_column[k]);
    const int entry = row.block == column.block ? target.find(row.i, column.i) : -1;
    require(entry >= 0 && target.stored(entry), "S stores entry (", source.slot_row[k], ", ",
            source.slot_column[k], "), which A's pattern lacks");
    values[std::size_t{1} * row.block * target.slots + target.first_slot(entry)] += s.data[k];
  }
  a.set_values(values.data());
}

void copy_to_sparse(const Matrix& a, SUNMatrix sparse) {
  Sparse& s = content_of(sparse);
  require_same_size(*a.structure(), s);
  const BatchShape shape = a.structure()->shape();
  const Pattern& pattern = a.structure()->pattern();
  std::vector<double> values(std::size_t{1} * shape.blocks * pattern.slots());
  a.get_values(values.data());
  const MatrixView host{pattern.host_view(), values.data(), a.view().implicit_diagonal};

  // A counting sort by row for CSR, and by column for CSC.
  const bool by_rows = s.sparsetype == CSR_MAT;
  std::vector<std::int64_t> next(std::size_t{1} + s.NP);
  for_each_entry(host, shape, [&](std::int64_t row, std::int64_t column, int, int) {
    ++next[1 + (by_rows ? row : column)];
  });
  std::partial_sum(next.begin(), next.end(), next.begin());
  reserve(s, next.back());
  std::copy(next.begin(), next.end(), s.indexptrs);
  for_each_entry(host, shape, [&](std::int64_t row, std::int64_t column, int block, int entry) {
    const std::int64_t k = next[by_rows ? row : column]++;
    s.indexvals[k] = static_cast<sunindextype>(by_rows ? column : row);
    s.data[k] = host.value(block, entry);
  });
}

}  // namespace sungpu
