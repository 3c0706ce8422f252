#include "arena.hpp"

#include <sunmemory/sunmemory_cuda.h>

#include <new>

namespace migration {

// Each vector clones its memory helper and later destroys the clone. So that all vectors share this
// arena, cloning returns the helper itself and destroying does nothing.
Arena::Arena(SUNContext context)
    : source_(SUNMemoryHelper_Cuda(context)), helper_(SUNMemoryHelper_NewEmpty(context)) {
  if (source_ == nullptr || helper_ == nullptr) throw std::bad_alloc();
  helper_->content = this;
  helper_->ops->alloc = take;
  helper_->ops->dealloc = put_back;
  helper_->ops->copy = source_->ops->copy;
  helper_->ops->copyasync = source_->ops->copyasync;
  helper_->ops->clone = [](SUNMemoryHelper helper) { return helper; };
  helper_->ops->destroy = [](SUNMemoryHelper /*helper*/) { return 0; };
}

Arena::~Arena() {
  for (const Piece& piece : pieces_) SUNMemoryHelper_Dealloc(source_, piece.memory, nullptr);
  helper_->content = nullptr;
  helper_->ops->destroy = nullptr;
  SUNMemoryHelper_Destroy(helper_);
  SUNMemoryHelper_Destroy(source_);
}

int Arena::take(SUNMemoryHelper helper, SUNMemory* memory, std::size_t bytes, SUNMemoryType type,
                void* queue) {
  Arena& arena = *static_cast<Arena*>(helper->content);
  for (Piece& piece : arena.pieces_) {
    if (piece.in_use || piece.bytes != bytes || piece.memory->type != type) continue;
    piece.in_use = true;
    *memory = piece.memory;
    return 0;
  }
  const int code = SUNMemoryHelper_Alloc(arena.source_, memory, bytes, type, queue);
  if (code == 0) arena.pieces_.push_back({*memory, bytes, true});
  return code;
}

int Arena::put_back(SUNMemoryHelper helper, SUNMemory memory, void* queue) {
  Arena& arena = *static_cast<Arena*>(helper->content);
  for (Piece& piece : arena.pieces_) {
    if (piece.memory != memory) continue;
    piece.in_use = false;
    return 0;
  }
  // A SUNMemory that the arena did not allocate only wraps an array that is owned elsewhere, so
  // SUNDIALS' own helper frees the wrapper.
  return SUNMemoryHelper_Dealloc(arena.source_, memory, queue);
}

}  // namespace migration
