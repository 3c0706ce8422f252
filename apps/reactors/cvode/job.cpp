#include "reactors/cvode/job.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "core/held_exception.hpp"

namespace sungpu::kinetics {

Statistics for_each_batch(const Schedule& schedule,
                          const std::function<Statistics(const Share&)>& body) {
  const auto batches = static_cast<int>(schedule.ends.size());
  const bool alone = batches == 1 || schedule.at_once == 1;
  Statistics total;
  HeldException error;
  std::mutex mutex;

#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(schedule.at_once) if (batches > 1)
#endif
  for (int b = 0; b < batches; ++b) {
    if (error.is_held()) continue;
    error.guard(-1, [&] {
      const Statistics statistics =
          body({b == 0 ? 0 : schedule.ends[b - 1], schedule.ends[b], {b, alone}});
      const std::lock_guard lock(mutex);
      total += statistics;
      return 0;
    });
  }
  error.rethrow();
  return total;
}

std::vector<std::size_t> even_ends(std::size_t count, std::size_t most) {
  std::vector<std::size_t> ends((count + most - 1) / most);
  for (std::size_t b = 0; b < ends.size(); ++b) ends[b] = count * (b + 1) / ends.size();
  return ends;
}

int most_at_once([[maybe_unused]] MemorySpace space) {
#ifdef _OPENMP
  // A host thread spins while it waits for its CUDA stream, so the GPU gets no more streams than
  // the CPU has cores.
  return space == MemorySpace::host ? omp_get_max_threads()
                                    : std::min(kStreams, omp_get_num_procs());
#else
  return 1;
#endif
}

std::size_t cells_that_fit(const Chemistry& chemistry, const Settings& settings) {
  constexpr std::size_t kBudget = std::size_t{4} << 30;
  const std::size_t n = chemistry.model().size.unknowns();
  // With the dense solver, a cell needs two n x n blocks: the matrix and CVODE's copy of it. A
  // sparse solver also stores factors with some fill, so its need is estimated as four times the
  // Jacobian's entries. CVODE's vectors add about 20 values for each unknown.
  const std::size_t values = settings.solver == SolverKind::dense
                                 ? 2 * n * n
                                 : std::size_t{4} * chemistry.model().size.entries;
  return std::max<std::size_t>(kBudget / (sizeof(double) * (values + 20 * n)), 1);
}

Schedule schedule(const Chemistry& chemistry, const Settings& settings,
                  std::vector<std::size_t> ends) {
  std::size_t at_once = most_at_once(chemistry.space());
  const std::size_t capacity = cells_that_fit(chemistry, settings);
  if (chemistry.space() == MemorySpace::device && !ends.empty() && ends.back() > capacity) {
    std::vector<std::size_t> sizes(ends.size());
    std::adjacent_difference(ends.begin(), ends.end(), sizes.begin());
    const std::size_t largest = *std::max_element(sizes.begin(), sizes.end());
    at_once = std::clamp<std::size_t>(capacity / largest, 1, at_once);
  }
  return {std::move(ends), static_cast<int>(at_once)};
}

std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device) {
  if (settings.batch_size > 0) return settings.batch_size;
  if (chemistry.space() == MemorySpace::host) return on_host;
  return std::min(cells_that_fit(chemistry, settings), on_device);
}

}  // namespace sungpu::kinetics
