#include "core/vector_data.hpp"

#include <string>
#include <unordered_map>

#include "core/error.hpp"
#include "core/portability.hpp"
#include "core/ranks.hpp"

namespace sungpu {
namespace {

bool is_composite(N_Vector vector) {
  if (vector->ops->nvgetvectorid == nullptr) return false;
  const N_Vector_ID id = N_VGetVectorID(vector);
  return id == SUNDIALS_NVEC_MANYVECTOR || id == SUNDIALS_NVEC_MPIMANYVECTOR ||
         id == SUNDIALS_NVEC_MPIPLUSX;
}

// Whether the vector's array holds only this rank's part of a longer vector. In SUNDIALS' parallel,
// hypre and PETSc vectors, the first field of `content` is the local length, which is compared with
// the global length.
bool is_split_among_ranks(N_Vector vector) {
  const auto& ops = *vector->ops;
  const N_Vector_ID id =
      ops.nvgetvectorid != nullptr ? N_VGetVectorID(vector) : SUNDIALS_NVEC_CUSTOM;
  if (id == SUNDIALS_NVEC_PARALLEL || id == SUNDIALS_NVEC_PARHYP || id == SUNDIALS_NVEC_PETSC) {
    return *static_cast<const sunindextype*>(vector->content) != N_VGetLength(vector);
  }
#if SUNDIALS_VERSION_MAJOR >= 7
  if (ops.nvgetlocallength != nullptr) return N_VGetLocalLength(vector) != N_VGetLength(vector);
#endif
  return false;
}

}  // namespace

VectorData locate(N_Vector vector, const char* name, std::int64_t length,
                  [[maybe_unused]] const Executor& executor, const char* dimension) {
  const bool distributed = is_distributed(vector);
  vector = non_null(local_part(vector), name);
  const auto& ops = *non_null(vector->ops, "the vector's table of operations");
  require(!is_composite(vector), name, distributed ? " wraps" : " is", " a ManyVector; ",
          "only vectors with one contiguous array on each rank are supported");
  require(ops.nvgetlength != nullptr, name, " does not implement N_VGetLength");
  require(!is_split_among_ranks(vector), name, " is split among ranks, as by N_VNew_Parallel; ",
          "give each rank a serial or CUDA vector, and wrap that with N_VMake_MPIPlusX");
  const std::int64_t actual = N_VGetLength(vector);
  require(actual == length, name, distributed ? " has local length " : " has length ", actual,
          ", but the matrix has ", length, " ", dimension);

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

std::vector<VectorPair> VectorAccess::locate_pairs(int count, VectorArray inputs,
                                                   VectorArray outputs, bool in_place) const {
  require(count >= 0, "the count of vectors is ", count);
  const auto name = [](VectorArray array, int k) {
    return std::string(array.name) + "[" + std::to_string(k) + "]";
  };
  std::vector<VectorPair> pairs(count);
  std::unordered_map<const double*, int> written;
  for (int k = 0; k < count; ++k) {
    pairs[k] = {locate_input(non_null(inputs.vectors, inputs.name)[k], name(inputs, k).c_str()),
                locate(non_null(outputs.vectors, outputs.name)[k], name(outputs, k).c_str())};
    const auto [first, is_new] = written.emplace(pairs[k].output.values, k);
    if (is_new) continue;
    fail(Fault::bad_argument, name(outputs, first->second), " and ", name(outputs, k),
         " share their values");
  }
  for (int k = 0; k < count; ++k) {
    const auto found = written.find(pairs[k].input.values);
    if (found == written.end() || (in_place && found->second == k)) continue;
    fail(Fault::bad_argument, name(outputs, found->second), " would overwrite ", name(inputs, k));
  }
  return pairs;
}

double* VectorAccess::enter(const VectorData& vector, Buffer<double>& staging,
                            std::int64_t length) {
  if (vector.stream) executor_->order(*vector.stream, executor_->stream());
  if (!staged(vector)) return vector.values;
  if (staging.data() == nullptr) staging = Buffer<double>(executor_, length);
  return staging.data();
}

void VectorAccess::leave(const VectorData& vector) {
  if (vector.stream) executor_->order(executor_->stream(), *vector.stream);
}

}  // namespace sungpu
