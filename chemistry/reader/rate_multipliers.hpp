// Applies the factors by which a phase scales the rates of its reactions.
#pragma once

#include <vector>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

// Applies the phase's `rate-multipliers`, if it has any. Their keys are `default`, or indices into
// `reactions`, counted from 0. A reaction whose multiplier is 0 is marked as switched off,
// and keeps its parameters.
void apply_rate_multipliers(const Node& phase, std::vector<Reaction>& reactions);

}  // namespace sungpu::kinetics
