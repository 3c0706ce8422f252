// The mechanisms and cases that are installed with the program.
#pragma once

#include <string>

namespace reactors {

// The path itself, unless it is a bare name that the working folder lacks and a shipped file has.
std::string own_or_shipped(const std::string& path);

}  // namespace reactors
