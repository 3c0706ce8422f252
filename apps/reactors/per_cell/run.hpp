// One call of the per-cell integrator on a set of reactors, and what became of each.
#pragma once

#include <sungpu/integrator.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "chemistry/model/model.hpp"
#include "core/held_exception.hpp"
#include "reactors/common/integrator.hpp"

namespace sungpu::kinetics {

class Run {
 public:
  // `states` are advanced in place, and must outlive this object. `tolerances` has each cell's
  // absolute tolerance. Cell c is integrated for time_scales[c] times `end` seconds, or for `end`
  // seconds if there are no time scales.
  Run(const Model& model, double relative_tolerance, std::vector<double>& states,
      std::vector<double> tolerances, double end, std::vector<double> time_scales = {});

  // Integrates the cells. `arrays` holds whatever further results the caller wants. If the whole
  // call is stopped, as by `progress` throwing, the finished cells keep their results, and
  // rethrow() throws the cause.
  void integrate(SUNGpuIntegrator integrator, SUNGpuPerCell arrays, const Progress& progress);
  void rethrow() const { stop_.rethrow(); }

  const Statistics& statistics() const { return statistics_; }
  int evaluations(std::size_t cell) const { return evaluations_[cell]; }
  bool is_cancelled(std::size_t cell) const { return status_[cell] == SUNGPU_CELL_CANCELLED; }

  // Returns why a cell has no valid result, or an empty string if it has one.
  std::string fault(std::size_t cell) const;
  // Returns the first cell that has a fault, if any has.
  std::optional<std::size_t> first_fault() const;

 private:
  double time_scale(std::size_t cell) const {
    return time_scales_.empty() ? 1 : time_scales_[cell];
  }
  bool is_long(std::size_t cell) const;
  void count_work(SUNGpuIntegrator integrator);

  const Model& model_;
  double relative_tolerance_;
  std::vector<double>& states_;
  std::vector<double> tolerances_;
  double end_;
  std::vector<double> time_scales_;
  std::vector<double> first_states_;  // empty unless some cell is_long()

  std::vector<int> status_, evaluations_;
  std::vector<double> reached_;
  Statistics statistics_;
  HeldException stop_;
};

}  // namespace sungpu::kinetics
