// The arrays of one call of the C interface, or of a chunk of its cells.
#pragma once

#include "chemistry/model/cells.hpp"
#include "chemistry/model/model.hpp"
#include "core/host_staging.hpp"

namespace sungpu::kinetics {

// This is an `Arrays` of core/host_staging.hpp. Each pointer may be null.
struct CallerArrays {
  SUNGPU_HOST_DEVICE long long at(long long cell, long long j, long long width) const {
    return unknown_major ? j * pitch + cell : cell * width + j;
  }
  template <class T>
  SUNGPU_HOST_DEVICE Strided<T> strided(T* array, long long width) const {
    return {array, at(1, 0, width), at(0, 1, width)};
  }

  // A gas is given either by its pressure and mass fractions, or by its partial densities. With the
  // latter, its energy may take the place of its temperature.
  SUNGPU_HOST_DEVICE bool has_densities() const { return pressure == nullptr; }
  SUNGPU_HOST_DEVICE bool has_energy() const { return energy != nullptr; }
  SUNGPU_HOST_DEVICE bool has_sources() const {
    return species_sources != nullptr || energy_source != nullptr;
  }

  long long count, first, pitch;
  bool unknown_major;

  double *species, *temperature, *pressure, *energy;
  const double *species_sources, *energy_source, *rate_constants, *fixed;
  const double* dt;
  double *step, *t_reached;
  int *status, *evaluations;
  const int* skip;

  // These serve the calls that only evaluate.
  const double* states;
  double *derivatives, *progress;
};

// This is a `list` of core/host_staging.hpp. The names are those of the C interface.
struct ArrayList {
  template <class Visit>
  void operator()(const Visit& visit) const {
    using A = CallerArrays;
    visit("the species' array", &A::species, size.species, Use::updated);
    visit("T", &A::temperature, 1, Use::updated);
    visit("P", &A::pressure, 1, size.expands() ? Use::read : Use::updated);
    visit("energy", &A::energy, 1, Use::updated);
    visit("species_sources", &A::species_sources, size.species, Use::read);
    visit("energy_source", &A::energy_source, 1, Use::read);
    visit("rate_constants", &A::rate_constants, size.reactions, Use::read);
    visit("fixed", &A::fixed, size.fixed_species, Use::read);
    visit("dt", &A::dt, 1, Use::read);
    visit("step", &A::step, 1, Use::updated);
    visit("t_reached", &A::t_reached, 1, Use::written);
    visit("status", &A::status, 1, Use::written);
    visit("evaluations", &A::evaluations, 1, Use::written);
    visit("skip", &A::skip, 1, Use::read);
    visit("states", &A::states, size.unknowns(), Use::read);
    visit("derivatives", &A::derivatives, size.unknowns(), Use::written);
    visit("rates", &A::progress, size.listed_reactions, Use::written);
  }

  const Sizes& size;
};

}  // namespace sungpu::kinetics
