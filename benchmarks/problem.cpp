#include "problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>
#include <sstream>
#include <stdexcept>

#include "chemistry/model/chemistry.hpp"
#include "core/text/text.hpp"
#include "reactors/common/settings.hpp"
#include "reactors/common/tolerances.hpp"
#include "reactors/flow_cells.hpp"
#include "support/jacobian_file.hpp"

namespace bench {
namespace {

// The number of distinct systems that a batch repeats. A kernel handles groups of neighbouring
// blocks together, and a prime number ensures that the groups do not all hold the same systems.
constexpr int kSamples = 61;

std::vector<double> random_values(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution<>(-1, 1)(random);
  return values;
}

void subtract_from_identity(Problem& problem) {
  for (auto value = problem.values.begin(); value != problem.values.end();) {
    for (int i = 0; i < problem.n; ++i) {
      for (int k = problem.row_start[i]; k < problem.row_start[i + 1]; ++k, ++value) {
        *value = (problem.column[k] == i ? 1 : 0) - *value;
      }
    }
  }
}

Problem newton_problem(const std::string& name, const kinetics::Model& model,
                       const kinetics::FlowCells& cells) {
  const int n = model.size.unknowns();
  Problem problem{name,
                  n,
                  model.row_start,
                  model.column,
                  std::vector<double>(kSamples * model.column.size()),
                  random_values(std::size_t{kSamples} * n)};
  kinetics::make_chemistry(model, sungpu::MemorySpace::host)
      ->jacobian({kSamples, cells.states.data(), cells.step_sizes.data()}, problem.values.data());
  subtract_from_identity(problem);
  const kinetics::Settings settings;
  for (const double y : cells.states) {
    problem.weights.push_back(1 / (kinetics::kDenseGasTolerance + settings.relative_tolerance * y));
  }
  return problem;
}

// Returns the backward error of one block, whose matrix is the problem's system number `sample`.
// `x` and `b` point to that block's values.
BackwardError error_of_block(const Problem& problem, std::size_t sample, const double* x,
                             const double* b) {
  const double* a = &problem.values[sample * problem.nnz()];
  BackwardError error;
  double largest_residual = 0;
  double largest_size = 0;
  for (int i = 0; i < problem.n; ++i) {
    double residual = b[i];
    double size = std::abs(residual);
    for (int k = problem.row_start[i]; k < problem.row_start[i + 1]; ++k) {
      const double term = a[k] * x[problem.column[k]];
      residual -= term;
      size += std::abs(term);
    }
    if (!std::isfinite(residual)) return {HUGE_VAL, HUGE_VAL};
    const double weight = problem.judged_by_weights ? problem.weights[sample * problem.n + i] : 1;
    error.componentwise = std::max(error.componentwise, std::abs(residual) / size);
    largest_residual = std::max(largest_residual, weight * std::abs(residual));
    largest_size = std::max(largest_size, weight * size);
  }
  error.normwise = largest_residual / largest_size;
  return error;
}

}  // namespace

std::vector<Problem> chemistry_problems(const std::string& mechanism,
                                        const std::vector<kinetics::JacobianKind>& kinds) {
  const std::size_t colon = mechanism.rfind(':');
  const std::string path = mechanism.substr(0, colon);
  const std::string name = std::filesystem::path(path).stem().string();
  const kinetics::Mechanism parsed =
      kinetics::read_mechanism(path, colon == std::string::npos ? "" : mechanism.substr(colon + 1));
  kinetics::FlowCells cells;
  std::vector<Problem> problems;
  for (const kinetics::JacobianKind kind : kinds) {
    const kinetics::Model model = kinetics::build_model(parsed, kind);
    if (problems.empty()) {
      cells =
          kinetics::draw_cells(parsed, model, kinetics::default_fuel(parsed), kSamples, /*seed=*/1);
    }
    problems.push_back(newton_problem(
        kind == kinetics::JacobianKind::exact ? name : name + "_approx", model, cells));
  }
  return problems;
}

Problem sampled_problem(const std::string& path) {
  const support::JacobianFile file(path);
  Problem problem{
      std::filesystem::path(path).stem(),       file.n, file.row_start, file.column, file.values,
      random_values(file.steps.size() * file.n)};
  for (std::size_t k = 0; k < problem.values.size(); ++k) {
    problem.values[k] *= file.steps[k / file.column.size()];
  }
  subtract_from_identity(problem);
  return problem;
}

Problem dense_problem(int n) {
  const std::size_t rows = std::size_t{kSamples} * n;
  Problem problem{kDenseName, n, {0}, {}, random_values(rows * n), random_values(rows)};
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) problem.column.push_back(j);
    problem.row_start.push_back(problem.nnz());
  }
  for (std::size_t row = 0; row < rows; ++row) problem.values[row * n + row % n] += n + 1;
  return problem;
}

Problem with_bad_pivots(const Problem& problem, int percent) {
  const Batch hundred{problem, 100};
  Problem result = problem;
  result.name += fmt::format(", {}% bad", percent);
  result.values = hundred.values();
  result.right_hand_sides = hundred.right_hand_side();
  if (!problem.weights.empty()) result.weights = hundred.repeated(problem.weights, problem.n);
  result.positive_definite = false;
  result.needs_exchanges = true;

  const auto entry = [&](int i, int j) {
    const auto end = problem.column.begin() + problem.row_start[i + 1];
    const auto found = std::find(problem.column.begin() + problem.row_start[i], end, j);
    return found == end ? -1 : found - problem.column.begin();
  };
  std::vector<int> linked_to_next;
  for (int i = 0; i + 1 < problem.n; ++i) {
    if (entry(i, i + 1) >= 0 && entry(i + 1, i) >= 0) linked_to_next.push_back(i);
  }
  if (linked_to_next.empty()) throw std::runtime_error(problem.name + " has no rows to exchange");
  for (std::size_t sample = 0; sample < static_cast<std::size_t>(percent); ++sample) {
    const int i = linked_to_next[sample % linked_to_next.size()];
    double* values = &result.values[sample * problem.nnz()];
    values[entry(i, i)] = values[entry(i + 1, i + 1)] = 1e-12;
    values[entry(i, i + 1)] = values[entry(i + 1, i)] = 1;
  }
  return result;
}

Problem grid_problem(const std::string& grid) {
  std::vector<int> strides{1};
  std::istringstream extents(grid);
  for (std::string extent; std::getline(extents, extent, 'x');) {
    const double length = sungpu::parse_number(extent).value_or(0);
    if (length < 1 || length != std::floor(length) || length * strides.back() > 1e8) {
      throw std::runtime_error("the grid '" + grid +
                               "' is not like 16x16 or 8x8x8, with at most 1e8 points");
    }
    strides.push_back(strides.back() * static_cast<int>(length));
  }
  const int n = strides.back();
  const int dimensions = static_cast<int>(strides.size()) - 1;
  const int samples = n > 100'000 ? 1 : kSamples;

  Problem problem{
      "grid " + grid, n, {0}, {}, {}, random_values(std::size_t{1} * samples * n), true};
  for (int i = 0; i < n; ++i) {
    for (int d = dimensions - 1; d >= 0; --d) {
      if (i % strides[d + 1] >= strides[d]) problem.column.push_back(i - strides[d]);
    }
    problem.column.push_back(i);
    for (int d = 0; d < dimensions; ++d) {
      if (i % strides[d + 1] + strides[d] < strides[d + 1]) {
        problem.column.push_back(i + strides[d]);
      }
    }
    problem.row_start.push_back(problem.nnz());
  }
  for (int c = 1; c <= samples; ++c) {
    for (int i = 0; i < n; ++i) {
      for (int k = problem.row_start[i]; k < problem.row_start[i + 1]; ++k) {
        problem.values.push_back(problem.column[k] == i ? 1 + 2 * dimensions * c : -c);
      }
    }
  }
  return problem;
}

Problem in_units_of_weights(Problem problem) {
  problem.weights.resize(problem.right_hand_sides.size(), 1);
  for (std::size_t k = 0; k < problem.weights.size(); ++k) {
    problem.right_hand_sides[k] /= problem.weights[k];
  }
  problem.judged_by_weights = true;
  return problem;
}

std::vector<double> Batch::right_hand_side() const {
  const std::size_t n = problem.n;
  std::vector<double> b(blocks * n);
  for (int block = 0; block < blocks; ++block) {
    const double* sample = &problem.right_hand_sides[block % problem.samples() * n];
    for (std::size_t i = 0; i < n; ++i) b[at(block, i)] = sample[i];
  }
  return b;
}

std::vector<double> Batch::repeated(const std::vector<double>& samples, std::size_t length) const {
  std::vector<double> result;
  result.reserve(blocks * length);
  for (int block = 0; block < blocks; ++block) {
    const double* sample = &samples[block % problem.samples() * length];
    result.insert(result.end(), sample, sample + length);
  }
  return result;
}

// The batch repeats a few matrices. A block is skipped if its x and b equal those of the last block
// that was checked with the same matrix, because its error is then the same. That saves most of the
// work.
BackwardError Batch::error(const std::vector<double>& x, const std::vector<double>& b) const {
  const std::size_t n = problem.n;
  std::vector<std::vector<double>> judged(problem.samples());
  std::vector<double> both(2 * n);
  BackwardError worst;
  for (int block = 0; block < blocks; ++block) {
    for (std::size_t i = 0; i < n; ++i) {
      both[i] = x[at(block, i)];
      both[n + i] = b[at(block, i)];
    }
    const std::size_t sample = block % problem.samples();
    if (both == judged[sample]) continue;
    judged[sample] = both;
    const BackwardError error = error_of_block(problem, sample, both.data(), both.data() + n);
    worst.normwise = std::max(worst.normwise, error.normwise);
    worst.componentwise = std::max(worst.componentwise, error.componentwise);
  }
  return worst;
}

}  // namespace bench
