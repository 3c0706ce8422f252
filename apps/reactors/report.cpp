#include "reactors/report.hpp"

#include <fmt/format.h>

#include <cinttypes>
#include <cstdio>

#include "chemistry/mechanism.hpp"
#include "support/chart.hpp"

namespace reactors {
namespace {

void print_repairs(const kinetics::Statistics& s) {
  if (s.factored_blocks == 0) return;
  std::printf(
      "repairs     %" PRId64 " of %" PRId64 " blocks factored (%.2g%%)\n", s.repaired_blocks,
      s.factored_blocks,
      100 * static_cast<double>(s.repaired_blocks) / static_cast<double>(s.factored_blocks));
}

void print_own_steps(const kinetics::Statistics& s, SUNGpuCholPrecision precision) {
  const kinetics::CellWork& work = s.own_steps;
  const auto mean = [&](std::int64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(work.cells);
  };
  std::printf("evaluations %.1f of the rates for the average cell, and %" PRId64
              " for the hardest\n",
              mean(work.evaluations), work.most_evaluations);
  std::printf(
      "work        %.1f steps, %.1f rejected steps, %.1f factorisations and %.1f Jacobians "
      "for the average cell\n",
      mean(work.steps), mean(work.rejected_steps), mean(s.factored_blocks), mean(work.jacobians));
  print_repairs(s);
  std::printf("memory      %.1f MiB of work space\n", static_cast<double>(work.bytes) / (1 << 20));
  if (work.colours > 0) std::printf("differences %" PRId64 " colours\n", work.colours);
  if (precision == SUNGPUCHOL_SINGLE) {
    std::printf("precision   %" PRId64 " of %" PRId64 " factorisations were single\n",
                work.single_factorisations, s.factored_blocks);
  }
}

void print_batches(const kinetics::Statistics& s, SUNGpuCholPrecision precision,
                   std::size_t cells) {
  const auto mean = [&](std::int64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(s.batches);
  };
  std::printf("work        %" PRId64
              " %s, each with %.0f steps, %.0f solves, %.0f setups and %.0f Jacobians\n",
              s.batches, s.batches == 1 ? "batch" : "batches", mean(s.steps),
              mean(s.newton_iterations), mean(s.setups), mean(s.jacobians));
  const auto per_cell = [&](std::int64_t sum) {
    return static_cast<double>(sum) / static_cast<double>(cells);
  };
  std::printf("newton      %.1f iterations in %.1f steps for the average cell\n",
              per_cell(s.cell_iterations), per_cell(s.cell_steps));
  print_repairs(s);
  if (s.rates_for_jacobians > 0) {
    std::printf("differences %.4g evaluations of the rates for each Jacobian\n",
                static_cast<double>(s.rates_for_jacobians) / static_cast<double>(s.jacobians));
  }
  if (precision == SUNGPUCHOL_SINGLE) {
    std::printf("precision   %" PRId64 " of %" PRId64 " setups were single\n", s.single_setups,
                s.setups);
  }
  if (s.seconds == 0) return;
  const auto share = [&](double part) { return 100 * part / s.seconds; };
  const double timed = s.rates_seconds + s.jacobian_seconds + s.setup_seconds + s.solve_seconds;
  std::printf(
      "time        rates %.0f%%, Jacobian %.0f%%, linear setup %.0f%%, linear solve %.0f%%, "
      "CVODE's vector and matrix work %.0f%%\n",
      share(s.rates_seconds), share(s.jacobian_seconds), share(s.setup_seconds),
      share(s.solve_seconds), share(s.seconds - timed));
}

}  // namespace

void print_statistics(const kinetics::Statistics& s, SUNGpuCholPrecision precision,
                      std::size_t cells, double seconds) {
  if (s.batches == 0 && s.own_steps.cells == 0) return;
  std::printf("speed       %zu cells in %.3g s: %.*f cells per second\n", cells, seconds,
              static_cast<double>(cells) < 100 * seconds ? 1 : 0,
              static_cast<double>(cells) / seconds);
  s.batches == 0 ? print_own_steps(s, precision) : print_batches(s, precision, cells);
}

std::string ignition_plot(const std::string& phase, bool constant_pressure,
                          const std::vector<kinetics::Case>& cases,
                          const std::vector<kinetics::Outcome>& outcomes,
                          const std::vector<kinetics::Outcome>& reference) {
  support::Chart chart{
      fmt::format("Constant-{} ignition, {}", constant_pressure ? "pressure" : "volume", phase),
      {"time (s)", true},
      {"temperature (K)"},
      {}};
  if (!reference.empty()) chart.title += "; rings mark the reference delays";
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const kinetics::Case& c = cases[k];
    const std::vector<double>& curve = outcomes[k].curve;
    auto& series = chart.series.emplace_back();
    series.name =
        fmt::format("{:g} K, {:g} atm", c.temperature, c.pressure / kinetics::kAtmosphere);
    // The first hundredth of a curve is left out. It is flat, and would take up much of a
    // logarithmic axis.
    for (std::size_t s = curve.size() / 100; s < curve.size(); ++s) {
      series.line.emplace_back(
          c.end_time * static_cast<double>(s + 1) / static_cast<double>(curve.size()), curve[s]);
    }
    if (!reference.empty()) {
      series.marks.emplace_back(reference[k].ignition_delay,
                                c.temperature + kinetics::kIgnitionRise);
    }
  }
  return chart.svg();
}

}  // namespace reactors
