// Divides a job of independent rows, such as cases or cells, among the processes (ranks) that
// mpirun has started. Without a launcher there is one rank, and MPI is never started.
//
// A rank may throw at any point without making the other ranks hang. Every collective operation
// starts with an exchange in which the ranks tell each other whether they have failed. A rank that
// has thrown calls conclude(), which performs only that exchange. The other ranks take part in it
// through their next collective operation, which then throws the same error on them.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace support {

// Except for the inline getters, every member function is collective: all ranks must call it, in
// the same order. Only the main thread may call these functions.
class Ranks {
 public:
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int count() const { return count_; }
  int rank_on_machine() const { return rank_on_machine_; }
  bool is_first() const { return rank_ == 0; }
  bool uses_mpi() const { return uses_mpi_; }

  // Waits for all ranks. Throws if a rank has failed, or if a launcher has started several copies
  // of a build without MPI.
  void meet();

  std::size_t largest(std::size_t value);

  // Returns this rank's rows of `all`, where a row is `width` consecutive values. With K ranks,
  // rank r gets rows r, r + K, r + 2K and so on. Dealing the rows out in turn balances the work
  // even if they are sorted by difficulty.
  template <class T>
  std::vector<T> share_of(std::vector<T> all, std::size_t width = 1) {
    require_alike(all.size());
    if (count_ == 1) return all;
    std::vector<T> mine;
    for (std::size_t row = rank_; row * width < all.size(); row += count_) {
      mine.insert(mine.end(), &all[row * width], &all[row * width] + width);
    }
    return mine;
  }

  // Returns the number, among all rows, of row `own` of this rank's share.
  std::size_t row_of(std::size_t own) const { return own * count_ + rank_; }

  // Reverses share_of: the first rank gets all `rows` rows in their order, and the others none.
  template <class T>
  std::vector<T> collect(std::vector<T> mine, std::size_t rows, std::size_t width = 1) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (count_ == 1) return mine;
    std::vector<T> all(is_first() ? rows * width : 0);
    collect_bytes(mine.data(), all.data(), rows, width * sizeof(T));
    return all;
  }

  // Each rank must call this function last, with its error message or an empty string. Returns the
  // message of the lowest-numbered rank that has one. Only rank 0 should print the message, and it
  // must do so before this object is destroyed, because the launcher may end it afterwards.
  std::string conclude(const std::string& complaint);

 private:
  struct Range {
    std::size_t least, most;
  };

  // Returns the least and the greatest `value` over all ranks. `complaint` is this rank's error
  // message, or empty. If any rank has failed, its message is stored in `failure_`.
  Range exchange(const std::string& complaint, std::size_t value);
  Range range_of(std::size_t value);
  void require_alike(std::size_t size);
  void collect_bytes(const void* mine, void* all, std::size_t rows, std::size_t row_bytes);

  bool uses_mpi_ = false;
  int rank_ = 0, count_ = 1, rank_on_machine_ = 0;
  std::string failure_;
};

}  // namespace support
