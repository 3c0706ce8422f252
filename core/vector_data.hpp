// Access to the data of an N_Vector, in host or device memory.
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
  std::optional<void*> stream;  // the vector's own stream, if it is known
};

// Finds a vector's data. If the vector has a device array, the result is that array and not its
// host mirror. For an MPIPlusX vector, the result is this rank's part. The function throws if the
// data are not contiguous, if the executor cannot access them, or if their length is not `length`.
// `dimension` is "rows" or "columns", and tells the error message what `length` counts. Users may
// replace a vector's array at any time, so the result is valid for one operation only.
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

// Makes vectors available to an executor's kernels. The kernels wait for earlier work on each
// vector's own stream, and later work on that stream waits for the kernels. If the executor is on a
// device, host vectors are copied to and from device buffers, called *staging buffers*.
class VectorAccess {
 public:
  VectorAccess(std::shared_ptr<Executor> executor, std::int64_t length)
      : VectorAccess(std::move(executor), length, length) {}

  // This form is for a rectangular matrix: outputs have `rows` values, and inputs have `columns`.
  VectorAccess(std::shared_ptr<Executor> executor, std::int64_t rows, std::int64_t columns)
      : executor_(std::move(executor)), rows_(rows), columns_(columns) {}

  VectorData locate(N_Vector vector, const char* name) const {
    return sungpu::locate(vector, name, rows_, *executor_);
  }
  VectorData locate_input(N_Vector vector, const char* name) const {
    return sungpu::locate(vector, name, columns_, *executor_,
                          rows_ == columns_ ? "rows" : "columns");
  }

  // Locates `count` pairs of vectors. It refuses an output that shares its values with another
  // output or with an input. With `in_place`, an output may be the input of its own pair.
  std::vector<VectorPair> locate_pairs(int count, VectorArray inputs, VectorArray outputs,
                                       bool in_place) const;

  // Calls kernel(input), which must queue work that reads the vector and does not change it.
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

  // Like apply(), but with `reads_output` the kernel may read the output's old values.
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

  // Calls take(input, output, urgent) for each pair. `take` may put off the work, so as to do
  // several pairs in one pass, but when `urgent` is true it must queue the work for this pair and
  // all earlier pairs. `urgent` is true for the last pair. It is also true for a pair that uses the
  // staging buffers, because the next pair would overwrite them.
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

  // Makes the vector's own stream wait for all work that is queued on the executor so far.
  void leave(const VectorData& vector);
  double* enter(const VectorData& vector, Buffer<double>& staging, std::int64_t length);

  std::shared_ptr<Executor> executor_;
  std::int64_t rows_, columns_;
  Buffer<double> staged_input_, staged_output_;
};

namespace cuda {

// Finds out what kind of memory a vector's "device" pointer refers to. This is needed because, for
// some kinds of vector, N_VGetDeviceArrayPointer returns host memory.
VectorData classify(N_Vector vector, double* pointer, const char* name, const Executor& executor);

}  // namespace cuda
}  // namespace sungpu
