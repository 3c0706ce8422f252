// Schlögl's bistable autocatalysis of a species X in the unit cube, where X also turns into an
// isomer Y and back, very fast:
//
//     u_t = D lap u + f(u) - k (u - v),    v_t = D lap v + k (u - v),    f = 2 r u (1 - u)(u - a)
//
// The cube is hotter at one side, so k spans two decades. As k grows, u and v both tend to the
// solution of Nagumo's equation, whose plane front is known. The Jacobian is symmetric.
//
// All u come first in a vector, with x running fastest, and then all v.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace fronts {

struct Point {
  double x, y, z;
};

// The inner points of a lattice on the cube.
struct Lattice {
  SUNGPU_HOST_DEVICE int cells() const { return side * side * side; }
  SUNGPU_HOST_DEVICE double spacing() const { return 1.0 / (side + 1); }
  SUNGPU_HOST_DEVICE Point point(int i, int j, int k) const {
    return {(i + 1) * spacing(), (j + 1) * spacing(), (k + 1) * spacing()};
  }
  SUNGPU_HOST_DEVICE Point point(int cell) const {
    return point(cell % side, cell / side % side, cell / side / side);
  }

  // Calls visit(direction, neighbour, its point) for all six; the neighbour is -1 in a wall.
  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_neighbour(int cell, const Visit& visit) const {
    for (int direction = 0; direction < 6; ++direction) {
      const int step = direction % 2 == 0 ? -1 : 1;
      const int i = cell % side + (direction / 2 == 0 ? step : 0);
      const int j = cell / side % side + (direction / 2 == 1 ? step : 0);
      const int k = cell / side / side + (direction / 2 == 2 ? step : 0);
      const bool inside = i >= 0 && i < side && j >= 0 && j < side && k >= 0 && k < side;
      visit(direction, inside ? (k * side + j) * side + i : -1, point(i, j, k));
    }
  }

  int side;
};

struct Chemistry {
  static constexpr double kRate = 100;       // r
  static constexpr double kThreshold = 0.1;  // a

  SUNGPU_HOST_DEVICE static double growth(double u) {
    return 2 * kRate * u * (1 - u) * (u - kThreshold);
  }
  SUNGPU_HOST_DEVICE static double growth_slope(double u) {
    return 2 * kRate * ((2 - 3 * u) * u + (2 * u - 1) * kThreshold);
  }
  double isomerisation(Point p) const { return coldest_isomerisation * std::pow(100, p.x); }

  SUNGPU_HOST_DEVICE double diffusivity() const { return kRate * width * width / 2; }
  SUNGPU_HOST_DEVICE double speed() const { return kRate * width * (0.5 - kThreshold); }

  // At a distance ahead of a front.
  SUNGPU_HOST_DEVICE double profile(double ahead) const {
    return 1 / (1 + std::exp(ahead / width));
  }

  // It runs obliquely to the lattice.
  SUNGPU_HOST_DEVICE double plane_front(Point p, double time) const {
    return profile((2 * p.x + 3 * p.y + 6 * p.z) / 7 - 0.5 - speed() * time);
  }

  double width;  // of a front
  double coldest_isomerisation;
};

// The two jobs that are not linear, for one cell each.

// Adds the growth, and the flux from walls that follow the plane front, to the linear terms' rates.
struct AddSources {
  SUNGPU_HOST_DEVICE void operator()(int cell) const {
    double from_walls = 0;
    if (plane_front) {
      lattice.for_each_neighbour(cell, [&](int /*direction*/, int neighbour, Point p) {
        if (neighbour < 0) from_walls += chemistry.plane_front(p, time);
      });
      from_walls *= chemistry.diffusivity() / (lattice.spacing() * lattice.spacing());
      rates[lattice.cells() + cell] += from_walls;
    }
    rates[cell] += Chemistry::growth(u[cell]) + from_walls;
  }

  Lattice lattice;
  Chemistry chemistry;
  bool plane_front;
  double time;
  const double* u;
  double* rates;
};

// Adds the growth's slope to the linear terms' matrix, in which a row's first value is its
// diagonal.
struct AddSlopes {
  SUNGPU_HOST_DEVICE void operator()(int cell) const {
    values[row_start != nullptr ? row_start[cell] : cell] += Chemistry::growth_slope(u[cell]);
  }

  const double* u;
  const int* row_start;  // null for DIA
  double* values;
};

// Defined for those two, in a build with CUDA vectors.
template <class Job>
void run_on_device(int cells, const Job& job);

}  // namespace fronts
