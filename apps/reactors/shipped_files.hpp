// Finds the mechanisms and cases that are installed with the program.
#pragma once

#include <string>

namespace reactors {

// Lets the user name an installed data file without its folder. If `path` is a bare file name that
// does not exist in the working folder, and a file of that name is installed, returns the installed
// file's path. Otherwise returns `path` unchanged.
std::string own_or_shipped(const std::string& path);

}  // namespace reactors
