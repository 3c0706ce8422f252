// Evaluates the rates and the Jacobian of a Model (see model.hpp) on the CPU or on the GPU. Every
// array that is passed in must lie in the memory space that space() returns. On the GPU, each call
// queues its work on the CUDA stream that it is given. Several host threads may share one
// Chemistry.
#pragma once

#include <cstddef>
#include <memory>

#include "chemistry/model/cells.hpp"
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

  // The functions below serve the per-cell integrator (see callbacks.hpp). `spill` must hold
  // spill_size() doubles, and no other call may use it at the same time.
  virtual void item_rates(const WorkList& items, double* spill) const = 0;
  virtual void item_jacobian(const WorkList& items, double* spill) const = 0;
  // Sets each item's result to its temperature minus thresholds[cell].
  virtual void excess_temperature(const WorkList& items, const double* thresholds) const = 0;
  // Returns 0, unless the mechanism is too large for the GPU's shared memory.
  virtual std::size_t spill_size(Quantity what) const = 0;

 protected:
  Chemistry(const Model& model, sungpu::MemorySpace space) : model_(model), space_(space) {}

 private:
  const Model& model_;
  sungpu::MemorySpace space_;
};

// Does the work of Chemistry::excess_temperature() for one item.
SUNGPU_HOST_DEVICE inline void set_excess_temperature(const WorkList::Cell& item, const Sizes& size,
                                                      const double* thresholds) {
  item.set(0, item.state(size.species) - thresholds[item.index()]);
}

// Implements Chemistry by forwarding to `Backend`, which is the code for the CPU or for the GPU.
template <class Backend>
class ChemistryOn final : public Chemistry {
 public:
  ChemistryOn(const Model& tables, sungpu::MemorySpace where)
      : Chemistry(tables, where), backend_(tables) {}

  void rates(const Cells& cells, double* rates) const override {
    backend_.template evaluate<Quantity::rates>(BatchList(cells, n(), rates, n()));
  }
  void jacobian(const Cells& cells, double* values) const override {
    backend_.template evaluate<Quantity::jacobian>(
        BatchList(cells, n(), values, model().size.entries));
  }
  void dense_jacobian(const Cells& cells, double* blocks) const override {
    BatchList list(cells, n(), blocks, n() * n());
    list.position = backend_.view().dense_position;
    backend_.template evaluate<Quantity::jacobian>(list);
  }

  void observe(const IgnitionWatch& watch, void* cuda_stream) const override {
    Backend::observe(watch, cuda_stream);
  }
  void observe(const HardnessGauge& gauge, void* cuda_stream) const override {
    Backend::observe(gauge, cuda_stream);
  }

  void item_rates(const WorkList& items, double* spill) const override {
    backend_.template evaluate<Quantity::rates>(items, spill);
  }
  void item_jacobian(const WorkList& items, double* spill) const override {
    backend_.template evaluate<Quantity::jacobian>(items, spill);
  }
  void excess_temperature(const WorkList& items, const double* thresholds) const override {
    backend_.excess_temperature(items, thresholds);
  }
  std::size_t spill_size(Quantity what) const override { return backend_.spill_size(what); }

 private:
  int n() const { return model().size.unknowns(); }

  Backend backend_;
};

// Returns a Chemistry that works in the given memory space. It keeps a reference to `model`, so the
// model must outlive it.
std::unique_ptr<Chemistry> make_chemistry(const Model& model, sungpu::MemorySpace space);

// The second of these functions is defined only in a build with CUDA.
std::unique_ptr<Chemistry> make_cpu_chemistry(const Model& model);
std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model);

}  // namespace kinetics
