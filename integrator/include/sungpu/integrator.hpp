/**
 * @file
 * The integrator of integrator.h for a model that is written as C++ functions for one cell.
 *
 * Link SunGpuSparse::integrator. Each function is a functor or lambda that can be called as
 * `f(sunindextype cell, double t, const double* y, double* results)`, and is copied. For the GPU it
 * must be a `__device__` function, and lambdas need nvcc's option `--extended-lambda`. On the CPU
 * it is called from several threads at once.
 */
#ifndef SUNGPU_INTEGRATOR_HPP
#define SUNGPU_INTEGRATOR_HPP

#include <sungpu/integrator.h>

#include <array>
#include <memory>
#include <sungpu/cell/functors.hpp>

/** The C++ interface. */
namespace sungpu {

/**
 * Owns an integrator for cells of N unknowns. Use it as CpuIntegrator or GpuIntegrator.
 *
 * It converts to a SUNGpuIntegrator, so the functions of integrator.h advance it and set it up. Of
 * those, SUNGpuIntegrator_SetUserData(), SUNGpuIntegrator_SetEvents() and SUNGpuIntegrator_Free()
 * are for this class alone. If the integrator cannot be created, the conversion gives NULL, and
 * SUNGpuSparse_LastError() names the cause.
 */
template <int N, class Backend>
class Integrator {
 public:
  /**
   * Up to this many unknowns, one thread integrates a whole cell in its registers, unless a mass
   * matrix, events or non-negativity are set.
   */
  static constexpr int kMostInRegisters = 12;

  /**
   * Takes the Jacobian from differences.
   * @param rates Sets all N derivatives.
   * @param sunctx The SUNDIALS context.
   */
  template <class Rates>
  Integrator(const Rates& rates, SUNContext sunctx) {
    create(cell::Functors<Backend, N, Rates, cell::NoJacobian>{{rates}, {}}, sunctx);
  }

  /**
   * Takes the Jacobian from a function.
   * @param rates Sets all N derivatives.
   * @param jacobian Sets `results[i * N + j]` to the derivative of rate i by unknown j. It may
   *   leave out those that are zero.
   * @param sunctx The SUNDIALS context.
   */
  template <class Rates, class Jacobian>
  Integrator(const Rates& rates, const Jacobian& jacobian, SUNContext sunctx) {
    static_assert(N <= 32,
                  "This Jacobian is dense. For more than 32 unknowns, leave it out, and the "
                  "integrator finds its pattern; or give a sparse one through the C interface.");
    create(cell::Functors<Backend, N, Rates, Jacobian>{{rates}, {jacobian}}, sunctx);
  }

  /** Returns the integrator for the functions of the C interface. */
  operator SUNGpuIntegrator() const { return handle_.get(); }  // NOLINT(*-explicit-*)

  /**
   * Acts like SUNGpuIntegrator_SetEvents(), and returns its code.
   * @param events The description of each event, such as `{{-1, SUNTRUE}}`.
   * @param functions Sets the function of each event.
   * @param records How many times of each event are recorded.
   */
  template <int Count, class Functions>
  int set_events(const SUNGpuEvent (&events)[Count],  // NOLINT(*-avoid-c-arrays): gives the count
                 const Functions& functions, int records = 1) {
    using Function = typename Backend::template Function<Functions>;
    const auto copy = std::make_shared<Function>(Function{functions});
    const int code = SUNGpuIntegrator_SetEvents(
        *this, Count, events, cell::evaluate_events<Backend, N, Count, Function>, records);
    if (code == 0) closures_->events = copy;
    return code;
  }

 private:
  struct Free {
    void operator()(SUNGpuIntegrator g) const { SUNGpuIntegrator_Free(&g); }
  };

  template <class Model>
  void create(const Model& model, SUNContext sunctx) {
    using Callbacks = cell::CallbacksOf<Backend, Model>;
    closures_->model = std::make_shared<Model>(model);
    if constexpr (Model::kHasJacobian) {
      std::array<sunindextype, N + 1> rowptr{};
      std::array<sunindextype, std::size_t{N} * N> colind{};
      for (int i = 0; i <= N; ++i) rowptr[i] = sunindextype{i} * N;
      for (int k = 0; k < N * N; ++k) colind[k] = k % N;
      handle_.reset(SUNGpuIntegrator_Create(N, rowptr.data(), colind.data(), Callbacks::rates,
                                            Callbacks::jacobian, closures_.get(), Backend::kMemory,
                                            sunctx));
    } else {
      handle_.reset(SUNGpuIntegrator_Create(N, nullptr, nullptr, Callbacks::rates, nullptr,
                                            closures_.get(), Backend::kMemory, sunctx));
    }
    if constexpr (N <= kMostInRegisters && Backend::kCompilesControl) {
      if (!handle_) return;
      const int code =
          SUNGpuIntegrator_SetLauncher(*this, Callbacks::launcher, sizeof(cell::Launch));
      if (code != 0) handle_.reset();
    }
  }

  std::unique_ptr<cell::Closures> closures_ = std::make_unique<cell::Closures>();
  std::unique_ptr<SUNGpuIntegrator_, Free> handle_;
};

/** An integrator that works on the CPU. */
template <int N>
using CpuIntegrator = Integrator<N, cell::OnCpu>;

#if defined(__CUDACC__) || defined(DOXYGEN)
/** An integrator that works on the current CUDA device. Only a CUDA compiler sees it. */
template <int N>
using GpuIntegrator = Integrator<N, cell::OnGpu>;
#endif

}  // namespace sungpu

#endif
