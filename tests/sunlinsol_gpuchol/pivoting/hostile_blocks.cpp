#include "sunlinsol_gpuchol/pivoting/hostile_blocks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace tests::hostile {

double uniform(Random& random, double low, double high) {
  return low + (high - low) * 0x1p-53 * static_cast<double>(random() >> 11);
}

int below(Random& random, int end) { return static_cast<int>(random() % end); }

namespace {

double signed_unit(Random& random) { return uniform(random, -1, 1); }
double decades(Random& random, double low, double high) {
  return std::pow(10.0, uniform(random, low, high));
}

// A whole number, so that sums of a few are exact.
double whole(Random& random, double most_decades) {
  return std::floor(decades(random, 0, most_decades));
}

// Calls visit(i, j) for the edges i < j of a connected graph: a path, and perhaps more.
template <class Visit>
void for_each_edge(int n, Random& shape, const Visit& visit) {
  for (int i = 1; i < n; ++i) visit(i - 1, i);
  for (int extra = below(shape, 3) * n / 2; extra > 0; --extra) {
    const int i = below(shape, n), j = below(shape, n);
    if (i != j) visit(std::min(i, j), std::max(i, j));
  }
}

void transpose_sometimes(Square& a, Random& shape) {
  if (below(shape, 2) == 0) return;
  for (int i = 0; i < a.n; ++i) {
    for (int j = 0; j < i; ++j) std::swap(a(i, j), a(j, i));
  }
}

void dense(Square& a, Random& /*shape*/, Random& random) {
  for (double& value : a.values) value = signed_unit(random);
}

void dominant(Square& a, Random& shape, Random& random) {
  for_each_edge(a.n, shape, [&](int i, int j) {
    a(i, j) = signed_unit(random);
    if (below(shape, 4) > 0) a(j, i) = signed_unit(random);
  });
  for (int i = 0; i < a.n; ++i) {
    double sum = 0;
    for (int j = 0; j < a.n; ++j) sum += std::abs(a(i, j));
    a(i, i) = std::copysign(sum * uniform(random, 1, 2) + 0.01, signed_unit(random));
  }
}

void rows_shuffled(Square& a, Random& shape, Random& random) {
  dominant(a, shape, random);
  for (int i = a.n - 1; i > 0; --i)
    std::swap_ranges(&a(i, 0), &a(i, 0) + a.n, &a(below(shape, i), 0));
}

// Applies a random reflection from the left, from the right, or from both sides.
void reflect(Square& a, Random& random, bool left, bool right) {
  std::vector<double> v(a.n), dot(a.n);
  for (double& element : v) element = signed_unit(random);
  const double factor = 2 / std::inner_product(v.begin(), v.end(), v.begin(), 0.0);
  const auto apply = [&](const auto& at) {
    std::fill(dot.begin(), dot.end(), 0.0);
    for (int i = 0; i < a.n; ++i) {
      for (int j = 0; j < a.n; ++j) dot[j] += v[i] * at(i, j);
    }
    for (int i = 0; i < a.n; ++i) {
      for (int j = 0; j < a.n; ++j) at(i, j) -= factor * v[i] * dot[j];
    }
  };
  if (left) apply([&](int i, int j) -> double& { return a(i, j); });
  if (right) apply([&](int i, int j) -> double& { return a(j, i); });
}

// Singular values from 1 down to `least`: evenly in the logarithm, or all but one at the top.
void with_spectrum(Square& a, Random& random, Kind kind, double least) {
  const bool graded = least > 0 && below(random, 2) == 0;
  for (int i = 0; i < a.n; ++i) {
    a(i, i) = i == a.n - 1 ? least
              : graded     ? std::pow(least, i / (a.n - 1.0))
                           : uniform(random, 0.5, 1);
    if (kind != Kind::semidefinite && below(random, 2) == 0) a(i, i) *= -1;
  }
  for (int k = 0; k < 2; ++k) {
    reflect(a, random, true, kind != Kind::general);
    if (kind == Kind::general) reflect(a, random, false, true);
  }
  for (int i = 0; kind != Kind::general && i < a.n; ++i) {
    for (int j = 0; j < i; ++j) a(j, i) = a(i, j);
  }
}

template <Kind Which>
void ill_conditioned(Square& a, Random& /*shape*/, Random& random) {
  with_spectrum(a, random, Which, decades(random, below(random, 2) == 0 ? -5 : -15, 0));
}

// Moves a diagonal entry so that its pivot is `share` of what it was. Earlier ones stay.
void shrink_pivot(Square& a, int k, double share) {
  Square lu(k + 1);
  for (int i = 0; i <= k; ++i) std::copy_n(&a(i, 0), k + 1, &lu(i, 0));
  for (int p = 0; p < k; ++p) {
    for (int i = p + 1; i <= k; ++i) {
      for (int j = p + 1; j <= k; ++j) lu(i, j) -= lu(i, p) / lu(p, p) * lu(p, j);
    }
  }
  if (std::abs(lu(k, k)) < 10) a(k, k) -= lu(k, k) * (1 - share);
}

template <Kind Which>
void small_pivots(Square& a, Random& /*shape*/, Random& random) {
  with_spectrum(a, random, Which, decades(random, -4, 0));
  const int first = below(random, std::min(a.n - 1, 24));
  shrink_pivot(a, first, below(random, 8) == 0 ? 0 : decades(random, -17, 0));
  if (first + 2 < a.n && below(random, 2) == 0) shrink_pivot(a, first + 1, decades(random, -6, 0));
}

// The first pivot is tiny, and no other entry of its column is: the block is then well-conditioned
// without being dominant.
void tiny_first_pivot(Square& a, Random& /*shape*/, Random& random) {
  with_spectrum(a, random, Kind::general, 1);
  a(0, 0) *= decades(random, -14, 0);
  const double gap = decades(random, -5, 0);
  for (int j = 0; a.n > 2 && j < a.n; ++j) a(a.n - 1, j) = a(1, j) + gap * a(a.n - 1, j);
}

// Each pivot grows by only a factor t, but the growth compounds off the diagonal.
void fill_compounding(Square& a, int size, Random& random) {
  const double t = std::pow(decades(random, 1, 18), 1.0 / (size - 1));
  for (int j = 0; j < size; ++j) a(0, j) = std::pow(t, j + 1 - size);
  for (int i = 1; i < size; ++i) a(i, i - 1) = a(i, i) = 1;
}

// Explicit zeros would let the planned order differ from the one that is hostile.
void store_all(Square& a) {
  for (double& value : a.values) value = value == 0 ? -0.0 : value;
}

void compounding(Square& a, Random& shape, Random& random) {
  fill_compounding(a, a.n, random);
  transpose_sometimes(a, shape);
  store_all(a);
}

// An unknown with a huge diagonal entry hides the others' errors from a normwise test.
void compounding_beside_a_penalty(Square& a, Random& shape, Random& random) {
  if (a.n == 2) return compounding(a, shape, random);
  fill_compounding(a, a.n - 1, random);
  a(a.n - 1, a.n - 1) = decades(random, 5, 30);
  store_all(a);
}

// Partial pivoting doubles the last column at each step. With `both`, half of it is transposed.
void doubling(Square& a, Random& shape, Random& random) {
  const bool both = a.n >= 4 && below(shape, 2) == 0;
  const int size = both ? a.n / 2 : a.n;
  const double below_diagonal = -uniform(random, 0.5, 1);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < i; ++j) a(i, j) = below_diagonal;
    a(i, size - 1) = uniform(random, 0.5, 1);
  }
  for (int i = size; i < a.n; ++i) {
    for (int j = size; j < i; ++j) a(j, i) = below_diagonal;
    a(a.n - 1, i) = uniform(random, 0.5, 1);
  }
  for (int i = 0; i < a.n; ++i) a(i, i) = 1;
  if (both) a(size - 1, a.n - 1) = a(a.n - 1, size - 1) = 0.125;
  transpose_sometimes(a, shape);
  store_all(a);
}

// Multiple shooting for a boundary-value problem with a growing mode (Wright, 1993).
void shooting(Square& a, Random& shape, Random& random) {
  const double h = uniform(random, 0.1, 0.35);
  const int size = a.n / 2 * 2;
  for (int i = 0; i < a.n; ++i) a(i, i) = 1;
  for (int i = 2; i < size; i += 2) {
    a(i, i - 2) = a(i + 1, i - 1) = -(1 - h / 6);
    a(i, i - 1) = a(i + 1, i - 2) = -h;
  }
  a(0, size - 2) += 1;
  a(1, size - 1) += 1;
  transpose_sometimes(a, shape);
}

// No pivot is small, yet the inverse grows exponentially.
void triangle(Square& a, Random& shape, Random& random) {
  const double off_diagonal = -std::pow(decades(random, 0, 20), 1.0 / a.n) + 1;
  for (int i = 0; i < a.n; ++i) {
    a(i, i) = 1;
    for (int j = i + 1; j < a.n; ++j) a(i, j) = off_diagonal;
  }
  transpose_sometimes(a, shape);
}

void saddle_point(Square& a, Random& shape, Random& random) {
  const int constraints = std::max(1, a.n / 3);
  const double regularisation = below(shape, 2) == 0 ? 0 : -decades(random, -16, -2);
  for (int i = constraints; i < a.n; ++i) {
    a(i, i) = uniform(random, 2, 3);
    if (i > constraints) a(i, i - 1) = a(i - 1, i) = signed_unit(random);
  }
  for (int i = 0; i < constraints; ++i) {
    a(i, i) = regularisation;
    for (const int j : {constraints + 2 * i, constraints + 2 * i + 1}) {
      if (j < a.n) a(i, j) = a(j, i) = uniform(random, 0.2, 1);
    }
  }
}

// Each column sums to zero exactly. A drift makes the cancellation compound over many pivots.
void markov_chain(Square& a, Random& shape, Random& random) {
  const double spread = uniform(random, 0, 6);
  const bool drifts = below(random, 2) == 0;
  const std::array steady{whole(random, 2), whole(random, 2)};
  const auto add = [&](int to, int from, double rate) {
    a(to, from) -= rate;
    a(from, from) += rate;
  };
  for_each_edge(a.n, shape, [&](int i, int j) {
    add(i, j, drifts ? steady[0] : whole(random, spread));
    add(j, i, drifts ? steady[1] : whole(random, spread));
  });
  transpose_sometimes(a, shape);
}

void laplacian(Square& a, Random& shape, Random& random) {
  const double spread = uniform(random, 0, 14);
  for_each_edge(a.n, shape, [&](int i, int j) {
    const double weight = whole(random, spread);
    a(i, j) = a(j, i) -= weight;
    a(i, i) += weight;
    a(j, j) += weight;
  });
}

// A Newton matrix, from a short step to one so long that the identity is nearly lost.
template <void (*Fill)(Square&, Random&, Random&)>
void shifted(Square& a, Random& shape, Random& random) {
  Fill(a, shape, random);
  const double largest = *std::max_element(a.values.begin(), a.values.end());
  const double gamma = decades(random, -2, 15) / largest;
  for (double& value : a.values) value *= gamma;
  for (int i = 0; i < a.n; ++i) a(i, i) += 1;
}

// One row is a combination of the others, in whole numbers.
void dependent_row(Square& a, Random& shape, Random& random) {
  const double spread = uniform(random, 0.5, 8);
  const auto entry = [&] { return std::copysign(whole(random, spread), signed_unit(random)); };
  for (int i = 0; i < a.n; ++i) a(i, i) = entry();
  for_each_edge(a.n, shape, [&](int i, int j) { a(i, j) = entry(), a(j, i) = entry(); });
  const int row = below(shape, a.n);
  std::fill_n(&a(row, 0), a.n, 0.0);
  for (int terms = 1 + below(shape, 4); terms > 0; --terms) {
    const int other = (row + 1 + below(shape, a.n - 1)) % a.n;
    const double weight = whole(random, 3);
    for (int j = 0; j < a.n; ++j) a(row, j) += weight * a(other, j);
  }
  transpose_sometimes(a, shape);
}

// B^T D B for a B of whole numbers with one row too few.
template <Kind Which>
void low_rank(Square& a, Random& shape, Random& random) {
  for (int row = 0; row + 1 < a.n; ++row) {
    const std::array columns{row, row + 1, below(shape, a.n)};
    const std::array entries{whole(random, 2), -whole(random, 2), whole(random, 1)};
    const double weight =
        (Which == Kind::symmetric && below(random, 2) == 0 ? -1 : 1) * whole(random, 6);
    for (int p = 0; p < 3; ++p) {
      for (int q = 0; q < 3; ++q) a(columns[p], columns[q]) += weight * entries[p] * entries[q];
    }
  }
}

// A singular block in whole numbers, with each row and column then multiplied by a real number.
void singular_but_for_rounding(Square& a, Random& shape, Random& random) {
  below(shape, 2) == 0 ? dependent_row(a, shape, random) : markov_chain(a, shape, random);
  for (int k = 0; k < a.n; ++k) {
    const double row = decades(random, -1, 1), column = decades(random, -1, 1);
    for (int j = 0; j < a.n; ++j) a(k, j) *= row, a(j, k) *= column;
  }
}

void not_finite(Square& a, Random& shape, Random& random) {
  dominant(a, shape, random);
  const int i = below(random, a.n - 1);
  a(i, i + below(random, 2)) = below(random, 2) == 0 ? NAN : HUGE_VAL;
}

}  // namespace

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {"dense", Kind::general, false, dense},
      {"dominant", Kind::general, false, dominant},
      {"rows shuffled", Kind::general, false, rows_shuffled},
      {"ill-conditioned", Kind::general, false, ill_conditioned<Kind::general>},
      {"ill-conditioned, indefinite", Kind::symmetric, false, ill_conditioned<Kind::symmetric>},
      {"ill-conditioned, definite", Kind::semidefinite, false, ill_conditioned<Kind::semidefinite>},
      {"small pivots", Kind::general, false, small_pivots<Kind::general>},
      {"small pivots, symmetric", Kind::symmetric, false, small_pivots<Kind::symmetric>},
      {"tiny first pivot", Kind::general, false, tiny_first_pivot},
      {"compounding growth", Kind::general, false, compounding},
      {"beside a penalty", Kind::general, false, compounding_beside_a_penalty},
      {"doubling", Kind::general, false, doubling},
      {"multiple shooting", Kind::general, false, shooting},
      {"triangle", Kind::general, false, triangle},
      {"saddle point", Kind::symmetric, false, saddle_point},
      {"shifted Markov chain", Kind::general, false, shifted<markov_chain>},
      {"shifted Laplacian", Kind::semidefinite, false, shifted<laplacian>},
      {"Markov chain", Kind::general, true, markov_chain},
      {"Laplacian", Kind::semidefinite, true, laplacian},
      {"dependent row", Kind::general, true, dependent_row},
      {"low rank, indefinite", Kind::symmetric, true, low_rank<Kind::symmetric>},
      {"low rank, semidefinite", Kind::semidefinite, true, low_rank<Kind::semidefinite>},
      {"singular but for rounding", Kind::general, true, singular_but_for_rounding},
      {"not finite", Kind::general, true, not_finite},
  };
  return all;
}

}  // namespace tests::hostile
