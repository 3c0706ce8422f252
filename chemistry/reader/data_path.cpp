#include "chemistry/reader/data_path.hpp"

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace sungpu::kinetics {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> data_path_candidates(const std::string& name,
                                           const fs::path& referring_file) {
  if (const char* home = std::getenv("HOME"); home != nullptr && name.rfind("~/", 0) == 0) {
    return {home + name.substr(1)};
  }
  std::vector<fs::path> paths{referring_file.parent_path() / name, name};
  if (const char* variable = std::getenv("CANTERA_DATA")) {
    std::istringstream folders(variable);
    for (std::string folder; std::getline(folders, folder, ':');) {
      paths.push_back(fs::path(folder) / name);
    }
  }
  if (const char* prefix = std::getenv("CONDA_PREFIX")) {
    paths.push_back(fs::path(prefix) / "share/cantera/data" / name);
  }
  if (fs::path(name).has_parent_path()) return paths;

  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (!error) {
    paths.push_back((program.parent_path() / KINETICS_DATA_FROM_PROGRAM / name).lexically_normal());
  }
  paths.push_back(fs::path(KINETICS_INSTALLED_DATA) / name);
  return paths;
}

}  // namespace

std::optional<std::string> search_data_path(const std::string& name,
                                            const std::string& referring_file) {
  for (const fs::path& path : data_path_candidates(name, referring_file)) {
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return path.string();
  }
  return std::nullopt;
}

std::string find_data_file(const std::string& name) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(name, ignored))) return name;
  return search_data_path(name).value_or(name);
}

}  // namespace sungpu::kinetics
