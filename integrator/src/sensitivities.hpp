// Forward sensitivities. A cell's state consists of *parts*: y, and s_q = dy/dp_q for each
// parameter. The control logic takes them for one long system,
//
//   M y' = f,   M s_q' = J s_q + df/dp_q,
//
// and only its rates and its solves are special. Its Jacobian is block triangular, with J in every
// block of the diagonal, so one set of factors serves all parts. The blocks of the first column are
// the *couplings* C_q = d(J s_q + df/dp_q)/dy, each of which is the total derivative of J by p_q.
// Newton's iteration converges without them (Maly and Petzold, 1996), but a Rosenbrock method needs
// them for its order.
#pragma once

#include "integrator/jacobians.hpp"
#include "integrator/supervisor.hpp"

namespace sungpu::integrator {

// Has the callbacks evaluate df/dp in the place of the later parts' rates, and J in
// Pool::derivatives. Returns whether they did, in which case add_products() must follow.
inline bool evaluate_sensitivities(const Pool& pool, SUNGpuWork rates, Supervisor& supervisor) {
  if (pool.shape.parts == 1) return false;
  rates.results += std::int64_t{pool.shape.system()} * rates.stride;
  supervisor.by_parameters(rates);
  rates.results = pool.derivatives;
  supervisor.jacobians(rates);
  return !supervisor.stopped();
}

// Does the same for the couplings, after which store_coupling() must follow.
inline bool evaluate_couplings(const Pool& pool, SUNGpuWork jacobians, Supervisor& supervisor) {
  if (pool.shape.couplings == 0) return false;
  jacobians.results = pool.derivatives;
  supervisor.couplings(jacobians);
  return !supervisor.stopped();
}

class Sensitivities {
 public:
  SUNGPU_HOST_DEVICE Sensitivities(const Pool& pool, const JacobianTables& tables)
      : pool_(pool), tables_(tables), n_(pool.shape.system()) {}

  // Adds row i of J s to a part's rates, for the items from `first` to `end`.
  template <class Loop>
  SUNGPU_HOST_DEVICE void add_products(int first, int end, int part, int i) const {
    const std::int64_t stride = pool_.rates.stride, offset = std::int64_t{part} * n_;
    double* rates = pool_.rates.results + (offset + i) * stride;
    for (int k = tables_.user_row_start[i]; k < tables_.user_row_start[i + 1]; ++k) {
      const double* entries = pool_.derivatives + k * stride;
      const double* states = pool_.rates.states + (offset + tables_.user_column[k]) * stride;
      Loop::for_each(first, end, [=](int item) { rates[item] += entries[item] * states[item]; });
    }
  }

  // Moves an entry of a part's coupling from an item of the Jacobians' list to its slot.
  SUNGPU_HOST_DEVICE void store_coupling(int item, int part, int entry) const {
    const std::int64_t stride = pool_.jacobian_items.stride;
    const double* results = pool_.derivatives + (part - 1) * stride * pool_.shape.jacobian_results;
    coupling(pool_.to_differentiate[item], part)[entry] =
        tables_.sources.times(entry, [&](int k) { return results[k * stride + item]; });
  }

  // Returns element i of what a part solves for, once the slot's side holds the first solution.
  SUNGPU_HOST_DEVICE double side(int slot, int part, int i) const {
    return side(slot, part, i, pool_.side(slot), 1);
  }

  // Does the same for a side whose elements lie `stride` apart.
  SUNGPU_HOST_DEVICE double side(int slot, int part, int i, const double* whole,
                                 std::int64_t stride) const {
    const double own = whole[(part * n_ + i) * stride];
    if (part == 0 || pool_.shape.couplings == 0) return own;
    const cell::SparseRows rows{tables_.row_start, tables_.column, coupling(slot, part)};
    return own - pool_.scales[slot] * rows.times(i, [&](int j) { return whole[j * stride]; });
  }

 private:
  SUNGPU_HOST_DEVICE double* coupling(std::int64_t slot, int part) const {
    return pool_.couplings + (slot * pool_.shape.couplings + (part - 1)) * pool_.shape.entries;
  }

  const Pool& pool_;
  const JacobianTables& tables_;
  int n_;
};

}  // namespace sungpu::integrator
