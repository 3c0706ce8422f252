// The kernel that takes each cell from its start to its end, for a Model of _code/whole_cells.py.
//
// Team:   one cell. Lane l owns the unknowns l, l + lanes, and so on. Every lane has the cell's
//         scalars in its registers.
// Memory: the cell's vectors, constants and factors are in registers too if the team is one thread,
//         and otherwise in shared memory. A thread block is then one warp.
#pragma once

#include <sungpu/cell/whole_cell.hpp>

#include "operations.cuh"
#include "planned_lu.cuh"

using namespace sungpu::cell;

// What a model's functions read. They keep the terms that several lanes need in `terms`.
struct Inputs {
  double t, scale;
  const double *y, *k, *c, *p, *tables;
  double* terms;
};

// The Workspace of whole_cell.hpp.
template <class Model>
class CellOnChip {
 public:
  using Team = typename Model::Team;
  static constexpr bool kFull = false;
  static constexpr int kStages = Model::kStages;

  SUNGPU_INLINE CellOnChip(const double* parameters, const double* tables) : tables_(tables) {
    Inputs in = inputs(memory(), 0, 0, kPoint, tables);
    in.p = parameters;
    Model::prepare(in, memory() + kConstantsAt);
  }

  // A lane with many unknowns is as fast in a loop, which takes a quarter less time to compile.
  template <class Visit>
  SUNGPU_INLINE static void each(const Visit& visit) {
    if constexpr (!kIsThread && kN > 3 * Team::kCount) {
#pragma unroll 1
      for (int i = Team::lane(); i < kN; i += Team::kCount) visit(i);
    } else {
      Team::template share<kN>([&](int, int i) { visit(i); });
    }
  }
  template <class Term>
  SUNGPU_INLINE static double total(const Term& term) {
    double own = -0.0;
    each([&](int i) { own += term(i); });
    return sum(own);
  }
  template <class Body>
  SUNGPU_INLINE static void with_order(int order, const Body& body) {
    body(order);
  }

  // A team's stages share one copy of the model and the solve, which are long. A thread's are
  // unrolled, since a loop keeps every vector alive throughout, which halves its speed.
  template <class Visit>
  SUNGPU_INLINE static void each_stage(const Visit& visit) {
#pragma unroll(kIsThread ? kStages : 1)
    for (int stage = 0; stage < kStages; ++stage) visit(stage);
  }
  template <class Body>
  SUNGPU_INLINE static void with_stage(int stage, const Body& body) {
    if constexpr (kIsThread) {
      body(stage);
    } else {
      unrolled<kStages>([&](int known) {
        if (known == stage) body(known);
      });
    }
  }
  SUNGPU_INLINE static double sum(double value) { return Team::sum(value); }
  SUNGPU_INLINE static bool leads() { return Team::lane() == 0; }

  SUNGPU_INLINE double* vector(int k) { return memory() + place_of(k); }
  SUNGPU_INLINE double* side() { return vector(kSide); }
  SUNGPU_INLINE double rate(int i, bool later) { return vector(kRates + later)[i]; }
  SUNGPU_INLINE bool factored() const { return verdict_.passes; }
  SUNGPU_INLINE bool jacobian_is_finite() const { return verdict_.is_finite; }
  SUNGPU_INLINE static bool takes_differences() { return false; }

  SUNGPU_INLINE void evaluate(const Context<CellOnChip>& c, bool later) {
    const double t = later ? c.now.later_time : c.now.time;
    Team::sync();
    Model::rates(inputs(memory(), t, 0, kPoint, tables_), vector(kRates + later));
    Team::sync();
  }

  // No Jacobian is kept, since that would leave room for fewer cells.
  SUNGPU_INLINE void factor(const Context<CellOnChip>& c, bool /*renews*/) {
    ++c.now.tally.jacobians;
    const auto attempt = [&](bool scales) {
      if constexpr (kIsThread) {
        return try_factors(memory(), c.now.time, c.now.scale, tables_, scales);
      } else {
        return factor_shared(c.now.time, c.now.scale, tables_, scales);
      }
    };
    verdict_ = attempt(false);
    if (!verdict_.passes) verdict_.passes = attempt(true).passes;
  }

  // With sensitivities the matrix is block triangular, with the same factors for all parts.
  // Newton's iteration does without the blocks below the diagonal, but a Rosenbrock method needs
  // them.
  SUNGPU_INLINE void solve(const Context<CellOnChip>& c) {
    Team::sync();
#pragma unroll(kIsThread ? Model::kParts : 1)
    for (int part = 0; part < Model::kParts; ++part) {
      if (part == 1) {
        Model::coupling(inputs(memory(), c.time_after(0), c.now.scale, kState, tables_),
                        side() + Model::kSystem);
        Team::sync();
      }
      PlannedLu<Model>(memory() + kFactorsAt).solve(side() + part * Model::kSystem);
    }
  }

 private:
  using Verdict = typename PlannedLu<Model>::Verdict;

  static constexpr bool kIsThread = Team::kCount == 1;
  static constexpr int kN = Model::kSystem * Model::kParts;

  // The side comes after the method's vectors, or is the last stage's, which it would be copied to.
  // RODAS3 keeps its first rates after its stages. Without a change by time, that vector only holds
  // the first slope, and shares the first stage's place.
  static constexpr int kFirstStage = kFirstOfMethod + 1;
  static constexpr int kSide = kStages == 0   ? Bdf<CellOnChip>::kVectors
                               : kStages == 4 ? kFirstStage + 5
                                              : kFirstStage + kStages - 1;
  static constexpr int kRates = kSide + 1;
  SUNGPU_INLINE static constexpr int place_of(int k) {
    return (Model::kAutonomous && kStages > 0 && k >= kFirstStage ? k - 1 : k) * kN;
  }

  static constexpr int kConstantsAt = place_of(kRates + (Model::kAutonomous ? 1 : 2));
  static constexpr int kTermsAt = kConstantsAt + Model::kConstants;
  static constexpr int kFactorsAt = kTermsAt + Model::kTerms;
  static_assert(kFactorsAt + Model::kEntries <= Model::kPitch);

  SUNGPU_INLINE static double* shared_memory() {
    __shared__ double all[32 / Team::kCount * Model::kPitch];
    return all + threadIdx.x % 32 / Team::kCount * Model::kPitch;
  }
  SUNGPU_INLINE double* memory() {
    if constexpr (kIsThread) {
      return registers_.values;
    } else {
      return shared_memory();
    }
  }

  SUNGPU_INLINE static Inputs inputs(double* memory, double t, double scale, int state,
                                     const double* tables) {
    const double *y = memory + place_of(state), *k = memory + place_of(kSide);
    return {t, scale, y, k, memory + kConstantsAt, nullptr, tables, memory + kTermsAt};
  }

  // The factors overwrite the matrix, so each try forms it anew. The check borrows the side, and a
  // stage's vector if there is one.
  SUNGPU_INLINE static Verdict try_factors(double* memory, double t, double scale,
                                           const double* tables, bool scales) {
    Team::sync();
    Model::matrix(inputs(memory, t, scale, kPoint, tables), memory + kFactorsAt);
    Team::sync();
    double* sizes = memory + (kStages > 0 ? place_of(kFirstStage + 1) : kTermsAt);
    return PlannedLu<Model>(memory + kFactorsAt).factor(scales, memory + place_of(kSide), sizes);
  }

  // As a function of its own, it takes much less time to compile.
  __noinline__ static Verdict factor_shared(double t, double scale, const double* tables,
                                            bool scales) {
    return try_factors(shared_memory(), t, scale, tables, scales);
  }

  Fixed<double, kIsThread ? Model::kPitch : 1> registers_{};
  const double* tables_;
  Verdict verdict_{};
};

template <class Model>
SUNGPU_INLINE void integrate_cells(const Launch& launch, const double* parameters,
                                   const double* tables) {
  // The package always sets these, and the tests for them drop out of each stage.
  __builtin_assume(launch.problem.autonomous == Model::kAutonomous);
  __builtin_assume(launch.problem.all_roles == 0);
  __builtin_assume(launch.problem.roles == nullptr);

  const long long thread = 1LL * blockIdx.x * blockDim.x + threadIdx.x;
  const long long cell = launch.first + thread / Model::Team::kCount;
  Tally<int> tally{};
  if (cell < launch.end) {
    CellOnChip<Model> work(parameters + (launch.cells.first + cell) * Model::kParameters, tables);
    tally = integrate_whole(launch, work, cell);
  }
  hand_in(*launch.ledger, tally, cell < launch.end && CellOnChip<Model>::leads());
}

#define SUNGPU_DEFINE_INTEGRATE(Model, threads, resident_blocks)                               \
  extern "C" __global__ void __launch_bounds__(threads, resident_blocks) integrate(            \
      const __grid_constant__ Launch launch, const double* parameters, const double* tables) { \
    integrate_cells<Model>(launch, parameters, tables);                                        \
  }
