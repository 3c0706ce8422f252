// The two jobs that every way of integrating reactors does.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "reactors/common/cases.hpp"
#include "reactors/common/statistics.hpp"

namespace sungpu::kinetics {

// A callback that reports progress. Its argument is the work just done, in cells: advancing ten
// cells by a tenth of their duration counts as 1. Any thread may call it, and it may throw to stop
// the job.
using Progress = std::function<void(double cells)>;

inline void ignore_progress(double /*cells*/) {}

// Thrown when the problem cannot be integrated, as opposed to a failure of the machine.
struct IntegrationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An IntegrationError that one known cell has caused.
struct CellError : IntegrationError {
  CellError(std::size_t index, const std::string& cause) : IntegrationError(cause), cell(index) {}

  std::size_t cell;
};

class Integrator {
 public:
  virtual ~Integrator() = default;

  // Advances every cell of a flow by `duration`, which is what a CFD code asks of its chemistry.
  // Throws IntegrationError if a cell cannot be integrated.
  virtual Statistics advance(std::vector<double>& states, double duration,
                             const Progress& progress) = 0;

  // Does the same, but a cell that cannot be integrated gets a message in Outcome::error, and the
  // other cells are still advanced. Each Outcome also has the cell's evaluations.
  virtual Ignitions advance_each(std::vector<double>& states, double duration,
                                 const Progress& progress) = 0;

  // Integrates every case, and records `curve_samples` temperatures of each. A case that cannot be
  // integrated gets a message in Outcome::error, and the other cases still get their results.
  //
  // Any other exception, such as a lack of memory or one thrown by `progress`, stops the job early.
  // The finished cases then keep their results, and the unfinished ones get the exception's message
  // as their error.
  virtual Ignitions ignite(const std::vector<Case>& cases, int curve_samples,
                           const Progress& progress) = 0;

  // CUDA loads a library or a kernel at its first use, which can take longer than advancing all
  // cells of a flow. To keep that loading out of the timings, this function triggers it in advance,
  // by integrating one artificial cell for a moment.
  virtual void warm_up() = 0;
};

}  // namespace sungpu::kinetics
