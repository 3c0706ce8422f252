#include "results.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "support/csv.hpp"

namespace bench {
namespace {

double bytes_per_block(const Result& r) { return static_cast<double>(r.ours.bytes) / r.blocks; }

// Prints a note if a run with other settings differs from the default run in its kernel or in its
// number of repaired blocks.
void print_remarks(const OurSolver& other, const OurSolver& ours) {
  if (other.kernel == ours.kernel && other.repaired == ours.repaired) return;
  fmt::print("  {}: {}; {} blocks repaired\n", other.times.who, other.kernel, other.repaired);
}

}  // namespace

Result::Result(const Batch& batch, sungpu::MemorySpace where, double bytes_per_nanosecond)
    : problem(batch.problem.name),
      n(batch.problem.n),
      nnz(batch.problem.nnz()),
      blocks(batch.blocks),
      space(where),
      bandwidth(bytes_per_nanosecond) {}

std::vector<SolverTimes> Result::contestants() const {
  std::vector<SolverTimes> all{ours.times};
  if (single) all.push_back(single->times);
  if (species_major) all.push_back(species_major->times);
  all.insert(all.end(), peers.begin(), peers.end());
  if (bandwidth > 0) all.push_back(solver_floor());
  return all;
}

SolverTimes Result::solver_floor() const {
  const auto factors = static_cast<double>(ours.factor_entries);
  return {"floor", floor(nnz + factors), floor(factors + 2.0 * n), {}};
}

// Our solver is judged by the componentwise error, because in chemistry the temperature's row would
// dominate any norm and hide errors in the other rows. The other libraries are judged by the
// normwise error, because their pivoting bounds only that error. Single-precision factors are also
// judged normwise, but each row is divided by its tolerance so that no row dominates.
std::optional<std::string> Result::wrong_answer() const {
  constexpr double kSolverBound = 1e-8;
  constexpr double kSingleBound = 1e-4;
  constexpr double kOperationBound = 1e-13;
  if (ours.times.error.componentwise > kSolverBound) return ours.times.who;
  if (single && single->times.error.normwise > (single->single ? kSingleBound : kSolverBound)) {
    return single->times.who;
  }
  if (species_major && species_major->times.error.componentwise > kSolverBound) {
    return species_major->times.who;
  }
  for (const OurSolver& other : other_kernels) {
    if (other.times.error.componentwise > kSolverBound) return other.kernel;
  }
  if (creation && creation->error.componentwise > kSolverBound) return "A new solver";
  for (const SolverTimes& peer : peers) {
    if (peer.error.normwise > kSolverBound) return peer.who;
  }
  if (!operations) return std::nullopt;
  if (operations->scale_add_identity.error > kOperationBound) return "ScaleAddI";
  if (operations->copy.error > 0) return "Copy";
  if (operations->product.error > kOperationBound) return "Matvec";
  if (cusparse_product && cusparse_product->error > kOperationBound) return "cuSPARSE";
  return std::nullopt;
}

void print_solver_header() {
  fmt::print(
      "Times are ns per block. A cycle is one Setup and {} Solves. Errors are backward errors.\n\n"
      "  {:<13} {:>13} {:>13} {:>13} {:>8} {:>10} {:>14} {:>12}\n",
      kSolvesPerCycle, "", "Setup", "Solve", "cycle", "/ ours", "normwise", "componentwise",
      "analysis, s");
}

void print_solver_rows(const Result& r) {
  const double least_bytes = sizeof(double) * static_cast<double>(r.nnz + r.ours.factor_entries);
  fmt::print("{}: n {}, nnz {}, factors {}, {} blocks; {}; memory {:.2f} x (nnz + factors)\n",
             r.problem, r.n, r.nnz, r.ours.factor_entries, r.blocks, r.ours.kernel,
             bytes_per_block(r) / least_bytes);
  if (r.ours.repaired > 0) fmt::print("  {} blocks repaired\n", r.ours.repaired);
  for (const SolverTimes& t : r.contestants()) {
    fmt::print("  {:<13} {:>13.2f} {:>13.2f} {:>13.2f} {:>8.2f}", t.who, t.setup, t.solve,
               t.cycle(), t.cycle() / r.ours.times.cycle());
    if (t.who != "floor")
      fmt::print(" {:>10.0e} {:>14.0e}", t.error.normwise, t.error.componentwise);
    if (t.analysis > 0) fmt::print(" {:>12.3f}", t.analysis);
    fmt::print("\n");
  }
  if (r.single && !r.single->single) fmt::print("  single: the factors stayed double\n");
  if (r.single) print_remarks(*r.single, r.ours);
  if (r.species_major) print_remarks(*r.species_major, r.ours);
  for (const OurSolver& other : r.other_kernels) {
    fmt::print("  {}: Setup {:.4g}, Solve {:.4g}, cycle {:.4g}\n", other.kernel, other.times.setup,
               other.times.solve, other.times.cycle());
  }
  if (r.creation) {
    fmt::print("  Setup and Solve of {} blocks take {:.0f} us, and {:.0f} us with creation\n",
               r.creation->blocks, r.creation->alone, r.creation->with_creation);
  }
  std::fflush(stdout);
}

void print_operations(const std::vector<Result>& results) {
  bool first = true;
  for (const Result& r : results) {
    if (r.bandwidth == 0 || !r.operations) continue;
    if (first) {
      fmt::print("\n{:<28} {:>16} {:>16} {:>16} {:>10}\n", "GPU, with (time / floor)", "ScaleAddI",
                 "Copy", "Matvec", "cuSPARSE");
    }
    first = false;
    fmt::print("{:<22} {:5}", r.problem, r.n);
    const auto cell = [](OperationTime op, double floor) {
      fmt::print(" {:>9.2f} ({:>4.2f})", op.time, op.time / floor);
    };
    cell(r.operations->scale_add_identity, r.copy_floor());
    cell(r.operations->copy, r.copy_floor());
    cell(r.operations->product, r.product_floor());
    if (r.cusparse_product) fmt::print(" {:>10.2f}", r.cusparse_product->time);
    fmt::print("\n");
  }
}

std::string results_csv(const std::vector<Result>& results) {
  std::string text = "problem,n,nnz,factor_entries,blocks,backend,who,quantity,value\n";
  for (const Result& r : results) {
    const auto add = [&](const std::string& who, const char* quantity, double value) {
      text += support::csv_row({r.problem, std::to_string(r.n), std::to_string(r.nnz),
                                std::to_string(r.ours.factor_entries), std::to_string(r.blocks),
                                r.backend(), who, quantity, fmt::format("{:g}", value)});
    };
    for (const SolverTimes& t : r.contestants()) {
      add(t.who, "setup_ns", t.setup);
      add(t.who, "solve_ns", t.solve);
      add(t.who, "cycle_ns", t.cycle());
      if (t.who == "floor") continue;
      if (t.analysis > 0) add(t.who, "analysis_s", t.analysis);
      add(t.who, "normwise_error", t.error.normwise);
      add(t.who, "componentwise_error", t.error.componentwise);
    }
    add("GpuChol", "bytes", bytes_per_block(r));
    if (r.creation) {
      add("GpuChol", "creation_blocks", r.creation->blocks);
      add("GpuChol", "without_creation_us", r.creation->alone);
      add("GpuChol", "with_creation_us", r.creation->with_creation);
    }
    if (!r.operations) continue;
    add("GpuSparse", "scaleaddi_ns", r.operations->scale_add_identity.time);
    add("GpuSparse", "copy_ns", r.operations->copy.time);
    add("GpuSparse", "matvec_ns", r.operations->product.time);
    if (r.cusparse_product) add("cuSPARSE", "matvec_ns", r.cusparse_product->time);
    if (r.bandwidth == 0) continue;
    add("floor", "scaleaddi_ns", r.copy_floor());
    add("floor", "copy_ns", r.copy_floor());
    add("floor", "matvec_ns", r.product_floor());
  }
  return text;
}

}  // namespace bench
