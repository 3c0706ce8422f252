// The C interface. Each function checks all of its arguments before it changes anything.
#include <sungpu/integrator.h>

#include <sungpu/cell/result_rows.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "integrator/integrator.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the interface's name
struct SUNGpuIntegrator_ : sungpu::integrator::Integrator {
  using Integrator::Integrator;
};

namespace sungpu::integrator {
namespace {

static_assert(cell::status::kNotFinite == SUNGPU_CELL_NOT_FINITE &&
              cell::status::kTooManySteps == SUNGPU_CELL_TOO_MANY_STEPS &&
              cell::status::kStepTooSmall == SUNGPU_CELL_STEP_TOO_SMALL &&
              cell::status::kNoConvergence == SUNGPU_CELL_NO_CONVERGENCE &&
              cell::status::kSingular == SUNGPU_CELL_SINGULAR &&
              cell::status::kCancelled == SUNGPU_CELL_CANCELLED &&
              cell::status::kBadInput == SUNGPU_CELL_BAD_INPUT);
static_assert(sizeof(SUNGpuPerCell) == 16 * sizeof(void*));

constexpr sunindextype kMostUnknowns = 1 << 24;

template <class Body>
int with(const char* function, SUNGpuIntegrator g, const Body& body) noexcept {
  return guarded(function, kSolverCodes, [&] { body(*non_null(g, "the integrator")); });
}

void require_size(double value, const char* name) {
  require(std::isfinite(value) && value >= 0, name, " must be finite and not negative, but is ",
          value);
}

std::vector<double> finite_values(const double* values, std::size_t count, const char* name) {
  if (count > 0) non_null(values, name);
  for (std::size_t k = 0; k < count; ++k) {
    require(std::isfinite(values[k]), name, "[", k, "] is ", values[k]);
  }
  return {values, values + count};
}

std::vector<double> times_in_order(int count, const double* times, bool may_repeat) {
  require(count >= 0, "the count is ", count);
  std::vector<double> result = finite_values(times, count, "times");
  for (int k = 1; k < count; ++k) {
    require(times[k] > times[k - 1] || (may_repeat && times[k] == times[k - 1]),
            may_repeat ? "the times must not fall" : "the times must rise", ", but times[", k,
            "] is ", times[k], " after ", times[k - 1]);
  }
  return result;
}

std::vector<bool> flags_or(bool otherwise, const int* flags, int n) {
  return flags != nullptr ? std::vector<bool>(flags, flags + n) : std::vector<bool>(n, otherwise);
}

void set_tolerances(Integrator& g, double rtol, std::vector<double> atol) {
  require_size(rtol, "rtol");
  for (const double value : atol) {
    require_size(value, "atol");
    require(rtol > 0 || value > 0, "rtol and atol must not both be zero");
  }
  g.change().rtol = rtol;
  g.change().atol = std::move(atol);
}

Pattern pattern_of(sunindextype n, const sunindextype* rowptr, const sunindextype* colind,
                   bool has_jacobian) {
  require(n >= 1 && n <= kMostUnknowns, "n must be from 1 to ", kMostUnknowns, ", not ", n);
  if (rowptr != nullptr) return Pattern::from_csr(n, rowptr, colind);
  require(colind == nullptr, "rowptr is NULL, but colind is not");
  require(!has_jacobian, "a Jacobian callback needs a pattern, but rowptr is NULL");
  return Pattern::from_csr(n, std::vector<sunindextype>(n + 1, 0).data(), nullptr);
}

// Returns no rows for the identity.
std::vector<SparseRow> mass_of(int n, const sunindextype* rowptr, const sunindextype* colind,
                               const double* values) {
  if (rowptr == nullptr && colind == nullptr && values == nullptr) return {};
  const Pattern pattern = Pattern::from_csr(n, rowptr, colind);
  const std::vector<double> given = finite_values(values, pattern.slots(), "values");
  const MatrixView view{pattern.host_view(), given.data()};
  std::vector<SparseRow> rows(n);
  view.pattern.for_each_entry(false, [&](int i, int j, int entry) {
    if (view.value(0, entry) != 0) rows[i][j] = view.value(0, entry);
  });
  for (int i = 0; i < n; ++i) {
    if (rows[i] != SparseRow{{i, 1}}) return rows;
  }
  return {};
}

cell::Cells cells_of(sunindextype count, double* y, double t0, double t1,
                     const SUNGpuPerCell* per_cell) {
  const SUNGpuPerCell own = per_cell != nullptr ? *per_cell : SUNGpuPerCell{};
  require(count >= 0, "ncells is ", count);
  if (count > 0) non_null(y, "y");
  require(own.t0 != nullptr || std::isfinite(t0), "t0 is ", t0);
  require(own.t1 != nullptr || std::isfinite(t1), "t1 is ", t1);
  require(own.t0 != nullptr || own.t1 != nullptr || (t0 <= t1 && std::isfinite(t1 - t0)),
          "cannot integrate from t0 = ", t0, " to t1 = ", t1,
          t0 <= t1 ? ": the interval overflows" : ": integration backwards is not supported");
  for (const void* reserved : own.reserved) {
    require(reserved == nullptr, "SUNGpuPerCell's reserved members are not NULL; zero the struct");
  }
  return {count,
          0,
          0,
          false,
          t0,
          t1,
          y,
          own.t0,
          own.t1,
          own.step,
          own.t_reached,
          own.status,
          own.evaluations,
          own.skip,
          own.atol_scale,
          own.outputs,
          own.event_times,
          own.doses};
}

}  // namespace
}  // namespace sungpu::integrator

using namespace sungpu;
using namespace sungpu::integrator;

SUNGpuIntegrator SUNGpuIntegrator_Create(sunindextype n, const sunindextype* rowptr,
                                         const sunindextype* colind, SUNGpuCellsFn rhs,
                                         SUNGpuCellsFn jacobian, void* user_data,
                                         SUNMemoryType memory, SUNContext sunctx) {
  return guarded_value<SUNGpuIntegrator>(__func__, nullptr, [&] {
    non_null(sunctx, "sunctx");
    const int where = unchecked_value(memory);
    require(where == SUNMEMTYPE_HOST || where == SUNMEMTYPE_DEVICE,
            "the memory type must be SUNMEMTYPE_HOST or SUNMEMTYPE_DEVICE");
    return new SUNGpuIntegrator_(pattern_of(n, rowptr, colind, jacobian != nullptr),
                                 {non_null(rhs, "rhs"), jacobian, nullptr, nullptr, user_data},
                                 memory);
  });
}

void SUNGpuIntegrator_Free(SUNGpuIntegrator* g) {
  if (g != nullptr) delete std::exchange(*g, nullptr);
}

int SUNGpuIntegrator_Advance(SUNGpuIntegrator g, sunindextype ncells, sunrealtype* y,
                             sunrealtype t0, sunrealtype t1, const SUNGpuPerCell* per_cell) {
  bool failed = false;
  const int code = with(__func__, g, [&](Integrator& own) {
    failed = own.advance(cells_of(ncells, y, t0, t1, per_cell));
  });
  if (!failed) return code;
  with(__func__, g, [&](Integrator& own) {
    fail(Fault::bad_block, own.statistics().failed_cells, " of ", ncells,
         " cells failed; SUNGpuPerCell's status gives the cause for each");
  });
  return SUNGPU_CELLS_FAILED;
}

const char* SUNGpuIntegrator_StatusText(int status) {
  switch (status) {
    case 0: return "done";
    case SUNGPU_CELL_NOT_FINITE: return "an input or a callback's result is not finite";
    case SUNGPU_CELL_TOO_MANY_STEPS: return "it took too many steps";
    case SUNGPU_CELL_STEP_TOO_SMALL: return "the step became too small";
    case SUNGPU_CELL_NO_CONVERGENCE: return "Newton's iteration did not converge";
    case SUNGPU_CELL_SINGULAR: return "its matrix is singular";
    case SUNGPU_CELL_CANCELLED: return "cancelled";
    case SUNGPU_CELL_BAD_INPUT: return "it ends before it starts, or its atol_scale is negative";
    default: return status > 0 ? "stopped by an event" : "an unknown status";
  }
}

int SUNGpuIntegrator_SetMethod(SUNGpuIntegrator g, SUNGpuMethod method) {
  const int value = unchecked_value(method);
  return with(__func__, g, [&](Integrator& own) {
    require(value >= SUNGPU_BDF && value <= SUNGPU_RODAS5P, "there is no method ", value);
    own.change().method = static_cast<SUNGpuMethod>(value);
  });
}

int SUNGpuIntegrator_SetTolerances(SUNGpuIntegrator g, sunrealtype rtol,
                                   const sunrealtype* host_atol) {
  return with(__func__, g, [&](Integrator& own) {
    set_tolerances(own, rtol, finite_values(host_atol, own.n(), "atol"));
  });
}

int SUNGpuIntegrator_SetScalarTolerances(SUNGpuIntegrator g, sunrealtype rtol, sunrealtype atol) {
  return with(__func__, g, [&](Integrator& own) {
    set_tolerances(own, rtol, std::vector<double>(own.n(), atol));
  });
}

int SUNGpuIntegrator_SetErrorNorm(SUNGpuIntegrator g, const int* host_flags) {
  return with(__func__, g, [&](Integrator& own) {
    std::vector<bool> flags = flags_or(true, host_flags, own.n());
    require(std::count(flags.begin(), flags.end(), true) > 0,
            "at least one unknown must be in the error norm");
    own.change().in_error_norm = std::move(flags);
  });
}

int SUNGpuIntegrator_SetNonNegative(SUNGpuIntegrator g, const int* host_flags) {
  return with(__func__, g, [&](Integrator& own) {
    own.change().non_negative = flags_or(false, host_flags, own.n());
  });
}

int SUNGpuIntegrator_SetStepLimits(SUNGpuIntegrator g, sunrealtype min_step, sunrealtype max_step) {
  return with(__func__, g, [&](Integrator& own) {
    require_size(min_step, "min_step");
    require(max_step == 0 || max_step >= min_step, "max_step must be 0 or at least min_step (",
            min_step, "), but is ", max_step);
    own.change().least_step = min_step;
    own.change().most_step = max_step;
  });
}

int SUNGpuIntegrator_SetMaxSteps(SUNGpuIntegrator g, int max_steps) {
  return with(__func__, g, [&](Integrator& own) {
    require(max_steps >= 1, "max_steps must be at least 1, not ", max_steps);
    own.change().most_steps = max_steps;
  });
}

int SUNGpuIntegrator_SetAutonomous(SUNGpuIntegrator g, sunbooleantype autonomous) {
  return with(__func__, g, [&](Integrator& own) { own.change().autonomous = autonomous != 0; });
}

int SUNGpuIntegrator_SetJacobianReuse(SUNGpuIntegrator g, int max_steps, sunrealtype max_growth) {
  return with(__func__, g, [&](Integrator& own) {
    require(max_steps >= 1, "max_steps must be at least 1, not ", max_steps);
    require(max_growth >= 1, "max_growth must be at least 1, not ", max_growth);
    own.change().most_jacobian_age = std::min(max_steps, cell::Progress::kNoJacobian);
    own.change().most_jacobian_growth = max_growth;
  });
}

int SUNGpuIntegrator_SetPrecision(SUNGpuIntegrator g, SUNGpuCholPrecision precision) {
  const int value = unchecked_value(precision);
  return with(__func__, g, [&](Integrator& own) {
    require(value == SUNGPUCHOL_DOUBLE || value == SUNGPUCHOL_SINGLE, "there is no precision ",
            value);
    own.change().precision = value == SUNGPUCHOL_SINGLE ? Precision::single : Precision::full;
  });
}

int SUNGpuIntegrator_SetUserData(SUNGpuIntegrator g, void* user_data) {
  return with(__func__, g, [&](Integrator& own) { own.callbacks.user_data = user_data; });
}

int SUNGpuIntegrator_SetMassMatrix(SUNGpuIntegrator g, const sunindextype* rowptr,
                                   const sunindextype* colind, const sunrealtype* host_values) {
  return with(__func__, g, [&](Integrator& own) {
    own.set_mass(mass_of(own.n(), rowptr, colind, host_values));
  });
}

int SUNGpuIntegrator_SetOutputTimes(SUNGpuIntegrator g, int count, const sunrealtype* host_times) {
  return with(__func__, g, [&](Integrator& own) {
    own.change().output_times = times_in_order(count, host_times, true);
  });
}

int SUNGpuIntegrator_SetStops(SUNGpuIntegrator g, int count, const sunrealtype* host_times,
                              const sunrealtype* host_doses) {
  return with(__func__, g, [&](Integrator& own) {
    std::vector<double> times = times_in_order(count, host_times, false);
    const std::size_t doses = host_doses != nullptr ? times.size() * own.n() : 0;
    own.change().doses = finite_values(host_doses, doses, "doses");
    own.change().stop_times = std::move(times);
  });
}

int SUNGpuIntegrator_SetEvents(SUNGpuIntegrator g, int count, const SUNGpuEvent* events,
                               SUNGpuCellsFn functions, int records) {
  return with(__func__, g, [&](Integrator& own) {
    require(count >= 0, "the count is ", count);
    std::vector<int> direction, is_terminal;
    for (int e = 0; e < count; ++e) {
      const SUNGpuEvent& event = non_null(events, "events")[e];
      non_null(functions, "functions");
      require(records >= 1, "records must be at least 1, not ", records);
      require(event.direction >= -1 && event.direction <= 1, "the direction of event ", e, " is ",
              event.direction, ", but must be -1, 0 or 1");
      direction.push_back(event.direction);
      is_terminal.push_back(event.terminal);
    }
    own.change().event_direction = std::move(direction);
    own.change().event_is_terminal = std::move(is_terminal);
    own.change().event_records = records;
    own.callbacks.events = functions;
  });
}

int SUNGpuIntegrator_SetEventUnknowns(SUNGpuIntegrator g, const int* host_flags) {
  return with(__func__, g, [&](Integrator& own) {
    std::vector<int> unknowns;
    for (int i = 0; i < own.n(); ++i) {
      if (host_flags == nullptr || host_flags[i] != 0) unknowns.push_back(i);
    }
    require(!unknowns.empty(), "the events must be given at least one unknown");
    own.change().event_unknowns = std::move(unknowns);
  });
}

int SUNGpuIntegrator_SetSensitivities(SUNGpuIntegrator g, int count, SUNGpuCellsFn dfdp,
                                      SUNGpuCellsFn jacobian_derivatives,
                                      const sunrealtype* host_scales) {
  return with(__func__, g, [&](Integrator& own) {
    require(count >= 0, "the count is ", count);
    require((count + 1LL) * own.n() <= kMostUnknowns, "a cell may have ", kMostUnknowns,
            " values, but its ", count, " sensitivities have ", own.n(), " each");
    if (count > 0) {
      non_null(dfdp, "dfdp");
      require(own.callbacks.jacobian != nullptr, "sensitivities need a Jacobian callback");
    }
    std::vector<double> scales = host_scales != nullptr
                                     ? finite_values(host_scales, count, "scales")
                                     : std::vector<double>(count, 1);
    for (const double scale : scales) require(scale > 0, "a scale is ", scale, ", not positive");
    own.change().sensitivity_scales = std::move(scales);
    own.change().has_couplings = jacobian_derivatives != nullptr;
    own.callbacks.by_parameters = dfdp;
    own.callbacks.couplings = jacobian_derivatives;
  });
}

int SUNGpuIntegrator_SetArrayMemory(SUNGpuIntegrator g, SUNMemoryType memory) {
  const int value = unchecked_value(memory);
  return with(__func__, g, [&](Integrator& own) {
    own.arrays_on_host = are_host_arrays(value, own.executor());
  });
}

int SUNGpuIntegrator_SetLayout(SUNGpuIntegrator g, SUNGpuSparseVectorLayout layout) {
  const int value = unchecked_value(layout);
  return with(__func__, g, [&](Integrator& own) {
    require(value == SUNGPUSPARSE_BLOCK_MAJOR || value == SUNGPUSPARSE_UNKNOWN_MAJOR,
            "there is no layout ", value);
    own.unknown_major = value == SUNGPUSPARSE_UNKNOWN_MAJOR;
  });
}

int SUNGpuIntegrator_SetStream(SUNGpuIntegrator g, void* cuda_stream) {
  return with(__func__, g, [&](Integrator& own) { own.set_stream(cuda_stream); });
}

int SUNGpuIntegrator_SetMemoryHelper(SUNGpuIntegrator g, SUNMemoryHelper helper) {
  return with(__func__, g, [&](Integrator& own) { own.set_helper(helper); });
}

int SUNGpuIntegrator_SetMemoryLimit(SUNGpuIntegrator g, size_t bytes) {
  return with(__func__, g, [&](Integrator& own) { own.set_memory_limit(bytes); });
}

int SUNGpuIntegrator_SetProgress(SUNGpuIntegrator g, SUNGpuProgressFn progress, void* user_data) {
  return with(__func__, g, [&](Integrator& own) {
    own.callbacks.progress = progress;
    own.callbacks.progress_data = user_data;
  });
}

int SUNGpuIntegrator_SetLauncher(SUNGpuIntegrator g, cell::Launcher launcher, size_t size) {
  return with(__func__, g, [&](Integrator& own) {
    require(size == sizeof(cell::Launch), "the program was compiled with the headers of another ",
            "release of the library; compile it again");
    own.callbacks.launcher = launcher;
    own.callbacks.parts_of_launcher = own.change().parts();
  });
}

int SUNGpuIntegrator_OfferResultRows(SUNGpuIntegrator g) {
  return with(__func__, g, [&](Integrator& own) { own.change().offers_rows = true; });
}

int SUNGpuIntegrator_GetStatistics(SUNGpuIntegrator g, SUNGpuStatistics* statistics) {
  return with(__func__, g,
              [&](Integrator& own) { *non_null(statistics, "statistics") = own.statistics(); });
}

int SUNGpuIntegrator_GetPattern(SUNGpuIntegrator g, const sunindextype** rowptr,
                                const sunindextype** colind) {
  return with(__func__, g, [&](Integrator& own) {
    non_null(colind, "colind");
    *non_null(rowptr, "rowptr") = own.row_start().data();
    *colind = own.columns().data();
  });
}
