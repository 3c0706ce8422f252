#include "integrator/widening.hpp"

#include <algorithm>
#include <cmath>

namespace sungpu::integrator {
namespace {

template <class T>
std::vector<T> download(Executor& executor, const T* from, std::size_t count) {
  std::vector<T> values(count);
  executor.download(values.data(), from, sizeof(T) * count);
  return values;
}

// Evaluates the rates at a point, and with each unknown moved in turn.
class Prober {
 public:
  Prober(const std::shared_ptr<Executor>& executor, const Pattern& pattern, Supervisor& supervisor,
         Findings& findings)
      : executor_(*executor),
        pattern_(pattern.host_view()),
        supervisor_(supervisor),
        findings_(findings),
        arrays_(executor, [&](Arrays& arrays) {
          arrays.add_items(items_, std::min(pattern.n + 1, kMostItems), pattern.n, pattern.n,
                           SUNGPU_WORK_PADDING);
          arrays.add(count_, 1);
        }) {
    upload(count_, std::vector<int>{items_.stride});
  }

  void probe(sunindextype cell, double time, const std::vector<double>& point,
             const std::vector<double>& increments) {
    upload(items_.cells, std::vector<sunindextype>(items_.stride, cell));
    upload(items_.times, std::vector<double>(items_.stride, time));
    for (int first = 0; first < pattern_.n; first += items_.stride - 1) {
      probe_columns(first, std::min(first + items_.stride - 1, pattern_.n), point, increments);
    }
  }

 private:
  static constexpr int kMostItems = 64;

  template <class T>
  void upload(T* to, const std::vector<T>& values) {
    executor_.upload(to, values.data(), sizeof(T) * values.size());
  }

  // Item 0 is the point itself.
  void probe_columns(int first, int end, const std::vector<double>& point,
                     const std::vector<double>& increments) {
    const std::size_t stride = items_.stride;
    std::vector<double> values;
    for (const double value : point) values.insert(values.end(), stride, value);
    for (int j = first; j < end; ++j) values[j * stride + 1 + (j - first)] += increments[j];
    upload(items_.states, values);
    supervisor_.rates(items_.work(count_, items_.stride, executor_.stream()));
    if (supervisor_.stopped()) return;

    values = download(executor_, items_.results, values.size());
    for (int i = 0; i < pattern_.n; ++i) {
      for (int j = first; j < end; ++j) {
        const double change = values[i * stride + 1 + (j - first)] - values[i * stride];
        if (change == 0 || !std::isfinite(change)) continue;
        const int entry = pattern_.find(i, j);
        if (entry < 0 || !pattern_.stored(entry)) findings_.missing.insert({i, j});
      }
    }
  }

  Executor& executor_;
  PatternView pattern_;
  Supervisor& supervisor_;
  Findings& findings_;
  Items items_{};
  int* count_ = nullptr;
  Arrays arrays_;
};

// The second probe is at a point nearby where no unknown is zero, with larger increments. It finds
// the entries that products and rounding hide for now, each of which would cost another start.
void probe_slot(Prober& prober, Executor& executor, const Job& job, const Pool& pool, int slot,
                const cell::Progress& now) {
  const auto cell = static_cast<sunindextype>(job.cells.first + now.cell);
  std::vector<double> point = download(executor, pool.vector(slot, cell::kPoint), pool.shape.n);
  std::vector<double> increments = download(executor, pool.increments(slot), pool.shape.n);
  prober.probe(cell, now.time, point, increments);

  const auto weights = download(executor, pool.vector(slot, cell::kWeight), pool.shape.n);
  for (int j = 0; j < pool.shape.n; ++j) {
    increments[j] = share_in_test(j) * std::max(0x1p-12 * std::fabs(point[j]), 16 / weights[j]);
    point[j] += increments[j];
  }
  prober.probe(cell, now.time, point, increments);
}

}  // namespace

Findings investigate(const Engine& engine, const Job& job, const Pattern& user_pattern,
                     const std::shared_ptr<Executor>& executor, Supervisor& supervisor) {
  // Once an entry is found, all cells start again, and a few more probes save further starts.
  constexpr int kProbesAfterFinding = 16;
  Findings findings;
  Prober prober(executor, user_pattern, supervisor, findings);
  int probes_left = kProbesAfterFinding;
  for (const Pool& pool : engine.pools()) {
    const std::vector<Slot> states = download(*executor, pool.states, pool.slots);
    std::vector<Suspicion> suspicions = download(*executor, pool.suspicions, pool.slots);
    for (int slot = 0; slot < pool.slots; ++slot) {
      if (states[slot].now.phase == cell::Phase::finished) continue;
      findings.in_flight.push_back(states[slot].now.cell);
      if (suspicions[slot] != Suspicion::raised || probes_left == 0) continue;
      probe_slot(prober, *executor, job, pool, slot, states[slot].now);
      suspicions[slot] = Suspicion::dismissed;
      if (!findings.missing.empty()) --probes_left;
    }
    executor->upload(pool.suspicions, suspicions.data(), sizeof(Suspicion) * pool.slots);
  }
  return findings;
}

Pattern widened(const Pattern& pattern, const std::set<std::pair<int, int>>& missing) {
  std::set<std::pair<int, int>> entries = missing;
  pattern.host_view().for_each_entry(false, [&](int i, int j, int) { entries.insert({i, j}); });
  std::vector<sunindextype> row_start(pattern.n + 1, 0), column;
  for (const auto& [i, j] : entries) {
    ++row_start[i + 1];
    column.push_back(j);
  }
  for (int i = 0; i < pattern.n; ++i) row_start[i + 1] += row_start[i];
  return Pattern::from_csr(pattern.n, row_start.data(), column.data());
}

}  // namespace sungpu::integrator
