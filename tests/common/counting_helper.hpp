// A SUNMemoryHelper with which tests can observe allocations.
#pragma once

#include <sundials/sundials_memory.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <type_traits>

#if SUPPORT_HAVE_DEVICE
#include <cuda_runtime_api.h>
#endif

namespace tests {

// Counts the memory that it hands out, and fills that memory with NaN. It refuses the request whose
// number is `refused_request`, and any request above 8 GiB.
class CountingHelper {
 public:
  explicit CountingHelper(SUNContext context) : helper_(SUNMemoryHelper_NewEmpty(context)) {
    helper_->content = this;
    helper_->ops->alloc = allocate;
    helper_->ops->dealloc = release;
  }
  CountingHelper(const CountingHelper&) = delete;
  CountingHelper& operator=(const CountingHelper&) = delete;
  ~CountingHelper() {
    helper_->content = nullptr;
    SUNMemoryHelper_Destroy(helper_);
  }

  SUNMemoryHelper get() const { return helper_; }

  int requests = 0;
  int live = 0;
  int refused_request = -1;
  std::size_t bytes = 0;
  std::size_t largest_request = 0;
  std::size_t live_bytes = 0, most_live_bytes = 0;

 private:
  static CountingHelper& self(SUNMemoryHelper helper) {
    return *static_cast<CountingHelper*>(helper->content);
  }

  static int allocate(SUNMemoryHelper helper, SUNMemory* memory, std::size_t size,
                      SUNMemoryType type, void* /*queue*/) {
    self(helper).largest_request = std::max(self(helper).largest_request, size);
    if (size > std::size_t{8} << 30) return -1;
    if (self(helper).requests++ == self(helper).refused_request) return -1;
    *memory = new std::remove_pointer_t<SUNMemory>{};
    (*memory)->type = type;
    if (type == SUNMEMTYPE_HOST) (*memory)->ptr = std::memset(::operator new(size), 0xff, size);
#if SUPPORT_HAVE_DEVICE
    if (type != SUNMEMTYPE_HOST) {
      void** data = &(*memory)->ptr;
      type == SUNMEMTYPE_UVM ? cudaMallocManaged(data, size) : cudaMalloc(data, size);
      cudaMemset(*data, 0xff, size);
      cudaStreamSynchronize(nullptr);  // the memory may be for a stream that does not wait for it
    }
#endif
    ++self(helper).live;
    self(helper).bytes += size;
    self(helper).sizes_[*memory] = size;
    self(helper).live_bytes += size;
    self(helper).most_live_bytes = std::max(self(helper).most_live_bytes, self(helper).live_bytes);
    return 0;
  }

  static int release(SUNMemoryHelper helper, SUNMemory memory, void* /*queue*/) {
    if (memory->type == SUNMEMTYPE_HOST) ::operator delete(memory->ptr);
#if SUPPORT_HAVE_DEVICE
    if (memory->type != SUNMEMTYPE_HOST) cudaFree(memory->ptr);
#endif
    self(helper).live_bytes -= self(helper).sizes_.extract(memory).mapped();
    delete memory;
    --self(helper).live;
    return 0;
  }

  SUNMemoryHelper helper_;
  std::map<SUNMemory, std::size_t> sizes_;
};

}  // namespace tests
