// Converts a group's factors to the form in which they are stored in single precision; see
// factors/single_precision.hpp.
#pragma once

#include <array>
#include <cstdint>

#include "core/cpu/lanes.hpp"
#include "factors/factor_check.hpp"
#include "factors/single_precision.hpp"
#include "symbolic/plan.hpp"

namespace sungpu::cpu {

// Scales the factors and writes them to `stored` as floats. The scale factor of each unknown (its
// *unit*) is written after the factors, in pivot order. `work` must have space for two SIMD vectors
// for each unknown. If a block's scaled factors are too large or too small to be stored safely as
// floats, the block is marked as rejected in `measures`.
template <int Width, class Lanes, class Floats>
void narrow(const symbolic::Plan& plan, const Group<Width>& group, Weights weights,
            const Lanes* factors, Floats* stored, Lanes* work,
            std::array<Measures, std::size_t{Width}>& measures) {
  const int n = plan.size();
  Lanes* unit = work;
  Lanes* inverse_unit = work + n;
  Sizes<Width> sizes;
  const auto store = [&](std::int64_t position, const Lanes& value, double limit) {
    sizes.bound(value, limit);
    stored[position] = __builtin_convertvector(value, Floats);
  };

  for (int k = 0; k < n; ++k) {
    group.gather(unit[k], [&](std::int64_t block) { return weights.unit(block, plan.order[k]); });
    inverse_unit[k] = 1 / unit[k];
    stored[plan.factor_entries() + k] = __builtin_convertvector(unit[k], Floats);
    store(k, factors[k], 1 / single::kLeastPivot);
    sizes.bound(1 / factors[k], single::kLargestEntry);
  }

  const auto store_triangle = [&](const symbolic::Triangle& triangle, const Lanes* along,
                                  const Lanes* across) {
    for (int k = 0; k < n; ++k) {
      std::int64_t position = triangle.value_start[k];
      for (const int i : triangle.indices(k)) {
        store(position, factors[position] * (along[i] * across[k]), single::kLargestEntry);
        ++position;
      }
    }
  };
  store_triangle(plan.lower, unit, inverse_unit);
  if (!plan.symmetric()) store_triangle(plan.upper(), inverse_unit, unit);

  for (int lane = 0; lane < Width; ++lane) measures[lane].reject_unless(!sizes.exceeded(lane));
}

}  // namespace sungpu::cpu
