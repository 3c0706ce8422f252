#include "runtime/vector_data.hpp"

#include "runtime/error.hpp"
#include "runtime/portability.hpp"

namespace sungpu {
namespace {

bool is_composite(N_Vector vector) {
  if (vector->ops->nvgetvectorid == nullptr) return false;
  const N_Vector_ID id = N_VGetVectorID(vector);
  return id == SUNDIALS_NVEC_MANYVECTOR || id == SUNDIALS_NVEC_MPIMANYVECTOR ||
         id == SUNDIALS_NVEC_MPIPLUSX;
}

}  // namespace

VectorData locate(N_Vector vector, const char* name, std::int64_t length,
                  [[maybe_unused]] const Executor& executor, const char* lines) {
  const auto& ops = *non_null(non_null(vector, name)->ops, "the vector's table of operations");
  require(!is_composite(vector), name, " is a ManyVector or an MPIPlusX vector; ",
          "only vectors with one contiguous array are supported");
  require(ops.nvgetlength != nullptr, name, " does not implement N_VGetLength");
  const std::int64_t actual = N_VGetLength(vector);
  require(actual == length, name, " has length ", actual, ", but the matrix has ", length, " ",
          lines);

  double* device_pointer =
      ops.nvgetdevicearraypointer != nullptr ? N_VGetDeviceArrayPointer(vector) : nullptr;
  if (device_pointer != nullptr) {
    if constexpr (kHaveCuda) return cuda::classify(vector, device_pointer, name, executor);
    require(ops.nvgetarraypointer != nullptr && N_VGetArrayPointer(vector) == device_pointer, name,
            " is in device memory, and this library was built without CUDA");
  }
  double* host_pointer = ops.nvgetarraypointer != nullptr ? N_VGetArrayPointer(vector) : nullptr;
  require(host_pointer != nullptr, name, " has no array of values");
  return {host_pointer, false, std::nullopt};
}

double* VectorPort::enter(const VectorData& vector, Buffer<double>& staging, std::int64_t length) {
  if (vector.stream) executor_->order(*vector.stream, executor_->stream());
  if (!staged(vector)) return vector.values;
  if (staging.data() == nullptr) staging = Buffer<double>(executor_, length);
  return staging.data();
}

void VectorPort::leave(const VectorData& vector) {
  if (vector.stream) executor_->order(executor_->stream(), *vector.stream);
}

}  // namespace sungpu
