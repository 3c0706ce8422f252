// One operation on one large matrix beside its peer, and tables of such comparisons.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "large_matrices.hpp"
#include "support/memory_space.hpp"

namespace bench {

// Where and how a large matrix is measured.
struct Arena {
  // Calls in one timed run: on the GPU, enough to hide the first launch.
  int calls() const { return space == sungpu::MemorySpace::device ? 20 : 1; }

  // The nanoseconds that moving so many bytes takes at least; 0 where that is not known.
  double floor(double bytes) const { return bandwidth > 0 ? bytes / bandwidth : 0; }

  sungpu::MemorySpace space;
  double bandwidth;  // bytes per nanosecond, or 0
  bool with_peers;
};

struct Timing {
  std::string who;
  double time = 0;      // of one call, in nanoseconds
  double error = 0;     // componentwise backward error
  double analysis = 0;  // all that precedes the first call, in seconds
  std::string method;
};

struct Comparison {
  Comparison(const LargeMatrix& a, sungpu::MemorySpace where, std::string what);

  // The first contestant whose error passes the bound, if any.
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

// A square one, as one block of CSR.
support::Matrix to_library(const LargeMatrix& a, sungpu::MemorySpace space, SUNContext context);

// Seeded, from -1 to 1.
std::vector<double> random_vector(int length);

// The worst |b - A x| / (|A| |x| + |b|) of any row; infinite if one is not a number.
double backward_error(const LargeMatrix& a, const std::vector<double>& x,
                      const std::vector<double>& b);

// A table for each operation and place, with the geometric mean and the worst of the ratios.
void print_comparisons(const std::vector<Comparison>& comparisons);

// Rows to follow those of results_csv.
std::string comparisons_csv(const std::vector<Comparison>& comparisons);

}  // namespace bench
