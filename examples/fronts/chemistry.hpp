// Schlögl's bistable autocatalysis of a species X in the unit cube. X also turns into an isomer Y
// and back, very fast. With u and v for the concentrations of X and Y, the equations are
//
//     u_t = D lap u + f(u) - k (u - v),    v_t = D lap v + k (u - v),    f = 2 r u (1 - u)(u - a)
//
// The cube is hotter at one wall, so the rate k varies by a factor of 100 across it. As k grows,
// u and v both tend to the solution of Nagumo's equation, whose travelling plane wave (a "front")
// is known in closed form. The Jacobian is symmetric.
//
// A vector holds all values of u, with x running fastest, and then all values of v.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace fronts {

struct Point {
  double x, y, z;
};

// The inner points of a lattice on the cube.
struct Lattice {
  SUNGPU_HOST_DEVICE int cells() const { return extent * extent * extent; }
  SUNGPU_HOST_DEVICE double spacing() const { return 1.0 / (extent + 1); }
  SUNGPU_HOST_DEVICE Point point(int i, int j, int k) const {
    return {(i + 1) * spacing(), (j + 1) * spacing(), (k + 1) * spacing()};
  }
  SUNGPU_HOST_DEVICE Point point(int cell) const {
    return point(cell % extent, cell / extent % extent, cell / extent / extent);
  }

  // Calls visit(direction, neighbour, point) for each of the cell's six neighbours, with the
  // neighbour's index and coordinates. A neighbour that lies in a wall has the index -1.
  template <class Visit>
  SUNGPU_HOST_DEVICE void for_each_neighbour(int cell, const Visit& visit) const {
    for (int direction = 0; direction < 6; ++direction) {
      const int step = direction % 2 == 0 ? -1 : 1;
      const int i = cell % extent + (direction / 2 == 0 ? step : 0);
      const int j = cell / extent % extent + (direction / 2 == 1 ? step : 0);
      const int k = cell / extent / extent + (direction / 2 == 2 ? step : 0);
      const bool inside = i >= 0 && i < extent && j >= 0 && j < extent && k >= 0 && k < extent;
      visit(direction, inside ? (k * extent + j) * extent + i : -1, point(i, j, k));
    }
  }

  int extent;
};

struct Chemistry {
  static constexpr double kRate = 100;       // r in the equations above
  static constexpr double kThreshold = 0.1;  // a in the equations above

  SUNGPU_HOST_DEVICE static double growth(double u) {
    return 2 * kRate * u * (1 - u) * (u - kThreshold);
  }
  SUNGPU_HOST_DEVICE static double growth_slope(double u) {
    return 2 * kRate * ((2 - 3 * u) * u + (2 * u - 1) * kThreshold);
  }
  double isomerisation(Point p) const { return coldest_isomerisation * std::pow(100, p.x); }

  SUNGPU_HOST_DEVICE double diffusivity() const { return kRate * width * width / 2; }
  SUNGPU_HOST_DEVICE double speed() const { return kRate * width * (0.5 - kThreshold); }

  // Returns the concentration at a given distance ahead of a reaction front.
  SUNGPU_HOST_DEVICE double profile(double ahead) const {
    return 1 / (1 + std::exp(ahead / width));
  }

  // The known solution: a plane front that travels obliquely to the lattice.
  SUNGPU_HOST_DEVICE double plane_front(Point p, double time) const {
    return profile((2 * p.x + 3 * p.y + 6 * p.z) / 7 - 0.5 - speed() * time);
  }

  double width;  // of a front
  double coldest_isomerisation;
};

// The next two functors add the nonlinear terms. Each call handles one cell.

// Adds the growth f(u) to `rates`, which must already hold the linear terms. If `plane_front` is
// set, the walls have the values of the known solution, and the flux from the walls is added too.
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

// Adds f'(u) to the diagonal of a matrix that already holds the linear terms. In CSR the diagonal
// is the first value of each row, and in DIA it is the first stored diagonal.
struct AddSlopes {
  SUNGPU_HOST_DEVICE void operator()(int cell) const {
    values[row_start != nullptr ? row_start[cell] : cell] += Chemistry::growth_slope(u[cell]);
  }

  const double* u;
  const int* row_start;  // null if the matrix is stored by diagonals (DIA)
  double* values;
};

// Calls job(cell) for every cell on the GPU. This template is defined only for AddSources and
// AddSlopes, in a build with CUDA vectors.
template <class Job>
void run_on_device(int cells, const Job& job);

}  // namespace fronts
