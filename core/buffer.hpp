// Arrays that own their memory, which comes from an executor.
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

  // Allocates count * length uninitialised elements, and checks that the product does not overflow.
  Buffer(std::shared_ptr<Executor> executor, std::size_t count, std::size_t length = 1)
      : executor_(std::move(executor)) {
    constexpr std::size_t kMost = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T);
    if (length != 0 && count > kMost / length) {
      fail(Fault::no_memory, count, " x ", length, " values exceed the address space");
    }
    size_ = count * length;
    allocation_ = executor_->allocate(bytes());
  }

  // Wraps memory that someone else owns, and that outlives the buffer. The result has no executor,
  // so zero(), upload() and download() must not be called on it.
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
  ~Buffer() {
    if (executor_) executor_->release(allocation_);
  }

  T* data() const { return static_cast<T*>(allocation_.data); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void zero() { executor_->zero(data(), bytes()); }

  // upload() and download() wait for the stream, so the caller may reuse the host array on return.
  void upload(const T* host) { executor_->upload(data(), host, bytes()); }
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

// Returns an uninitialised array on the current GPU. Its allocation and its release are ordered
// with the other work on `stream`.
template <class T>
Buffer<T> device_buffer(std::size_t count, void* stream = nullptr) {
  return {make_executor(SUNMEMTYPE_DEVICE, nullptr, stream), count};
}

// Copies values to an executor's memory. The copy is complete on return, so any stream may read it.
template <class T>
Buffer<T> buffer_of(std::shared_ptr<Executor> executor, const std::vector<T>& values) {
  Buffer<T> buffer(std::move(executor), values.size());
  buffer.upload(values.data());
  return buffer;
}

// Does the same for the current GPU.
template <class T>
Buffer<T> to_device(const std::vector<T>& values) {
  return buffer_of(make_executor(SUNMEMTYPE_DEVICE, nullptr, nullptr), values);
}

// Gathers constant host arrays, so that one allocation and one copy can put them all in an
// executor's memory. To cache the arrays for later matrices or solvers, use Tables in
// core/tables.hpp.
class TableUpload {
 public:
  // Appends a copy of `table`, aligned for 16-byte loads. `destination` is the member of a view
  // struct that is to point to the table. It is not changed here: only its address is recorded, so
  // that pointing_into() knows which member to set.
  template <class T>
  void add(const T*& destination, const std::vector<T>& table) {
    const std::size_t offset = ceil_div(bytes_.size(), kAlignment) * kAlignment;
    const auto* first = reinterpret_cast<const std::byte*>(table.data());
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), first, first + table.size() * sizeof(T));
    bindings_.push_back({reinterpret_cast<std::byte*>(&destination), offset});
  }

  // Returns a copy of `view` in which each table's pointer is set. `base` is the address to which
  // the caller has copied data(). Every `destination` that was given to add() must be a member of
  // `view`.
  template <class View>
  View pointing_into(const std::byte* base, const View& view) const {
    View result = view;
    for (const auto& [pointer, offset] : bindings_) {
      const std::uintptr_t member =
          reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(&view);
      require(member < sizeof(View), "the pointer to a table is not a member of its view");
      const std::byte* table = base + offset;
      std::memcpy(reinterpret_cast<std::byte*>(&result) + member, &table, sizeof table);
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

  std::vector<std::byte> bytes_;
  std::vector<Binding> bindings_;
};

}  // namespace sungpu
