#include "direct/caller/failure_note.hpp"

#include <sundials/sundials_config.h>

#if SUNDIALS_VERSION_MAJOR >= 7
#include <sundials/priv/sundials_context_impl.h>
#include <sundials/priv/sundials_errors_impl.h>

#include <array>
#include <cstdio>
#include <mutex>

#include "core/error.hpp"
#include "matrix/vector_norms.hpp"

namespace sungpu {
namespace {

// The error handler that name_blocks_in_failures() installs. If this library has reported an error
// of its own after the last norm was computed, block_of_last_norm() returns kUnknown. The handler
// then leaves that error's message in place, because it is more specific.
void note_failure(int /*line*/, const char* function, const char* /*file*/, const char* message,
                  SUNErrCode /*code*/, void* /*data*/, SUNContext /*context*/) {
  const int block = block_of_last_norm();
  if (block == WorstBlock::kUnknown) return;
  std::array<char, 400> cause{};
  std::snprintf(cause.data(), cause.size(),
                "block %d was the worst in the last norm before this: %s", block,
                message != nullptr ? message : "a failure");
  report(function, cause.data(), Fault::external, kSolverCodes);
}

}  // namespace

// Our handler is moved to the bottom of the context's stack of error handlers. If it stayed on top,
// a program that pops its own handler would remove ours instead.
void name_blocks_in_failures(SUNContext context) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  SUNErrHandler* end = &context->err_handler;
  for (; *end != nullptr; end = &(*end)->previous) {
    if ((*end)->call == note_failure) return;
  }
  if (SUNContext_PushErrHandler(context, note_failure, nullptr) != 0) return;
  SUNErrHandler ours = context->err_handler;
  if (ours->previous == nullptr) return;
  context->err_handler = ours->previous;
  ours->previous = nullptr;
  *end = ours;
}

}  // namespace sungpu
#else
void sungpu::name_blocks_in_failures(SUNContext /*context*/) {}
#endif
