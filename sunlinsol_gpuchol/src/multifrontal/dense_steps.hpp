// How both back ends eliminate a large front: panel by panel, with matrix products in between.
//
// The front F is a square array, and a *panel* is a few neighbouring pivots. A panel's step factors
// its diagonal square, completes its columns of L, and leaves its rows of D^-1 U in the other
// triangle. All remaining work is then plain matrix products. After panel c, counted from 1, the
// last 2^j panels update the next 2^j panels, where 2^j is the greatest power of two that divides
// c. This is the order of recursive halving, and it gives most products a large inner dimension.
// The corner that belongs to the front's boundary is updated only once, by all pivots together.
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

  // Splits a symmetric front's product into products of at most `width` columns, which together
  // cover the result on and above the diagonal. It calls visit() with each.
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

  // Calls visit() with each product that must be subtracted between this panel and the next. The
  // results of these products do not overlap.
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

  // Returns the product that updates the front's boundary, after the last panel.
  Product boundary_update() const { return {{0, boundary_}, {0, boundary_}, {boundary_, rows_}}; }

 private:
  int rows_, boundary_;
  bool symmetric_;
};

}  // namespace sungpu::symbolic
