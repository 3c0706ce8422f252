// Evaluates the rates and the Jacobian of a Model (see model.hpp) on the CPU or on the GPU. Every
// array that is passed in must lie in the memory space that space() returns. On the GPU, each call
// queues its work on the CUDA stream that it is given. Several host threads may share one
// Chemistry.
#pragma once

#include <cstddef>
#include <memory>

#include "chemistry/model/cells.hpp"
#include "chemistry/model/evaluation.hpp"
#include "chemistry/model/model.hpp"
#include "core/memory_space.hpp"

namespace sungpu::kinetics {

class Chemistry {
 public:
  virtual ~Chemistry() = default;

  const Model& model() const { return model_; }
  MemorySpace space() const { return space_; }

  // Returns the tables in that memory space.
  virtual const ModelView& view() const = 0;

  // An item's result does not depend on the other items. `spill` must hold spill_size() doubles,
  // and no other call may use it at the same time. If it is null, the call allocates what it needs.
  virtual void evaluate(Quantity what, const ItemList& items, double* spill) const = 0;
  // Returns 0, unless the mechanism is too large for the GPU's shared memory.
  virtual std::size_t spill_size() const { return 0; }

  void rates(const Cells& cells, double* rates) const;
  void jacobian(const Cells& cells, double* values) const;
  // Writes each cell's Jacobian into a dense column-major block. Values outside the Jacobian's
  // sparsity pattern are not written, so the caller must have set them to zero.
  void dense_jacobian(const Cells& cells, double* blocks) const;

 protected:
  Chemistry(const Model& model, MemorySpace space) : model_(model), space_(space) {}

 private:
  const Model& model_;
  MemorySpace space_;
};

// Returns a Chemistry that works in the given memory space. It keeps a reference to `model`, so the
// model must outlive it.
std::unique_ptr<Chemistry> make_chemistry(const Model& model, MemorySpace space);

// `most_lanes` limits the width of the SIMD vectors, for tests.
std::unique_ptr<Chemistry> make_cpu_chemistry(const Model& model, int most_lanes = 8);
// This is defined only in a build with CUDA.
std::unique_ptr<Chemistry> make_cuda_chemistry(const Model& model);

}  // namespace sungpu::kinetics
