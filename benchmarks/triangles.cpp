// Times solves with the lower triangle of one large matrix.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <map>

#include "large_operations.hpp"
#include "measure.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;
using support::check;

constexpr std::array kMethodNames{"auto",      "diagonal", "level-thread", "level-warp", "on-chip",
                                  "sync-free", "atomic",   "cusparse",     "sequential"};

LargeMatrix lower_triangle(const LargeMatrix& a) {
  LargeMatrix lower{a.name, a.rows, a.columns, {0}, {}, {}};
  for (int i = 0; i < a.rows; ++i) {
    for (int k = a.row_start[i]; k < a.row_start[i + 1] && a.column[k] <= i; ++k) {
      lower.column.push_back(a.column[k]);
      lower.values.push_back(a.values[k]);
    }
    lower.row_start.push_back(lower.nnz());
  }
  return lower;
}

// Describes how the triangle is solved: its number of dependency levels, and how many of its parts
// ("leaves") use each method. An example is "478 levels in 1 on-chip, 1 sync-free".
std::string describe_leaves(SUNGpuTriangle triangle) {
  sunindextype count = 0;
  sunindextype levels = 0;
  check(SUNGpuTriangle_GetNumLeaves(triangle, &count));
  std::map<int, int> leaves_by_method;
  for (sunindextype k = 0; k < count; ++k) {
    SUNGpuTriangleLeaf leaf{};
    check(SUNGpuTriangle_GetLeaf(triangle, k, &leaf));
    if (leaf.method == SUNGPUTRIANGLE_SEQUENTIAL) return kMethodNames.at(leaf.method);
    ++leaves_by_method[leaf.method];
    levels += leaf.levels;
  }
  std::string text;
  for (const auto& [method, leaves] : leaves_by_method) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", leaves, kMethodNames.at(method));
  }
  return fmt::format("{} levels in {}", levels, text);
}

Timing time_plain_loop(const LargeMatrix& lower, const std::vector<double>& b) {
  std::vector<double> x(lower.rows, NAN);
  const double time = time_per_call(MemorySpace::host, [&] {
    for (int i = 0; i < lower.rows; ++i) {
      const int diagonal = lower.row_start[i + 1] - 1;
      double sum = b[i];
      for (int k = lower.row_start[i]; k < diagonal; ++k)
        sum -= lower.values[k] * x[lower.column[k]];
      x[i] = sum / lower.values[diagonal];
    }
  });
  return {"plain loop", time, backward_error(lower, x, b), 0, ""};
}

std::vector<SUNGpuTriangleMethod> methods_to_force(MemorySpace space) {
  if (space == MemorySpace::host) return {SUNGPUTRIANGLE_LEVEL_THREAD};
  return {SUNGPUTRIANGLE_DIAGONAL, SUNGPUTRIANGLE_LEVEL_THREAD, SUNGPUTRIANGLE_LEVEL_WARP,
          SUNGPUTRIANGLE_ON_CHIP,  SUNGPUTRIANGLE_SYNC_FREE,    SUNGPUTRIANGLE_SYNC_FREE_ATOMIC,
          SUNGPUTRIANGLE_CUSPARSE};
}

}  // namespace

// Our solver is given the whole matrix, as a user would give it, while the peers are given only its
// lower triangle.
std::vector<Comparison> compare_triangles(const LargeMatrix& a, const Testbed& testbed,
                                          bool every_method) {
  if (a.rows != a.columns) return {};
  const support::Context context = support::make_context();
  const support::Matrix A = to_library(a, testbed.space, context.get());
  const LargeMatrix lower = lower_triangle(a);
  const std::vector<double> b = random_vector(a.rows);
  const support::Vector in = support::make_vector(testbed.space, b, context.get());

  support::Triangle triangle;
  int status = 0;
  const double analysis = seconds_once(
      [&] {
        triangle = support::own(SUNGpuTriangle_Create(A.get(), SUNGPUTRIANGLE_LOWER));
        status = SUNGpuTriangle_Update(triangle.get(), A.get());
      },
      [&] {
        triangle.reset();
        support::set_values(in.get(), b);  // waits for the GPU to free the triangle's memory
      });
  if (status == SUNLS_LUFACT_FAIL) {
    fmt::print("  No triangular solve. {}\n", SUNGpuSparse_LastError());
    return {};
  }
  check(status);

  Comparison model(lower, testbed.space, "");
  model.floor = testbed.floor(12.0 * lower.nnz() + 16.0 * a.rows);
  if (testbed.with_peers && testbed.space == MemorySpace::host) {
    model.peer = time_plain_loop(lower, b);
  } else if (testbed.with_peers) {
    if constexpr (SUPPORT_HAVE_DEVICE) model.peer = time_cusparse_triangle(lower, b);
  }

  std::vector<Comparison> comparisons;
  const auto time_solves = [&](const std::string& operation, double seconds_before) {
    const support::Vector out =
        support::make_vector(testbed.space, std::vector<double>(a.rows, NAN), context.get());
    const double time = time_per_call(
        testbed.space, [&] { check(SUNGpuTriangle_Solve(triangle.get(), out.get(), in.get())); });
    Comparison& comparison = comparisons.emplace_back(model);
    comparison.operation = operation;
    comparison.ours = {"GpuSparse", time, backward_error(lower, support::values_of(out.get()), b),
                       seconds_before, describe_leaves(triangle.get())};
  };
  time_solves("Triangular solve", analysis);
  if (!every_method) return comparisons;

  for (const SUNGpuTriangleMethod method : methods_to_force(testbed.space)) {
    const auto start = std::chrono::steady_clock::now();
    check(SUNGpuTriangle_SetMethod(triangle.get(), method, 0));
    check(SUNGpuTriangle_Update(triangle.get(), A.get()));
    time_solves(fmt::format("Triangular solve by {}", kMethodNames.at(method)),
                support::seconds_since(start));
  }
  return comparisons;
}

}  // namespace bench
