#include "support/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace support {

Outputs::Outputs(const std::vector<std::string>& paths, const std::vector<std::string>& inputs) {
  for (const std::string& path : paths) {
    if (path.empty()) continue;
    const OutputFile file(path);
    for (const OutputFile& earlier : files_) {
      if (!file.is_same_file(earlier) || file.is_device()) continue;
      throw std::runtime_error(
          fmt::format("two outputs would go to the same file, {} and {}; one of them would be lost",
                      earlier.path(), path));
    }
    files_.push_back(file);
  }
  protect(inputs);
  if (files_.empty()) return;
  claim_standard_streams();
  on_closed_pipe_ = std::signal(SIGPIPE, SIG_IGN);
  on_large_file_ = std::signal(SIGXFSZ, SIG_IGN);
}

Outputs::~Outputs() {
  if (files_.empty()) return;
  std::fflush(stdout);
  std::signal(SIGPIPE, on_closed_pipe_);
  std::signal(SIGXFSZ, on_large_file_);
  if (standard_output_ < 0) return;
  dup2(standard_output_, STDOUT_FILENO);
  close(standard_output_);
}

// Finds the outputs that are the process's standard output or standard error. If standard output is
// among them, it is reserved for that output, and ordinary printing is redirected to standard
// error.
//
// Files are compared by device and inode, not by name, so that `--out f > f` is treated like `--out
// /dev/stdout`. Printing is not redirected if standard output is /dev/null, because that user wants
// no summary at all.
void Outputs::claim_standard_streams() {
  for (OutputFile& file : files_) {
    if (file.is_open_as(STDOUT_FILENO) && (!file.is_device() || isatty(STDOUT_FILENO) != 0)) {
      if (standard_output_ < 0) standard_output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
      file.use_descriptor(standard_output_);
    } else if (file.is_open_as(STDERR_FILENO)) {
      file.use_descriptor(STDERR_FILENO);
    }
  }
  if (standard_output_ >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Outputs::protect(const std::vector<std::string>& inputs) const {
  for (const OutputFile& file : files_) {
    for (const std::string& input : inputs) {
      if (file.would_replace(input)) {
        throw std::runtime_error(file.path() + " is an input; it would be lost");
      }
    }
  }
}

void Outputs::write(const std::string& path, const std::string& content) const {
  const auto file = std::find_if(files_.begin(), files_.end(),
                                 [&](const OutputFile& f) { return f.path() == path; });
  if (file == files_.end()) throw std::logic_error(path + " was not named as an output");
  std::fflush(stdout);  // stdout may share a terminal or a file with this output
  file->write(content);
}

}  // namespace support
