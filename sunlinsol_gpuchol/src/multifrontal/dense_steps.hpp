// The order in which both the CPU and the GPU eliminate a large front, which is a dense submatrix
// of the multifrontal method; see symbolic/front_tree.hpp.
//
// The front F is a square array, and a *panel* is a few neighbouring pivots. The front is
// eliminated panel by panel. For each panel, a kernel factors the panel's diagonal square,
// completes its columns of L, and writes its rows of D^-1 U to the front's other triangle. All
// remaining work is plain matrix products.
//
// Count the panels from 1, and let 2^j be the greatest power of two that divides c. After panel c,
// the 2^j most recent panels update the next 2^j panels. This is the order of recursive halving,
// and it gives most products a large inner dimension. The corner of F whose rows and columns are
// not pivots (the front's *boundary*) is updated only once, by all pivots together.
#pragma once

#include <algorithm>
#include <cassert>

#include "core/portability.hpp"
#include "symbolic/front_tree.hpp"

namespace sungpu::symbolic {

struct Range {
  SUNGPU_HOST_DEVICE int size() const { return end - begin; }

  int begin, end;
};

// F(rows, columns) -= F(rows, pivots) F(pivots, columns). In a symmetric front only the result on
// and above the diagonal matters.
struct Product {
  double multiplications() const { return 1.0 * rows.size() * columns.size() * pivots.size(); }

  // Splits the product of a symmetric front into smaller products of at most `width` columns, and
  // calls visit() with each. Together they cover the result on and above the diagonal.
  template <class Visit>
  void for_each_strip(int width, const Visit& visit) const {
    for (int begin = columns.begin; begin < columns.end; begin += width) {
      const int end = std::min(begin + width, columns.end);
      visit(Product{{rows.begin, end}, {begin, end}, pivots});
    }
  }

  Range rows, columns, pivots;
};

template <int PanelWidth>
class DenseSteps {
 public:
  DenseSteps(const Front& front, bool symmetric)
      : rows_(front.rows()), boundary_(front.boundary), symmetric_(symmetric) {}

  int panels() const { return ceil_div(rows_ - boundary_, PanelWidth); }

  Range panel(int step) const {
    assert(step >= 0 && step < panels());
    const int end = rows_ - step * PanelWidth;
    return {std::max(boundary_, end - PanelWidth), end};
  }

  // Calls visit() with each product that must be subtracted after the panel with the index `step`,
  // and before the next panel. These products write to separate parts of the front, so they may run
  // concurrently.
  template <class Visit>
  void for_each_product_after(int step, const Visit& visit) const {
    const int done = step + 1;
    if (done == panels()) return;
    const int span = (done & -done) * PanelWidth;
    const int edge = panel(step).begin;
    assert(edge > boundary_ && edge + span <= rows_);
    const Range pivots{edge, edge + span};
    const Range next{std::max(boundary_, edge - span), edge};
    visit(Product{{0, edge}, next, pivots});
    if (!symmetric_ && next.begin > 0) visit(Product{next, {0, next.begin}, pivots});
  }

  // Returns the product that must be subtracted after the last panel. It updates the corner of the
  // front whose rows and columns are not pivots.
  Product boundary_update() const { return {{0, boundary_}, {0, boundary_}, {boundary_, rows_}}; }

 private:
  int rows_, boundary_;
  bool symmetric_;
};

}  // namespace sungpu::symbolic
