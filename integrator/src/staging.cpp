#include "integrator/staging.hpp"

#include <algorithm>
#include <type_traits>

namespace sungpu::integrator {
namespace {

// Calls copy(index in the host's array, index in the chunk's, length) for each contiguous run.
template <class Copy>
void for_each_run(const cell::Cells& host, const cell::Cells& chunk, long long width,
                  const Copy& copy) {
  const bool scattered = host.unknown_major && chunk.count < host.count;
  for (long long j = 0; j < (scattered ? width : 1); ++j) {
    copy(host.at(chunk.first, j, width), chunk.at(0, j, width),
         scattered ? chunk.count : chunk.count * width);
  }
}

}  // namespace

long long Staging::reserve(const cell::Problem& problem, const cell::Cells& host, std::size_t bytes,
                           const std::shared_ptr<Executor>& executor) {
  std::size_t values = 0;
  for_each_array(problem, [&](const char*, auto member, long long width, Use) {
    if (host.*member != nullptr) values += width;
  });
  const auto fitting =
      static_cast<long long>(bytes / sizeof(double) / std::max<std::size_t>(values, 1));
  if (fitting == 0) {
    fail(Fault::no_memory, "the copy of one cell's arrays needs ", sizeof(double) * values,
         " bytes, which is more than a quarter of the memory limit");
  }
  const long long cells = ceil_div(host.count, ceil_div(host.count, fitting));
  if (cells * values > memory_.size()) {
    memory_ = {};
    memory_ = Buffer<double>(executor, cells, values);
  }
  return cells;
}

cell::Cells Staging::upload(const cell::Problem& problem, const cell::Cells& host, long long first,
                            long long count, Executor& executor) const {
  cell::Cells chunk = host;
  chunk.first = first;
  chunk.pitch = chunk.count = count;
  double* space = memory_.data();
  for_each_array(problem, [&](const char*, auto member, long long width, Use use) {
    const auto* from = host.*member;
    if (from == nullptr) return;
    auto* to = reinterpret_cast<std::decay_t<decltype(*from)>*>(space);
    chunk.*member = to;
    space += count * width;
    if (use == Use::written) return;
    for_each_run(host, chunk, width, [&](long long in_host, long long in_chunk, long long length) {
      executor.copy(to + in_chunk, from + in_host, sizeof *from * length);
    });
  });
  return chunk;
}

void Staging::download(const cell::Problem& problem, const cell::Cells& host,
                       const cell::Cells& chunk, Executor& executor) {
  for_each_array(problem, [&](const char*, auto member, long long width, Use) {
    auto* to = host.*member;
    if constexpr (!std::is_const_v<std::remove_pointer_t<decltype(to)>>) {
      if (to == nullptr) return;
      for_each_run(host, chunk, width,
                   [&](long long in_host, long long in_chunk, long long length) {
                     executor.copy(to + in_host, chunk.*member + in_chunk, sizeof *to * length);
                   });
    }
  });
  executor.wait();
}

}  // namespace sungpu::integrator
