// Helpers for the SUNMatrix handles of the library's own matrix and of the matrices in compat/,
// which stand in for SUNDIALS' cuSPARSE and MAGMA matrices.
#pragma once

#include <sundials/sundials_matrix.h>

#include <memory>
#include <new>
#include <type_traits>

#include "core/error.hpp"

namespace sungpu {

// Returns a new handle that owns `content`. SetOperations fills its table of operations.
template <void (*SetOperations)(SUNMatrix), class Content>
SUNMatrix handle_around(std::unique_ptr<Content> content, SUNContext context) {
  SUNMatrix A = SUNMatNewEmpty(context);
  if (A == nullptr) throw std::bad_alloc();
  SetOperations(A);
  A->content = content.release();
  return A;
}

// Returns a placeholder for a clone operation to return when it has failed. The operation cannot
// return NULL, because SUNMatClone writes to the result without checking it. This placeholder needs
// no allocation and has no content, so every operation on it fails.
template <void (*SetOperations)(SUNMatrix)>
SUNMatrix failed_clone() noexcept {
  thread_local std::remove_pointer_t<SUNMatrix_Ops> operations{};
  thread_local std::remove_pointer_t<SUNMatrix> matrix{};
  matrix.ops = &operations;
  SetOperations(&matrix);
  return &matrix;
}

// Returns a handle's content, and throws if the handle is the placeholder from failed_clone().
template <class Content>
Content& matrix_content(SUNMatrix handle, const char* name) {
  if (handle->content == nullptr) {
    fail(Fault::no_memory, name, " is a clone whose memory could not be allocated");
  }
  return *static_cast<Content*>(handle->content);
}

}  // namespace sungpu
