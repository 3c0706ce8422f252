// The benchmark's findings, in full, as tables and as CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ours.hpp"

namespace bench {

// The measurements of one batch in one memory space.
struct Result {
  Result(const Batch& batch, sungpu::MemorySpace where, double bytes_per_nanosecond);

  const char* backend() const { return space == sungpu::MemorySpace::host ? "cpu" : "cuda"; }

  // Returns the times in this order: our solver with default settings, our solver with other
  // settings, the other libraries, and last solver_floor() if the bandwidth is known.
  std::vector<SolverTimes> contestants() const;

  // A "floor" is a lower bound on an operation's time: the fewest bytes that the operation must
  // move, divided by the memory's bandwidth. These functions return floors in nanoseconds per
  // block.
  SolverTimes solver_floor() const;
  double copy_floor() const { return floor(2.0 * nnz); }
  double product_floor() const { return floor(nnz + 2.0 * n); }
  double floor(double values) const { return sizeof(double) * values / bandwidth; }

  // Returns the name of the first solver or operation whose error is too large, if there is one.
  std::optional<std::string> wrong_answer() const;

  std::string problem;
  int n, nnz, blocks;
  sungpu::MemorySpace space;
  double bandwidth;  // bytes per nanosecond; 0 if it is not known
  OurSolver ours;
  std::optional<OurSolver> single, species_major;
  std::vector<OurSolver> other_kernels;
  std::optional<Operations> operations;
  std::optional<Creation> creation;
  std::vector<SolverTimes> peers;
  std::optional<OperationTime> cusparse_product;
};

void print_solver_header();
void print_solver_rows(const Result& result);
void print_operations(const std::vector<Result>& results);

std::string results_csv(const std::vector<Result>& results);

}  // namespace bench
