// mtxsolve: solves a user's own matrix, from a Matrix Market file.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "mtxsolve/backward_error.hpp"
#include "mtxsolve/matrix_market.hpp"
#include "support/program.hpp"
#include "support/stopwatch.hpp"

namespace mtxsolve {
namespace {

using support::check;
using support::own;
using Columns = std::vector<std::vector<double>>;

struct Options {
  std::string matrix, rhs, out, backend;
  std::string method = "auto";
};

const std::map<std::string, SUNGpuCholMethod>& methods() {
  static const std::map<std::string, SUNGpuCholMethod> kMethods{{"auto", SUNGPUCHOL_AUTO},
                                                                {"cholesky", SUNGPUCHOL_CHOLESKY},
                                                                {"ldlt", SUNGPUCHOL_LDLT},
                                                                {"lu", SUNGPUCHOL_LU}};
  return kMethods;
}

void define(CLI::App& app, Options& o) {
  app.description("Solves A X = B for a square real matrix in Matrix Market format.");
  app.add_option("matrix", o.matrix, "A")->required();
  app.add_option("--rhs", o.rhs, "B, with any number of columns; by default one column of ones");
  app.add_option("--out", o.out, "A file for X");
  app.add_option("--method", o.method, "auto takes Cholesky where it can")
      ->check(CLI::IsMember(methods()))
      ->capture_default_str();
  support::add_backend_option(app, o.backend);
}

// Returns the entries in CSR order, with duplicates added up.
Triplets read_square_matrix(const std::string& path) {
  Triplets a = read_matrix_market(path);
  if (a.rows != a.columns) {
    throw std::runtime_error(
        fmt::format("{} is rectangular, {} x {}; it must be square", path, a.rows, a.columns));
  }
  // A matrix with fewer entries than rows has an empty row. Refusing it here also keeps a small
  // file that announces a huge number of rows from causing a huge allocation.
  if (a.entries.size() < static_cast<std::size_t>(a.rows)) {
    throw std::runtime_error(fmt::format("{} is singular: it has {} rows, but only {} entries",
                                         path, a.rows, a.entries.size()));
  }
  const auto position = [](const Entry& e) { return std::tie(e.row, e.column); };
  std::stable_sort(a.entries.begin(), a.entries.end(),
                   [&](const Entry& x, const Entry& y) { return position(x) < position(y); });
  std::vector<Entry> merged;
  for (const Entry& entry : a.entries) {
    if (merged.empty() || position(merged.back()) != position(entry)) {
      merged.push_back({entry.row, entry.column, 0});
    }
    merged.back().value += entry.value;
  }
  a.entries = std::move(merged);
  return a;
}

Columns read_right_hand_sides(const std::string& path, int n) {
  if (path.empty()) return {std::vector<double>(n, 1)};
  const Triplets b = read_matrix_market(path);
  if (b.rows != n) {
    throw std::runtime_error(fmt::format("{} has {} rows, but the matrix has {}", path, b.rows, n));
  }
  constexpr int kMostValues = 1 << 28;
  if (b.columns > kMostValues / n) {
    throw std::runtime_error(fmt::format("{} exceeds the limit of {} values", path, kMostValues));
  }
  constexpr int kMostColumns = 1'000'000;
  if (b.columns > kMostColumns) {
    throw std::runtime_error(fmt::format("{} exceeds the limit of {} columns", path, kMostColumns));
  }
  Columns columns(b.columns, std::vector<double>(n));
  for (const Entry& entry : b.entries) columns[entry.column][entry.row] += entry.value;
  return columns;
}

support::Matrix make_matrix(const Triplets& a, sungpu::MemorySpace space, SUNContext context) {
  std::vector<sunindextype> rowptr(a.rows + 1);
  std::vector<sunindextype> colind;
  std::vector<double> values;
  for (const Entry& entry : a.entries) {
    ++rowptr[entry.row + 1];
    colind.push_back(entry.column);
    values.push_back(entry.value);
  }
  std::partial_sum(rowptr.begin(), rowptr.end(), rowptr.begin());
  support::Matrix matrix = own(SUNMatrix_GpuSparse(1, a.rows, rowptr.data(), colind.data(),
                                                   sungpu::memory_type(space), context));
  check(SUNMatrix_GpuSparse_SetValues(matrix.get(), values.data()));
  return matrix;
}

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return 1e3 * support::seconds_since(start);
}

void run(const Options& options) {
  const support::Outputs outputs({options.out}, {options.matrix, options.rhs});
  const Triplets a = read_square_matrix(options.matrix);
  const Columns right_hand_sides = read_right_hand_sides(options.rhs, a.rows);
  const sungpu::MemorySpace space = support::memory_space_named(options.backend);
  std::printf("matrix      %d x %d, %zu entries\n", a.rows, a.rows, a.entries.size());
  std::printf("back end    %s\n", support::describe(space).c_str());

  const support::Context context = support::make_context();
  const support::Matrix matrix = make_matrix(a, space, context.get());
  const support::Vector x = support::make_vector(space, right_hand_sides[0], context.get());
  const support::LinearSolver solver = own(SUNLinSol_GpuChol(x.get(), matrix.get(), context.get()));
  check(SUNLinSol_GpuChol_SetMethod(solver.get(), methods().at(options.method)));
  check(SUNLinSol_GpuChol_SetExpectedSetups(solver.get(), 2));
  const auto setup = [&] {
    const int code = SUNLinSolSetup(solver.get(), matrix.get());
    if (code > 0)
      throw std::runtime_error(fmt::format("{}; rows count from 0", SUNGpuSparse_LastError()));
    check(code);
  };
  const double first_setup = milliseconds(setup);
  const double later_setup = milliseconds(setup);

  Columns solutions;
  double solving = 0;
  double error = 0;
  for (const std::vector<double>& b : right_hand_sides) {
    support::set_values(x.get(), b);
    solving += milliseconds([&] {
      check(SUNLinSolSolve(solver.get(), matrix.get(), x.get(), x.get(), 0));
      solutions.push_back(support::values_of(x.get()));
    });
    error = std::max(error, backward_error(a, solutions.back(), b));
  }

  std::printf("solver      %s\n", support::describe(solver.get()).c_str());
  std::printf("time        Setup %.3g ms with analysis and %.3g ms without, Solve %.3g ms\n",
              first_setup, later_setup, solving / static_cast<double>(solutions.size()));
  std::printf("error       %.2e (componentwise backward error)\n", error);
  if (!options.out.empty()) outputs.write(options.out, matrix_market_array(solutions));
}

}  // namespace
}  // namespace mtxsolve

int main(int argc, char** argv) {
  return support::run_program("mtxsolve", argc, argv, mtxsolve::define, mtxsolve::run);
}
