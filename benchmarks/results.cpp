#include "results.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

#include "support/chart.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace bench {
namespace {

using support::concat;

std::vector<SolverTimes> contestants(const Result& result) {
  std::vector<SolverTimes> all{result.ours.solver};
  all.insert(all.end(), result.peers.begin(), result.peers.end());
  if (result.bandwidth > 0) all.push_back(result.solver_floor());
  return all;
}

double bytes_per_block(const Result& r) { return static_cast<double>(r.ours.bytes) / r.blocks; }

}  // namespace

SolverTimes Result::solver_floor() const {
  const auto factors = static_cast<double>(ours.factor_entries);
  return {"floor", floor(nnz + factors), floor(factors + 2.0 * n), {}};
}

// On chemistry the temperature's row swamps any norm, so we are held to the componentwise error.
// The peers' pivoting aims at the normwise one, and they are held to that.
std::optional<std::string> Result::wrong_answer() const {
  constexpr double kSolverBound = 1e-8;
  constexpr double kOperationBound = 1e-13;
  if (ours.solver.error.componentwise > kSolverBound) return ours.solver.who;
  for (const SolverTimes& peer : peers) {
    if (peer.error.normwise > kSolverBound) return peer.who;
  }
  if (ours.scale_add_identity.error > kOperationBound) return "ScaleAddI";
  if (ours.copy.error > 0) return "Copy";
  if (ours.product.error > kOperationBound) return "Matvec";
  if (cusparse_product && cusparse_product->error > kOperationBound) return "cuSPARSE";
  return std::nullopt;
}

void print_solver_header() {
  std::printf(
      "Times are ns per block. A cycle is one Setup and %d Solves. Errors are backward errors.\n\n"
      "  %-10s %13s %13s %13s %8s %10s %14s %12s\n",
      kSolvesPerCycle, "", "Setup", "Solve", "cycle", "/ ours", "normwise", "componentwise",
      "analysis, s");
}

void print_solver_rows(const Result& r) {
  const double least_bytes = sizeof(double) * static_cast<double>(r.nnz + r.ours.factor_entries);
  std::printf("%s: n %d, nnz %d, factors %zu, %d blocks; %s; memory %.2f x (nnz + factors)\n",
              r.problem.c_str(), r.n, r.nnz, r.ours.factor_entries, r.blocks, r.ours.kernel.c_str(),
              bytes_per_block(r) / least_bytes);
  if (r.ours.repaired > 0)
    std::printf("  %ld blocks repaired\n", static_cast<long>(r.ours.repaired));
  for (const SolverTimes& t : contestants(r)) {
    std::printf("  %-10s %13.2f %13.2f %13.2f %8.2f", t.who.c_str(), t.setup, t.solve, t.cycle(),
                t.cycle() / r.ours.solver.cycle());
    if (t.who != "floor") std::printf(" %10.0e %14.0e", t.error.normwise, t.error.componentwise);
    if (t.analysis > 0) std::printf(" %12.3f", t.analysis);
    std::printf("\n");
  }
  std::fflush(stdout);
}

void print_operations(const std::vector<Result>& results) {
  bool first = true;
  for (const Result& r : results) {
    if (r.bandwidth == 0) continue;
    if (first) {
      std::printf("\n%-28s %16s %16s %16s %10s\n", "GPU, with (time / floor)", "ScaleAddI", "Copy",
                  "Matvec", "cuSPARSE");
    }
    first = false;
    std::printf("%-22s %5d", r.problem.c_str(), r.n);
    const auto cell = [](OperationTime op, double floor) {
      std::printf(" %9.2f (%4.2f)", op.time, op.time / floor);
    };
    cell(r.ours.scale_add_identity, r.copy_floor());
    cell(r.ours.copy, r.copy_floor());
    cell(r.ours.product, r.product_floor());
    if (r.cusparse_product) std::printf(" %10.2f", r.cusparse_product->time);
    std::printf("\n");
  }
}

std::string results_csv(const std::vector<Result>& results) {
  std::string text = "problem,n,nnz,factor_entries,blocks,backend,who,quantity,value\n";
  for (const Result& r : results) {
    const auto add = [&](const std::string& who, const char* quantity, double value) {
      text += support::csv_row(
          {r.problem, concat(r.n), concat(r.nnz), concat(r.ours.factor_entries), concat(r.blocks),
           r.place == support::Place::host ? "cpu" : "cuda", who, quantity, concat(value)});
    };
    for (const SolverTimes& t : contestants(r)) {
      add(t.who, "setup_ns", t.setup);
      add(t.who, "solve_ns", t.solve);
      add(t.who, "cycle_ns", t.cycle());
      if (t.who == "floor") continue;
      if (t.analysis > 0) add(t.who, "analysis_s", t.analysis);
      add(t.who, "normwise_error", t.error.normwise);
      add(t.who, "componentwise_error", t.error.componentwise);
    }
    add("GpuChol", "bytes", bytes_per_block(r));
    add("GpuSparse", "scaleaddi_ns", r.ours.scale_add_identity.time);
    add("GpuSparse", "copy_ns", r.ours.copy.time);
    add("GpuSparse", "matvec_ns", r.ours.product.time);
    if (r.cusparse_product) add("cuSPARSE", "matvec_ns", r.cusparse_product->time);
    if (r.bandwidth == 0) continue;
    add("floor", "scaleaddi_ns", r.copy_floor());
    add("floor", "copy_ns", r.copy_floor());
    add("floor", "matvec_ns", r.product_floor());
  }
  return text;
}

std::string cycle_chart(const std::vector<Result>& results) {
  const support::Place place = results.front().place;
  support::Chart chart{
      concat("One Setup and ", kSolvesPerCycle, " Solves, ", support::describe(place)),
      {"unknowns per block"},
      {"ns per block", true},
      {}};
  std::map<std::string, std::size_t> index;
  for (const Result& result : results) {
    if (result.place != place) continue;
    for (const SolverTimes& t : contestants(result)) {
      if (index.emplace(t.who, index.size()).second) chart.series.push_back({t.who, {}, {}});
      chart.series[index[t.who]].marks.emplace_back(result.n, t.cycle());
    }
  }
  for (support::Chart::Series& series : chart.series) {
    series.line = series.marks;
    std::sort(series.line.begin(), series.line.end());
  }
  return chart.svg();
}

}  // namespace bench
