// Reads the colliders of a reaction that follows Burke's linear mixture rule (LMR-R).
#pragma once

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/rate_reader.hpp"
#include "chemistry/reader/species_index.hpp"

namespace sungpu::kinetics {

// Fills reaction.burke_rates and reaction.burke_colliders. As in Cantera, a collider that is not a
// species of the phase is left out, whatever the phase says of undeclared third bodies.
void read_burke_colliders(const RateEntry& entry, const SpeciesIndex& species, Reaction& reaction);

}  // namespace sungpu::kinetics
