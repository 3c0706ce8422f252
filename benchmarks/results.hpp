// The benchmark's findings, as a table, as CSV and as a chart.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure.hpp"

namespace bench {

// One batch in one place.
struct Result {
  // Each operation's least traffic over the memory's bandwidth.
  SolverTimes solver_floor() const;
  double copy_floor() const { return floor(2.0 * nnz); }
  double product_floor() const { return floor(nnz + 2.0 * n); }
  double floor(double values) const { return sizeof(double) * values / bandwidth; }

  // The first contestant whose answer is wrong, if any.
  std::optional<std::string> wrong_answer() const;

  std::string problem;
  int n, nnz, blocks;
  support::Place place;
  double bandwidth;  // bytes per nanosecond; 0 where no floor is known
  OurResults ours;
  std::vector<SolverTimes> peers;
  std::optional<OperationTime> cusparse_product;
};

void print_solver_header();
void print_solver_rows(const Result& result);
void print_operations(const std::vector<Result>& results);

std::string results_csv(const std::vector<Result>& results);

// The cycle over the block size, for the results from the first one's place.
std::string cycle_chart(const std::vector<Result>& results);

}  // namespace bench
