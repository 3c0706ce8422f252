// The solver's own copy of the weights that scale single-precision factors.
//
// Integrators hand theirs over just before a Solve, and may destroy them before the next Setup, as
// CVodeSensFree does. So no pointer to a caller's vector outlives the call that reads it.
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

  // Returns the weights for a Setup, or null if there are none. If `weights` is null, the Setup
  // uses the old copy, and the next weights that a Solve offers are copied.
  const double* for_setup(VectorAccess& vectors, N_Vector weights) {
    wanted_ = true;
    if (weights != nullptr) copy(vectors, weights);
    return present_ ? values_.data() : nullptr;
  }

  // Takes a Solve's weights if newer ones are wanted, which happens at most once between two
  // Setups. Nothing is copied under capture, because the graph would repeat the copy in every
  // replay.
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
