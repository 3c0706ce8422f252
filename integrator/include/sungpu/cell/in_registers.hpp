// The Workspace of whole_cell.hpp in which one thread keeps all of a cell in its registers.
//
// A `Model` has a constant kUnknowns, and the functions rates(cell, t, y, dydt) and, if its
// constant kHasJacobian is true, jacobian(cell, t, y, dfdy); see <sungpu/integrator.hpp>.
#pragma once

#include <sungpu/cell/whole_cell.hpp>

namespace sungpu::cell {

// `Stages` is the number of the Rosenbrock method's stages, or 0 for BDF. There is room for the
// vectors of any method, since those that the method does not use take no registers.
template <class Model, int Stages>
class Registers {
 public:
  static constexpr bool kFull = false;
  static constexpr int kStages = Stages;

  SUNGPU_INLINE explicit Registers(const Model& model) : model_(model) {}

  template <class Visit>
  SUNGPU_INLINE static void each(const Visit& visit) {
    unrolled<kN>(visit);
  }
  template <class Visit>
  SUNGPU_INLINE static void each_stage(const Visit& visit) {
    unrolled<Stages>(visit);
  }
  template <class Term>
  SUNGPU_INLINE static double total(const Term& term) {
    double sum = term(0);
    unrolled<kN - 1>([&](int i) { sum += term(i + 1); });
    return sum;
  }
  template <class Body>
  SUNGPU_INLINE static void with_order(int order, const Body& body) {
    body(order);
  }
  template <class Body>
  SUNGPU_INLINE static void with_stage(int stage, const Body& body) {
    body(stage);
  }
  SUNGPU_INLINE static double sum(double value) { return value; }
  SUNGPU_INLINE static bool leads() { return true; }

  SUNGPU_INLINE double* vector(int k) { return vectors_[k].values; }
  SUNGPU_INLINE double* side() { return side_.values; }
  SUNGPU_INLINE double rate(int i, bool later) const { return later ? later_rates_[i] : rates_[i]; }
  SUNGPU_INLINE bool factored() const { return factored_; }
  SUNGPU_INLINE static bool takes_differences() { return !Model::kHasJacobian; }
  SUNGPU_INLINE bool jacobian_is_finite() const {
    double faults = 0;
    unrolled<kN * kN>([&](int entry) { faults += 0 * jacobian_[entry]; });
    return faults == 0;
  }

  SUNGPU_INLINE void evaluate(const Context<Registers>& c, bool later) {
    model_.rates(cell_of(c), later ? c.now.later_time : c.now.time, vector(kPoint),
                 later ? later_rates_.values : rates_.values);
  }

  // An exact Jacobian is cheaper to evaluate again than to keep for a Rosenbrock step that may be
  // rejected.
  SUNGPU_INLINE void factor(const Context<Registers>& c, bool renews) {
    if (renews || (Model::kHasJacobian && Stages > 0)) differentiate(c);
    factored_ = factors_.factor([&](int i, int j) {
      const double term = -c.now.scale * jacobian_[i * kN + j];
      return i == j ? 1 + term : term;
    });
  }

  SUNGPU_INLINE void solve(const Context<Registers>& /*c*/) { factors_.solve(side()); }

 private:
  static constexpr int kN = Model::kUnknowns;
  using Vector = Fixed<double, kN>;

  SUNGPU_INLINE static long long cell_of(const Context<Registers>& c) {
    return c.cells.first + c.now.cell;
  }

  SUNGPU_INLINE void differentiate(const Context<Registers>& c) {
    ++c.now.tally.jacobians;
    const double* point = vector(kPoint);
    if constexpr (Model::kHasJacobian) {
      jacobian_ = {};
      model_.jacobian(cell_of(c), c.now.time, point, jacobian_.values);
    } else {
      unrolled<kN>([&](int j) {
        const double increment = increment_for(c.problem, c.now, point[j], vector(kWeight)[j]);
        Vector moved, rates;
        unrolled<kN>([&](int i) { moved[i] = i == j ? point[i] + increment : point[i]; });
        ++c.now.tally.evaluations;
        model_.rates(cell_of(c), c.now.time, moved.values, rates.values);
        const double inverse = reciprocal(increment);
        unrolled<kN>([&](int i) { jacobian_[i * kN + j] = (rates[i] - rates_[i]) * inverse; });
      });
    }
  }

  const Model& model_;
  Fixed<Vector, kFirstOfMethod + 1 + Tableau::kMostStages> vectors_{};
  Vector side_{}, rates_{}, later_rates_{};
  Fixed<double, kN * kN> jacobian_{};  // by rows
  SmallLu<kN> factors_{};
  bool factored_ = false;
};

// Integrates a cell, and returns the work that this took.
template <int Stages, class Model>
SUNGPU_INLINE Tally<int> integrate_in_registers(const Model& model, const Launch& launch,
                                                long long cell) {
  Registers<Model, Stages> work(model);
  return integrate_whole(launch, work, cell);
}

}  // namespace sungpu::cell
