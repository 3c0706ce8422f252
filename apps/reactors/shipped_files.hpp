// Finds the mechanisms and cases that are installed with the program.
#pragma once

#include <string>

namespace reactors {

// If the path is a bare name that is not in the working folder, returns the installed file of that
// name, provided there is one. Otherwise returns the path unchanged.
std::string own_or_shipped(const std::string& path);

}  // namespace reactors
