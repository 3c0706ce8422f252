#include "support/vector_fusion.hpp"

#include <cuda_pipeline_primitives.h>
#include <nvector/nvector_cuda.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

namespace support {
namespace {

constexpr int kThreads = 256;

// The limits of one kernel launch. They are chosen for CVODE, which has 16 vectors. At BDF order 5
// it issues at most 25 operations before it needs a result.
constexpr int kMostVectors = 16;
constexpr int kMostOperations = 32;

enum class Formula : std::uint8_t { sum, scale, constant, shift, product, quotient, abs, inverse };

// One queued operation, z = formula(a, x, b, y). `a` and `b` are scalars, and `x`, `y` and `z` are
// indices into Program::vector.
struct Operation {
  double a, b;
  Formula formula;
  std::uint8_t x, y, z;

  __device__ double operator()(double u, double v) const {
    if (formula == Formula::sum) return a * u + b * v;
    if (formula == Formula::scale) return a * u;
    if (formula == Formula::constant) return a;
    if (formula == Formula::shift) return u + b;
    if (formula == Formula::product) return u * v;
    if (formula == Formula::abs) return fabs(u);
    return formula == Formula::quotient ? u / v : 1 / u;
  }
};

struct Program {
  int vectors = 0, operations = 0;
  // Bit masks over the indices of `vector`. Bit v of `inputs` is set if vector v is read before it
  // is written, so the kernel must load it. Bit v of `outputs` is set if vector v is written, so
  // the kernel must store it.
  unsigned inputs = 0, outputs = 0;
  double* vector[kMostVectors];
  Operation operation[kMostOperations];
};

// Performs the queued operations in order.
// Thread: handles element i of every vector. It keeps those values in its own column of shared
//         memory, because registers cannot be indexed at run time. Threads share no data.
__global__ void __launch_bounds__(kThreads)
    run_program(const __grid_constant__ Program program, std::int64_t length) {
  extern __shared__ double columns[];
  const std::int64_t i = std::int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i >= length) return;
  const auto element = [&](int v) -> double& { return columns[v * kThreads + threadIdx.x]; };

  for (unsigned rest = program.inputs; rest != 0; rest &= rest - 1) {
    const int v = __ffs(rest) - 1;
    __pipeline_memcpy_async(&element(v), program.vector[v] + i, sizeof(double));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  for (int k = 0; k < program.operations; ++k) {
    const Operation& operation = program.operation[k];
    element(operation.z) = operation(element(operation.x), element(operation.y));
  }
  for (unsigned rest = program.outputs; rest != 0; rest &= rest - 1) {
    const int v = __ffs(rest) - 1;
    program.vector[v][i] = element(v);
  }
}

// Holds the operations on a vector and its clones that have not been launched yet.
class Backlog {
 public:
  Backlog(std::int64_t length, cudaStream_t stream) : length_(length), stream_(stream) {}

  // Queues the operation z = formula(a, x, b, y). `x` or `y` is null if the formula does not use
  // it.
  void note(Formula formula, double a, N_Vector x, double b, N_Vector y, N_Vector z) {
    if (program_.operations == kMostOperations || program_.vectors + 3 > kMostVectors) launch();
    const std::uint8_t result = number_of(z);
    program_.operation[program_.operations++] = {
        a, b, formula, x != nullptr ? read(x) : result, y != nullptr ? read(y) : result, result};
    program_.outputs |= 1U << result;
  }

  // Launches the queued operations. The launch is not checked, because an N_Vector operation cannot
  // return an error. As with SUNDIALS' own operations, the next checked CUDA call reports a
  // failure.
  void launch() {
    if (program_.operations == 0) return;
    run_program<<<(length_ - 1) / kThreads + 1, kThreads,
                  sizeof(double) * kThreads * program_.vectors, stream_>>>(program_, length_);
    program_ = {};
  }

 private:
  std::uint8_t number_of(N_Vector vector) {
    double* const data = N_VGetDeviceArrayPointer_Cuda(vector);
    const int v =
        std::find(program_.vector, program_.vector + program_.vectors, data) - program_.vector;
    if (v == program_.vectors) program_.vector[program_.vectors++] = data;
    return v;
  }

  std::uint8_t read(N_Vector vector) {
    const std::uint8_t v = number_of(vector);
    program_.inputs |= (1U << v) & ~program_.outputs;
    return v;
  }

  std::int64_t length_;
  cudaStream_t stream_;
  Program program_{};
};

// A kernel launch policy that also holds the Backlog of queued operations. A vector has no field
// for user data, but its clones copy its policy, so they all find the same Backlog here.
struct FusingPolicy final : SUNCudaThreadDirectExecPolicy {
  FusingPolicy(std::int64_t length, cudaStream_t stream)
      : SUNCudaThreadDirectExecPolicy(kThreads, stream),
        backlog(std::make_shared<Backlog>(length, stream)) {}

  SUNCudaExecPolicy* clone() const override { return new FusingPolicy(*this); }

  std::shared_ptr<Backlog> backlog;
};

SUNCudaExecPolicy*& policy_of(N_Vector vector) {
  return static_cast<N_VectorContent_Cuda>(vector->content)->stream_exec_policy;
}

Backlog& backlog_of(N_Vector vector) {
  return *static_cast<FusingPolicy*>(policy_of(vector))->backlog;
}

void note(Formula formula, double a, N_Vector x, double b, N_Vector y, N_Vector z) {
  backlog_of(z).note(formula, a, x, b, y, z);
}

template <Formula F>
void unary(N_Vector x, N_Vector z) {
  note(F, 0, x, 0, nullptr, z);
}

template <Formula F>
void binary(N_Vector x, N_Vector y, N_Vector z) {
  note(F, 0, x, 0, y, z);
}

// Launches the queued operations, and then calls `Original`, which is one of SUNDIALS' own vector
// functions.
template <auto Original, class... Others>
auto after_backlog(N_Vector x, Others... others) {
  backlog_of(x).launch();
  return Original(x, others...);
}

}  // namespace

void fuse_operations(N_Vector vector) {
  SUNCudaExecPolicy*& policy = policy_of(vector);
  delete std::exchange(policy, new FusingPolicy(N_VGetLength(vector), *policy->stream()));

  // Every vector operation that is not set below is removed. SUNDIALS' own version would run before
  // the queued operations, and would see old values.
  auto& ops = *vector->ops;
  const auto original = std::exchange(ops, {});
  ops.nvgetvectorid = original.nvgetvectorid;
  ops.nvgetlength = original.nvgetlength;
  ops.nvclone = original.nvclone;

  ops.nvlinearsum = [](double a, N_Vector x, double b, N_Vector y, N_Vector z) {
    note(Formula::sum, a, x, b, y, z);
  };
  ops.nvscale = [](double a, N_Vector x, N_Vector z) { note(Formula::scale, a, x, 0, nullptr, z); };
  ops.nvconst = [](double a, N_Vector z) { note(Formula::constant, a, nullptr, 0, nullptr, z); };
  ops.nvaddconst = [](N_Vector x, double b, N_Vector z) {
    note(Formula::shift, 0, x, b, nullptr, z);
  };
  ops.nvprod = binary<Formula::product>;
  ops.nvdiv = binary<Formula::quotient>;
  ops.nvabs = unary<Formula::abs>;
  ops.nvinv = unary<Formula::inverse>;

  ops.nvgetarraypointer = after_backlog<N_VGetHostArrayPointer_Cuda>;
  ops.nvgetdevicearraypointer = after_backlog<N_VGetDeviceArrayPointer_Cuda>;
  ops.nvmin = after_backlog<N_VMin_Cuda>;
  ops.nvmaxnorm = after_backlog<N_VMaxNorm_Cuda>;
  ops.nvwrmsnorm = after_backlog<N_VWrmsNorm_Cuda, N_Vector>;
  ops.nvdestroy = after_backlog<N_VDestroy_Cuda>;
}

}  // namespace support
