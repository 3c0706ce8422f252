// Evaluates the rates and the Jacobian of a Model (see model.hpp) on the CPU or on the GPU. Every
// array that is passed in must lie in the memory space that space() returns. On the GPU, each call
// queues its work on the CUDA stream that it is given. Several host threads may share one
// Chemistry.
#pragma once

#include <memory>

#include "chemistry/model/hardness_gauge.hpp"
#include "chemistry/model/ignition_watch.hpp"
#include "chemistry/model/model.hpp"
#include "chemistry/model/reactor.hpp"
#include "core/memory_space.hpp"

namespace kinetics {

class Chemistry {
 public:
  virtual ~Chemistry() = default;

  const Model& model() const { return model_; }
  sungpu::MemorySpace space() const { return space_; }

  virtual void rates(const Cells& cells, double* rates) const = 0;
  virtual void jacobian(const Cells& cells, double* values) const = 0;
  // Writes each cell's Jacobian into a dense column-major block. Values outside the Jacobian's
  // sparsity pattern are not written, so the caller must have set them to zero.
  virtual void dense_jacobian(const Cells& cells, double* blocks) const = 0;
  virtual void observe(const IgnitionWatch& watch, void* cuda_stream) const = 0;
  virtual void observe(const HardnessGauge& gauge, void* cuda_stream) const = 0;

 protected:
  Chemistry(const Model& model, sungpu::MemorySpace space) : model_(model), space_(space) {}

 private:
  const Model& model_;
  sungpu::MemorySpace space_;
};

// Implements Chemistry by forwarding to `Backend`, which is the code for the CPU or for the GPU.
// `Backend` must have the member templates evaluate() and observe().
template <class Backend>
class ChemistryOn final : public Chemistry {
 public:
  ChemistryOn(const Model& tables, sungpu::MemorySpace where)
      : Chemistry(tables, where), backend_(tables) {}

  void rates(const Cells& cells, double* rates) const override {
    backend_.template evaluate<Quantity::rates>(cells, {rates});
  }
  void jacobian(const Cells& cells, double* values) const override {
    backend_.template evaluate<Quantity::jacobian>(cells, {values});
  }
  void dense_jacobian(const Cells& cells, double* blocks) const override {
    backend_.template evaluate<Quantity::jacobian>(cells, {blocks, /*dense=*/true});
  }

  void observe(const IgnitionWatch& watch, void* cuda_stream) const override {
    Backend::observe(watch, cuda_stream);
  }
  void observe(const HardnessGauge& gauge, void* cuda_stream) const override {
    Backend::observe(gauge, cuda_stream);
  }

 private:
  Backend backend_;
};

// Returns a Chemistry that works in the given memory space. It keeps a reference to `model`, so the
// model must outlive it.
std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space);

// This function is defined only in a build with CUDA.
std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model);

}  // namespace kinetics
