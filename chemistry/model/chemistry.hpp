// Evaluates a model on the CPU or on the GPU. All pointers refer to the chemistry's memory space.
// On the GPU, work is queued on the stream that is passed with them. Several host threads may share
// one Chemistry.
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
  // Writes the Jacobian into dense column-major blocks. Values outside the pattern are left as they
  // are.
  virtual void dense_jacobian(const Cells& cells, double* blocks) const = 0;
  virtual void observe(const IgnitionWatch& watch, void* cuda_stream) const = 0;
  virtual void observe(const HardnessGauge& gauge, void* cuda_stream) const = 0;

 protected:
  Chemistry(const Model& model, sungpu::MemorySpace space) : model_(model), space_(space) {}

 private:
  const Model& model_;
  sungpu::MemorySpace space_;
};

// Implements Chemistry with the two member templates, evaluate and observe, of a back end.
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

// The model must outlive the result.
std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space);

// This function is defined only in a build with CUDA.
std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model);

}  // namespace kinetics
