#include "support/ranks.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "support/launcher.hpp"

#if SUPPORT_HAVE_MPI
#include <mpi.h>
#endif

namespace support {
namespace {

// A rank passes this value to exchange() when it has finished.
constexpr std::size_t kDone = INT64_MAX;

constexpr const char* kUnlike = "the ranks were not given the same files and options";

}  // namespace

#if SUPPORT_HAVE_MPI

// The results of MPI calls are not checked, because by default MPI ends the job itself if one
// fails.
Ranks::Ranks() : uses_mpi_(launched_for_mpi()) {
  if (!uses_mpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_machine_);
  MPI_Comm_free(&machine);
  if (!is_first() && std::freopen("/dev/null", "w", stdout) == nullptr) std::perror("/dev/null");
}

// A launcher kills all ranks as soon as one exits with an error. The barrier keeps any rank from
// exiting before all have printed their output.
Ranks::~Ranks() {
  if (!uses_mpi_) return;
  std::fflush(nullptr);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

Ranks::Range Ranks::exchange(const std::string& complaint, std::size_t value) {
  failure_ = complaint;
  if (!uses_mpi_) return {value, value};
  const auto number = static_cast<std::int64_t>(value);
  std::array<std::int64_t, 3> least{complaint.empty() ? count_ : rank_, number, -number};
  MPI_Allreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);

  const Range range{static_cast<std::size_t>(least[1]), static_cast<std::size_t>(-least[2])};
  if (const auto culprit = static_cast<int>(least[0]); culprit < count_) {
    auto length = static_cast<int>(failure_.size());
    MPI_Bcast(&length, 1, MPI_INT, culprit, MPI_COMM_WORLD);
    failure_.resize(length);
    MPI_Bcast(failure_.data(), length, MPI_CHAR, culprit, MPI_COMM_WORLD);
    if (culprit > 0) failure_ = fmt::format("rank {}: {}", culprit, failure_);
  } else if (range.most == kDone && range.least != kDone) {
    failure_ = kUnlike;
  }
  return range;
}

// The counts given to MPI are numbers of rows, because the number of bytes may not fit an int.
void Ranks::collect_bytes(const void* mine, void* all, std::size_t rows, std::size_t row_bytes) {
  require_alike(rows * row_bytes);
  if (rows * row_bytes == 0) return;
  const auto rows_of = [&](int rank) {
    return static_cast<int>((rows + count_ - 1 - rank) / count_);
  };
  MPI_Datatype row = MPI_DATATYPE_NULL;
  MPI_Datatype spaced_row = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(row_bytes), MPI_BYTE, &row);
  MPI_Type_create_resized(row, 0, static_cast<MPI_Aint>(row_bytes * count_), &spaced_row);
  MPI_Type_commit(&row);
  MPI_Type_commit(&spaced_row);

  MPI_Request sending = MPI_REQUEST_NULL;
  MPI_Isend(mine, rows_of(rank_), row, 0, 0, MPI_COMM_WORLD, &sending);
  for (int rank = 0; is_first() && rank < count_; ++rank) {
    char* first_row = rows_of(rank) > 0 ? static_cast<char*>(all) + rank * row_bytes : nullptr;
    MPI_Recv(first_row, rows_of(rank), spaced_row, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Wait(&sending, MPI_STATUS_IGNORE);
  MPI_Type_free(&spaced_row);
  MPI_Type_free(&row);
}

#else

// Without MPI, several copies of the program refuse to run (see launcher.hpp). Only rank 0 prints
// errors, so the one copy that should print the refusal calls itself rank 0.
Ranks::Ranks() {
  const Refusal refusal = refusal_without_mpi();
  failure_ = refusal.message;
  rank_ = refusal.speaks ? 0 : 1;
}

// A launcher kills all copies as soon as one exits with an error. The copies that print nothing
// therefore wait a second, to give the one that prints the error time to do so.
Ranks::~Ranks() {
  if (!is_first()) std::this_thread::sleep_for(std::chrono::seconds(1));
}

Ranks::Range Ranks::exchange(const std::string& complaint, std::size_t value) {
  failure_ = complaint;
  return {value, value};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): not so with MPI
void Ranks::collect_bytes(const void* /*mine*/, void* /*all*/, std::size_t /*rows*/,
                          std::size_t /*row_bytes*/) {
  throw std::logic_error("there is nothing to collect without MPI");
}

#endif

Ranks::Range Ranks::range_of(std::size_t value) {
  const Range range = failure_.empty() ? exchange("", value) : Range{};
  if (!failure_.empty()) throw std::runtime_error(failure_);
  return range;
}

void Ranks::meet() { range_of(0); }

std::size_t Ranks::largest(std::size_t value) { return range_of(value).most; }

void Ranks::require_alike(std::size_t size) {
  const Range range = range_of(size);
  if (range.least != range.most) throw std::runtime_error(kUnlike);
}

std::string Ranks::conclude(const std::string& complaint) {
  if (failure_.empty()) exchange(complaint, kDone);
  return failure_;
}

}  // namespace support
