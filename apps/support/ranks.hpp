// Shares a job of independent rows among the processes that mpirun has started. Without a launcher
// there is one rank, and MPI is never started.
//
// Every collective operation starts with the ranks telling each other whether they have failed, and
// conclude() performs only that step. So a rank may throw at any point. Its call to conclude()
// pairs with the next operation of the other ranks, which then throws the same error on them.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace support {

// All functions but the getters are collective, and only the main thread may call them.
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

  // Throws if a rank has failed, or if a launcher has started several copies of a build without
  // MPI.
  void meet();

  std::size_t largest(std::size_t value);

  // Rank r of K gets rows r, r + K, ..., which evens out the work of a sorted sweep. A row is
  // `width` values.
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

  // Reverses share_of: the first rank gets all `rows` rows in their order, and the others none.
  template <class T>
  std::vector<T> collect(std::vector<T> mine, std::size_t rows, std::size_t width = 1) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (count_ == 1) return mine;
    std::vector<T> all(is_first() ? rows * width : 0);
    collect_bytes(mine.data(), all.data(), rows, width * sizeof(T));
    return all;
  }

  // Each rank calls this last, with its error message or an empty string. Returns the message of
  // the lowest rank that has one. Only the first rank should print it, and must do so before this
  // object is destroyed.
  std::string conclude(const std::string& complaint);

 private:
  struct Range {
    std::size_t least, most;
  };

  // Returns the range of `value` over all ranks. If a rank has failed, stores its message in
  // failure_.
  Range exchange(const std::string& complaint, std::size_t value);
  Range range_of(std::size_t value);
  void require_alike(std::size_t size);
  void collect_bytes(const void* mine, void* all, std::size_t rows, std::size_t row_bytes);

  bool uses_mpi_ = false;
  int rank_ = 0, count_ = 1, rank_on_machine_ = 0;
  std::string failure_;
};

}  // namespace support
