// Tracks the *live* entries of a matrix, which are those that triangular solves take into account.
//
// In DIA, a stencil's diagonals hold zeros at the edges of the grid. If those zeros counted as
// entries, every row would depend on the previous one, and nothing could run in parallel. A DIA
// entry therefore becomes live only once it has been seen with a value other than zero. In other
// formats, all entries are live.
#pragma once

#include <memory>

#include "iterative/triangular/backend.hpp"
#include "matrix/matrix.hpp"

namespace sungpu::triangular {

class LiveEntries {
 public:
  // Throws if the matrix is not square or is too large; see require_suitable().
  LiveEntries(std::shared_ptr<Structure> structure, WhichTriangles triangles);

  Entries entries() const {
    return {structure_->pattern_view(), structure_->shape().blocks, live_.data()};
  }

  // Calls analyse() if `a` has a nonzero value in a DIA entry that has always been zero so far,
  // because the solve then has a new dependency. If analyse() throws, the next call of follow()
  // calls it again.
  template <class Analyse>
  void follow(const MatrixView& a, const Analyse& analyse) {
    if (live_.data() == nullptr || !mark_new_entries(a)) return;
    analyse();
    found_new_.zero();
  }

  std::size_t bytes() const { return live_.bytes() + found_new_.bytes(); }

 private:
  bool mark_new_entries(const MatrixView& a);

  std::shared_ptr<Structure> structure_;
  WhichTriangles triangles_;
  Buffer<bool> live_;
  Buffer<int> found_new_;
};

}  // namespace sungpu::triangular
