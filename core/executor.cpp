#include "core/executor.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "core/error.hpp"
#include "core/portability.hpp"

namespace sungpu {
namespace {

class HostExecutor final : public Executor {
 public:
  explicit HostExecutor(SUNMemoryHelper helper) : Executor(kHost, helper, nullptr) {}

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memmove(to, from, bytes);
  }
  void zero(void* data, std::size_t bytes) override { std::memset(data, 0, bytes); }
  void wait() override {}
  void order(void* /*first*/, void* /*then*/) override {}

 private:
  static constexpr std::align_val_t kCacheLine{64};

  Allocation try_allocate(std::size_t bytes) override {
    if (has_helper()) return allocate_from_helper(bytes);
    return {::operator new(bytes, kCacheLine, std::nothrow)};
  }

  void release_allocated(const Allocation& allocation) noexcept override {
    if (has_helper()) return release_to_helper(allocation);
    ::operator delete(allocation.data, kCacheLine);
  }
};

}  // namespace

void Executor::set_stream(void* stream) {
  if (!on_device()) return;
  order(stream_, stream);
  stream_ = stream;
}

Executor::Allocation Executor::allocate(std::size_t bytes) {
  // At least one double is allocated, even for an empty array, so that a null address always means
  // failure.
  const Allocation allocation = try_allocate(std::max(bytes, sizeof(double)));
  if (allocation.data == nullptr) {
    fail(Fault::no_memory, "cannot allocate ", bytes, " bytes of ", on_device() ? "device" : "host",
         " memory", has_helper() ? " from the memory helper" : "");
  }
  return allocation;
}

void Executor::release(const Allocation& allocation) noexcept {
  if (allocation.data != nullptr) release_allocated(allocation);
}

Executor::Allocation Executor::allocate_from_helper(std::size_t bytes) {
  SUNMemory memory = nullptr;
  const int code = SUNMemoryHelper_Alloc(helper_, &memory, bytes,
                                         on_device() ? SUNMEMTYPE_DEVICE : SUNMEMTYPE_HOST,
                                         on_device() ? &stream_ : nullptr);
  if (code != 0 || memory == nullptr) return {};
  return {memory->ptr, memory};
}

void Executor::release_to_helper(const Allocation& allocation) noexcept {
  SUNMemoryHelper_Dealloc(helper_, allocation.from_helper, on_device() ? &stream_ : nullptr);
}

std::shared_ptr<Executor> make_executor(SUNMemoryType memory, SUNMemoryHelper helper,
                                        [[maybe_unused]] void* stream) {
  if (memory == SUNMEMTYPE_HOST) return std::make_shared<HostExecutor>(helper);
  require(memory == SUNMEMTYPE_DEVICE, "the memory type must be SUNMEMTYPE_HOST or ",
          "SUNMEMTYPE_DEVICE; pinned and managed memory are not supported");
  if constexpr (kHaveCuda) return cuda::make_executor(helper, stream);
  fail(Fault::bad_argument, "SUNMEMTYPE_DEVICE needs CUDA, and this library was built without it");
}

std::shared_ptr<Executor> make_executor_like(const Executor& model) {
  if (model.on_device()) {
    if constexpr (kHaveCuda) return cuda::make_executor_like(model);
  }
  return std::make_shared<HostExecutor>(model.helper());
}

bool are_host_arrays(int memory_type, const Executor& executor) {
  const bool on_host = memory_type == SUNMEMTYPE_HOST || memory_type == SUNMEMTYPE_PINNED;
  require(on_host || memory_type == SUNMEMTYPE_DEVICE || memory_type == SUNMEMTYPE_UVM,
          "there is no memory type ", memory_type);
  require(executor.on_device() || memory_type != SUNMEMTYPE_DEVICE,
          "an integrator on the CPU cannot work on arrays in device memory");
  return on_host;
}

void require_usable_device() {
  if constexpr (kHaveCuda) return cuda::require_usable_device();
  fail(Fault::bad_argument, "this library was built without CUDA");
}

}  // namespace sungpu
