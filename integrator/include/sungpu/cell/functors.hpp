// Turns the user's functions for one cell into the integrator's callbacks and launcher, on either
// back end. This is the inside of <sungpu/integrator.hpp>.
#pragma once

#include <memory>
#include <sungpu/cell/in_registers.hpp>
#include <sungpu/cell/launch.hpp>
#include <type_traits>

namespace sungpu::cell {

struct NoJacobian {};

// The Model of in_registers.hpp.
template <class Backend, int N, class Rates, class Jacobian>
struct Functors {
  static constexpr int kUnknowns = N;
  static constexpr bool kHasJacobian = !std::is_same_v<Jacobian, NoJacobian>;

  typename Backend::template Function<Rates> rates;
  typename Backend::template Function<Jacobian> jacobian;
};

// Evaluates a function of N unknowns for one item. A result that it does not set is zero.
template <int N, int Results, class Function>
SUNGPU_INLINE void evaluate_item(const Function& function, const SUNGpuWork& work, int item) {
  Fixed<double, N> state;
  Fixed<double, Results> results{};
  for (int i = 0; i < N; ++i) state[i] = SUNGpuWork_State(&work, item, i);
  function(SUNGpuWork_Cell(&work, item), SUNGpuWork_Time(&work, item), state.values,
           results.values);
  for (int k = 0; k < Results; ++k) SUNGpuWork_Set(&work, item, k, results[k]);
}

// Returns body(stages), where `stages` is a type that holds the method's number of stages.
template <class Body>
int with_stages(const Problem& problem, const Body& body) {
  switch (problem.tableau.stages) {
    case 0: return body(std::integral_constant<int, 0>());
    case 4: return body(std::integral_constant<int, 4>());
    case 6: return body(std::integral_constant<int, 6>());
    default: return body(std::integral_constant<int, Tableau::kMostStages>());
  }
}

struct OnCpu {
  static constexpr SUNMemoryType kMemory = SUNMEMTYPE_HOST;

  // The control logic needs NaN. A program that is compiled without it gets the library's copy.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  static constexpr bool kCompilesControl = false;
#else
  static constexpr bool kCompilesControl = true;
#endif

  template <class Callable>
  struct Function {
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
    SUNGPU_INLINE void operator()(long long cell, double t, const double* y, double* out) const {
      callable(static_cast<sunindextype>(cell), t, y, out);
    }

    Callable callable;
  };

  template <int N, int Results, class Callable>
  static int evaluate(const Function<Callable>& function, const SUNGpuWork& work) {
    for (int item = 0; item < SUNGpuWork_Items(&work); ++item) {
      evaluate_item<N, Results>(function, work, item);
    }
    return 0;
  }

  template <int Stages, class Model>
  [[gnu::flatten]] static int integrate(const Model& model, const Launch& launch,
                                        void* /*stream*/) {
    for (long long cell = launch.first; cell < launch.end; ++cell) {
      launch.ledger->totals += integrate_in_registers<Stages>(model, launch, cell);
    }
    return 0;
  }
};

#ifdef __CUDACC__

inline constexpr int kThreadsInBlock = 64;

template <int N, int Results, class Function>
__global__ void __launch_bounds__(kThreadsInBlock)
    evaluate_items(const __grid_constant__ Function function,
                   const __grid_constant__ SUNGpuWork work) {
  const int item = static_cast<int>(blockIdx.x * kThreadsInBlock + threadIdx.x);
  if (item < SUNGpuWork_Items(&work)) evaluate_item<N, Results>(function, work, item);
}

// Thread: one cell. The smallest models are held to 128 registers, which makes them a fifth faster.
template <int Stages, class Model>
__global__ void __launch_bounds__(kThreadsInBlock, Model::kUnknowns <= 3 ? 8 : 1)
    integrate_cells(const __grid_constant__ Model model, const __grid_constant__ Launch launch) {
  const long long cell = launch.first + (blockIdx.x * kThreadsInBlock + threadIdx.x);
  Tally<int> tally{};
  if (cell < launch.end) tally = integrate_in_registers<Stages>(model, launch, cell);
  hand_in(*launch.ledger, tally, cell < launch.end);
}

struct OnGpu {
  static constexpr SUNMemoryType kMemory = SUNMEMTYPE_DEVICE;
  static constexpr bool kCompilesControl = true;

  template <class Callable>
  struct Function {
    __device__ void operator()(long long cell, double t, const double* y, double* out) const {
      callable(static_cast<sunindextype>(cell), t, y, out);
    }

    Callable callable;
  };

  template <int N, int Results, class Callable>
  static int evaluate(const Function<Callable>& function, const SUNGpuWork& work) {
    return start(evaluate_items<N, Results, Function<Callable>>, SUNGpuWork_MaxItems(&work),
                 SUNGpuWork_Stream(&work), function, work);
  }

  template <int Stages, class Model>
  static int integrate(const Model& model, const Launch& launch, void* stream) {
    return start(integrate_cells<Stages, Model>, launch.end - launch.first, stream, model, launch);
  }

 private:
  // Unlike cudaGetLastError(), this does not return an error of the program's own earlier calls.
  template <class... Arguments>
  static int start(void (*kernel)(Arguments...), long long threads, void* stream,
                   const Arguments&... arguments) {
    void* pointers[] = {const_cast<Arguments*>(&arguments)...};
    const auto blocks = static_cast<unsigned>((threads - 1) / kThreadsInBlock + 1);
    return cudaLaunchKernel(kernel, blocks, kThreadsInBlock, pointers, 0,
                            static_cast<cudaStream_t>(stream));
  }
};

#endif

// What the callbacks of one integrator receive as their user data. Each member points to an object
// whose type only its own callback knows.
struct Closures {
  std::shared_ptr<const void> model, events;
};

template <class Backend, class Model>
struct CallbacksOf {
  static constexpr int kN = Model::kUnknowns;

  static int rates(const SUNGpuWork* work, void* closures) {
    return Backend::template evaluate<kN, kN>(model(closures).rates, *work);
  }
  static int jacobian(const SUNGpuWork* work, void* closures) {
    return Backend::template evaluate<kN, kN * kN>(model(closures).jacobian, *work);
  }
  static int launcher(const Launch* launch, void* stream, void* closures) {
    return with_stages(launch->problem, [&](auto stages) {
      return Backend::template integrate<decltype(stages)::value>(model(closures), *launch, stream);
    });
  }

 private:
  static const Model& model(void* closures) {
    return *static_cast<const Model*>(static_cast<const Closures*>(closures)->model.get());
  }
};

template <class Backend, int N, int Count, class Function>
int evaluate_events(const SUNGpuWork* work, void* closures) {
  const void* function = static_cast<const Closures*>(closures)->events.get();
  return Backend::template evaluate<N, Count>(*static_cast<const Function*>(function), *work);
}

}  // namespace sungpu::cell
