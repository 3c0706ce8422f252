#include "direct/caller/integrator_memory.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdint>
#include <type_traits>

namespace sungpu {
namespace {

// Reads from addresses that may be invalid, by writing their bytes to a pipe. For a bad address,
// the operating system returns an error instead of raising a signal.
class CheckedReader {
 public:
  CheckedReader() : open_(pipe2(ends_.data(), O_CLOEXEC | O_NONBLOCK) == 0) {}
  CheckedReader(const CheckedReader&) = delete;
  CheckedReader& operator=(const CheckedReader&) = delete;
  ~CheckedReader() {
    if (open_) std::for_each(ends_.begin(), ends_.end(), close);
  }

  template <class T>
  std::optional<T> read_at(const void* address) const {
    T value{};
    const bool read = is_plausible(address) && copy(&value, address, sizeof value);
    return read ? std::optional<T>(value) : std::nullopt;
  }

  bool can_read(const void* address) const {
    char byte = 0;
    return copy(&byte, address, 1);
  }

  // Returns the pointer-sized words of a range, or none if any part of it cannot be read.
  std::vector<void*> words_at(const void* address, std::size_t bytes) const {
    constexpr std::size_t kWordsInPage = 4096 / sizeof(void*);  // any pipe holds one page
    std::vector<void*> words(bytes / sizeof(void*));
    for (std::size_t k = 0; k < words.size(); k += kWordsInPage) {
      const std::size_t count = std::min(kWordsInPage, words.size() - k);
      if (!copy(&words[k], static_cast<void* const*>(address) + k, count * sizeof(void*)))
        return {};
    }
    return words;
  }

 private:
  // Whether a word could be a pointer: it must be aligned, at least 2^16, and below 2^56. Most
  // words of an integrator's memory are counters or doubles, and ruling them out here saves a
  // system call for each.
  static bool is_plausible(const void* address) {
    const auto bits = reinterpret_cast<std::uintptr_t>(address);
    return bits % alignof(void*) == 0 && bits >= 1 << 16 && bits >> 56 == 0;
  }

  // This makes the system call directly, because a sanitizer would intercept the C library's
  // write() and report the invalid address.
  bool copy(void* to, const void* from, std::size_t bytes) const {
    const long written = open_ ? syscall(SYS_write, ends_[1], from, bytes) : -1;
    return written > 0 && read(ends_[0], to, written) == static_cast<long>(bytes);
  }

  std::array<int, 2> ends_{};
  bool open_;
};

using Vector = std::remove_pointer_t<N_Vector>;
using Operations = std::remove_pointer_t<N_Vector_Ops>;

// Whether `address` points to a live vector of this kind. An integrator may still point to a vector
// that the program has destroyed, and the freed memory can look much like a vector. So none of the
// vector's operations is called until its `content` is known to be readable. The solver will later
// write its norm into the vector's table of operations, which would corrupt the heap if that table
// had been freed. So each word of the table must also be null or a readable address.
bool is_vector(const CheckedReader& reader, void* address, const VectorKind& kind) {
  const std::optional<Vector> vector = reader.read_at<Vector>(address);
  if (!vector || vector->sunctx != kind.context || !reader.can_read(vector->content)) return false;
  const std::optional<Operations> operations = reader.read_at<Operations>(vector->ops);
  if (!operations || operations->nvgetvectorid != kind.get_id ||
      operations->nvgetlength != kind.get_length) {
    return false;
  }
  const std::vector<void*> table = reader.words_at(vector->ops, sizeof(Operations));
  return std::all_of(table.begin(), table.end(),
                     [&](void* word) { return word == nullptr || reader.can_read(word); }) &&
         kind.get_length(static_cast<N_Vector>(address)) == kind.length;
}

}  // namespace

VectorKind::VectorKind(N_Vector model)
    : context(model->sunctx),
      get_id(model->ops->nvgetvectorid),
      get_length(model->ops->nvgetlength),
      length(N_VGetLength(model)) {}

// Every integrator stores the unit roundoff, DBL_EPSILON, in the second, third or fourth word of
// its memory, and that is how the memory is recognised. The memory comes from malloc, so
// malloc_usable_size() gives its length.
std::optional<IntegratorMemory> IntegratorMemory::recognise(void* address) {
  const auto start = CheckedReader().read_at<std::array<double, 4>>(address);
  if (!start || std::find(start->begin() + 1, start->end(), DBL_EPSILON) == start->end()) {
    return std::nullopt;
  }
  return IntegratorMemory(address, malloc_usable_size(address));
}

std::vector<N_Vector> IntegratorMemory::vectors(const VectorKind& kind) const {
  const CheckedReader reader;
  std::vector<N_Vector> found;
  const auto take = [&](void* word) {
    const bool taken = is_vector(reader, word, kind);
    if (taken) found.push_back(static_cast<N_Vector>(word));
    return taken;
  };
  for (void* word : reader.words_at(address_, bytes_)) {
    if (take(word)) continue;
    for (auto* element = static_cast<void**>(word);
         take(reader.read_at<void*>(element).value_or(nullptr)); ++element) {
    }
  }
  return found;
}

bool IntegratorMemory::points_to(N_Vector vector) const {
  const std::vector<void*> words = CheckedReader().words_at(address_, bytes_);
  return std::find(words.begin(), words.end(), vector) != words.end();
}

}  // namespace sungpu
