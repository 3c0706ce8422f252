// The chemistry of one host thread, organised as in a CFD code that uses SUNDIALS' cuSPARSE matrix
// and batched QR solver. The CUDA stream and the library handles last for the whole run. Each box,
// which is the cells of one subdomain, gets a new matrix, solver and CVODE.
#pragma once

#include <memory>

#include "arena.hpp"
#include "chemistry/model/chemistry.hpp"
#include "reactors/cvode/batch_qr.hpp"
#include "support/integrator_errors.hpp"
#include "support/stopwatch.hpp"
#include "support/stream.hpp"

namespace migration {

struct Tally {
  Tally& operator+=(const Tally& other);

  long steps = 0, setups = 0, solves = 0;
  double setup_seconds = 0, solve_seconds = 0;  // timed on the stream
  double making_seconds = 0;                    // host time to make and free matrix and solver
};

class Worker {
 public:
  Worker(const kinetics::Chemistry& chemistry, int cells);

  // Advances this worker's number of cells by `duration` seconds. `states` is in the host's memory,
  // and is overwritten with the results.
  Tally advance(double* states, double duration);

 private:
  struct Callbacks;

  support::Vector make_vector(const double* values, int length) const;
  void integrate(N_Vector y, SUNLinearSolver solver, SUNMatrix A, double duration);
  kinetics::Cells cells(N_Vector y) const;
  cudaStream_t stream() const { return static_cast<cudaStream_t>(stream_.handle()); }

  const kinetics::Chemistry& chemistry_;
  int cells_;

  support::Stream stream_{sungpu::MemorySpace::device};
  kinetics::BatchQr batch_qr_;
  support::Context context_ = support::make_context();
  support::IntegratorErrors errors_{context_.get()};
  Arena arena_{context_.get()};
  support::Vector time_scale_;

  std::unique_ptr<support::Stopwatch> setup_watch_, solve_watch_;
  Tally tally_;  // the counts and times of the current call of advance()
};

}  // namespace migration
