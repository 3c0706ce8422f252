// The C functions that work on arrays of cells. Each checks all of its arguments before it changes
// anything.
#include <cmath>
#include <vector>

#include "chemistry/advance/evaluating.hpp"
#include "chemistry/api/handle.hpp"
#include "matrix/matrix.hpp"

using namespace kinetics;
using namespace sungpu;

namespace {

static_assert(sizeof(SUNGpuChemistryPerCell) == 16 * sizeof(void*));

CallerArrays arrays_of(sunindextype count) {
  require(count >= 0, "ncells is ", count);
  CallerArrays arrays{};
  arrays.count = count;
  return arrays;
}

// An array may be null if it holds nothing.
template <class T>
T* needed(const CallerArrays& arrays, T* array, const char* name, std::size_t width = 1) {
  return arrays.count > 0 && width > 0 ? non_null(array, name) : nullptr;
}

void add_constants(CallerArrays& arrays, const Handle& own, const SUNGpuNetworkConstants* given) {
  if (own.models->gas() != nullptr) {
    return require(given == nullptr, "constants must be NULL for a gas, which has its own");
  }
  const Network& network = own.network();
  non_null(given, "constants");
  arrays.rate_constants =
      needed(arrays, given->rate_constants, "rate_constants", network.reactions.size());
  arrays.fixed = needed(arrays, given->fixed, "fixed", network.fixed());
}

void add_per_cell(CallerArrays& arrays, const SUNGpuChemistryPerCell& given) {
  for (const void* reserved : given.reserved) {
    require(reserved == nullptr,
            "SUNGpuChemistryPerCell's reserved members are not NULL; zero the struct");
  }
  arrays.dt = given.dt;
  arrays.step = given.step;
  arrays.t_reached = given.t_reached;
  arrays.status = given.status;
  arrays.evaluations = given.evaluations;
  arrays.skip = given.skip;
  arrays.species_sources = given.species_sources;
  arrays.energy_source = given.energy_source;
}

// describe(handle, arrays) adds the arrays of the states, and returns the kind of reactor.
template <class Describe>
int advance(const char* function, SUNGpuChemistry c, sunindextype ncells, double dt,
            const SUNGpuChemistryPerCell* per_cell, const Describe& describe) {
  const int code = with_handle(function, c, [&](Handle& own) {
    CallerArrays arrays = arrays_of(ncells);
    const ReactorKind kind = describe(own, arrays);
    if (per_cell != nullptr) add_per_cell(arrays, *per_cell);
    require(arrays.dt != nullptr || (std::isfinite(dt) && dt >= 0),
            "dt must be finite and not negative, but is ", dt);
    own.statistics = {};
    if (ncells == 0) return;
    require(!arrays.has_sources() || arrays.has_energy(),
            "sources are given, but only SUNGpuChemistry_AdvanceDensities takes them, ",
            "and only with an energy");
    own.statistics = own.advancer->advance(own.settings, kind, arrays, dt);
  });
  if (code != 0 || c->statistics.failed_cells == 0) return code;
  with_handle(function, c, [&](const Handle& own) {
    fail(Fault::bad_block, own.statistics.failed_cells, " of ", ncells,
         " cells failed; SUNGpuChemistryPerCell's status gives the cause for each");
  });
  return SUNGPU_CELLS_FAILED;
}

void evaluate(Handle& own, CallerArrays arrays, const double* states,
              const SUNGpuNetworkConstants* constants, double* jacobians = nullptr) {
  arrays.states = needed(arrays, states, "states");
  add_constants(arrays, own, constants);
  if (arrays.derivatives == nullptr && arrays.progress == nullptr && jacobians == nullptr) return;
  evaluate_cells(own.models->chemistry(), own.chunks, arrays, jacobians);
}

}  // namespace

int SUNGpuChemistry_Advance(SUNGpuChemistry c, SUNGpuReactor reactor, sunindextype ncells,
                            sunrealtype* T, sunrealtype* P, sunrealtype* Y, sunrealtype dt,
                            const SUNGpuChemistryPerCell* per_cell) {
  const int value = unchecked_value(reactor);
  return advance(__func__, c, ncells, dt, per_cell, [&](const Handle& own, CallerArrays& arrays) {
    own.gas();
    require(value == SUNGPU_CONSTANT_VOLUME || value == SUNGPU_CONSTANT_PRESSURE,
            "there is no reactor ", value);
    arrays.temperature = needed(arrays, T, "T");
    arrays.pressure = needed(arrays, P, "P");
    arrays.species = needed(arrays, Y, "Y");
    return value == SUNGPU_CONSTANT_VOLUME ? ReactorKind::constant_volume
                                           : ReactorKind::constant_pressure;
  });
}

int SUNGpuChemistry_AdvanceDensities(SUNGpuChemistry c, SUNGpuEnergy kind, sunindextype ncells,
                                     sunrealtype* densities, sunrealtype* energy, sunrealtype* T,
                                     sunrealtype dt, const SUNGpuChemistryPerCell* per_cell) {
  const int value = unchecked_value(kind);
  return advance(__func__, c, ncells, dt, per_cell, [&](const Handle& own, CallerArrays& arrays) {
    own.gas();
    require(value == SUNGPU_INTERNAL_ENERGY || value == SUNGPU_ENTHALPY,
            "there is no kind of energy ", value);
    arrays.species = needed(arrays, densities, "densities");
    arrays.energy = energy;
    arrays.temperature = energy != nullptr ? T : needed(arrays, T, "T, as well as energy,");
    return value == SUNGPU_INTERNAL_ENERGY ? ReactorKind::constant_volume
                                           : ReactorKind::constant_volume_and_enthalpy;
  });
}

int SUNGpuChemistry_AdvanceNetwork(SUNGpuChemistry c, sunindextype ncells,
                                   sunrealtype* concentrations,
                                   const SUNGpuNetworkConstants* constants, sunrealtype dt,
                                   const SUNGpuChemistryPerCell* per_cell) {
  return advance(__func__, c, ncells, dt, per_cell, [&](const Handle& own, CallerArrays& arrays) {
    own.network();
    arrays.species = needed(arrays, concentrations, "concentrations");
    add_constants(arrays, own, constants);
    return ReactorKind::network;
  });
}

const char* SUNGpuChemistry_StatusText(int status) {
  switch (status) {
    case SUNGPU_CELL_BAD_INPUT: return "the time step is negative";
    case SUNGPU_CELL_BAD_TEMPERATURE: return "the temperature is not positive";
    case SUNGPU_CELL_BAD_PRESSURE: return "the pressure or density is not positive";
    case SUNGPU_CELL_BAD_COMPOSITION:
      return "the mass fractions do not add up to 1, or are too far below 0";
    case SUNGPU_CELL_BAD_ENERGY: return "no temperature gives the energy";
    case SUNGPU_CELL_UNPHYSICAL: return "a species or the temperature has become negative";
    case SUNGPU_CELL_UNBALANCED:
      return "rounding has changed the atoms or the energy, because the time step is too long";
    case SUNGPU_CELL_NO_MEMORY: return "memory ran out before the cell was advanced";
    default: return SUNGpuIntegrator_StatusText(status);
  }
}

int SUNGpuChemistry_GetStatistics(SUNGpuChemistry c, SUNGpuStatistics* statistics) {
  return with_handle(__func__, c, [&](const Handle& own) {
    *non_null(statistics, "statistics") = own.statistics;
  });
}

int SUNGpuChemistry_Rates(SUNGpuChemistry c, sunindextype ncells, const sunrealtype* states,
                          const SUNGpuNetworkConstants* constants, sunrealtype* derivatives) {
  return with_handle(__func__, c, [&](Handle& own) {
    CallerArrays arrays = arrays_of(ncells);
    arrays.derivatives = needed(arrays, derivatives, "derivatives");
    evaluate(own, arrays, states, constants);
  });
}

int SUNGpuChemistry_ReactionRates(SUNGpuChemistry c, sunindextype ncells, const sunrealtype* states,
                                  const SUNGpuNetworkConstants* constants, sunrealtype* rates) {
  return with_handle(__func__, c, [&](Handle& own) {
    CallerArrays arrays = arrays_of(ncells);
    arrays.progress =
        needed(arrays, rates, "rates", own.models->chemistry().model().size.listed_reactions);
    evaluate(own, arrays, states, constants);
  });
}

SUNMatrix SUNGpuChemistry_NewMatrix(SUNGpuChemistry c, sunindextype ncells) {
  return from_handle<SUNMatrix>(__func__, c, nullptr, [&](Handle& own) {
    const Model& model = own.models->chemistry().model();
    const Executor& executor = *own.chunks.executor();
    const std::vector<sunindextype> row_start(model.row_start.begin(), model.row_start.end());
    const std::vector<sunindextype> column(model.column.begin(), model.column.end());
    SUNMatrix matrix = SUNMatrix_GpuSparseWithMemHelp(
        ncells, model.size.unknowns(), row_start.data(), column.data(),
        memory_type(own.chunks.space()), executor.helper(), executor.stream(), own.context);
    if (matrix == nullptr) fail(Fault::external, last_error());
    matrix_of(matrix).structure()->set_unknown_major(own.chunks.unknown_major);
    return matrix;
  });
}

int SUNGpuChemistry_Jacobian(SUNGpuChemistry c, const sunrealtype* states,
                             const SUNGpuNetworkConstants* constants, SUNMatrix J) {
  return with_handle(__func__, c, [&](Handle& own) {
    Matrix& matrix = matrix_of(non_null(J, "J"));
    const Structure& structure = *matrix.structure();
    const Pattern& pattern = structure.pattern();
    const Model& model = own.models->chemistry().model();
    require(pattern.format == Format::csr && pattern.pointers == model.row_start &&
                pattern.slot_column == model.column,
            "J does not have the Jacobian's pattern; make it with SUNGpuChemistry_NewMatrix");
    in_order_with(*structure.executor(), *own.chunks.executor(), [&] {
      evaluate(own, arrays_of(structure.shape().blocks), states, constants, matrix.expose_data());
    });
  });
}
