// Copies chunks of a caller's host arrays to the device and back.
//
// `Arrays` is a struct of pointers, each to an array with some number of values for each cell. It
// also has the members count, first, pitch and unknown_major, and at(cell, j, width), which returns
// the index of a value. list(visit) calls visit(name, member, width, use) for each pointer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "core/buffer.hpp"

namespace sungpu {

enum class Use { read, written, updated };

// Some consecutive cells of a chunk.
struct Slice {
  long long first, end;
};

// Returns the size of equal chunks that hold `count` cells and have at most `most` each.
inline long long even_chunk(long long count, long long most) {
  return ceil_div(count, ceil_div(count, std::min(most, count)));
}

class HostStaging {
 public:
  // Makes space for a chunk of at most `bytes` and `most_cells`, and returns its number of cells.
  template <class Arrays, class List>
  long long reserve(const List& list, const Arrays& host, std::size_t bytes, long long most_cells,
                    const std::shared_ptr<Executor>& executor) {
    std::size_t values = 0;
    list([&](const char*, auto member, long long width, Use) {
      if (host.*member != nullptr) values += width;
    });
    const auto fitting =
        static_cast<long long>(bytes / sizeof(double) / std::max<std::size_t>(values, 1));
    if (fitting == 0) {
      fail(Fault::no_memory, "the copy of one cell's arrays needs ", sizeof(double) * values,
           " bytes, but the memory limit leaves only ", bytes, " for it");
    }
    const long long cells = even_chunk(host.count, std::min(fitting, most_cells));
    if (cells * values > memory_.size()) {
      memory_ = {};
      memory_ = Buffer<double>(executor, cells, values);
    }
    return cells;
  }

  // Returns the device's arrays for `count` cells from `first` on.
  template <class Arrays, class List>
  Arrays place(const List& list, const Arrays& host, long long first, long long count) const {
    Arrays chunk = host;
    chunk.first = first;
    chunk.pitch = chunk.count = count;
    double* space = memory_.data();
    list([&](const char*, auto member, long long width, Use) {
      if (host.*member == nullptr) return;
      chunk.*member = reinterpret_cast<std::decay_t<decltype(host.*member)>>(space);
      space += count * width;
    });
    return chunk;
  }

  // Copies the inputs of some of that chunk's cells to the device.
  template <class Arrays, class List>
  static void upload(const List& list, const Arrays& host, const Arrays& chunk, Slice slice,
                     Executor& executor) {
    list([&](const char*, auto member, long long width, Use use) {
      const auto* from = host.*member;
      if (from == nullptr || use == Use::written) return;
      auto* to = const_cast<std::decay_t<decltype(*from)>*>(chunk.*member);
      for_each_run(host, chunk, slice, width,
                   [&](long long in_host, long long in_chunk, long long length) {
                     executor.copy(to + in_chunk, from + in_host, sizeof *from * length);
                   });
    });
  }

  // Copies their results back, and waits for them.
  template <class Arrays, class List>
  static void download(const List& list, const Arrays& host, const Arrays& chunk, Slice slice,
                       Executor& executor) {
    list([&](const char*, auto member, long long width, Use use) {
      auto* to = host.*member;
      if constexpr (!std::is_const_v<std::remove_pointer_t<decltype(to)>>) {
        if (to == nullptr || use == Use::read) return;
        for_each_run(host, chunk, slice, width,
                     [&](long long in_host, long long in_chunk, long long length) {
                       executor.copy(to + in_host, chunk.*member + in_chunk, sizeof *to * length);
                     });
      }
    });
    executor.wait();
  }

  std::size_t bytes() const { return memory_.bytes(); }

 private:
  // Calls copy(index in the host's array, index in the chunk's, length) for each contiguous run.
  template <class Arrays, class Copy>
  static void for_each_run(const Arrays& host, const Arrays& chunk, Slice slice, long long width,
                           const Copy& copy) {
    const long long count = slice.end - slice.first;
    const bool scattered = host.unknown_major && count < host.count;
    for (long long j = 0; j < (scattered ? width : 1); ++j) {
      copy(host.at(chunk.first + slice.first, j, width), chunk.at(slice.first, j, width),
           scattered ? count : count * width);
    }
  }

  Buffer<double> memory_;  // each value takes a double's space, whatever its type
};

}  // namespace sungpu
