// Finds reactions that a phase lists more than once.
#pragma once

#include <vector>

#include "chemistry/reader/reaction_reader.hpp"

namespace sungpu::kinetics {

// Throws if a reaction is listed twice by mistake. Such a reaction would count twice, and it is a
// common slip in merging mechanisms. As in Cantera, both copies must have `duplicate: true`, and a
// reaction with that mark must have a second copy.
//
// Two reactions may differ only in that one has the third body M and the other a named species. The
// phase's field `explicit-third-body-duplicates` then decides whether they are refused. By default
// they are accepted, and their rates add up.
//
// Nothing is checked if the phase has our own field `unmarked-duplicates: add-up`. It serves a
// program that writes the mechanism from a format that has no such marks.
void check_duplicates(const std::vector<ListedReaction>& reactions, const Node& phase, int species);

}  // namespace sungpu::kinetics
