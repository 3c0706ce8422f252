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
  LiveEntries(std::shared_ptr<Structure> structure, Sides sides);

  Entries entries() const {
    return {structure_->pattern_view(), structure_->shape().blocks, live_.data()};
  }

  // Calls analyse() if these values bring entries to life, or if it threw when they last did.
  template <class Analyse>
  void follow(const MatrixView& a, const Analyse& analyse) {
    if (live_.data() == nullptr || !has_news(a)) return;
    analyse();
    news_.zero();
  }

  std::size_t bytes() const { return live_.bytes() + news_.bytes(); }

 private:
  bool has_news(const MatrixView& a);

  std::shared_ptr<Structure> structure_;
  Sides sides_;
  Buffer<bool> live_;
  Buffer<int> news_;
};

}  // namespace sungpu::triangular
