#include "large_matrices.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "mtxsolve/matrix_market.hpp"

namespace bench {
namespace {

using Row = std::vector<int>;

// Returns a pseudo-random number in [0, 1) that depends only on the arguments. It hashes them with
// the final mixing step of SplitMix64.
double uniform(std::uint64_t a, std::uint64_t b) {
  std::uint64_t bits = (a << 32 | b) + 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

int scaled(double count, double scale) { return std::max(2, static_cast<int>(count * scale)); }

// Builds a matrix row by row. list(i, row) appends the columns of row i in any order. Repeated
// columns, and columns outside the matrix, are dropped. Values off the diagonal are negative, and
// equal at (i, j) and (j, i).
template <class List>
LargeMatrix from_rows(int n, const List& list) {
  LargeMatrix a{"", n, n, {0}, {}, {}};
  Row row;
  for (int i = 0; i < n; ++i) {
    row.assign(1, i);
    list(i, row);
    std::sort(row.begin(), row.end());
    row.erase(std::unique(row.begin(), row.end()), row.end());
    std::size_t diagonal = 0;
    double sum = 0;
    for (const int j : row) {
      if (j < 0 || j >= n) continue;
      if (j == i) diagonal = a.values.size();
      a.column.push_back(j);
      a.values.push_back(-0.5 - uniform(std::min(i, j), std::max(i, j)));
      sum -= a.values.back();
    }
    a.values[diagonal] = sum;
    a.row_start.push_back(a.nnz());
  }
  return a;
}

struct Box {
  int size() const { return nx * ny * nz; }

  // Calls visit(cell) for each cell that is at most one step from `centre` along every axis, and
  // differs from it along at most `axes` axes.
  template <class Visit>
  void for_each_near(int centre, int axes, const Visit& visit) const {
    const int x = centre % nx, y = centre / nx % ny, z = centre / nx / ny;
    for (int k = std::max(z - 1, 0); k <= std::min(z + 1, nz - 1); ++k) {
      for (int j = std::max(y - 1, 0); j <= std::min(y + 1, ny - 1); ++j) {
        for (int i = std::max(x - 1, 0); i <= std::min(x + 1, nx - 1); ++i) {
          const int steps = std::abs(i - x) + std::abs(j - y) + std::abs(k - z);
          if (steps <= axes) visit((k * ny + j) * nx + i);
        }
      }
    }
  }

  int nx, ny, nz;
};

Box square(int extent, double scale) {
  const int m = scaled(extent, std::sqrt(scale));
  return {m, m, 1};
}

Box cube(int extent, double scale) {
  const int m = scaled(extent, std::cbrt(scale));
  return {m, m, m};
}

// Returns the matrix of a stencil on a grid with `unknowns` unknowns at each node. Every unknown of
// a node is coupled to every unknown of that node and of its neighbours. `axes` is 1 for neighbours
// along the axes only, and 3 to include all diagonal neighbours.
LargeMatrix stencil(Box box, int axes, int unknowns = 1) {
  return from_rows(box.size() * unknowns, [&](int i, Row& row) {
    box.for_each_near(i / unknowns, axes, [&](int node) {
      for (int u = 0; u < unknowns; ++u) row.push_back(node * unknowns + u);
    });
  });
}

LargeMatrix banded(double scale) {
  constexpr int kHalfWidth = 20;
  return from_rows(scaled(500'000, scale), [](int i, Row& row) {
    for (int j = i - kHalfWidth; j <= i + kHalfWidth; ++j) row.push_back(j);
  });
}

// Imitates a mesh of tetrahedra. Random points in space are each coupled to all points within a
// fixed distance, which gives 14 neighbours on average. The points are numbered by the grid cell
// that holds them, so that neighbours have similar numbers, as after a reordering for bandwidth.
LargeMatrix mesh(double scale) {
  constexpr int kPerCell = 4;
  constexpr double kReach = 0.95;
  const Box box = cube(72, scale);
  std::vector<std::array<double, 3>> points(std::size_t{1} * box.size() * kPerCell);
  for (int i = 0; i < box.size() * kPerCell; ++i) {
    const int cell = i / kPerCell;
    const std::array corner{cell % box.nx, cell / box.nx % box.ny, cell / box.nx / box.ny};
    for (int axis = 0; axis < 3; ++axis) points[i][axis] = corner[axis] + uniform(i, axis);
  }
  return from_rows(box.size() * kPerCell, [&](int i, Row& row) {
    box.for_each_near(i / kPerCell, 3, [&](int cell) {
      for (int j = cell * kPerCell; j < (cell + 1) * kPerCell; ++j) {
        const auto apart = [&](int axis) { return points[i][axis] - points[j][axis]; };
        if (apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) < kReach * kReach) {
          row.push_back(j);
        }
      }
    });
  });
}

// Imitates a graph of web links. The rows' lengths follow a Pareto distribution, from 4 to tens of
// thousands. Half of a row's entries lie near the diagonal. The other half may lie in any column,
// but a few columns get far more of them than the rest.
LargeMatrix power_law(double scale) {
  const int n = scaled(2'000'000, scale);
  return from_rows(n, [&](int i, Row& row) {
    const double length = std::min(3 * std::pow(1 - uniform(i, 0), -1 / 1.4), 0.05 * n + 3);
    for (int k = 1; k <= length; ++k) {
      const double u = uniform(i, k);
      const auto rank = static_cast<int>(n * u * u * u);
      row.push_back(k % 2 == 0 ? i + static_cast<int>((u - 0.5) * (2000 + length))
                               : static_cast<int>(n * uniform(n, rank)));
    }
  });
}

// Imitates a circuit. Each node has a few wires to nodes with similar numbers. There are also six
// supply rails, each of which is connected to about a sixth of all nodes.
LargeMatrix circuit(double scale) {
  constexpr int kRails = 6;
  constexpr std::array kWireLengths{1, 2, 7, 40, 300, 2500};
  const int n = std::max(scaled(2'500'000, scale), 2 * kRails);
  const int spacing = n / kRails;
  const auto rail_of = [&](int node) {
    return static_cast<int>(kRails * uniform(node, n)) * spacing + spacing / 2;
  };
  return from_rows(n, [&](int i, Row& row) {
    for (const int length : kWireLengths) {
      if (uniform(i, length) < 0.4) row.push_back(i + length);
      if (i >= length && uniform(i - length, length) < 0.4) row.push_back(i - length);
    }
    row.push_back(rail_of(i));
    if (i % spacing != spacing / 2) return;
    for (int node = 0; node < n; ++node) {
      if (rail_of(node) == i) row.push_back(node);
    }
  });
}

// The columns are uniformly random, which is the worst case for the cache.
LargeMatrix scattered(double scale) {
  const int n = scaled(1'500'000, scale);
  return from_rows(n, [&](int i, Row& row) {
    const int length = 4 + static_cast<int>(16 * uniform(i, 0));
    for (int k = 1; k <= length; ++k) row.push_back(static_cast<int>(n * uniform(i, k)));
  });
}

struct Generator {
  const char* name;
  LargeMatrix (*make)(double scale);
};

constexpr std::array<Generator, 9> kGenerators{{
    {"grid-5", [](double scale) { return stencil(square(2000, scale), 1); }},
    {"grid-7", [](double scale) { return stencil(cube(160, scale), 1); }},
    {"grid-27", [](double scale) { return stencil(cube(100, scale), 3); }},
    {"banded", banded},
    {"elasticity", [](double scale) { return stencil(cube(48, scale), 3, 3); }},
    {"mesh", mesh},
    {"power-law", power_law},
    {"circuit", circuit},
    {"scattered", scattered},
}};

}  // namespace

std::vector<std::string> large_matrix_names() {
  std::vector<std::string> names;
  names.reserve(kGenerators.size());
  for (const Generator& generator : kGenerators) names.emplace_back(generator.name);
  return names;
}

LargeMatrix make_large_matrix(const std::string& name, double scale) {
  for (const Generator& generator : kGenerators) {
    if (generator.name != name) continue;
    LargeMatrix a = generator.make(scale);
    a.name = name;
    return a;
  }
  throw std::runtime_error("no large matrix is called '" + name + "'");
}

LargeMatrix read_large_matrix(const std::string& path) {
  mtxsolve::Triplets file = mtxsolve::read_matrix_market(path);
  if (std::max<std::size_t>({file.entries.size(), std::size_t{1} * file.rows,
                             std::size_t{1} * file.columns}) >= INT_MAX / 2) {
    throw std::runtime_error(path + ": rows, columns and entries must each be below 2^30");
  }
  const auto coordinates = [](const mtxsolve::Entry& e) { return std::tie(e.row, e.column); };
  std::stable_sort(file.entries.begin(), file.entries.end(),
                   [&](const auto& a, const auto& b) { return coordinates(a) < coordinates(b); });

  LargeMatrix a{std::filesystem::path(path).stem(), file.rows, file.columns, {}, {}, {}};
  a.row_start.resize(a.rows + 1);
  const mtxsolve::Entry* previous = nullptr;
  for (const mtxsolve::Entry& entry : file.entries) {
    if (previous != nullptr && coordinates(*previous) == coordinates(entry)) {
      a.values.back() += entry.value;
    } else {
      ++a.row_start[entry.row + 1];
      a.column.push_back(entry.column);
      a.values.push_back(entry.value);
    }
    previous = &entry;
  }
  std::partial_sum(a.row_start.begin(), a.row_start.end(), a.row_start.begin());
  return a;
}

}  // namespace bench
