#include "comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/text/text.hpp"
#include "support/csv.hpp"

namespace bench {
namespace {

void print_row(const Comparison& c) {
  fmt::print("  {:<14} {:9} {:9} {:>10.1f}", c.matrix, c.rows, c.nnz, 1e-3 * c.ours.time);
  c.floor > 0 ? fmt::print(" {:>8.2f}", c.ours.time / c.floor) : fmt::print(" {:>8}", "");
  fmt::print(" {:>6.0e} {:>8.4f}", c.ours.error, c.ours.analysis);
  if (c.peer) {
    fmt::print(" {:>10.1f} {:>7.2f} {:>8.4f}  {}", 1e-3 * c.peer->time, c.peer->time / c.ours.time,
               c.peer->analysis, c.peer->method);
  }
  fmt::print("{}{}\n", c.ours.method.empty() ? "" : "  ours: ", c.ours.method);
}

void print_table(const std::vector<Comparison>& table) {
  const Comparison& first = table.front();
  fmt::print("\n{}, {}. Times are us, and analyses s.\n", first.operation,
             support::describe(first.space));
  fmt::print("  {:<14} {:>9} {:>9} {:>10} {:>8} {:>6} {:>8}", "", "rows", "nnz", first.ours.who,
             first.floor > 0 ? "/ floor" : "", "error", "analysis");
  if (first.peer) fmt::print(" {:>10} {:>7} {:>8}", first.peer->who, "/ ours", "analysis");
  fmt::print("\n");

  int ratios = 0;
  double log_sum = 0;
  double worst = HUGE_VAL;
  for (const Comparison& c : table) {
    print_row(c);
    if (!c.peer) continue;
    ++ratios;
    log_sum += std::log(c.peer->time / c.ours.time);
    worst = std::min(worst, c.peer->time / c.ours.time);
  }
  if (ratios == 0) return;
  fmt::print("  Peer / ours: {:.2f} in the geometric mean, {:.2f} at worst\n",
             std::exp(log_sum / ratios), worst);
}

}  // namespace

Comparison::Comparison(const LargeMatrix& a, sungpu::MemorySpace where, std::string what)
    : matrix(a.name), rows(a.rows), nnz(a.nnz()), space(where), operation(std::move(what)) {}

std::optional<std::string> Comparison::wrong_answer() const {
  if (!(ours.error <= error_bound)) return ours.who;
  if (peer && !(peer->error <= error_bound)) return peer->who;
  return std::nullopt;
}

support::Matrix to_library(const LargeMatrix& a, sungpu::MemorySpace space, SUNContext context) {
  const std::vector<sunindextype> rowptr(a.row_start.begin(), a.row_start.end());
  const std::vector<sunindextype> colind(a.column.begin(), a.column.end());
  support::Matrix A = support::own(SUNMatrix_GpuSparse(1, a.rows, rowptr.data(), colind.data(),
                                                       sungpu::memory_type(space), context));
  support::check(SUNMatrix_GpuSparse_SetValues(A.get(), a.values.data()));
  return A;
}

std::vector<double> random_vector(int length) {
  std::mt19937 random(length);
  std::vector<double> x(length);
  for (double& value : x) value = std::uniform_real_distribution<>(-1, 1)(random);
  return x;
}

double backward_error(const LargeMatrix& a, const std::vector<double>& x,
                      const std::vector<double>& b) {
  double worst = 0;
  for (int i = 0; i < a.rows; ++i) {
    long double residual = b[i];
    double size = std::abs(b[i]);
    for (int k = a.row_start[i]; k < a.row_start[i + 1]; ++k) {
      const double term = a.values[k] * x[a.column[k]];
      residual -= term;
      size += std::abs(term);
    }
    if (!std::isfinite(size)) return HUGE_VAL;
    if (size > 0) worst = std::max(worst, std::abs(static_cast<double>(residual)) / size);
  }
  return worst;
}

void print_comparisons(const std::vector<Comparison>& comparisons) {
  std::vector<std::vector<Comparison>> tables;
  for (const Comparison& c : comparisons) {
    const auto table = std::find_if(tables.begin(), tables.end(), [&](const auto& rows) {
      return rows.front().operation == c.operation && rows.front().space == c.space;
    });
    (table == tables.end() ? tables.emplace_back() : *table).push_back(c);
  }
  for (const std::vector<Comparison>& table : tables) print_table(table);
}

std::string comparisons_csv(const std::vector<Comparison>& comparisons) {
  std::string text;
  for (const Comparison& c : comparisons) {
    std::string operation = sungpu::lowercase(c.operation);
    std::replace(operation.begin(), operation.end(), ' ', '_');
    const auto add = [&](const std::string& who, const char* quantity, double value) {
      text += support::csv_row({c.matrix, std::to_string(c.rows), std::to_string(c.nnz), "", "1",
                                c.space == sungpu::MemorySpace::host ? "cpu" : "cuda", who,
                                operation + quantity, fmt::format("{:g}", value)});
    };
    const auto add_timing = [&](const Timing& t) {
      add(t.who, "_ns", t.time);
      add(t.who, "_analysis_s", t.analysis);
      add(t.who, "_error", t.error);
    };
    add_timing(c.ours);
    if (c.peer) add_timing(*c.peer);
    if (c.floor > 0) add("floor", "_ns", c.floor);
  }
  return text;
}

}  // namespace bench
