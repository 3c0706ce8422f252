// Reaching the data of an N_Vector, wherever it lives.
#pragma once

#include <sundials/sundials_nvector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/buffer.hpp"
#include "core/executor.hpp"

namespace sungpu {

struct VectorData {
  double* values = nullptr;
  bool on_device = false;
  std::optional<void*> stream;  // the vector's own, if it tells
};

// Finds the live copy of a vector: never the host mirror of device data. Refuses a vector of
// another length, one that is not contiguous, and one that the executor cannot reach. Users may
// swap a vector's array at any time, so the result holds for one operation. `length` counts the
// matrix's `lines`. An MPIPlusX vector stands for its local part.
VectorData locate(N_Vector vector, const char* name, std::int64_t length, const Executor& executor,
                  const char* dimension = "rows");

// A caller's array of vectors, with its name for messages.
struct VectorArray {
  const N_Vector* vectors;
  const char* name;
};

struct VectorPair {
  VectorData input, output;
};

// Lends vectors to an executor's kernels: in order with their own streams, and through device
// buffers if they are host vectors.
class VectorAccess {
 public:
  VectorAccess(std::shared_ptr<Executor> executor, std::int64_t length)
      : VectorAccess(std::move(executor), length, length) {}

  // For a rectangle, whose outputs have `rows` values and whose inputs have `columns`.
  VectorAccess(std::shared_ptr<Executor> executor, std::int64_t rows, std::int64_t columns)
      : executor_(std::move(executor)), rows_(rows), columns_(columns) {}

  VectorData locate(N_Vector vector, const char* name) const {
    return sungpu::locate(vector, name, rows_, *executor_);
  }
  VectorData locate_input(N_Vector vector, const char* name) const {
    return sungpu::locate(vector, name, columns_, *executor_,
                          rows_ == columns_ ? "rows" : "columns");
  }

  // Refuses an output that is another output, or an input other than its own; or even that, unless
  // the work may be in place.
  std::vector<VectorPair> locate_pairs(int count, VectorArray inputs, VectorArray outputs,
                                       bool in_place) const;

  // Calls kernel(input), which queues work that only reads.
  template <class Kernel>
  void read(const VectorData& input, const Kernel& kernel) {
    const double* from = enter(input, staged_input_, columns_);
    if (staged(input)) staged_input_.upload(input.values);
    kernel(from);
    leave(input);
  }

  // Calls kernel(input, output), which queues work that fills the output.
  template <class Kernel>
  void apply(const VectorData& input, const VectorData& output, const Kernel& kernel) {
    update(input, output, false, kernel);
  }

  // The same for work that may read the output first.
  template <class Kernel>
  void update(const VectorData& input, const VectorData& output, bool reads_output,
              const Kernel& kernel) {
    const double* from = enter(input, staged_input_, columns_);
    double* to = enter(output, staged_output_, rows_);
    if (staged(input)) staged_input_.upload(input.values);
    if (staged(output) && reads_output) staged_output_.upload(output.values);
    kernel(from, to);
    if (staged(output)) staged_output_.download(output.values);
    leave(input);
    leave(output);
  }

  // Calls take(input, output, urgent) for each pair. It may put off the work, to do several pairs
  // in
  // one pass, until one is urgent: the last, or one that needs the only staging buffers.
  template <class Take>
  void update_all(const std::vector<VectorPair>& pairs, bool reads_output, const Take& take) {
    for (const VectorPair& pair : pairs) {
      const bool urgent = staged(pair.input) || staged(pair.output) || &pair == &pairs.back();
      update(pair.input, pair.output, reads_output,
             [&](const double* from, double* to) { take(from, to, urgent); });
    }
    for (const VectorPair& pair : pairs) {
      leave(pair.input);
      leave(pair.output);
    }
  }

  std::size_t bytes() const { return staged_input_.bytes() + staged_output_.bytes(); }

 private:
  bool staged(const VectorData& vector) const {
    return executor_->on_device() && !vector.on_device;
  }

  // Makes the vector's own stream follow all work so far.
  void leave(const VectorData& vector);
  double* enter(const VectorData& vector, Buffer<double>& staging, std::int64_t length);

  std::shared_ptr<Executor> executor_;
  std::int64_t rows_, columns_;
  Buffer<double> staged_input_, staged_output_;
};

namespace cuda {

// Classifies what a vector offers as its device pointer; on some back ends it is host memory.
VectorData classify(N_Vector vector, double* pointer, const char* name, const Executor& executor);

}  // namespace cuda
}  // namespace sungpu
