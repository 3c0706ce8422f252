// How both back ends eliminate a large front: panel by panel, with matrix products in between.
//
// The front F is a square array. A *panel* is a few pivots. Its step factors their diagonal block,
// completes their columns of L, and leaves their rows of D^-1 U in the other triangle, so that all
// else is a plain product. After panel c, counted from 1, the last 2^j panels update the next 2^j,
// where 2^j is the greatest power of two in c. That is recursive halving without the recursion: it
// makes most products deep. The border's corner is updated once, by all pivots together.
#pragma once

#include <algorithm>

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

  // Covers what matters in a symmetric front, by products of at most `width` columns.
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
      : rows_(front.rows()), border_(front.border), symmetric_(symmetric) {}

  int panels() const { return ceil_div(rows_ - border_, PanelWidth); }

  Range panel(int step) const {
    const int end = rows_ - step * PanelWidth;
    return {std::max(border_, end - PanelWidth), end};
  }

  // What must come between this panel and the next. The products do not overlap.
  template <class Visit>
  void for_each_product_after(int step, const Visit& visit) const {
    const int done = step + 1;
    if (done == panels()) return;
    const int span = (done & -done) * PanelWidth;
    const int edge = panel(step).begin;
    const Range pivots{edge, edge + span};
    const Range next{std::max(border_, edge - span), edge};
    visit(Product{{0, edge}, next, pivots});
    if (!symmetric_ && next.begin > 0) visit(Product{next, {0, next.begin}, pivots});
  }

  // Follows the last panel.
  Product border_update() const { return {{0, border_}, {0, border_}, {border_, rows_}}; }

 private:
  int rows_, border_;
  bool symmetric_;
};

}  // namespace sungpu::symbolic
