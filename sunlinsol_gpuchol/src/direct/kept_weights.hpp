// The solver's own copy of the integrator's error weights, by which a matrix is scaled before it is
// factored in single precision.
//
// An integrator passes its weight vector just before a Solve. It may destroy that vector before the
// next Setup, as CVodeSensFree does. So the values are copied, and no pointer to the vector is
// kept.
#pragma once

#include <memory>
#include <utility>

#include "matrix/matrix.hpp"

namespace sungpu {

class KeptWeights {
 public:
  explicit KeptWeights(std::shared_ptr<Structure> structure)
      : structure_(std::move(structure)),
        values_(structure_->executor(), structure_->shape().length()) {}

  void copy(VectorAccess& vectors, N_Vector weights) {
    vectors.read(vectors.locate(weights, "the scaling vector"), [&](const double* from) {
      structure_->executor()->copy(values_.data(), from, values_.bytes());
    });
    present_ = true;
    wanted_ = false;
  }

  // Returns the weights for a Setup, or null if there are none. If `weights` is given, it is copied
  // first. Otherwise the Setup gets the old copy, and the next call of offer() refreshes that copy
  // for the following Setup.
  const double* for_setup(VectorAccess& vectors, N_Vector weights) {
    wanted_ = true;
    if (weights != nullptr) copy(vectors, weights);
    return present_ ? values_.data() : nullptr;
  }

  // Copies a Solve's weights if the last Setup had to use an old copy or none. That happens at most
  // once between two Setups. Nothing is copied while a CUDA graph is being captured, because the
  // graph would repeat the copy in every replay.
  void offer(VectorAccess& vectors, N_Vector weights) {
    if (wanted_ && !structure_->executor()->capturing()) copy(vectors, weights);
  }

  void forget() { present_ = false; }
  std::size_t bytes() const { return values_.bytes(); }

 private:
  std::shared_ptr<Structure> structure_;
  Buffer<double> values_;
  bool present_ = false, wanted_ = false;
};

}  // namespace sungpu
