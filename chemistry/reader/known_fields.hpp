// Tells a user's own fields, which are ignored, from mistakes that would change the chemistry.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "chemistry/reader/node.hpp"

namespace sungpu::kinetics {

using FieldNames = std::vector<std::string_view>;

// Checks the fields of the map `node`, which messages call `owner`. The caller reads the fields in
// `used`. Those in `foreign` have a meaning in another rate law, and are refused unless they are
// also in `used`. So is a near miss of a name in either list. Any other field is the user's own.
void check_known_fields(const Node& node, const FieldNames& used, const FieldNames& foreign,
                        const std::string& owner);

}  // namespace sungpu::kinetics
