// A model that the package has compiled, as the integrator's callbacks and its launcher.
#pragma once

#include <sungpu/cell/launch.hpp>
#include <vector>

#include "core/buffer.hpp"
#include "native/support.hpp"

namespace sungpu::python {

// A compiled function, with the shape of its grid if it is a kernel. A kernel's results may be cut
// into slices, each of which has a row of thread blocks.
struct Function {
  Address entry = 0;
  unsigned threads = 0, items_of_block = 0, slices = 0;
};

// A model has either `integrate`, which takes whole cells, or those of the others that it needs.
// `prepare` turns each cell's parameters into its *constants*, which the other functions read.
struct Functions {
  Function integrate, prepare, rates, jacobian, by_parameters, couplings, events;
};

class Model {
 public:
  Model(const Place& place, const Functions& functions, int constants)
      : place_(place), functions_(functions), constants_of_cell_(constants) {}

  bool integrates_whole_cells() const { return functions_.integrate.entry != 0; }

  // Takes the inputs of a call: `count` parameters for each cell, and the tables of np.interp.
  void prepare(long long cells, const double* parameters, int count, bool on_host,
               const std::vector<double>& tables);

  template <Function Functions::*Which>
  static int callback(const SUNGpuWork* work, void* model) {
    const Model& self = *static_cast<const Model*>(model);
    self.evaluate(self.functions_.*Which, *work);
    return 0;
  }
  static int launcher(const cell::Launch* launch, void* stream, void* model);

 private:
  template <class... Arguments>
  void call(const Function& function, long long items, void* stream, Arguments... arguments) const;
  void evaluate(const Function& function, const SUNGpuWork& work) const;

  // Returns where the work finds a host array.
  const double* reachable(const double* host, std::size_t count, Buffer<double>& copy) const;
  void reserve(Buffer<double>& buffer, std::size_t count) const;

  const Place& place_;
  Functions functions_;
  int constants_of_cell_;
  const double *parameters_ = nullptr, *tables_ = nullptr;
  Buffer<double> parameters_copy_, tables_copy_, constants_;
};

}  // namespace sungpu::python
