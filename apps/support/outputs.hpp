// The files that one run of a program writes.
#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace support {

// Make it before the work starts, and before anything is printed.
//
// While it lives and has a path, a closed pipe or a limit on file sizes is an error of the write
// that meets it, rather than the end of the process. If a path is standard output, whatever the
// program prints goes to standard error, and leaves that stream to the file.
class Outputs {
 public:
  // Empty paths are options that were not given. Throws if a path cannot be written, if two are the
  // same file, or if one is among the inputs.
  explicit Outputs(const std::vector<std::string>& paths,
                   const std::vector<std::string>& inputs = {});
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  // For inputs that become known only later.
  void protect(const std::vector<std::string>& inputs) const;

  // The path is one of those that the constructor got.
  void write(const std::string& path, const std::string& content) const;

 private:
  using Handler = void (*)(int);

  void claim_standard_streams();

  std::vector<OutputFile> files_;
  int standard_output_ = -1;  // a copy of its descriptor, while printing is diverted
  Handler on_closed_pipe_ = SIG_DFL, on_large_file_ = SIG_DFL;
};

}  // namespace support
