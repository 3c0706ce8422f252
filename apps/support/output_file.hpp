// Writes a file so that a failure leaves the earlier content, and never a partly written file.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>

namespace support {

// One output file. Every error message names the path and the cause.
class OutputFile {
 public:
  // Checks as far as possible that the path can be written, so that a long run does not fail at its
  // end. It changes no file. It does not open a pipe either, because the reader would take the
  // closing of the pipe for the end of the data.
  explicit OutputFile(std::string path);

  // Writes the whole content. A regular file is written under a temporary name in its folder and
  // then renamed. The new file gets the permissions of the one that it replaces, and symbolic links
  // to the old file stay valid. A pipe, a device or an open descriptor is written directly.
  void write(const std::string& content) const;

  // Makes write() use this descriptor, which must be open on the same file.
  void use_descriptor(int descriptor) { descriptor_ = descriptor; }

  const std::string& path() const { return path_; }
  bool is_open_as(int descriptor) const;
  bool is_device() const { return status_ && S_ISCHR(status_->st_mode); }
  bool is_same_file(const OutputFile& other) const;
  bool would_replace(const std::string& input) const;

 private:
  bool is_regular() const { return !status_ || S_ISREG(status_->st_mode); }
  bool has_identity(const struct stat& other) const;
  void follow_links();
  bool replace(const std::string& content) const;
  void overwrite(const std::string& content) const;
  void send(int descriptor, const std::string& content) const;
  [[noreturn]] void fail(int error) const;

  std::string path_;
  std::filesystem::path target_;       // absolute, with all links resolved
  std::optional<struct stat> status_;  // set if the file exists
  std::optional<int> descriptor_;      // set if the process already has the file open
};

}  // namespace support
