// Takes the cells of a call in chunks that fit the bound on memory, and holds a chunk's work space.
#pragma once

#include <cstddef>
#include <memory>

#include "chemistry/advance/cell_tasks.hpp"
#include "core/host_staging.hpp"
#include "core/memory_space.hpp"

namespace sungpu::kinetics {

// How many values of each kind a cell needs in the work space.
struct WorkWidths {
  long long state = 0, scratch = 0, constants = 0;
};

class Chunks {
 public:
  explicit Chunks(SUNMemoryType memory);

  const std::shared_ptr<Executor>& executor() const { return executor_; }
  MemorySpace space() const {
    return executor_->on_device() ? MemorySpace::device : MemorySpace::host;
  }
  void set_helper(SUNMemoryHelper helper);
  void set_memory_limit(std::size_t bytes);

  // Returns the part of the user's limit that is left for the integrators, or 0 if there is none.
  std::size_t memory_for_integrators() const { return limit_ - 2 * (limit_ / kShare); }
  std::size_t bytes() const { return staging_.bytes() + work_.bytes(); }

  // Calls body(chunk, work) for each chunk of the caller's cells, with arrays that lie where the
  // work runs. It waits for the device only if it must copy the arrays.
  template <class Body>
  void for_each(const Sizes& size, CallerArrays all, WorkWidths widths, const Body& body) {
    const ArrayList list{size};
    all.pitch = all.count;
    all.unknown_major = unknown_major;
    const long long most = reserve(list, all, widths);
    for (long long first = 0; first < all.count; first += most) {
      const long long count = std::min(most, all.count - first);
      const CallerArrays chunk =
          stages() ? staging_.place(list, all, first, count) : part_of(list, all, first, count);
      if (stages()) HostStaging::upload(list, all, chunk, {0, count}, *executor_);
      body(chunk, work_arrays(count, widths));
      if (stages()) HostStaging::download(list, all, chunk, {0, count}, *executor_);
    }
  }

  bool arrays_on_host;
  bool unknown_major = false;

 private:
  // The work space and the copies of host arrays may each take one part in this many of the limit.
  static constexpr std::size_t kShare = 8;

  bool stages() const { return executor_->on_device() && arrays_on_host; }
  std::size_t share_of_memory();
  // Checks where the arrays lie, and returns the number of cells in a chunk.
  long long reserve(const ArrayList& list, const CallerArrays& all, WorkWidths widths);
  WorkArrays work_arrays(long long cells, WorkWidths widths) const;
  static CallerArrays part_of(const ArrayList& list, const CallerArrays& all, long long first,
                              long long count);

  std::shared_ptr<Executor> executor_;
  std::size_t limit_ = 0, default_limit_ = 0;
  HostStaging staging_;
  Buffer<double> work_;
};

}  // namespace sungpu::kinetics
