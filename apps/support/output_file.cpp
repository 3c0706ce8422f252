#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

#include "support/deferred_signals.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int descriptor) : descriptor_(descriptor) {}
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// A new file in a folder, which is removed again unless it has been renamed.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& folder) : file_(create(folder)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (descriptor() >= 0 && !renamed_) unlink(path_.c_str());
  }

  // Returns the file's descriptor. If the file could not be created, the result is negative and
  // errno holds the cause.
  int descriptor() const { return file_.get(); }

  bool rename_to(const fs::path& target) {
    renamed_ = std::rename(path_.c_str(), target.c_str()) == 0;
    return renamed_;
  }

 private:
  // Creates a file with an unused name. mkstemp is not used, because only the owner could read its
  // file, whereas an output file should get the permissions that the umask allows.
  int create(const fs::path& folder) {
    for (int attempt = 0;; ++attempt) {
      path_ = folder / fmt::format(".sungpu-{}-{}.tmp", getpid(), attempt);
      const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
  }

  fs::path path_;
  OwnedDescriptor file_;
  bool renamed_ = false;
};

// Returns whether the error means that a file cannot be replaced by renaming another over it,
// although writing into it may still work. That happens if its folder is read-only, or if the file
// is a mount point, as in a container.
bool forbids_replacing(int error) {
  return error == EACCES || error == EPERM || error == EROFS || error == EBUSY;
}

// Flushes the file to disk, and returns whether that succeeded. A network file system may report a
// full disk only at this point. EINVAL counts as success, because it means that the file system has
// no fsync.
bool reaches_disk(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (struct stat status{}; stat(path_.c_str(), &status) == 0) {
    status_ = status;
  } else if (errno != ENOENT) {
    fail(errno);
  }
  follow_links();
  if (descriptor_) {
    const int flags = fcntl(*descriptor_, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail(EBADF);
  } else if (status_) {
    if (S_ISDIR(status_->st_mode)) fail(EISDIR);
    if (access(path_.c_str(), W_OK) != 0) fail(errno);
  } else {
    const DeferredSignals deferred;
    const TemporaryFile trial(target_.parent_path());
    if (trial.descriptor() < 0) fail(errno);
  }
}

// Resolves symbolic links, the last of which may point to a file that does not exist yet. Paths
// such as /dev/stdout and /dev/fd/3 name an open descriptor, which is used as it is: opening the
// file again would lose its position, and the append mode that >> has set.
void OutputFile::follow_links() {
  constexpr int kMostLinks = 40;
  std::error_code error;
  const fs::path descriptors = fs::canonical("/dev/fd", error);
  target_ = fs::absolute(path_, error);
  for (int links = 0; links <= kMostLinks && !error; ++links) {
    const fs::path folder = fs::canonical(target_.parent_path(), error);
    if (error) break;
    target_ = folder / target_.filename();
    if (folder == descriptors && status_ && !S_ISDIR(status_->st_mode)) {
      descriptor_ = std::stoi(target_.filename());
      return;
    }
    if (std::error_code absent; !fs::is_symlink(target_, absent)) return;
    target_ = folder / fs::read_symlink(target_, error);
  }
  fail(error ? error.value() : ELOOP);
}

bool OutputFile::has_identity(const struct stat& other) const {
  return status_ && status_->st_dev == other.st_dev && status_->st_ino == other.st_ino;
}

bool OutputFile::is_open_as(int descriptor) const {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && has_identity(status);
}

bool OutputFile::is_same_file(const OutputFile& other) const {
  return other.status_ ? has_identity(*other.status_) : target_ == other.target_;
}

bool OutputFile::would_replace(const std::string& input) const {
  struct stat status {};
  return is_regular() && stat(input.c_str(), &status) == 0 && has_identity(status);
}

void OutputFile::write(const std::string& content) const {
  if (descriptor_) {
    send(*descriptor_, content);
  } else if (is_regular()) {
    const DeferredSignals deferred;
    if (!replace(content)) overwrite(content);
  } else {
    const OwnedDescriptor file(open(path_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (file.get() < 0) fail(errno);
    send(file.get(), content);
  }
}

// Writes a temporary file and renames it over the target. Returns false if the target exists but
// cannot be replaced in this way, so that the caller must write into it instead.
bool OutputFile::replace(const std::string& content) const {
  TemporaryFile file(target_.parent_path());
  if (file.descriptor() >= 0) {
    if (status_) {
      // The new file gets the old file's owner, group and permissions as far as possible. Failures
      // are ignored, because only root may change a file's owner, and some file systems store
      // neither owners nor permissions.
      if (fchown(file.descriptor(), status_->st_uid, status_->st_gid) != 0) {
        std::ignore = fchown(file.descriptor(), geteuid(), status_->st_gid);
      }
      fchmod(file.descriptor(), status_->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    send(file.descriptor(), content);
    if (!reaches_disk(file.descriptor())) fail(errno);
    if (file.rename_to(target_)) return true;
  }
  if (!status_ || !forbids_replacing(errno)) fail(errno);
  return false;
}

// Writes into the existing file. The space is reserved first, so that a full disk causes an error
// before any of the old content is overwritten.
void OutputFile::overwrite(const std::string& content) const {
  const OwnedDescriptor file(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  if (file.get() < 0) fail(errno);
  const off_t older_size = lseek(file.get(), 0, SEEK_END);
  const auto size = static_cast<off_t>(content.size());
  if (const int error =
          size > older_size ? posix_fallocate(file.get(), older_size, size - older_size) : 0) {
    std::ignore = ftruncate(file.get(), older_size);
    fail(error);
  }
  lseek(file.get(), 0, SEEK_SET);
  send(file.get(), content);
  if (ftruncate(file.get(), size) != 0 || !reaches_disk(file.get())) fail(errno);
}

void OutputFile::send(int descriptor, const std::string& content) const {
  for (std::string_view rest = content; !rest.empty();) {
    const ssize_t sent = ::write(descriptor, rest.data(), rest.size());
    if (sent >= 0) {
      rest.remove_prefix(sent);
      continue;
    }
    // Another process that shares the pipe may have made it non-blocking. The write then fails with
    // EAGAIN while the pipe is full, so this waits until there is space.
    pollfd writable{descriptor, POLLOUT, 0};
    if (errno != EAGAIN || poll(&writable, 1, -1) < 0) fail(errno);
  }
}

void OutputFile::fail(int error) const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_, std::strerror(error)));
}

}  // namespace support
