#include "table.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

namespace bench {

void print_heading() {
  fmt::print("{:<14}{:>8}{:>8}{:>13}{:>13}{:>14}{:>11}\n", "integrator", "rtol", "atol",
             "cells per s", "evaluations", "median error", "99% error");
}

void print_row(const std::string& integrator, const Measurement& row) {
  fmt::print("{:<14}{:>8.2g}{:>8.2g}{:>13.0f}{:>13.1f}{:>14.3g}{:>11.3g}\n", integrator,
             row.settings.relative_tolerance, row.settings.absolute_tolerance.value_or(0),
             row.cells_per_second, row.evaluations, row.median_error, row.high_error);
  std::fflush(stdout);
}

void print_ratios(const std::string& integrator, const Measurement& row, double sample_evaluations,
                  const Measurement& alone, const Measurement& batches) {
  fmt::print(
      "  {} at the defaults: {:.2f}x the speed of CVODE's batches; {:.2f}x the median error, "
      "{:.2f}x "
      "the 99% error and {:.2f}x the evaluations of CVODE alone\n",
      integrator, row.cells_per_second / batches.cells_per_second,
      row.median_error / alone.median_error, row.high_error / alone.high_error,
      sample_evaluations / alone.evaluations);
}

void print_equal_error(const std::string& integrator, const std::vector<Measurement>& rows,
                       const Measurement& batches) {
  for (const auto& [name, error] : {std::pair("99%", &Measurement::high_error),
                                    std::pair("median", &Measurement::median_error)}) {
    const Measurement* loosest = nullptr;
    for (const Measurement& row : rows) {
      if (row.*error > batches.*error) continue;
      if (loosest == nullptr ||
          row.settings.relative_tolerance > loosest->settings.relative_tolerance) {
        loosest = &row;
      }
    }
    if (loosest == nullptr) {
      fmt::print("  {} reaches the {} error of CVODE's batches at none of these tolerances\n",
                 integrator, name);
      continue;
    }
    fmt::print(
        "  {} reaches the {} error of CVODE's batches with --rtol {:g} --atol {:g}, at "
        "{:.2f}x their speed\n",
        integrator, name, loosest->settings.relative_tolerance,
        loosest->settings.absolute_tolerance.value_or(0),
        loosest->cells_per_second / batches.cells_per_second);
  }
}

}  // namespace bench
