// Which entries of a matrix its triangles heed.
//
// A diagonal of a stencil holds zeros where the grid's lines end. Taken as entries, they would
// chain every row to the one before, and leave nothing to do in parallel. So in DIA an entry counts
// only once it has been seen with a value other than zero. In other formats all count.
#pragma once

#include <memory>

#include "iterative/triangular/backend.hpp"
#include "matrix/matrix.hpp"

namespace sungpu::triangular {

class LiveEntries {
 public:
  // Refuses a structure that is not suitable.
  LiveEntries(std::shared_ptr<Structure> structure, WhichTriangles triangles);

  Entries entries() const {
    return {structure_->pattern_view(), structure_->shape().blocks, live_.data()};
  }

  // Calls analyse() if these values bring entries to life, or if it threw when they last did.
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
