// Finds a data file that is named without its full path, in the folders where Cantera looks and
// among the files that are installed with this library.
#pragma once

#include <optional>
#include <string>

namespace sungpu::kinetics {

// Returns the path of the first regular file called `name` in these places:
//
//   1. the folder of `referring_file`, if one is given;
//   2. the current folder;
//   3. the folders in the environment variable CANTERA_DATA, which colons separate;
//   4. Cantera's data folder in the active conda environment;
//   5. if `name` has no folder, this library's data folder. That is sought first relative to the
//      running program, so that an installation can be moved, and then at the configured prefix.
//
// A name that starts with "~/" is relative to the home folder.
std::optional<std::string> search_data_path(const std::string& name,
                                            const std::string& referring_file = "");

// Returns the path to open for a file that the user has named. Anything that exists under that
// name, such as a pipe, is preferred to the data path. A name that is found nowhere is returned
// unchanged, so that opening it gives the usual error.
std::string find_data_file(const std::string& name);

}  // namespace sungpu::kinetics
