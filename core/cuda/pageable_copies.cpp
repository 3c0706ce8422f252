#include "core/cuda/pageable_copies.hpp"

#include <algorithm>

#include "core/cpu/copy.hpp"

namespace sungpu::cuda {
namespace {

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "classify an array's memory");
  return attributes.type;
}

}  // namespace

bool PageableCopies::pays_for(std::size_t bytes) {
  return bytes >= kPiece / 2 && cpu::threads_for_copy(bytes) > 1;
}

bool PageableCopies::copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  const cudaMemoryType target = type_of(to), source = type_of(from);
  const bool uploads = source == cudaMemoryTypeUnregistered && target == cudaMemoryTypeDevice;
  const bool downloads = source == cudaMemoryTypeDevice && target == cudaMemoryTypeUnregistered;
  if (!uploads && !downloads) return false;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !has_buffers()) return false;

  // A host function on the stream may still be writing the source.
  if (uploads) check(cudaStreamSynchronize(stream), "finish the work on the stream");
  (this->*(uploads ? &PageableCopies::upload : &PageableCopies::download))(
      static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, stream);
  return true;
}

bool PageableCopies::has_buffers() {
  if (pinned_ != nullptr) return true;
  copied_ = {make_event(), make_event()};
  void* memory = nullptr;
  if (cudaHostAlloc(&memory, 2 * kPiece, cudaHostAllocDefault) != cudaSuccess) cudaGetLastError();
  pinned_ = static_cast<std::byte*>(memory);
  return pinned_ != nullptr;
}

void PageableCopies::upload(std::byte* to, const std::byte* from, std::size_t bytes,
                            cudaStream_t stream) const {
  for (std::size_t offset = 0; offset < bytes; offset += kPiece) {
    const std::size_t size = std::min(kPiece, bytes - offset);
    check(cudaEventSynchronize(event(offset)), "finish a copy");
    cpu::parallel_copy(buffer(offset), from + offset, size);
    check(cudaMemcpyAsync(to + offset, buffer(offset), size, cudaMemcpyDefault, stream), "copy");
    check(cudaEventRecord(event(offset), stream), "record an event");
  }
  check(cudaStreamSynchronize(stream), "finish a copy");
}

void PageableCopies::download(std::byte* to, const std::byte* from, std::size_t bytes,
                              cudaStream_t stream) const {
  const auto size_at = [bytes](std::size_t offset) { return std::min(kPiece, bytes - offset); };
  const auto request = [&](std::size_t offset) {
    check(
        cudaMemcpyAsync(buffer(offset), from + offset, size_at(offset), cudaMemcpyDefault, stream),
        "copy");
    check(cudaEventRecord(event(offset), stream), "record an event");
  };
  request(0);
  for (std::size_t offset = 0; offset < bytes; offset += kPiece) {
    if (offset + kPiece < bytes) request(offset + kPiece);
    check(cudaEventSynchronize(event(offset)), "finish a copy");
    cpu::parallel_copy(to + offset, buffer(offset), size_at(offset));
  }
}

}  // namespace sungpu::cuda
