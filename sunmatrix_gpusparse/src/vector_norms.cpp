// SUNDIALS' fused kernels work only on its own CUDA vector, so we cannot wrap a vector to give it a
// norm. Instead, we replace function pointers in the vector's table of operations. A function
// pointer cannot carry data, so a registry maps each vector to its norm. The clone and destroy
// operations are replaced too, to keep the registry up to date.
#include "matrix/vector_norms.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <type_traits>
#include <utility>

#include "core/error.hpp"
#include "core/ranks.hpp"

namespace sungpu {
namespace {

using Operations = std::remove_pointer_t<N_Vector_Ops>;

// The operations that are replaced.
struct Replaced {
  decltype(Operations::nvclone) clone, clone_empty;
  decltype(Operations::nvdestroy) destroy;
  decltype(Operations::nvwrmsnorm) rms_norm;
  decltype(Operations::nvwrmsnormmask) masked_rms_norm;
};

struct Registration {
  Replaced original;
  VectorNorm norm;
};

class Registry {
 public:
  // The registry is never destroyed, because users' vectors may outlive every static object.
  static Registry& instance() {
    static auto* registry = new Registry;
    return *registry;
  }

  void add(N_Vector vector, const Registration& registration) {
    const std::lock_guard lock(mutex_);
    by_kind_.try_emplace(kind_of(vector), registration.original);
    by_vector_[{vector, kind_of(vector)}] = registration;
  }

  // A vector that was cloned without our clone operation (by N_VClone_Serial, say) has our
  // operations but no registration. For such a vector, find() returns the original operations of
  // the first registered vector of the same implementation, and an empty VectorNorm.
  Registration find(N_Vector vector) const {
    const std::lock_guard lock(mutex_);
    const auto known = by_vector_.find({vector, kind_of(vector)});
    if (known != by_vector_.end()) return known->second;
    return {by_kind_.at(kind_of(vector)), {}};
  }

  void remove(N_Vector vector) {
    const std::lock_guard lock(mutex_);
    by_vector_.erase({vector, kind_of(vector)});
  }

 private:
  // A vector that is freed without our destroy operation leaves a stale registration, and a vector
  // of another kind may reuse its address. The kind (serial, CUDA and so on) is therefore part of
  // the key. It is identified by the address of the vector's `nvgetlength` function.
  using Kind = std::uintptr_t;
  static Kind kind_of(N_Vector vector) { return reinterpret_cast<Kind>(vector->ops->nvgetlength); }

  mutable std::mutex mutex_;
  std::map<std::pair<N_Vector, Kind>, Registration> by_vector_;
  std::map<Kind, Replaced> by_kind_;
};

struct RecentNorms {
  N_Vector watched = nullptr;
  bool watched_was_taken = false;
  int block = WorstBlock::kUnknown;
  std::uint64_t errors_before = 0;
};
thread_local RecentNorms recent;

// The value that a norm returns when it fails, because N_VWrmsNorm has no error code. All
// integrators reject a time step whose error norm is infinite, whereas some accept a norm of NaN.
constexpr double kFailedNorm = std::numeric_limits<double>::infinity();

// Maps a norm to a value that ranks can compare, because MPI's maximum is undefined for NaN. NaN
// becomes infinity, and infinity becomes the largest double. A finite norm cannot be confused with
// the largest double, because a norm is the square root of a double.
double ordered(double norm) {
  return std::isnan(norm) ? kFailedNorm : std::min(norm, std::numeric_limits<double>::max());
}

double worst_among_ranks(N_Vector x, double norm) {
  if (!is_distributed(x)) return norm;
  const double worst = largest_among_ranks(x, ordered(norm));
  if (worst == ordered(NAN)) return NAN;
  return worst == ordered(kFailedNorm) ? kFailedNorm : worst;
}

// Returns the worst-block norm to use for x, or null if x should use its original RMS norm. A
// matrix's norm is not used for a batch of one block on one rank, because the two norms are then
// equal.
std::shared_ptr<BlockNorm> active_norm(N_Vector x, const VectorNorm& norm) {
  if (norm.kept) return norm.kept;
  std::shared_ptr<BlockNorm> lent = norm.lent.lock();
  const bool active = lent && lent->enabled && (lent->shape.blocks > 1 || is_distributed(x)) &&
                      N_VGetLength(local_part(x)) == lent->shape.length();
  return active ? lent : nullptr;
}

// Computes the worst-block norm of x. If x should use its original RMS norm instead, this calls
// `plain`. An MPI rank on which the search for the worst block fails still takes part in the
// reduction over the ranks, because the other ranks would otherwise hang.
template <class Plain>
double take_norm(const char* function, N_Vector x, N_Vector weights, N_Vector mask,
                 const Plain& plain) {
  recent.watched_was_taken |= x == recent.watched;
  recent.block = WorstBlock::kUnknown;
  std::shared_ptr<BlockNorm> norm;
  std::weak_ptr<BlockNorm> lent;
  const WorstBlock own =
      guarded_value(function, WorstBlock{WorstBlock::kUnknown, kFailedNorm}, [&] {
        const Registration registration = Registry::instance().find(x);
        norm = active_norm(x, registration.norm);
        lent = registration.norm.lent;
        return norm ? norm->find_worst(x, weights, mask)
                    : WorstBlock{WorstBlock::kUnknown, plain(registration.original)};
      });
  if (!norm) return own.norm;

  const double worst = worst_among_ranks(x, own.norm);
  if (ordered(worst) == ordered(own.norm)) recent.block = own.block;
  recent.errors_before = errors_reported();
  if (const auto of_matrix = lent.lock()) of_matrix->limiting_block = recent.block;
  return worst;
}

sunrealtype rms_norm(N_Vector x, N_Vector weights) {
  return take_norm("N_VWrmsNorm", x, weights, nullptr,
                   [&](const Replaced& original) { return original.rms_norm(x, weights); });
}

sunrealtype masked_rms_norm(N_Vector x, N_Vector weights, N_Vector mask) {
  return take_norm("N_VWrmsNormMask", x, weights, mask, [&](const Replaced& original) {
    return non_null(original.masked_rms_norm, "the vector's masked norm")(x, weights, mask);
  });
}

bool has_our_norm(N_Vector vector) { return vector->ops->nvwrmsnorm == rms_norm; }

void replace_operations(N_Vector vector);

// Clones a vector and registers the clone with the same norm. Some vectors, such as Kokkos', give a
// clone a fresh table of operations rather than a copy of the model's, so the clone's operations
// may have to be replaced too.
template <auto Replaced::*Clone>
N_Vector clone(N_Vector model) {
  return guarded_value("N_VClone", N_Vector{}, [&] {
    const Registration registration = Registry::instance().find(model);
    const Replaced& original = registration.original;
    std::unique_ptr<std::remove_pointer_t<N_Vector>, decltype(original.destroy)> copy(
        (original.*Clone)(model), original.destroy);
    if (!copy) return N_Vector{};
    Registry::instance().add(copy.get(), registration);
    if (has_our_norm(model) && !has_our_norm(copy.get())) replace_operations(copy.get());
    return copy.release();
  });
}

void destroy_vector(N_Vector vector) {
  guarded("N_VDestroy", kMatrixCodes, [&] {
    const Registration registration = Registry::instance().find(vector);
    Registry::instance().remove(vector);
    registration.original.destroy(vector);
  });
}

void replace_operations(N_Vector vector) {
  Operations& operations = *vector->ops;
  operations.nvclone = clone<&Replaced::clone>;
  if (operations.nvcloneempty != nullptr) operations.nvcloneempty = clone<&Replaced::clone_empty>;
  operations.nvdestroy = destroy_vector;
  operations.nvwrmsnorm = rms_norm;
  if (operations.nvwrmsnormmask != nullptr) operations.nvwrmsnormmask = masked_rms_norm;
}

// Returns the vector's original operations, even if some have already been replaced by ours.
Replaced original_operations(N_Vector vector) {
  const Operations& now = *vector->ops;
  const auto own = [&](auto present, auto ours, auto Replaced::*member) {
    return present == ours ? Registry::instance().find(vector).original.*member : present;
  };
  return {own(now.nvclone, &clone<&Replaced::clone>, &Replaced::clone),
          own(now.nvcloneempty, &clone<&Replaced::clone_empty>, &Replaced::clone_empty),
          own(now.nvdestroy, &destroy_vector, &Replaced::destroy), now.nvwrmsnorm,
          own(now.nvwrmsnormmask, &masked_rms_norm, &Replaced::masked_rms_norm)};
}

}  // namespace

bool can_take_norm(N_Vector vector) {
  const Operations& operations = *vector->ops;
  return operations.nvclone != nullptr && operations.nvdestroy != nullptr &&
         operations.nvwrmsnorm != nullptr && operations.nvgetlength != nullptr;
}

void give_norm(N_Vector vector, const VectorNorm& norm) {
  require(can_take_norm(vector),
          "the vector does not implement N_VClone, N_VDestroy and N_VWrmsNorm");
  Registry& registry = Registry::instance();
  Registration registration =
      has_our_norm(vector) ? registry.find(vector) : Registration{original_operations(vector), {}};
  if (norm.kept) registration.norm.kept = norm.kept;
  if (!norm.lent.expired()) registration.norm.lent = norm.lent;
  registry.add(vector, registration);
  if (!has_our_norm(vector)) replace_operations(vector);

  // The operations that compute norms for arrays of vectors are removed. SUNDIALS then calls the
  // single-vector norm, which is ours, for each vector of the array.
  Operations& operations = *vector->ops;
  if (operations.nvwrmsnormvectorarray != nullptr) operations.nvwrmsnormvectorarray = nullptr;
  if (operations.nvwrmsnormmaskvectorarray != nullptr) {
    operations.nvwrmsnormmaskvectorarray = nullptr;
  }
}

VectorNorm norm_of(N_Vector vector) {
  return has_our_norm(vector) ? Registry::instance().find(vector).norm : VectorNorm{};
}

double averaged_length(N_Vector vector) {
  const std::shared_ptr<BlockNorm> norm = active_norm(vector, norm_of(vector));
  return static_cast<double>(norm ? norm->shape.n : N_VGetLength(vector));
}

WorstBlock worst_block(N_Vector x, N_Vector weights) {
  const std::shared_ptr<BlockNorm> norm = norm_of(non_null(x, "x")).get();
  require(norm != nullptr, "x does not have the worst-block norm; clone it from the vector that ",
          "the solver was made with, or pass it to SUNGpuSparse_UseWorstBlockNorm");
  return norm->find_worst(x, weights, nullptr);
}

bool is_worst_among_ranks(N_Vector x, double norm) noexcept {
  return largest_among_ranks(x, ordered(norm)) == ordered(norm);
}

void watch_norms_of(N_Vector vector) noexcept {
  recent.watched = vector;
  recent.watched_was_taken = false;
}

bool has_taken_norm_of(N_Vector vector) noexcept {
  return vector == recent.watched && recent.watched_was_taken;
}

int block_of_last_norm() noexcept {
  return recent.errors_before == errors_reported() ? recent.block : WorstBlock::kUnknown;
}

}  // namespace sungpu
