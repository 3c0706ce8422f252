// Factors and solves one block on the CPU, front by front.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>

#include "core/batch_shape.hpp"
#include "factors/block_status.hpp"
#include "multifrontal/cpu/dense_front.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

class FrontKernels {
 public:
  // The sizes, in doubles, of the two parts of a thread's workspace. During a factorisation, the
  // `front` part holds the current front. The `stack` part holds the updates (Schur complements)
  // that have not yet been added to their parent fronts. During a solve, `stack` holds the whole
  // vector, and `front` holds the elements of that vector that the current front uses.
  struct WorkspaceSize {
    explicit WorkspaceSize(const symbolic::Plan& plan) : stack(plan.size()) {
      const symbolic::FrontTree& tree = *plan.tree;
      std::size_t height = 0;
      for (int s = 0; s < tree.size(); ++s) {
        for (const int c : tree.children[s]) height -= update_size(plan, tree.fronts[c]);
        height += update_size(plan, tree.fronts[s]);
        stack = std::max(stack, height);
        front = std::max(front, DenseFront::values_for(tree.fronts[s].rows()));
      }
    }

    std::size_t stack, front = 0;
  };

  // The number of threads among which each matrix product may be divided, and their workspace.
  struct Team {
    int threads;
    double* work;
  };

  FrontKernels(const symbolic::Plan& plan, std::int64_t block, double* factors,
               const WorkspaceSize& sizes, double* work)
      : plan_(plan),
        tree_(*plan.tree),
        block_(block),
        factors_(factors),
        front_(work),
        stack_(work + sizes.front) {}

  void factor(const MatrixView& a, Team team) {
    for (int s = 0; s < tree_.size(); ++s) {
      const symbolic::Front& front = tree_.fronts[s];
      const DenseFront dense(front_, front.rows(), plan_.symmetric());
      dense.clear();
      add_entries(s, dense, a);
      const symbolic::Indices children = tree_.children[s];
      for (const int* c = children.end(); c != children.begin();) {
        pop_update(tree_.fronts[*--c], dense);
      }
      eliminate(front, dense, team);
      push_update(front, dense);
    }
  }

  void solve(BatchShape shape, int status, const double* b, double* x) {
    double* vector = stack_;
    for (int k = 0; k < plan_.size(); ++k) vector[k] = b[shape.at(block_, plan_.order[k])];
    for (int s = 0; s < tree_.size(); ++s) forward(tree_.fronts[s], vector);
    for (int s = tree_.size() - 1; s >= 0; --s) backward(tree_.fronts[s], vector);
    for (int k = 0; k < plan_.size(); ++k) {
      deliver(status, vector[k], x + shape.at(block_, plan_.order[k]));
    }
  }

 private:
  static std::size_t update_size(const symbolic::Plan& plan, const symbolic::Front& front) {
    const std::size_t size = front.boundary;
    return plan.symmetric() ? size * (size + 1) / 2 : size * size;
  }

  void add_entries(int s, const DenseFront& dense, const MatrixView& a) {
    for (int k = tree_.entry_start[s]; k < tree_.entry_start[s + 1]; ++k) {
      const auto [entry, row, column] = tree_.entries[k];
      dense(row, column) = a.shifted(block_, entry, row == column);
    }
  }

  void pop_update(const symbolic::Front& child, const DenseFront& dense) {
    stack_ -= update_size(plan_, child);
    const int* row = tree_.row_in_parent.data() + child.boundary_start;
    assert(std::is_sorted(row, row + child.boundary));
    const double* next = stack_;
    for (int j = 0; j < child.boundary; ++j) {
      double* column = dense.column(row[j]);
      for (int i = 0; i < dense.height(j, child.boundary); ++i) column[row[i]] += *next++;
    }
  }

  void push_update(const symbolic::Front& front, const DenseFront& dense) {
    for (int j = 0; j < front.boundary; ++j) {
      stack_ = std::copy_n(dense.column(j), dense.height(j, front.boundary), stack_);
    }
  }

  void eliminate(const symbolic::Front& front, const DenseFront& dense, Team team) {
    const auto subtract = [&](const symbolic::Product& product) {
      dense.subtract(product, team.threads, team.work);
    };
    const symbolic::DenseSteps<DenseFront::kPanelWidth> steps(front, plan_.symmetric());
    for (int step = 0; step < steps.panels(); ++step) {
      const symbolic::Range panel = steps.panel(step);
      for (int k = panel.end - 1; k >= panel.begin; --k) {
        dense.complete(k, panel);
        dense.scale_row(k, store_pivot(front.pivot_at(k), k, dense));
      }
      steps.for_each_product_after(step, subtract);
    }
    if (front.boundary > 0) subtract(steps.boundary_update());
  }

  // Stores the column of L and the row of U of the pivot in the front's row k. Stores and returns
  // the pivot's inverse.
  double store_pivot(int pivot, int k, const DenseFront& dense) {
    std::reverse_copy(dense.column(k), dense.column(k) + k,
                      factors_ + plan_.lower.value_start[pivot]);
    if (!plan_.symmetric()) {
      double* next = factors_ + plan_.upper().value_start[pivot];
      for (int j = k - 1; j >= 0; --j) *next++ = dense(k, j);
    }
    return factors_[pivot] = 1 / dense(k, k);
  }

  // Performs the forward substitution (I + L D^-1) w = b for the columns of one front's pivots.
  void forward(const symbolic::Front& front, double* w) const {
    double* part = front_;
    std::fill_n(std::copy_n(w + front.first_pivot, front.pivots, part), front.boundary, 0.0);
    const double* next = factors_ + plan_.lower.value_start[front.first_pivot];
    for (int k = 0; k < front.pivots; ++k) {
      const double known = part[k] * factors_[front.first_pivot + k];
      for (int i = k + 1; i < front.rows(); ++i) part[i] -= *next++ * known;
    }
    std::copy_n(part, front.pivots, w + front.first_pivot);
    const int* boundary = plan_.lower.index.data() + front.boundary_start;
    for (int i = 0; i < front.boundary; ++i) w[boundary[i]] += part[front.pivots + i];
  }

  // Performs the backward substitution (D + U) x = w for the rows of one front's pivots. Each row
  // is read backwards, so that the whole sweep moves through memory in one direction.
  void backward(const symbolic::Front& front, double* x) const {
    double* known = front_;  // indexed by the front's own row numbers
    const int* boundary = plan_.lower.index.data() + front.boundary_start;
    for (int i = 0; i < front.boundary; ++i) known[front.boundary - 1 - i] = x[boundary[i]];
    for (int k = front.boundary; k < front.rows(); ++k) {
      const int pivot = front.pivot_at(k);
      const double* row_end = factors_ + plan_.upper().value_start[pivot + 1];
      double sum = 0;
#ifdef _OPENMP
#pragma omp simd reduction(+ : sum)
#endif
      for (int j = 0; j < k; ++j) sum += row_end[-1 - j] * known[j];
      known[k] = x[pivot] = (x[pivot] - sum) * factors_[pivot];
    }
  }

  const symbolic::Plan& plan_;
  const symbolic::FrontTree& tree_;
  std::int64_t block_;
  double* factors_;
  double* front_;
  double* stack_;  // the top of the stack
};

}  // namespace sungpu::cpu
