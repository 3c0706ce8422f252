// Owning arrays in an executor's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/executor.hpp"
#include "core/portability.hpp"

namespace sungpu {

template <class T>
class Buffer {
 public:
  Buffer() = default;

  // `count` runs of `length` elements each, uninitialised.
  Buffer(std::shared_ptr<Executor> executor, std::size_t count, std::size_t length = 1)
      : executor_(std::move(executor)) {
    constexpr std::size_t kMost = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T);
    if (length != 0 && count > kMost / length) {
      fail(Fault::no_memory, count, " x ", length, " values exceed the address space");
    }
    size_ = count * length;
    allocation_ = executor_->allocate(bytes());
  }

  // An array in memory that outlives the buffer. It has no executor, and so can only be pointed to.
  static Buffer borrowed(T* data, std::size_t size) {
    Buffer buffer;
    buffer.allocation_.data = data;
    buffer.size_ = size;
    return buffer;
  }

  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (executor_) executor_->release(allocation_);
  }

  T* data() const { return static_cast<T*>(allocation_.data); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void zero() { executor_->zero(data(), bytes()); }

  // Both wait for the stream, so that the host array is the caller's again on return.
  void upload(const T* host) {
    executor_->copy(data(), host, bytes());
    executor_->wait();
  }
  void download(T* host) const { executor_->download(host, data(), bytes()); }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(executor_, other.executor_);
    std::swap(allocation_, other.allocation_);
    std::swap(size_, other.size_);
  }

  std::shared_ptr<Executor> executor_;
  Executor::Allocation allocation_;
  std::size_t size_ = 0;
};

// An uninitialised array on the current GPU, which comes and goes in the order of this CUDA stream.
template <class T>
Buffer<T> device_buffer(std::size_t count, void* stream = nullptr) {
  return {make_executor(SUNMEMTYPE_DEVICE, nullptr, stream), count};
}

// A copy on the current GPU. It is complete on return, so any stream may read it.
template <class T>
Buffer<T> to_device(const std::vector<T>& values) {
  Buffer<T> buffer = device_buffer<T>(values.size());
  buffer.upload(values.data());
  return buffer;
}

// Gathers constant host arrays, so that they reach an executor in one allocation and one copy.
// Tables that later matrices or solvers could use again go through core/tables.hpp.
class TableUpload {
 public:
  // pointing_into() later points `destination` at the copy of `table`, which is aligned for 16-byte
  // loads.
  template <class T>
  void add(const T*& destination, const std::vector<T>& table) {
    const std::size_t offset = ceil_div(bytes_.size(), kAlignment) * kAlignment;
    const auto* first = reinterpret_cast<const std::byte*>(table.data());
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), first, first + table.size() * sizeof(T));
    bindings_.push_back({reinterpret_cast<std::byte*>(&destination), offset});
  }

  // For destinations that are all members of `view`: its like for a copy of data() at `base`.
  template <class View>
  View pointing_into(const std::byte* base, const View& view) const {
    View result = view;
    for (const auto& [pointer, offset] : bindings_) {
      const std::uintptr_t member =
          reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(&view);
      require(member < sizeof(View), "the pointer to a table is not a member of its view");
      point(reinterpret_cast<std::byte*>(&result) + member, base + offset);
    }
    return result;
  }

  const std::byte* data() const { return bytes_.data(); }
  std::size_t bytes() const { return bytes_.size(); }

 private:
  static constexpr std::size_t kAlignment = 16;

  struct Binding {
    std::byte* pointer;
    std::size_t offset;
  };

  static void point(std::byte* pointer, const std::byte* at) {
    std::memcpy(pointer, &at, sizeof at);
  }

  std::vector<std::byte> bytes_;
  std::vector<Binding> bindings_;
};

}  // namespace sungpu
