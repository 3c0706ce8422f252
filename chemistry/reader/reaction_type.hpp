// Interprets the `type` of a reaction.
#pragma once

#include <string>

#include "chemistry/mechanism.hpp"
#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

struct ReactionType {
  std::string name;                   // as the file gives it, less any prefix "three-body-"
  RateLaw law = RateLaw::elementary;  // never three_body, because the equation also decides that
  bool three_body = false;            // whether the type itself calls for a third body
};

// Reads the reaction's type, which is `otherwise` if the file gives none. Throws if the reaction
// belongs to a surface or a plasma, or if its rate is defined by code outside the file.
ReactionType read_reaction_type(const Node& reaction, const std::string& otherwise);

}  // namespace sungpu::kinetics
