#include "reactors/shipped_files.hpp"

#include <filesystem>

namespace reactors {

std::string own_or_shipped(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::path(path).has_parent_path() || fs::exists(fs::symlink_status(path, error))) return path;
  // The data folder is found relative to the program, so that an installation can be moved.
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (error) return path;
  const fs::path shipped = (program.parent_path() / REACTORS_DATA / path).lexically_normal();
  return fs::is_regular_file(shipped, error) ? shipped.string() : path;
}

}  // namespace reactors
