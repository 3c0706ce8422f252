// Finds reactions that a phase lists more than once.
#pragma once

#include <vector>

#include "chemistry/reader/reaction_reader.hpp"

namespace kinetics {

// A reaction that is listed twice counts twice, which is often a slip in merging mechanisms. As
// Cantera does, this refuses such a pair unless both are marked, and a mark that has no partner.
// Where one has M and the other a named collider, the phase's `explicit-third-body-duplicates`
// decides; by default they add up.
void check_duplicates(const std::vector<ListedReaction>& reactions, const Node& phase, int species);

}  // namespace kinetics
