// What the cell models have in common.
//
// A model is a system M y' = f(y, current). M is diagonal, with 1 for a differential equation and 0
// for an algebraic one. Its equations are divided into *parts*, which own consecutive unknowns and
// can be evaluated independently. A GPU gives each part a thread, and a CPU takes them all in turn.
//
//   parts()              The number of parts.
//   first_unknown(part)  Where a part's unknowns start. For parts(), it is the number of unknowns.
//   algebraic(i)         Whether equation i is algebraic.
//   terminal()           How to read the voltage.
//   guess(current)       A charged cell, with rough potentials for that current.
//   rates(parts, current, y, put)
//                        Calls put(i, f_i) for each equation of the parts.
//   jacobian(parts, current, y, put)
//                        Calls put(i, j, df_i/dy_j) for each entry, by rising rows and columns. The
//                        entries do not depend on y, so the same code also yields the pattern.
//
// y(i) returns unknown i. It and the current have the type Real, which is either double or a SIMD
// vector with one cell in each lane. The current is in amperes, and positive in a discharge.
#pragma once

#include <cmath>

#include "core/portability.hpp"

namespace battery {

// These serve where Real is double. A SIMD type brings its own.
using std::exp;
using std::log;
using std::sqrt;

inline constexpr double kCapacity = 5;  // Ah; the nominal capacity, which defines a C-rate

struct Parts {
  int begin, end;
};

// The value of a function of one variable, and its derivative.
template <class Real>
struct Sloped {
  Real value, slope;
};

struct Terminal {
  int unknown;        // the potential nearest to the positive terminal
  double resistance;  // ohm, from there to the terminal
  double cut_off;     // V

  SUNGPU_HOST_DEVICE double voltage(double potential, double current) const {
    return potential - resistance * current;
  }

  // Returns the function whose root ends a discharge.
  SUNGPU_HOST_DEVICE double margin(double potential, double current) const {
    return voltage(potential, current) - cut_off;
  }
};

}  // namespace battery
