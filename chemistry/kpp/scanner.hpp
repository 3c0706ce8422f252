// Follows the commands and includes of KPP files, and collects their statements.
#pragma once

#include <string>
#include <vector>

#include "chemistry/kpp/statement.hpp"

namespace sungpu::kinetics::kpp {

// The file that the caller named. It is read only once, because it may be a pipe or be in memory.
struct EntryFile {
  std::string path;
  std::string text;
};

// Reads the files one after the other, with all that they include.
Statements scan_files(const std::vector<std::string>& paths, const EntryFile& entry);

}  // namespace sungpu::kinetics::kpp
