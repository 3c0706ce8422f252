// A list of formulas in postfix form, and the code that evaluates them on the host or on the GPU.
#pragma once

#include <sungpu/integrator.h>

#include <cmath>

#include "core/portability.hpp"

namespace tests {

// The operations are ordered by their number of operands: none, one and two.
// clang-format off
enum class Operation {
  constant, unknown, time, parameter,
  exp, log, sin, cos, sqrt, heaviside, forbid,
  add, subtract, multiply, divide
};
// clang-format on

struct Instruction {
  Operation operation;
  int unknown;
  double constant;
};

// What the callbacks have seen of one cell.
struct Tally {
  int evaluations;
  int forbidden;  // 1 if the operand of a forbid() was ever other than 0
};

struct Program {
  static constexpr int kStackDepth = 12;

  // Returns formula k. state(i) gives unknown i.
  template <class State>
  SUNGPU_HOST_DEVICE double evaluate(int k, double time, const State& state, double parameter,
                                     int& forbidden) const {
    double stack[kStackDepth];  // NOLINT(modernize-avoid-c-arrays): std::array is host code
    int depth = 0;
    double top = 0;
    for (int at = starts[k]; at < starts[k + 1]; ++at) {
      const Instruction& next = code[at];
      if (next.operation <= Operation::parameter) stack[depth++] = top;
      // NOLINTBEGIN(clang-analyzer-core.*): a Formula puts the operands before their operation
      switch (next.operation) {
        case Operation::constant: top = next.constant; break;
        case Operation::unknown: top = state(next.unknown); break;
        case Operation::time: top = time; break;
        case Operation::parameter: top = parameter; break;
        case Operation::exp: top = std::exp(top); break;
        case Operation::log: top = std::log(top); break;
        case Operation::sin: top = std::sin(top); break;
        case Operation::cos: top = std::cos(top); break;
        case Operation::sqrt: top = std::sqrt(top); break;
        case Operation::heaviside: top = top >= 0 ? 1 : 0; break;
        case Operation::forbid:
          if (top != 0) forbidden = 1;
          top = 0;
          break;
        case Operation::add: top = stack[--depth] + top; break;
        case Operation::subtract: top = stack[--depth] - top; break;
        case Operation::multiply: top = stack[--depth] * top; break;
        case Operation::divide: top = stack[--depth] / top; break;
      }
      // NOLINTEND(clang-analyzer-core.*)
    }
    return top;
  }

  int results;
  const int* starts;  // results + 1 offsets into the code
  const Instruction* code;
};

// A program as one of the integrator's callbacks. The arrays have an element for each cell.
struct Callback {
  SUNGPU_HOST_DEVICE void set_result(const SUNGpuWork& work, int item, int k) const {
    const sunindextype cell = SUNGpuWork_Cell(&work, item);
    const auto state = [&](int i) { return SUNGpuWork_State(&work, item, i); };
    SUNGpuWork_Set(&work, item, k,
                   program.evaluate(k, SUNGpuWork_Time(&work, item), state, parameters[cell],
                                    tallies[cell].forbidden));
  }

  Program program;
  const double* parameters;
  Tally* tallies;
  bool counts_evaluations;
};

// Queues a kernel that sets every result of every item. Only a build with CUDA defines this.
void launch(const Callback& callback, const SUNGpuWork& work);

}  // namespace tests
