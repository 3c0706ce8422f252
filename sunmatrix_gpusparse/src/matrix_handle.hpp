// What SUNDIALS asks of the handle of any kind of matrix.
#pragma once

#include <sundials/sundials_matrix.h>

#include <memory>
#include <new>
#include <type_traits>

#include "core/error.hpp"

namespace sungpu {

// SetOperations fills the handle's table of operations.
template <void (*SetOperations)(SUNMatrix), class Content>
SUNMatrix handle_around(std::unique_ptr<Content> content, SUNContext context) {
  SUNMatrix A = SUNMatNewEmpty(context);
  if (A == nullptr) throw std::bad_alloc();
  SetOperations(A);
  A->content = content.release();
  return A;
}

// SUNMatClone writes to its result unchecked, so a clone that fails cannot be NULL. It is this
// object without content, which takes no allocation and on which every operation fails.
template <void (*SetOperations)(SUNMatrix)>
SUNMatrix failed_clone() noexcept {
  thread_local std::remove_pointer_t<SUNMatrix_Ops> operations{};
  thread_local std::remove_pointer_t<SUNMatrix> matrix{};
  matrix.ops = &operations;
  SetOperations(&matrix);
  return &matrix;
}

// Refuses a failed clone.
template <class Content>
Content& matrix_content(SUNMatrix handle, const char* name) {
  if (handle->content == nullptr) {
    fail(Fault::no_memory, name, " is a clone whose memory could not be allocated");
  }
  return *static_cast<Content*>(handle->content);
}

}  // namespace sungpu
