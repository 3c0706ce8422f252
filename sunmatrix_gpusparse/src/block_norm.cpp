// SUNDIALS' fused kernels insist on its own CUDA vector, so the norm replaces a vector's operations
// rather than wrapping it. Operations carry no state, so a registry maps each vector to its norm,
// and the vector's clone and destroy operations are replaced too, to keep the registry current.
#include "block_norm.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <type_traits>
#include <utility>

#include "block_norm_kernels.hpp"
#include "runtime/error.hpp"
#include "runtime/ranks.hpp"
#include "runtime/vector_data.hpp"

namespace sungpu {
namespace {

using Operations = std::remove_pointer_t<N_Vector_Ops>;

// The norm of one vector and its clones.
class BlockNorm {
 public:
  BlockNorm(BatchShape shape, std::shared_ptr<Executor> executor, bool on_device)
      : shape_(shape), executor_(std::move(executor)) {
    if (!on_device) return;
    room_ = Buffer<NormRoom>(executor_, 1);
    room_.zero();
  }

  WorstBlock find_worst(N_Vector x, N_Vector weights, N_Vector mask) {
    const BlockScore score = highest_score(x, weights, mask);
    return {score.block, std::sqrt(score.sum_of_squares / shape_.n)};
  }

 private:
  BlockScore highest_score(N_Vector x, N_Vector weights, N_Vector mask) {
    const std::lock_guard lock(mutex_);
    const WeightedVector vector{reach(x, "x"), reach(weights, "the weight vector"),
                                mask != nullptr ? reach(mask, "the mask") : nullptr};
    if (on_device()) {
      if constexpr (kHaveCuda) {
        return cuda::find_worst_block(*executor_, shape_, vector, room_.data());
      }
    }
    return cpu::find_worst_block(shape_, vector);
  }

  bool on_device() const { return room_.data() != nullptr; }

  const double* reach(N_Vector vector, const char* name) {
    const VectorData data = locate(vector, name, shape_.length(), *executor_);
    require(data.on_device == on_device(), name, " is not in the same memory as the norm's vector");
    if (data.stream) executor_->order(*data.stream, executor_->stream());
    return data.values;
  }

  BatchShape shape_;
  std::shared_ptr<Executor> executor_;
  Buffer<NormRoom> room_;
  std::mutex mutex_;  // SUNDIALS lets threads take norms of different clones at once
};

struct Registration {
  std::shared_ptr<const Operations> original;
  std::shared_ptr<BlockNorm> norm;
};

class Registry {
 public:
  // Never destroyed: users' vectors may outlive every static object.
  static Registry& instance() {
    static auto* registry = new Registry;
    return *registry;
  }

  void add(N_Vector vector, const Registration& registration) {
    const std::lock_guard lock(mutex_);
    by_kind_.try_emplace(kind_of(vector), registration.original);
    by_vector_[vector] = registration;
  }

  // A vector cloned behind our back (by N_VClone_Serial, say) has our operations but no
  // registration. It gets the original operations of its kind, and no norm.
  Registration find(N_Vector vector) const {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_vector_.find(vector); known != by_vector_.end()) return known->second;
    return {by_kind_.at(kind_of(vector)), nullptr};
  }

  void remove(N_Vector vector) {
    const std::lock_guard lock(mutex_);
    by_vector_.erase(vector);
  }

 private:
  using Kind = decltype(Operations::nvlinearsum);
  static Kind kind_of(N_Vector vector) { return vector->ops->nvlinearsum; }

  mutable std::mutex mutex_;
  std::map<N_Vector, Registration> by_vector_;
  std::map<Kind, std::shared_ptr<const Operations>> by_kind_;
};

// A norm has no error code. Integrators reject a step whose norm is infinite; some accept a NaN.
constexpr double kFailedNorm = std::numeric_limits<double>::infinity();

// MPI's maximum is not defined for a NaN, so ranks compare these. No finite norm, being a square
// root, comes near the largest double.
double ordered(double norm) {
  return std::isnan(norm) ? kFailedNorm : std::min(norm, std::numeric_limits<double>::max());
}

double worst_among_ranks(N_Vector x, double norm) {
  if (!is_distributed(x)) return norm;
  const double worst = largest_among_ranks(x, ordered(norm));
  if (worst == ordered(NAN)) return NAN;
  return worst == ordered(kFailedNorm) ? kFailedNorm : worst;
}

// `plain` takes the original norm. A rank that fails still joins the others' reduction.
template <class Plain>
double take_norm(const char* function, N_Vector x, N_Vector weights, N_Vector mask,
                 const Plain& plain) {
  bool is_plain = false;
  const double result = guarded_value(function, kFailedNorm, [&] {
    const auto [original, norm] = Registry::instance().find(x);
    is_plain = !norm;
    return is_plain ? plain(*original) : norm->find_worst(x, weights, mask).norm;
  });
  return is_plain ? result : worst_among_ranks(x, result);
}

sunrealtype rms_norm(N_Vector x, N_Vector weights) {
  return take_norm("N_VWrmsNorm", x, weights, nullptr,
                   [&](const Operations& original) { return original.nvwrmsnorm(x, weights); });
}

sunrealtype masked_rms_norm(N_Vector x, N_Vector weights, N_Vector mask) {
  return take_norm("N_VWrmsNormMask", x, weights, mask, [&](const Operations& original) {
    return original.nvwrmsnormmask(x, weights, mask);
  });
}

template <auto Operations::*Clone>
N_Vector clone(N_Vector model) {
  return guarded_value("N_VClone", N_Vector{}, [&] {
    const Registration registration = Registry::instance().find(model);
    const Operations& original = *registration.original;
    std::unique_ptr<std::remove_pointer_t<N_Vector>, decltype(original.nvdestroy)> copy(
        (original.*Clone)(model), original.nvdestroy);
    if (copy) Registry::instance().add(copy.get(), registration);
    return copy.release();
  });
}

void destroy(N_Vector vector) {
  guarded("N_VDestroy", kMatrixCodes, [&] {
    const Registration registration = Registry::instance().find(vector);
    Registry::instance().remove(vector);
    registration.original->nvdestroy(vector);
  });
}

bool has_our_operations(N_Vector vector) { return vector->ops->nvwrmsnorm == rms_norm; }

}  // namespace

void use_worst_block_norm(N_Vector vector, BatchShape shape,
                          const std::shared_ptr<Executor>& executor) {
  const bool on_device = locate(vector, "y", shape.length(), *executor).on_device;
  Operations& operations = *vector->ops;
  require(operations.nvclone != nullptr && operations.nvdestroy != nullptr,
          "y does not implement N_VClone and N_VDestroy");

  Registry& registry = Registry::instance();
  registry.add(vector, {has_our_operations(vector) ? registry.find(vector).original
                                                   : std::make_shared<Operations>(operations),
                        std::make_shared<BlockNorm>(shape, executor, on_device)});
  operations.nvclone = clone<&Operations::nvclone>;
  if (operations.nvcloneempty != nullptr) {
    operations.nvcloneempty = clone<&Operations::nvcloneempty>;
  }
  operations.nvdestroy = destroy;
  operations.nvwrmsnorm = rms_norm;
  operations.nvwrmsnormmask = masked_rms_norm;
  // Without these, SUNDIALS loops over the two above.
  operations.nvwrmsnormvectorarray = nullptr;
  operations.nvwrmsnormmaskvectorarray = nullptr;
}

WorstBlock worst_block(N_Vector x, N_Vector weights) {
  const auto norm =
      has_our_operations(non_null(x, "x")) ? Registry::instance().find(x).norm : nullptr;
  require(norm != nullptr, "x does not have the worst-block norm; pass it, or the vector that it ",
          "is cloned from, to SUNGpuSparse_UseWorstBlockNorm first");
  return norm->find_worst(x, weights, nullptr);
}

bool is_worst_among_ranks(N_Vector x, double norm) noexcept {
  return largest_among_ranks(x, ordered(norm)) == ordered(norm);
}

}  // namespace sungpu
