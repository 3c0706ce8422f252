#include "kinetics/integration/job.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace kinetics {

Statistics for_each_batch([[maybe_unused]] support::Place place, std::size_t count,
                          std::size_t most,
                          const std::function<Statistics(std::size_t, std::size_t)>& body) {
  const std::size_t batches = (count + most - 1) / most;
  Statistics total;
  std::exception_ptr error;
  std::atomic<bool> failed{false};
  std::mutex mutex;

#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) if (place == support::Place::host && batches > 1)
#endif
  for (std::size_t b = 0; b < batches; ++b) {
    if (failed) continue;
    try {
      const Statistics statistics = body(count * b / batches, count * (b + 1) / batches);
      const std::lock_guard lock(mutex);
      total += statistics;
    } catch (...) {
      if (!failed.exchange(true)) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
  return total;
}

std::size_t batch_size(const Chemistry& chemistry, const Settings& settings, std::size_t on_host,
                       std::size_t on_device) {
  if (settings.batch_size > 0) return settings.batch_size;
  if (chemistry.place() == support::Place::host) return on_host;

  // The matrix, CVODE's copy of it, factors with some fill, and CVODE's vectors.
  constexpr std::size_t kBudget = std::size_t{4} << 30;
  const Sizes& size = chemistry.model().size;
  const std::size_t bytes =
      sizeof(double) * (std::size_t{4} * size.entries + std::size_t{20} * size.unknowns());
  return std::clamp<std::size_t>(kBudget / bytes, 1, on_device);
}

}  // namespace kinetics
