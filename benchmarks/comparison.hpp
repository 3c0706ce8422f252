// Compares our time for one operation on one large matrix with that of a peer, which is another
// library or a plain loop, and prints tables of such comparisons.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "large_matrices.hpp"
#include "support/memory_space.hpp"

namespace bench {

// Where and how a large matrix is measured.
struct Testbed {
  // Returns the number of calls in one timed run. On the GPU a run has 20 calls, so that the
  // latency of the first launch hardly affects the mean.
  int calls() const { return space == sungpu::MemorySpace::device ? 20 : 1; }

  // Returns the fewest nanoseconds in which this many bytes can be moved, or 0 if the bandwidth is
  // not known.
  double floor(double bytes) const { return bandwidth > 0 ? bytes / bandwidth : 0; }

  sungpu::MemorySpace space;
  double bandwidth;  // bytes per nanosecond, or 0
  bool with_peers;
};

struct Timing {
  std::string who;
  double time = 0;      // of one call, in nanoseconds
  double error = 0;     // componentwise backward error
  double analysis = 0;  // the time of all preparation before the first call, in seconds
  std::string method;
};

struct Comparison {
  Comparison(const LargeMatrix& a, sungpu::MemorySpace where, std::string what);

  // Returns the name of our method or of the peer if its error exceeds `error_bound`, and otherwise
  // nothing.
  std::optional<std::string> wrong_answer() const;

  std::string matrix;
  int rows, nnz;
  sungpu::MemorySpace space;
  std::string operation;  // as in "CSR product"; each has a table of its own
  double floor = 0;
  double error_bound = 1e-13;
  Timing ours;
  std::optional<Timing> peer;
};

// Copies a square matrix into a GpuSparse matrix with one CSR block.
support::Matrix to_library(const LargeMatrix& a, sungpu::MemorySpace space, SUNContext context);

// Returns random values from -1 to 1, which are the same in every run.
std::vector<double> random_vector(int length);

// Returns the largest |b - A x| / (|A| |x| + |b|) of any row, or infinity if that ratio is NaN in
// some row.
double backward_error(const LargeMatrix& a, const std::vector<double>& x,
                      const std::vector<double>& b);

// Prints a table for each operation and memory space. Each table ends with the geometric mean and
// the worst of the ratios between the peer's time and ours.
void print_comparisons(const std::vector<Comparison>& comparisons);

// Returns CSV rows without a header, to be appended to those of results_csv.
std::string comparisons_csv(const std::vector<Comparison>& comparisons);

}  // namespace bench
