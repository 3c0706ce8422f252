// A model made ready to run in one place. Pointers are in that place's memory; on the GPU, work is
// queued on the stream that comes with them. Host threads may share it.
#pragma once

#include <memory>

#include "kinetics/model/hardness_gauge.hpp"
#include "kinetics/model/ignition_watch.hpp"
#include "kinetics/model/model.hpp"
#include "kinetics/model/reactor.hpp"
#include "support/place.hpp"

namespace kinetics {

class Chemistry {
 public:
  virtual ~Chemistry() = default;

  const Model& model() const { return model_; }
  support::Place place() const { return place_; }

  virtual void rates(const Cells& cells, double* rates) const = 0;
  virtual void jacobian(const Cells& cells, double* values) const = 0;
  // Into column-major blocks, whose entries outside the pattern are left alone.
  virtual void dense_jacobian(const Cells& cells, double* blocks) const = 0;
  virtual void observe(const IgnitionWatch& watch, void* cuda_stream) const = 0;
  virtual void observe(const HardnessGauge& gauge, void* cuda_stream) const = 0;

 protected:
  Chemistry(const Model& model, support::Place place) : model_(model), place_(place) {}

 private:
  const Model& model_;
  support::Place place_;
};

// The model must outlive the result.
std::unique_ptr<Chemistry> make_chemistry(const Model& model, support::Place place);

// Defined only in a build with CUDA vectors.
std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model);

}  // namespace kinetics
