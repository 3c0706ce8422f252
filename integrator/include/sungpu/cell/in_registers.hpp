// A driver for integration.hpp in which one thread takes a cell from its start to its end, and
// keeps all of it in registers. It serves a Problem that is_plain().
//
// A `Model` has a constant kUnknowns, and the functions rates(cell, t, y, dydt) and, if its
// constant kHasJacobian is true, jacobian(cell, t, y, dfdy); see <sungpu/integrator.hpp>.
#pragma once

#include <sungpu/cell/integration.hpp>

namespace sungpu::cell {

// The Workspace of context.hpp. It has room for the vectors of any method, since those that the
// method does not use take no registers.
template <int N, int Stages, bool HasJacobian>
struct Registers {
  static constexpr bool kFull = false;
  static constexpr int kStages = Stages;

  template <class Visit>
  SUNGPU_INLINE static void each(const Visit& visit) {
    unrolled<N>(visit);
  }
  template <class Term>
  SUNGPU_INLINE static double total(const Term& term) {
    double sum = term(0);
    unrolled<N - 1>([&](int i) { sum += term(i + 1); });
    return sum;
  }
  template <class Body>
  SUNGPU_INLINE static void with_order(int order, const Body& body) {
    body(order);
  }
  SUNGPU_INLINE static double sum(double value) { return value; }
  SUNGPU_INLINE static bool leads() { return true; }

  SUNGPU_INLINE double* vector(int k) { return vectors[k].values; }
  SUNGPU_INLINE double* side() { return side_vector.values; }
  SUNGPU_INLINE double rate(int i, bool later) const { return later ? later_rates[i] : rates[i]; }
  SUNGPU_INLINE bool factored() const { return has_factors; }
  SUNGPU_INLINE static bool takes_differences() { return !HasJacobian; }
  SUNGPU_INLINE bool jacobian_is_finite() const {
    double faults = 0;
    unrolled<N * N>([&](int entry) { faults += 0 * jacobian[entry]; });
    return faults == 0;
  }

  Fixed<Fixed<double, N>, kFirstOfMethod + 1 + Tableau::kMostStages> vectors;
  Fixed<double, N> side_vector, rates, later_rates;
  Fixed<double, N * N> jacobian;  // by rows
  SmallLu<N> factors;
  bool has_factors;
};

// `Stages` is the number of the Rosenbrock method's stages, or 0 for BDF.
template <class Model, int Stages, template <class> class Method>
class CellInRegisters {
 public:
  SUNGPU_INLINE CellInRegisters(const Model& model, const Problem& problem, const Cells& cells)
      : model_(model), problem_(problem), cells_(cells) {}

  // Integrates a cell, or only cancels it, and returns the work that this took.
  SUNGPU_INLINE Tally<int> run(long long cell, bool cancels) {
    Integration<Workspace, Method> integration({problem_, cells_, work_, now_});
    for (Next next = integration.take(cell);;) {
      integration.carry_on(next, cancels);
      if (integration.finished()) return now_.tally;
      if (now_.phase != Phase::stepping) {
        evaluate(now_.time, work_.vector(kPoint), work_.rates);
        next = integration.react_before_first_step();
      } else if constexpr (Stages == 0) {
        next = iterate(integration.method());
      } else {
        do {
          next = integration.step_on(take_all_stages(integration.method()));
        } while (next == Next::wait);
      }
    }
  }

 private:
  static constexpr int kN = Model::kUnknowns;
  using Workspace = Registers<kN, Stages, Model::kHasJacobian>;
  using Vector = Fixed<double, kN>;

  SUNGPU_INLINE bool wants(int what) const { return (now_.request & what) != 0; }

  SUNGPU_INLINE void evaluate(double time, const double* state, Vector& rates) {
    ++now_.tally.evaluations;
    model_.rates(cells_.first + now_.cell, time, state, rates.values);
  }

  SUNGPU_INLINE Next iterate(Method<Workspace>& bdf) {
    evaluate(now_.time, work_.vector(kPoint), work_.rates);
    if (wants(request::kJacobian)) differentiate();
    if (wants(request::kFactors)) factor();
    bdf.form_side();
    work_.factors.solve(work_.side());
    return bdf.take_solution();
  }

  SUNGPU_INLINE Next take_all_stages(Method<Workspace>& rosenbrock) {
    evaluate(now_.time, work_.vector(kPoint), work_.rates);
    if (!problem_.autonomous) {
      evaluate(now_.later_time, work_.vector(kPoint), work_.later_rates);
    }
    // An exact Jacobian is cheaper to evaluate again than to keep for a step that may be rejected.
    if (Model::kHasJacobian || wants(request::kJacobian)) differentiate();
    factor();
    if (!work_.has_factors) return rosenbrock.reject_matrix();
    unrolled<Stages>([&](int stage) {
      if (stage > (Tableau::repeats_first_point(Stages) ? 1 : 0))
        evaluate(now_.time, work_.vector(kPoint), work_.rates);
      rosenbrock.form_side(stage);
      work_.factors.solve(work_.side());
      if (stage + 1 < Stages) rosenbrock.take_stage(stage);
    });
    return rosenbrock.take_last_stage();
  }

  SUNGPU_INLINE void differentiate() {
    ++now_.tally.jacobians;
    const double* point = work_.vector(kPoint);
    if constexpr (Model::kHasJacobian) {
      work_.jacobian = {};
      model_.jacobian(cells_.first + now_.cell, now_.time, point, work_.jacobian.values);
    } else {
      unrolled<kN>([&](int j) {
        const double increment = increment_for(problem_, now_, point[j], work_.vector(kWeight)[j]);
        Vector moved, rates;
        unrolled<kN>([&](int i) { moved[i] = i == j ? point[i] + increment : point[i]; });
        evaluate(now_.time, moved.values, rates);
        const double inverse = reciprocal(increment);
        unrolled<kN>(
            [&](int i) { work_.jacobian[i * kN + j] = (rates[i] - work_.rates[i]) * inverse; });
      });
    }
  }

  SUNGPU_INLINE void factor() {
    ++now_.tally.factorisations;
    work_.has_factors = work_.factors.factor([&](int i, int j) {
      const double term = -now_.scale * work_.jacobian[i * kN + j];
      return i == j ? 1 + term : term;
    });
  }

  const Model& model_;
  const Problem& problem_;
  const Cells& cells_;
  Workspace work_{};
  Progress now_{};
};

template <int Stages, class Model>
SUNGPU_INLINE Tally<int> integrate_in_registers(const Model& model, const Problem& problem,
                                                const Cells& cells, long long cell, bool cancels) {
  if constexpr (Stages == 0) {
    return CellInRegisters<Model, 0, Bdf>(model, problem, cells).run(cell, cancels);
  } else {
    return CellInRegisters<Model, Stages, Rosenbrock>(model, problem, cells).run(cell, cancels);
  }
}

}  // namespace sungpu::cell
