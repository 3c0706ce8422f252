// Checks and writes the output files of one run of a program.
#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace support {

// Create this object before the work starts, and before anything is printed.
//
// If it has at least one path, it ignores SIGPIPE and SIGXFSZ while it exists. A closed pipe or a
// limit on file sizes then makes write() throw instead of ending the process. If one path is
// standard output, everything else that the program prints goes to standard error.
class Outputs {
 public:
  // Empty strings in `paths` stand for options that were not given, and are skipped. Throws if a
  // path cannot be written, if two paths name the same file, or if a path names one of the
  // `inputs`.
  explicit Outputs(const std::vector<std::string>& paths,
                   const std::vector<std::string>& inputs = {});
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  // Throws if an output would replace one of these inputs, which were not known at construction.
  void protect(const std::vector<std::string>& inputs) const;

  // The path must be one of those given to the constructor.
  void write(const std::string& path, const std::string& content) const;

 private:
  using Handler = void (*)(int);

  void claim_standard_streams();

  std::vector<OutputFile> files_;
  int standard_output_ = -1;  // a duplicate of stdout's descriptor, while stdout points to stderr
  Handler on_closed_pipe_ = SIG_DFL, on_large_file_ = SIG_DFL;
};

}  // namespace support
