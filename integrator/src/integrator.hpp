// The object behind the C interface. It keeps the work space from call to call, builds it anew when
// a setting or the pattern has changed, and gives the cells to an engine chunk by chunk.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "integrator/arrays.hpp"
#include "integrator/launching.hpp"
#include "integrator/settings.hpp"
#include "integrator/widening.hpp"

namespace sungpu::integrator {

class Integrator {
 public:
  Integrator(Pattern pattern, const Callbacks& given, SUNMemoryType memory);

  int n() const { return pattern_.n; }
  const Executor& executor() const { return *executor_; }
  bool on_device() const { return executor_->on_device(); }

  // The settings may be changed through the result, until the next advance().
  Settings& change() {
    tables_are_stale_ = true;
    return settings_;
  }
  void set_mass(std::vector<SparseRow> mass);
  void set_stream(void* stream) { executor_->set_stream(stream); }
  void set_helper(SUNMemoryHelper helper);
  void set_memory_limit(std::size_t bytes);

  // Returns whether any cell has failed. Only the count, the times and the arrays of `cells` need
  // be set.
  bool advance(cell::Cells cells);

  const SUNGpuStatistics& statistics() const { return statistics_; }
  const std::vector<sunindextype>& row_start() const { return row_start_; }
  const std::vector<sunindextype>& columns() const { return columns_; }

  Callbacks callbacks;
  bool arrays_on_host;
  bool unknown_major = false;

 private:
  bool stages_arrays() const { return on_device() && arrays_on_host; }
  bool uses_launcher() const {
    return callbacks.launcher != nullptr && callbacks.parts_of_launcher == settings_.parts() &&
           tables_.job().problem.is_plain();
  }

  void set_pattern(Pattern pattern);
  void release_work_space();
  void check_sensitivities() const;
  void update_tables();
  void check_arrays(const cell::Cells& cells) const;
  std::size_t memory_limit();
  void prepare_engine(long long cells);

  Job job_for(const cell::Cells& cells) const;
  void run_engine(const cell::Cells& cells, Supervisor& supervisor, cell::Totals& totals);
  void widen(const Findings& findings, long long cells, Supervisor& supervisor);
  void note_statistics(const cell::Totals& totals);

  std::shared_ptr<Executor> executor_;
  Pattern pattern_;  // the user's
  std::vector<sunindextype> row_start_, columns_;
  std::vector<SparseRow> mass_;
  Settings settings_;
  std::size_t memory_limit_ = 0, default_memory_limit_ = 0;
  SUNGpuStatistics statistics_{};

  std::optional<Equations> equations_;
  bool tables_are_stale_ = true;
  JobTables tables_;
  HostStaging staging_;
  Buffer<Queue::Counters> counters_;
  Launching launching_;

  // What the engine was made for. `wanted` may be more than the memory limit has allowed.
  struct Purpose {
    Design design;
    Capacity wanted, granted;
    bool with_staging;
  };
  Purpose purpose_{};
  std::unique_ptr<Engine> engine_;
};

}  // namespace sungpu::integrator
