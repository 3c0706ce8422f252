// Holds an exception so that it can be thrown again later. This is needed where an exception must
// not propagate: through SUNDIALS, which is written in C, or out of an OpenMP region.
#pragma once

#include <atomic>
#include <exception>

namespace sungpu {

class HeldException {
 public:
  // Returns what the body returns, or `failure` if it throws. Several threads may call this at
  // once, and the first exception is the one that is held.
  template <class Body>
  int guard(int failure, const Body& body) noexcept {
    try {
      return body();
    } catch (...) {
      if (!is_held_.exchange(true)) exception_ = std::current_exception();
      return failure;
    }
  }

  bool is_held() const { return is_held_; }

  // Throws the exception, if there is one. No call of guard() may be under way.
  void rethrow() const {
    if (is_held_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> is_held_{false};
  std::exception_ptr exception_;
};

}  // namespace sungpu
