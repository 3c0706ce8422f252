// Writes a file so that it is either whole or as it was before.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>

namespace support {

// Every error names the path and the cause.
class OutputFile {
 public:
  // Throws now what write would throw after a long run, as far as that can be known. It changes no
  // file, and does not open a pipe, whose reader would take the closing for the end of the data.
  explicit OutputFile(std::string path);

  // A regular file is written beside its place and renamed into it, with the permissions of an
  // older one; symbolic links to it stay. A pipe, a device or an open descriptor is written
  // directly.
  void write(const std::string& content) const;

  // From now on write uses this descriptor, which is open on the same file.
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
  std::filesystem::path target_;       // absolute, and past all links
  std::optional<struct stat> status_;  // if the file exists
  std::optional<int> descriptor_;      // if the process has it open already
};

}  // namespace support
