// The inputs of one call of the integrator, as plain structs that a kernel takes by value.
//
// The headers of this folder hold the integrator's control logic for one cell. They are installed
// only because <sungpu/integrator.hpp> compiles them into the user's kernel, and they may change in
// any release. They use no standard library beyond <math.h>, so that NVRTC can compile them.
#pragma once

#include <sunlinsol/sungpu_small_lu.hpp>

namespace sungpu::cell {

// The statuses of <sungpu/integrator.h>. A cell that event e has stopped has the status 1 + e.
namespace status {
inline constexpr int kDone = 0, kNotFinite = -1, kTooManySteps = -2, kStepTooSmall = -3,
                     kNoConvergence = -4, kSingular = -5, kCancelled = -6, kBadInput = -7;
}

// A Rosenbrock method, in the form that needs no product with the Jacobian J. Stage s solves
//
//   (M - gamma h J) k_s = gamma h f(t + time_s h, y + sum of point_sj k_j)
//                         + M sum of carry_sj k_j + h^2 drift_s df/dt.
//
// The methods are stiffly accurate: the new state is the last stage's point plus its k, and that k
// estimates the error.
struct Tableau {
  static constexpr int kMostStages = 8, kMostDenseRows = 3;
  using Row = Fixed<double, kMostStages>;

  // Returns the first stage whose point is the previous stage's point plus that stage's k.
  SUNGPU_INLINE static constexpr int first_chained(int stages) {
    return stages == kMostStages ? stages - 2 : stages - 1;
  }

  // Returns whether the second stage has the time and the point of the first, as in RODAS3.
  SUNGPU_INLINE static constexpr bool repeats_first_point(int stages) { return stages == 4; }

  int stages;
  int order;
  double gamma;
  Fixed<Row, kMostStages> point, carry;
  Row time, drift;

  // With H_r = sum of dense_rj k_j, the state at the fraction x of the step from y0 to y1 is
  // (1 - x) y0 + x (y1 + (1 - x) (H_0 + x (H_1 + x H_2))).
  int dense_rows;
  Fixed<Row, kMostDenseRows> dense;
};

// A constant sparse matrix by rows, whose `start` is null if there is none.
struct SparseRows {
  template <class Value>
  SUNGPU_INLINE double times(int row, const Value& value) const {
    double sum = 0;
    for (int k = start[row]; k < start[row + 1]; ++k) sum += weight[k] * value(index[k]);
    return sum;
  }

  const int* start;
  const int* index;
  const double* weight;
};

// The bits of Problem::roles.
namespace role {
inline constexpr int kOutOfErrorNorm = 1;   // of an unknown
inline constexpr int kOutOfNewtonNorm = 2;  // of an unknown
inline constexpr int kNonNegative = 4;      // of an unknown
inline constexpr int kAlgebraic = 8;        // of an equation: its row of the mass matrix is zero
}  // namespace role

// The pattern of the Jacobian that a cell keeps, by rows and by columns.
struct JacobianPattern {
  const int *row_start, *column;
  const int *column_start, *row, *entry;  // `entry` is the index in the order by rows
};

// What all cells of a call share. The pointers are in the memory where the work runs.
struct Problem {
  // Whether a Workspace that is not full can integrate it; see context.hpp.
  SUNGPU_INLINE bool is_plain() const {
    return mass.start == nullptr && event_count == 0 && !has_non_negative;
  }

  int n;
  double rtol;
  const double* atol;
  const int* roles;  // null if no unknown or equation has a role
  int all_roles;     // the union of them

  // The inverse of the number of unknowns in the error norm, and in the norm of Newton's iteration.
  double error_share, newton_share;

  double least_step, most_step;
  int most_steps;
  bool autonomous;
  int most_jacobian_age;
  double most_jacobian_growth;
  Tableau tableau;  // has no stages for BDF

  // The equations are those of the user, combined so that the rows of the mass matrix are zero or
  // independent. `combination` gives each of them in terms of the user's, unless they are the same.
  SparseRows mass, combination;
  const double* diagonal_mass;  // null unless the equations are the same, and M is diagonal

  int output_count, stop_count;
  const double *output_times, *stop_times;
  const double* doses;  // n for each stop, or null

  int event_count, event_records;
  const int *event_direction, *event_is_terminal;
  int event_unknown_count;    // how many unknowns the events' functions read
  const int* event_unknowns;  // and which; null for all

  bool has_non_negative;
  JacobianPattern pattern;
  const double* inverse_mass;  // of the diagonal, or 0 where that is zero; null for the identity
};

// The caller's arrays for a range of cells; see SUNGpuPerCell. All but y may be null.
struct Cells {
  // Returns the index of a cell's value j in an array that has `width` values for each cell.
  SUNGPU_INLINE long long at(long long cell, long long j, long long width) const {
    return unknown_major ? j * pitch + cell : cell * width + j;
  }

  long long count;
  long long first;  // the index that the callbacks see for cell 0
  long long pitch;  // the distance between a cell's values if `unknown_major` is set
  bool unknown_major;
  double common_t0, common_t1;

  double* y;
  const double *t0, *t1;
  double *step, *t_reached;
  int *status, *evaluations;
  const int* skip;
  const double* atol_scale;
  double *outputs, *event_times;
  const double* doses;
};

// The work that was done for one cell, or for many.
template <class Count>
struct Tally {
  Count steps, rejected_steps, evaluations, jacobians, factorisations, repairs, failed_cells;
};
using Totals = Tally<unsigned long long>;

// Calls add(member of `totals`, the same member of `tally`) for each member.
template <class Count, class Add>
SUNGPU_INLINE void add_up(Totals& totals, const Tally<Count>& tally, const Add& add) {
  add(totals.steps, tally.steps);
  add(totals.rejected_steps, tally.rejected_steps);
  add(totals.evaluations, tally.evaluations);
  add(totals.jacobians, tally.jacobians);
  add(totals.factorisations, tally.factorisations);
  add(totals.repairs, tally.repairs);
  add(totals.failed_cells, tally.failed_cells);
}

template <class Count>
SUNGPU_INLINE Totals& operator+=(Totals& totals, const Tally<Count>& tally) {
  add_up(totals, tally, [](unsigned long long& total, Count amount) { total += amount; });
  return totals;
}

// What a launch and the host tell each other while it runs.
struct Ledger {
  Totals totals;
  unsigned long long finished;  // cells
  int stop;                     // not 0 once the unfinished cells are to be cancelled
};

// A range of cells for a launcher; see launch.hpp. Only a problem that is_plain() is launched. Any
// other goes through the callbacks.
struct Launch {
  Problem problem;
  Cells cells;
  long long first, end;  // the cells to work on
  Ledger* ledger;
};

}  // namespace sungpu::cell
