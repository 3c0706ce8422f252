// The measures of pivoting/factor_check.hpp, for a block that a thread block holds in the plan's
// layout. Each is a pass of sums along rows or columns; see cuda/head_tail/line_sums.hpp.
//
// Memory: the vectors keep only the upper half of each double, which has its whole range and 20
//         bits of its precision. That halves what they take of shared memory and of its bandwidth.
//         A truncated c serves as well as any, and the rest changes a measure by a millionth.
#pragma once

#include "cuda/head_tail/idioms.cuh"
#include "cuda/head_tail/tables.cuh"
#include "cuda/reciprocal.cuh"
#include "pivoting/factor_check.hpp"

namespace sungpu::cuda {

// The doubles of shared memory that the check takes for n pivots.
__host__ __device__ constexpr int check_values(int n) { return 2 * n; }

template <class Index, int Threads>
class HeadTailCheck {
 public:
  // `border` holds y and w for each pivot, and `vectors` has check_values(n) doubles.
  __device__ HeadTailCheck(const HeadTailTables<Index>& tables, const double* values,
                           double2* border, double* vectors)
      : tables_(tables),
        values_(values),
        border_(border),
        h_(reinterpret_cast<int2*>(vectors)),
        c_(reinterpret_cast<int*>(vectors + tables.n)),
        diagonal_(c_ + tables.n) {}

  // Before the elimination. It starts the border, and ends with a barrier.
  __device__ void measure_block() {
    sum_lines(
        tables_.columns_of_a,
        [](unsigned) {
          return double2{1, 0};
        },
        [&](int j, double2 s) {
          measures.note_size(s.x);
          c_[j] = __double2hiint(reciprocal(s.x));
          border_[j].y = s.x;
        });
    sum_lines(tables_.rows_of_a, unknown_sizes(), [&](int i, double2 h) {
      measures.note_size(h.x);
      h_[i] = upper_halves(h);
      diagonal_[i] = __double2hiint(values_[i]);
      border_[i].x = h.x;
    });
  }

  // After the elimination, with the pivots not yet inverted. It overwrites the border, and ends
  // with a barrier.
  __device__ void measure_factors(FactorCheck check) {
    sum_lines(tables_.rows_of_u, unknown_sizes(), [&](int k, double2 sum) {
      const double inverse = fabs(reciprocal(values_[k]));
      measures.note_pivot(inverse, __hiloint2double(diagonal_[k], 0), check.fill_may_pivot);
      measures.condition += Measures::kept(border_[k].x * inverse * border_[k].y);
      border_[k] = {sum.x * inverse, sum.y * inverse};
    });
    sum_lines(
        tables_.rows_of_l, [&](unsigned k) { return border_[k]; },
        [&](int i, double2 g) {
          const double2 h = widened(h_[i]);
          measures.note_growth(g.x * reciprocal(h.x), g.y * reciprocal(h.y));
        });
  }

  Measures measures;  // this thread's

 private:
  using Layout = LineSumLayout;

  __device__ static int2 upper_halves(double2 pair) {
    return {__double2hiint(pair.x), __double2hiint(pair.y)};
  }
  __device__ static double2 widened(int2 halves) {
    return {__hiloint2double(halves.x, 0), __hiloint2double(halves.y, 0)};
  }

  __device__ auto unknown_sizes() const {
    return [this](unsigned j) { return double2{__hiloint2double(c_[j], 0), 1}; };
  }

  // Each sum is taken with two sets of weights. One lane calls finish(its number, both results).
  template <class Weights, class Finish>
  __device__ void sum_lines(const LineSums<Index>& sums, const Weights& weights_at,
                            const Finish& finish) const {
    struct Step {
      PlacesOf<Index> terms;
      unsigned ended;
    };
    double2 sum{};
    loading_ahead<3>(
        0, sums.steps, 1,
        [&](int step) {
          const unsigned thread = step * Threads + threadIdx.x;
          return Step{fetch(sums.terms + thread),
                      __ldca(sums.ended + thread / Layout::kLanesOfSum)};
        },
        [&](const Step& step) {
#pragma unroll
          for (int k = 0; k < Layout::kTermsOfLane; ++k) {
            const double size = fabs(values_[step.terms[2 * k]]);
            const double2 weights = weights_at(step.terms[2 * k + 1]);
            sum = {fma(size, weights.x, sum.x), fma(size, weights.y, sum.y)};
          }
          if (step.ended == Layout::kContinues) return;
          sum = {sum_over_lanes(sum.x, Layout::kLanesOfSum),
                 sum_over_lanes(sum.y, Layout::kLanesOfSum)};
          if (threadIdx.x % Layout::kLanesOfSum == 0 && step.ended != Layout::kNoSum) {
            finish(step.ended, sum);
          }
          sum = {};
        });
    __syncthreads();
  }

  const HeadTailTables<Index>& tables_;
  const double* values_;
  double2* border_;
  int2* h_;  // scaled, and plain
  int *c_, *diagonal_;
};

}  // namespace sungpu::cuda
