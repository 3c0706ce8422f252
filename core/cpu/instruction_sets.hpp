// Runs a CPU kernel with vector instructions that are chosen at run time. Each instruction set gets
// its own compiled copy of the kernel, because its run() inlines everything that `body` calls.
#pragma once

#include <cfenv>
#include <type_traits>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

// AddressSanitizer takes minutes to instrument one flattened kernel, and checks its parts as well.
#ifdef __SANITIZE_ADDRESS__
#define SUNGPU_FLATTEN
#else
#define SUNGPU_FLATTEN gnu::flatten
#endif

namespace sungpu::cpu {

// Suspends floating-point traps for a scope. A singular block causes a division by zero, which must
// give a failed status rather than a signal, even if the program has enabled traps.
class NoTraps {
 public:
  NoTraps(const NoTraps&) = delete;
  NoTraps& operator=(const NoTraps&) = delete;

#ifdef __x86_64__
  // One register controls floats and doubles. <cfenv> would also save the x87 unit, which no kernel
  // uses, and that takes as long as a solve for a small block.
  NoTraps() { _mm_setcsr(saved_ | _MM_MASK_MASK); }
  ~NoTraps() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  NoTraps() { std::feholdexcept(&saved_); }
  ~NoTraps() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

struct Portable {
  static bool available() { return true; }

  template <class Body>
  [[SUNGPU_FLATTEN]] static void run(const Body& body) {
    const NoTraps no_traps;
    body();
  }
};

#ifdef __x86_64__
struct Avx2 {
  static bool available() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  }

  template <class Body>
  [[SUNGPU_FLATTEN, gnu::target("avx2,fma")]] static void run(const Body& body) {
    const NoTraps no_traps;
    body();
  }
};

struct Avx512 {
  static bool available() { return Avx2::available() && __builtin_cpu_supports("avx512f"); }

  template <class Body>
  [[SUNGPU_FLATTEN, gnu::target("avx512f,avx2,fma")]] static void run(const Body& body) {
    const NoTraps no_traps;
    body();
  }
};
#else
struct Avx2 : Portable {
  static bool available() { return false; }
};
using Avx512 = Avx2;
#endif

// Returns body(instruction set, width) for the processor's widest vectors. Both arguments stand for
// their types, and the second holds the number of doubles in a vector.
template <class Body>
auto with_widest_lanes(const Body& body) {
  if (Avx512::available()) return body(Avx512(), std::integral_constant<int, 8>());
  if (Avx2::available()) return body(Avx2(), std::integral_constant<int, 4>());
  return body(Portable(), std::integral_constant<int, 2>());
}

// Runs scalar code with AVX2 if the processor has it. Scalar code gains from the fused
// multiply-add, but would gain nothing more from AVX-512.
template <class Body>
void run_widest(const Body& body) {
  Avx2::available() ? Avx2::run(body) : Portable::run(body);
}

}  // namespace sungpu::cpu
