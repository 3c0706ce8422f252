#include "chemistry/advance/chunks.hpp"

#include <algorithm>
#include <utility>

namespace sungpu::kinetics {
namespace {

// Each of WorkArrays' numbers for a cell takes a double's space, whatever its type.
constexpr long long kScalars = 6;
constexpr long long kTallySpace = sizeof(Tally) / sizeof(double);

long long values_of(WorkWidths widths) {
  return widths.state + widths.scratch + widths.constants + (widths.state > 0 ? kScalars : 0);
}

}  // namespace

Chunks::Chunks(SUNMemoryType memory)
    : arrays_on_host(memory == SUNMEMTYPE_HOST),
      executor_(make_executor(memory, nullptr, nullptr)) {}

void Chunks::set_helper(SUNMemoryHelper helper) {
  auto executor = make_executor(memory_type(space()), helper, executor_->stream());
  staging_ = {};
  work_ = {};
  executor_ = std::move(executor);
}

void Chunks::set_memory_limit(std::size_t bytes) {
  if (std::exchange(limit_, bytes) == bytes) return;
  staging_ = {};
  work_ = {};
}

// Each chunk ends with a few hard cells on their own. On a GPU that leaves most of it idle, so its
// chunks are large. On the CPU, 128 MiB hold many times the cells that its threads have in flight.
std::size_t Chunks::share_of_memory() {
  if (limit_ > 0) return limit_ / kShare;
  if constexpr (kHaveCuda) {
    if (executor_->on_device() && default_limit_ == 0) {
      default_limit_ = cuda::default_memory_limit(*executor_);
    }
  }
  return executor_->on_device() ? default_limit_ / kShare : std::size_t{128} << 20;
}

long long Chunks::reserve(const ArrayList& list, const CallerArrays& all, WorkWidths widths) {
  if constexpr (kHaveCuda) {
    list([&](const char* name, auto member, long long, Use) {
      if (arrays_on_host || !executor_->on_device()) return;
      cuda::require_reachable(*executor_, all.*member, name, "SUNGpuChemistry");
    });
  }
  constexpr long long kMostCells = 1 << 30;  // an ItemList counts in ints
  const long long each = values_of(widths);
  const auto space = static_cast<long long>(share_of_memory() / sizeof(double)) - kTallySpace;
  if (space < std::max(each, 1LL)) {
    fail(Fault::no_memory, "the memory limit of ", limit_, " bytes is too small for one cell");
  }
  long long cells = std::min(each > 0 ? space / each : kMostCells, kMostCells);
  if (!stages()) staging_ = {};
  cells = stages() ? staging_.reserve(list, all, share_of_memory(), cells, executor_)
                   : even_chunk(all.count, cells);
  const auto needed = static_cast<std::size_t>(cells * each + kTallySpace);
  if (each > 0 && needed > work_.size()) {
    work_ = {};
    work_ = Buffer<double>(executor_, needed);
  }
  return cells;
}

WorkArrays Chunks::work_arrays(long long cells, WorkWidths widths) const {
  if (values_of(widths) == 0) return {};
  double* next = work_.data() + kTallySpace;
  const auto take = [&](long long width) {
    return width == 0 ? nullptr : std::exchange(next, next + cells * width);
  };
  const long long one = widths.state > 0 ? 1 : 0;
  const auto integers = [&] { return reinterpret_cast<int*>(take(one)); };
  return {take(widths.state),
          take(widths.scratch),
          take(widths.constants),
          take(one),
          take(one),
          take(one),
          integers(),
          integers(),
          integers(),
          reinterpret_cast<Tally*>(work_.data())};
}

CallerArrays Chunks::part_of(const ArrayList& list, const CallerArrays& all, long long first,
                             long long count) {
  CallerArrays part = all;
  part.first = first;
  part.count = count;
  list([&](const char*, auto member, long long width, Use) {
    if (all.*member != nullptr) part.*member += all.at(first, 0, width);
  });
  return part;
}

}  // namespace sungpu::kinetics
