#include "common/system.hpp"

#include <klu.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

namespace tests {
namespace {

using IndexLists = std::vector<std::vector<sunindextype>>;

System from_lists(int blocks, const IndexLists& lists, System::Format format) {
  System system{blocks, static_cast<int>(lists.size()), {0}, {}, {}, format};
  for (const auto& list : lists) {
    system.indices.insert(system.indices.end(), list.begin(), list.end());
    system.pointers.push_back(static_cast<sunindextype>(system.nnz()));
  }
  system.values.resize(blocks * system.nnz());
  return system;
}

IndexLists random_lists(int n, const RandomOptions& options, std::mt19937& random) {
  const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
  IndexLists lists(n);
  for (int i = 0; i < n; ++i) {
    for (int j = options.symmetric ? i : 0; j < n; ++j) {
      const double p = i != j ? options.density : options.diagonal_gaps ? 0.5 : 1;
      if (options.format != System::Format::dense && !chance(p)) continue;
      for (int copies = options.messy && chance(0.2) ? 2 : 1; copies > 0; --copies) {
        lists[i].push_back(j);
        if (options.symmetric && i != j) lists[j].push_back(i);
      }
    }
  }
  for (auto& list : lists) {
    if (options.messy) std::shuffle(list.begin(), list.end(), random);
  }
  return lists;
}

}  // namespace

support::Matrix System::matrix(SUNMemoryType memory, SUNContext context,
                               SUNMemoryHelper helper) const {
  const auto compressed =
      format == Format::csr ? SUNMatrix_GpuSparseWithMemHelp : SUNMatrix_GpuSparseCSC;
  support::Matrix A =
      support::own(format == Format::dense
                       ? SUNMatrix_GpuSparseDense(blocks, n, memory, helper, nullptr, context)
                       : compressed(blocks, n, pointers.data(), indices.data(), memory, helper,
                                    nullptr, context));
  support::check(SUNMatrix_GpuSparse_SetValues(A.get(), values.data()));
  return A;
}

std::vector<double> System::multiply(const std::vector<double>& x, double shift) const {
  std::vector<double> y = x;
  for (double& value : y) value *= shift;
  for (std::size_t b = 0; b < static_cast<std::size_t>(blocks); ++b) {
    for_each_slot(
        [&](int i, int j, std::size_t k) { y[b * n + i] += values[b * nnz() + k] * x[b * n + j]; });
  }
  return y;
}

std::vector<double> System::solve_with_klu(std::vector<double> b, double shift) const {
  // KLU takes CSC without duplicates.
  std::map<std::pair<int, int>, std::vector<std::size_t>> slots;
  for (int i = 0; i < n; ++i) slots[{i, i}];
  for_each_slot([&](int i, int j, std::size_t k) { slots[{j, i}].push_back(k); });
  std::vector<int> column_start(n + 1);
  std::vector<int> row;
  for (const auto& [at, unused] : slots) {
    row.push_back(at.second);
    column_start[at.first + 1] = static_cast<int>(row.size());
  }

  klu_common common;
  klu_defaults(&common);
  klu_symbolic* symbolic = klu_analyze(n, column_start.data(), row.data(), &common);
  for (std::size_t block = 0; block < static_cast<std::size_t>(blocks); ++block) {
    std::vector<double> merged;
    for (const auto& [at, list] : slots) {
      merged.push_back(at.first == at.second ? shift : 0);
      for (const std::size_t k : list) merged.back() += values[block * nnz() + k];
    }
    klu_numeric* numeric =
        klu_factor(column_start.data(), row.data(), merged.data(), symbolic, &common);
    if (klu_solve(symbolic, numeric, n, 1, &b[block * n], &common) == 0) {
      std::fill_n(&b[block * n], n, NAN);
    }
    klu_free_numeric(&numeric, &common);
  }
  klu_free_symbolic(&symbolic, &common);
  return b;
}

double System::backward_error(const std::vector<double>& x, const std::vector<double>& b) const {
  const auto absolute = [](std::vector<double> v) {
    for (double& value : v) value = std::abs(value);
    return v;
  };
  System sizes = *this;
  sizes.values = absolute(values);
  const std::vector<double> product = multiply(x);
  const std::vector<double> bound = sizes.multiply(absolute(x));
  double worst = 0;
  for (std::size_t k = 0; k < b.size(); ++k) {
    if (!std::isfinite(product[k])) return HUGE_VAL;
    worst = std::max(worst, std::abs(b[k] - product[k]) / (bound[k] + std::abs(b[k])));
  }
  return worst;
}

System random_system(int blocks, int n, const RandomOptions& options) {
  std::mt19937 random(1000 * n + blocks);
  System system = from_lists(blocks, random_lists(n, options, random), options.format);
  const std::vector<double> pool = random_vector(1009, random());
  for (int b = 0; b < blocks; ++b) {
    const std::size_t offset = random();
    const double scale = 1 + static_cast<double>(b) / blocks;
    system.for_each_slot([&](std::size_t i, std::size_t j, std::size_t k) {
      const std::size_t key = options.symmetric ? std::min(i, j) * n + std::max(i, j) : k;
      system.block(b)[k] = scale * (pool[(offset + key) % pool.size()] + (i == j ? 2 * n + 1 : 0));
    });
  }
  return system;
}

System grid_system(int blocks, int nx, int ny, int nz) {
  IndexLists lists(std::size_t{1} * nx * ny * nz);
  for (int i = 0; i < static_cast<int>(lists.size()); ++i) {
    lists[i].push_back(i);
    for (const auto& [stride, size] :
         {std::pair(1, nx), std::pair(nx, ny), std::pair(nx * ny, nz)}) {
      if (i / stride % size > 0) lists[i].push_back(i - stride);
      if (i / stride % size < size - 1) lists[i].push_back(i + stride);
    }
  }
  System system = from_lists(blocks, lists, System::Format::csr);
  for (int b = 0; b < blocks; ++b) {
    system.for_each_slot(
        [&](int i, int j, std::size_t k) { system.block(b)[k] = i == j ? 7 + 6 * b : -1 - b; });
  }
  return system;
}

System full_system(int blocks, int n, const std::vector<double>& rows) {
  IndexLists lists(n);
  for (auto& list : lists) {
    for (int j = 0; j < n; ++j) list.push_back(j);
  }
  System system = from_lists(blocks, lists, System::Format::csr);
  for (int b = 0; b < blocks; ++b) std::copy(rows.begin(), rows.end(), system.block(b));
  return system;
}

std::vector<double> random_vector(std::size_t length, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(length);
  for (double& value : values) value = std::uniform_real_distribution<>(-1, 1)(random);
  return values;
}

std::vector<double> transposed(const std::vector<double>& values, std::size_t rows) {
  const std::size_t columns = values.size() / rows;
  std::vector<double> result(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    result[k % columns * rows + k / columns] = values[k];
  }
  return result;
}

double relative_error(const std::vector<double>& actual, const std::vector<double>& expected) {
  if (actual.size() != expected.size()) return HUGE_VAL;
  double difference = 0;
  double size = 1e-300;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    if (std::isnan(actual[k] - expected[k])) return HUGE_VAL;
    difference = std::max(difference, std::abs(actual[k] - expected[k]));
    size = std::max(size, std::abs(expected[k]));
  }
  return difference / size;
}

}  // namespace tests
