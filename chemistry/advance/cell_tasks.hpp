// The work on each cell before and after its integration, as tasks of core/tasks/for_each.hpp.
#pragma once

#include <cmath>
#include <cstdint>

#include "chemistry/advance/gas_cell.hpp"

namespace sungpu::kinetics {

// Which cells a pass over a chunk takes, by their time step; see kShortDuration.
enum class Durations { all, only_short, only_long };

// What a pass does with a cell. A negative value is the status with which the cell is refused. The
// integrator takes these values as its flags for skipping.
enum Fate : int { kIntegrated = 0, kOfOtherPass, kMasked, kTooCold };

struct Tally {
  unsigned long long failed, of_other_pass;
};

// The library's own arrays for a chunk, in which each cell's values are contiguous.
struct WorkArrays {
  double* states;
  double* scratch;    // as long as a state, or null if no cell of a gas has the time to ignite
  double* constants;  // see CellData, or null
  double *tolerance, *trace, *reached;
  int *fate, *status, *evaluations;
  Tally* tally;
};

// One pass over a chunk of cells.
struct Pass {
  SUNGPU_HOST_DEVICE double duration(long long cell) const {
    return arrays.dt != nullptr ? arrays.dt[cell] : common_duration;
  }
  SUNGPU_HOST_DEVICE double* state(long long cell) const {
    return work.states + cell * model.size.unknowns();
  }
  SUNGPU_HOST_DEVICE double* scratch(long long cell) const {
    return work.scratch + cell * model.size.unknowns();
  }
  SUNGPU_HOST_DEVICE double* sources(long long cell) const {
    return work.constants + cell * model.size.unknowns();
  }

  ModelView model;
  CallerArrays arrays;
  WorkArrays work;
  double common_duration;
  Durations durations;
  double min_temperature, relative_tolerance;
  // The largest of the integrator's absolute tolerances, which each cell multiplies by its own
  // WorkArrays::tolerance. It is 0 if the user has set none, and the integrator's are then 1.
  double largest_tolerance;
  bool lacks_memory = false;  // if so, the pass refuses its cells
};

SUNGPU_HOST_DEVICE inline void count_up(unsigned long long& counter) {
#ifdef __CUDA_ARCH__
  atomicAdd(&counter, 1);
#else
  __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED);
#endif
}

// Multiplies a network's rate constants by the concentrations of their fixed reactants. It has an
// index for each reaction of each cell.
struct FoldConstants {
  SUNGPU_HOST_DEVICE void operator()(std::int64_t index) const {
    const Sizes& size = model.size;
    const std::int64_t cell = index / size.reactions, r = index % size.reactions;
    double constant = arrays.rate_constants[arrays.at(cell, r, size.reactions)];
    for (int k = model.fixed_start[r]; k < model.fixed_start[r + 1]; ++k) {
      constant *= arrays.fixed[arrays.at(cell, model.fixed_reactants[k], size.fixed_species)];
    }
    constants[index] = constant;
  }

  ModelView model;
  CallerArrays arrays;
  double* constants;
};

// Decides a cell's fate, and gives it its first state and its tolerance.
struct LoadCell : Pass {
  SUNGPU_HOST_DEVICE void operator()(std::int64_t cell) const {
    // A cell that is not loaded may still be evaluated with its chunk, so it gets a harmless state.
    work.tolerance[cell] = work.trace[cell] = 1;
    const int fate = work.fate[cell] = load(cell);
    if (fate == kOfOtherPass) count_up(work.tally->of_other_pass);
    if (fate == kIntegrated || fate == kTooCold) return;
    for (int k = 0; k < model.size.unknowns(); ++k) state(cell)[k] = 1000;
  }

 private:
  SUNGPU_HOST_DEVICE int load(long long cell) const {
    const double dt = duration(cell);
    if (durations == (dt > kShortDuration ? Durations::only_short : Durations::only_long)) {
      return kOfOtherPass;
    }
    if (arrays.skip != nullptr && arrays.skip[cell] != 0) return kMasked;
    if (lacks_memory) return SUNGPU_CELL_NO_MEMORY;
    if (!std::isfinite(dt)) return SUNGPU_CELL_NOT_FINITE;
    if (dt < 0) return SUNGPU_CELL_BAD_INPUT;
    return model.size.is_gas() ? load_gas(cell) : load_network(cell);
  }

  SUNGPU_HOST_DEVICE int load_gas(long long cell) const {
    const GasCell gas(model, arrays, cell);
    if (arrays.has_sources() && !gas.load_sources(sources(cell))) return SUNGPU_CELL_NOT_FINITE;
    if (const int refusal = gas.load(state(cell)); refusal != 0) return refusal;
    const double density = molar_density(state(cell), model.size.species);
    const bool given = largest_tolerance > 0;
    const double own = work.tolerance[cell] =
        given ? gas.density() : tolerance_for_density(density);
    work.trace[cell] = trace_concentration(given ? own * largest_tolerance : own, density);
    return state(cell)[model.size.temperature()] < min_temperature ? kTooCold : kIntegrated;
  }

  // A network has no units, so its default tolerance is a share of the largest amount that the cell
  // has, or that a source adds. In the air at the ground, that is below one molecule per cm^3.
  SUNGPU_HOST_DEVICE int load_network(long long cell) const {
    constexpr double kShareOfLargest = 1e-20;
    const Sizes& size = model.size;
    double largest = 0;
    for (int k = 0; k < size.species; ++k) {
      const double amount = state(cell)[k] = arrays.species[arrays.at(cell, k, size.species)];
      if (model.is_counter[k] == 0) largest = std::fmax(largest, std::fabs(amount));
    }
    if (largest_tolerance > 0) return kIntegrated;
    for (int r = 0; r < size.reactions; ++r) {
      if (model.network[r].first < model.network[r].end) continue;
      const double added = work.constants[cell * size.reactions + r] * duration(cell);
      largest = std::fmax(largest, std::fabs(added));
    }
    if (largest > 0) work.tolerance[cell] = kShareOfLargest * largest;
    return kIntegrated;
  }
};

// Lowers the default tolerance of a gas's cell that may ignite from no radicals. The scratch array
// holds its first rates.
struct PrepareForIgnition : Pass {
  SUNGPU_HOST_DEVICE void operator()(std::int64_t cell) const {
    if (work.fate[cell] != kIntegrated || duration(cell) <= kQuickestIgnition) return;
    const int species = model.size.species;
    work.tolerance[cell] =
        tolerance_for_ignition(state(cell), scratch(cell), species, duration(cell));
    work.trace[cell] =
        trace_concentration(work.tolerance[cell], molar_density(state(cell), species));
  }
};

// Checks a cell's result, and writes it to the caller's arrays.
struct StoreCell : Pass {
  SUNGPU_HOST_DEVICE void operator()(std::int64_t cell) const {
    const int fate = work.fate[cell];
    if (fate == kOfOtherPass) return;
    int status = fate < 0 ? fate : 0;
    double elapsed = 0;
    if (fate == kIntegrated || fate == kTooCold) {
      status = work.status[cell];
      elapsed = fate == kTooCold ? add_sources(cell) : work.reached[cell];
      if (fate == kIntegrated && status == 0 && model.size.is_gas()) status = check(cell);
      if (const int refusal = store(cell, elapsed); refusal != 0) {
        status = refusal;
        elapsed = 0;
      }
    }
    if (status < 0) count_up(work.tally->failed);
    if (arrays.status != nullptr) arrays.status[cell] = status;
    if (arrays.t_reached != nullptr) arrays.t_reached[cell] = elapsed;
    if (arrays.evaluations != nullptr) {
      arrays.evaluations[cell] = fate == kIntegrated ? work.evaluations[cell] : 0;
    }
  }

 private:
  // Advances a cell without its reactions, and returns its time step.
  SUNGPU_HOST_DEVICE double add_sources(long long cell) const {
    if (!arrays.has_sources()) return duration(cell);
    for (int k = 0; k < model.size.species; ++k)
      state(cell)[k] += duration(cell) * sources(cell)[k];
    return duration(cell);
  }

  SUNGPU_HOST_DEVICE int check(long long cell) const {
    const double* after = state(cell);
    if (!(after[model.size.temperature()] > 0)) return SUNGPU_CELL_UNPHYSICAL;
    // The caller's sources may overdraw a species, and they change the balances.
    if (arrays.has_sources()) return 0;
    const double tolerance = work.tolerance[cell] * (largest_tolerance > 0 ? largest_tolerance : 1);
    if (overdrawn_species(after, model.size.species, relative_tolerance, tolerance) >= 0) {
      return SUNGPU_CELL_UNPHYSICAL;
    }
    if (duration(cell) <= kLongStep) return 0;
    double* before = scratch(cell);
    GasCell(model, arrays, cell).load(before);
    const double lost = lost_atoms(model, before, after, relative_tolerance) +
                        lost_energy(model, before, after, relative_tolerance);
    return lost > 0 ? SUNGPU_CELL_UNBALANCED : 0;
  }

  SUNGPU_HOST_DEVICE int store(long long cell, double elapsed) const {
    const int species = model.size.species;
    if (!model.size.is_gas()) {
      for (int k = 0; k < species; ++k)
        arrays.species[arrays.at(cell, k, species)] = state(cell)[k];
      return 0;
    }
    const bool is_idle = work.fate[cell] == kTooCold && !arrays.has_energy();
    return is_idle ? 0 : GasCell(model, arrays, cell).store(state(cell), elapsed);
  }
};

}  // namespace sungpu::kinetics
