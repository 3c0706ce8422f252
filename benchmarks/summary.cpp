#include "summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/chart.hpp"

namespace bench {
namespace {

// Prints one number of the table, or "-" if it is not finite. A figure that was not measured is
// NaN, so every ratio that uses it is printed as "-" too.
void print_cell(int width, int decimals, double value) {
  std::isfinite(value) ? fmt::print(" {:{}.{}f}", value, width, decimals)
                       : fmt::print(" {:>{}}", "-", width);
}

SolverTimes fastest_peer(const Result& result) {
  if (result.peers.empty()) return {"-", NAN, NAN, {}};
  return *std::min_element(result.peers.begin(), result.peers.end(),
                           [](const auto& a, const auto& b) { return a.cycle() < b.cycle(); });
}

void print_line(const Result& r) {
  const SolverTimes& ours = r.ours.times;
  const SolverTimes peer = fastest_peer(r);
  const SolverTimes floor = r.bandwidth > 0 ? r.solver_floor() : SolverTimes{"", NAN, NAN, {}};
  fmt::print("{:<24} {:5} {:7} {:<4}", r.problem, r.n, r.blocks, r.backend());
  print_cell(10, 2, ours.cycle());
  fmt::print(" {:<8}", peer.who);
  print_cell(7, 2, peer.cycle() / ours.cycle());
  print_cell(8, 2, r.single && r.single->single ? peer.cycle() / r.single->times.cycle() : NAN);
  print_cell(7, 2, ours.setup / floor.setup);
  print_cell(7, 2, ours.solve / floor.solve);
  print_cell(9, 2, r.species_major ? r.species_major->times.cycle() / ours.cycle() : NAN);
  print_cell(9, 0, r.creation ? r.creation->extra() : NAN);
  fmt::print("\n");
}

bool is_largest_batch(const Result& result, const std::vector<Result>& results) {
  return std::none_of(results.begin(), results.end(), [&](const Result& other) {
    return other.problem == result.problem && other.n == result.n && other.space == result.space &&
           other.blocks > result.blocks;
  });
}

support::Chart::Series& series_named(support::Chart& chart, const std::string& name) {
  const auto found = std::find_if(chart.series.begin(), chart.series.end(),
                                  [&](const auto& series) { return series.name == name; });
  return found != chart.series.end()
             ? *found
             : chart.series.emplace_back(support::Chart::Series{name, {}, {}});
}

}  // namespace

void print_summary(const std::vector<Result>& results) {
  constexpr const char* kHeading =
      "{:<24} {:>5} {:>7} {:<4} {:>10} {:<8} {:>7} {:>8} {:>7} {:>7} {:>9} {:>9}\n";
  fmt::print("\n");
  fmt::print(kHeading, "", "", "", "", "cycle,", "fastest", "peer", "peer", "Setup", "Solve",
             "species", "creation,");
  fmt::print(kHeading, "Summary", "n", "blocks", "", "ns", "peer", "/ ours", "/ single", "/ floor",
             "/ floor", "/ ours", "us");
  for (const Result& result : results) print_line(result);
}

// The time is a smooth function of the block size only among similar patterns. If the results
// include both dense and sparse blocks, the chart's lines therefore join only the dense ones, and
// the sparse ones appear as separate marks.
std::string cycle_chart(const std::vector<Result>& results) {
  const sungpu::MemorySpace space = results.front().space;
  const auto is_dense = [](const Result& result) { return result.problem == kDenseName; };
  const bool any_dense = std::any_of(results.begin(), results.end(), is_dense);
  const bool mixed = any_dense && !std::all_of(results.begin(), results.end(), is_dense);
  support::Chart chart{
      fmt::format("One Setup and {} Solves, {}", kSolvesPerCycle, support::describe(space)),
      {mixed ? "unknowns per block (lines: dense blocks; circles: sparse ones)"
             : "unknowns per block",
       true},
      {"ns per block", true},
      {}};
  for (const Result& result : results) {
    if (result.space != space || !is_largest_batch(result, results)) continue;
    for (const SolverTimes& t : result.contestants()) {
      const bool stayed_double =
          result.single && t.who == result.single->times.who && !result.single->single;
      if (stayed_double) continue;
      support::Chart::Series& series = series_named(chart, t.who);
      if (!mixed || is_dense(result)) series.line.emplace_back(result.n, t.cycle());
      if (!mixed || !is_dense(result)) series.marks.emplace_back(result.n, t.cycle());
    }
  }
  for (auto& series : chart.series) std::sort(series.line.begin(), series.line.end());
  return chart.svg();
}

}  // namespace bench
