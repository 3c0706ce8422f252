#include "integrator/settings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "integrator/tableaus.hpp"

namespace sungpu::integrator {
namespace {

bool any_of(const std::vector<bool>& flags) {
  return std::find(flags.begin(), flags.end(), true) != flags.end();
}

// Leaves the pointer null if the table is empty.
template <class T>
void add_unless_empty(TableUpload& upload, const T*& pointer, const std::vector<T>& table) {
  if (!table.empty()) upload.add(pointer, table);
}

void add_rows(TableUpload& upload, cell::SparseRows& view, const PackedRows& rows) {
  add_unless_empty(upload, view.start, rows.start);
  add_unless_empty(upload, view.index, rows.index);
  add_unless_empty(upload, view.weight, rows.weight);
}

// Returns a table with a value for each unknown, once for each part of the state.
template <class T>
std::vector<T> for_each_part(const std::vector<T>& table, int parts) {
  std::vector<T> all;
  for (int part = 0; part < parts; ++part) all.insert(all.end(), table.begin(), table.end());
  return all;
}

// Returns the block-diagonal matrix that has a square one for each part.
PackedRows for_each_part(PackedRows rows, int parts) {
  const int n = static_cast<int>(rows.start.size()) - 1;
  const int entries = static_cast<int>(rows.index.size());
  for (int part = 1; part < parts; ++part) {
    for (int i = 1; i <= n; ++i) rows.start.push_back(part * entries + rows.start[i]);
    for (int k = 0; k < entries; ++k) rows.index.push_back(part * n + rows.index[k]);
  }
  rows.weight = for_each_part(rows.weight, parts);
  return rows;
}

std::vector<double> absolute_tolerances(const Settings& settings) {
  std::vector<double> all = settings.atol;
  for (const double scale : settings.sensitivity_scales) {
    for (const double atol : settings.atol) all.push_back(atol / scale);
  }
  return all;
}

// A shared dose does not depend on the parameters.
std::vector<double> doses_of_all_parts(const Settings& settings) {
  const std::size_t n = settings.atol.size();
  std::vector<double> all(settings.doses.size() * settings.parts());
  for (std::size_t k = 0; k < settings.doses.size(); ++k) {
    all[k / n * n * settings.parts() + k % n] = settings.doses[k];
  }
  return all;
}

// The norms' shares are those of one part. The squares of the parts' norms then add up, so that
// each part meets the tolerances, however many quiet ones there are.
//
// Newton's iteration tests an algebraic unknown even if the error test leaves it out, because
// nothing else would say whether its equation has been solved.
void add_roles(TableUpload& upload, cell::Problem& problem, const Settings& settings,
               const Equations& equations) {
  const int n = equations.pattern->n;
  std::vector<int> roles(n, 0);
  int in_error = 0, in_newton = 0;
  for (int i = 0; i < n; ++i) {
    const bool counted = settings.in_error_norm[i],
               solved = counted || !equations.has_derivative[i];
    in_error += counted ? 1 : 0;
    in_newton += solved ? 1 : 0;
    roles[i] = (counted ? 0 : cell::role::kOutOfErrorNorm) |
               (solved ? 0 : cell::role::kOutOfNewtonNorm) |
               (settings.non_negative[i] ? cell::role::kNonNegative : 0) |
               (equations.is_algebraic[i] ? cell::role::kAlgebraic : 0);
    problem.all_roles |= roles[i];
  }
  problem.error_share = 1.0 / in_error;
  problem.newton_share = 1.0 / in_newton;
  if (problem.all_roles != 0) upload.add(problem.roles, for_each_part(roles, settings.parts()));
}

void describe_method(cell::Problem& problem, const Settings& settings) {
  problem.rtol = settings.rtol;
  problem.least_step = settings.least_step;
  problem.most_step = settings.most_step > 0 ? settings.most_step : HUGE_VAL;
  problem.most_steps = settings.most_steps;
  problem.autonomous = settings.autonomous;
  problem.most_jacobian_age = settings.most_jacobian_age;
  problem.most_jacobian_growth = settings.most_jacobian_growth;
  problem.tableau = tableau_of(settings.method);
}

void add_times(TableUpload& upload, cell::Problem& problem, const Settings& settings) {
  problem.output_count = static_cast<int>(settings.output_times.size());
  problem.stop_count = static_cast<int>(settings.stop_times.size());
  problem.event_count = static_cast<int>(settings.event_direction.size());
  problem.event_records = settings.event_records;
  add_unless_empty(upload, problem.output_times, settings.output_times);
  add_unless_empty(upload, problem.stop_times, settings.stop_times);
  add_unless_empty(upload, problem.doses, doses_of_all_parts(settings));
  add_unless_empty(upload, problem.event_direction, settings.event_direction);
  add_unless_empty(upload, problem.event_is_terminal, settings.event_is_terminal);
  problem.event_unknown_count = static_cast<int>(settings.event_unknowns.size());
  if (problem.event_count > 0 && problem.event_unknown_count < problem.n) {
    upload.add(problem.event_unknowns, settings.event_unknowns);
  }
}

// Returns whether the callback's results are the Jacobian's entries, in their order.
bool is_copy(const Equations& equations) {
  if (!equations.colouring.of_column.empty()) return false;
  const PackedRows& rows = equations.sources;
  for (int k = 0; k + 1 < static_cast<int>(rows.start.size()); ++k) {
    if (rows.start[k + 1] != k + 1 || rows.index[k] != k || rows.weight[k] != 1) return false;
  }
  return true;
}

void add_equations(TableUpload& upload, Job& job, const Equations& equations, int parts) {
  add_rows(upload, job.problem.mass, for_each_part(equations.mass, parts));
  add_rows(upload, job.problem.combination, for_each_part(equations.combination, parts));
  add_unless_empty(upload, job.problem.diagonal_mass,
                   for_each_part(equations.diagonal_mass, parts));
  add_rows(upload, job.jacobians.sources, equations.sources);
  job.jacobians.is_copy = is_copy(equations);
  add_rows(upload, job.jacobians.tested, equations.tested);
  upload.add(job.jacobians.column, equations.pattern->column);
  if (equations.has_mass()) upload.add(job.jacobians.mass_by_entry, equations.mass_by_entry);
  job.jacobians.colours = equations.colouring.colours;
  add_unless_empty(upload, job.jacobians.colour_of, equations.colouring.of_column);
  if (!job.problem.has_non_negative) return;

  cell::JacobianPattern& pattern = job.problem.pattern;
  upload.add(pattern.row_start, equations.pattern->row_start);
  upload.add(pattern.column, equations.pattern->column);
  upload.add(pattern.column_start, equations.column_start);
  upload.add(pattern.row, equations.row);
  upload.add(pattern.entry, equations.entry);
  add_unless_empty(upload, job.problem.inverse_mass, equations.inverse_mass);
}

}  // namespace

Design design_for(const Settings& settings, const Equations& equations, const Pattern& user_pattern,
                  std::shared_ptr<Executor> executor) {
  using Workspace = SlotWorkspace<OneThread>;
  const bool is_bdf = settings.method == SUNGPU_BDF;
  const bool by_differences = !equations.colouring.of_column.empty();
  SlotShape shape{};
  shape.parts = settings.parts();
  shape.couplings = settings.has_couplings ? shape.parts - 1 : 0;
  shape.n = shape.parts * user_pattern.n;
  shape.vectors =
      (is_bdf ? cell::Bdf<Workspace>::kVectors : cell::Rosenbrock<Workspace>::kVectors) +
      (any_of(settings.non_negative) ? cell::kDirections : 0) + (by_differences ? 1 : 0);
  shape.entries = equations.pattern->entries();
  shape.rates_items = is_bdf || settings.autonomous ? 1 : 2;
  shape.jacobian_items = by_differences ? equations.colouring.colours + 2 : 1;
  const bool in_place = settings.offers_rows && executor->on_device() && is_copy(equations);
  shape.jacobians_in_place = in_place ? 1 : 0;
  shape.jacobian_results = by_differences ? shape.n : in_place ? 0 : user_pattern.slots();
  shape.events = static_cast<int>(settings.event_direction.size());

  const bool may_round = is_bdf && !equations.has_mass() && shape.parts == 1;
  return {std::move(executor),
          equations.pattern,
          shape,
          {equations.has_mass(), may_round ? settings.precision : Precision::full},
          !is_bdf};
}

void JobTables::update(const Settings& settings, const Equations& equations,
                       const Pattern& user_pattern, const std::shared_ptr<Executor>& executor) {
  Job job{};
  TableUpload upload;
  job.problem.n = settings.parts() * equations.pattern->n;
  job.problem.has_non_negative = any_of(settings.non_negative);
  upload.add(job.problem.atol, absolute_tolerances(settings));
  describe_method(job.problem, settings);
  add_roles(upload, job.problem, settings, equations);
  add_times(upload, job.problem, settings);
  add_equations(upload, job, equations, settings.parts());
  if (settings.parts() > 1) {
    upload.add(job.jacobians.row_start, equations.pattern->row_start);
    upload.add(job.jacobians.user_row_start, user_pattern.pointers);
    upload.add(job.jacobians.user_column, user_pattern.slot_column);
  }

  if (upload.bytes() > memory_.bytes()) {
    memory_ = {};
    memory_ = Buffer<std::byte>(executor, upload.bytes());
  }
  executor->upload(memory_.data(), upload.data(), upload.bytes());
  job_ = upload.pointing_into(memory_.data(), job);
}

}  // namespace sungpu::integrator
