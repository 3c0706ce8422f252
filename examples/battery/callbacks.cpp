// The callbacks on the CPU. They take a group of items at a time, with one item in each SIMD lane.
#include "battery/callbacks.hpp"

#include <array>
#include <cstddef>

#include "core/cpu/instruction_sets.hpp"
#include "core/cpu/lane_number.hpp"

namespace battery {
namespace {

struct Rates {
  template <class Equations, class Real, class State, class Set>
  static void evaluate(const Equations& model, const Real& current, State y, Set set) {
    model.rates({0, model.parts()}, current, y, set);
  }
};

struct Jacobian {
  template <class Equations, class Real, class State, class Set>
  static void evaluate(const Equations& model, const Real& current, State y, Set set) {
    int k = 0;
    model.jacobian({0, model.parts()}, current, y,
                   [&](int /*row*/, int /*column*/, const Real& value) { set(k++, value); });
  }
};

// The integrator pads the items, so the last group needs no special care. The arguments are copies,
// so that the compiler knows that storing a result does not change them.
template <class Function, int Width, class Equations>
void evaluate_groups(const SUNGpuWork work, const Equations model, const double* currents) {
  static_assert(SUNGPU_WORK_PADDING % Width == 0);
  using Real = sungpu::cpu::LaneNumber<Width>;
  const std::ptrdiff_t stride = SUNGpuWork_Stride(&work);
  for (int item = 0; item < SUNGpuWork_Items(&work); item += Width) {
    std::array<double, Width> current{};
    for (int lane = 0; lane < Width; ++lane) {
      current[lane] = currents[SUNGpuWork_Cell(&work, item + lane)];
    }
    const double* states = SUNGpuWork_States(&work) + item;
    double* results = SUNGpuWork_Results(&work) + item;
    Function::evaluate(
        model, Real::load(current.data()), [=](int i) { return Real::load(states + i * stride); },
        [=](int k, const Real& value) { value.store(results + k * stride); });
  }
}

template <class Function, class InstructionSet, int Width>
int in_lanes(const SUNGpuWork* work, void* user_data) {
  const auto& data = *static_cast<const CallbackData*>(user_data);
  std::visit(
      [&](const auto& model) {
        InstructionSet::run([&] { evaluate_groups<Function, Width>(*work, model, data.currents); });
      },
      data.model->equations);
  return 0;
}

int margin(const SUNGpuWork* work, void* user_data) {
  const auto& data = *static_cast<const CallbackData*>(user_data);
  const Terminal terminal = data.model->terminal;
  for (int item = 0; item < SUNGpuWork_Items(work); ++item) {
    const double potential = SUNGpuWork_State(work, item, terminal.unknown);
    const double current = data.currents[SUNGpuWork_Cell(work, item)];
    SUNGpuWork_Set(work, item, 0, terminal.margin(potential, current));
  }
  return 0;
}

}  // namespace

Callbacks cpu_callbacks() {
  return sungpu::cpu::with_widest_lanes([](auto set, auto width) {
    using Set = decltype(set);
    constexpr int kWidth = decltype(width)::value;
    return Callbacks{in_lanes<Rates, Set, kWidth>, in_lanes<Jacobian, Set, kWidth>, margin};
  });
}

}  // namespace battery
