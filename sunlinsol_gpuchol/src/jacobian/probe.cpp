// Finds the pattern of a Jacobian, by seeing which rows change when one unknown is changed.
//
// At the user's own state many entries vanish, as the derivative of y1 y2 by y1 does while y2 is
// zero. So the search starts from other states. In those, each small unknown is raised to a minimum
// size (a *floor*), and all are perturbed at random so that no two are equal. Another way to find
// dependencies is to set an unknown to NaN. We avoid that, because a min or max in the function
// could discard the NaN, and a table look-up might crash on it.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "jacobian/sampler.hpp"
#include "matrix/vector_layout.hpp"

namespace sungpu {
namespace {

struct Floor {
  double share;  // the floor, as a fraction of the block's largest unknown
  bool raises_only_zeros;
};

// Several floors are tried, because a dependence that is lost in rounding at one floor may show at
// another. The first floor raises only unknowns that are exactly zero, because a small unknown may
// simply be in other units. For example, a temperature is tiny beside number densities, and the
// other floors could raise it out of its valid range.
constexpr std::array kFloors{Floor{1e-12, true}, Floor{1e-9, false}, Floor{1e-6, false},
                             Floor{1e-3, false}};

class Probe {
 public:
  Probe(Sampler& sampler, BatchShape shape)
      : sampler_(sampler), shape_(shape), rows_(shape.n), was_finite_(shape.length(), false) {}

  // Returns, for each row of the Jacobian, the columns on which that row was seen to depend.
  const std::vector<std::set<int>>& run() {
    int complete = 0;
    for (const Floor floor : kFloors) {
      const State& start = sampler_.start();
      if (probe_around({raised(start.y, floor), raised(start.slope, floor)})) ++complete;
    }
    require(complete > 0, sampler_.name(), " fails at the states near y that probing tries");
    const auto never = std::find(was_finite_.begin(), was_finite_.end(), false);
    if (never != was_finite_.end()) {
      const auto [block, row] = shape_.unknown_at(never - was_finite_.begin());
      fail(Fault::bad_argument, "in block ", block, ", row ", row, " of ", sampler_.name(),
           " is not finite at the states near y that probing tries");
    }
    return rows_;
  }

 private:
  // Moves a value towards zero by a random 1 to 2%, so that it keeps its sign and any upper bound.
  double shrunk(double value) {
    return value * (0.99 - 0.01 * static_cast<double>(random_()) / std::minstd_rand::max());
  }

  std::vector<double> raised(std::vector<double> values, Floor floor) {
    if (values.empty()) return values;
    const std::vector<double> sizes = block_sizes(shape_, values);
    for (int block = 0; block < shape_.blocks; ++block) {
      for (int i = 0; i < shape_.n; ++i) {
        double& value = values[shape_.at(block, i)];
        const double least = floor.raises_only_zeros && value != 0 ? 0 : floor.share * sizes[block];
        const double size = std::max(std::abs(value), least);
        value = shrunk(value < 0 ? -size : size);
      }
    }
    return values;
  }

  // Changes each unknown of the state `centre` in turn, and records which rows change. It returns
  // false if the user's function reports a recoverable failure at any of those states.
  bool probe_around(const State& centre) {
    std::vector<double> base, moved;
    if (!sampler_.evaluate(centre, base)) return false;
    for (int j = 0; j < shape_.n; ++j) {
      State state = centre;
      for (int block = 0; block < shape_.blocks; ++block) {
        const std::int64_t k = shape_.at(block, j);
        state.y[k] = shrunk(state.y[k]);
        if (!state.slope.empty()) state.slope[k] = shrunk(state.slope[k]);
      }
      if (!sampler_.evaluate(state, moved)) return false;
      note_changes(j, base, moved);
    }
    return true;
  }

  void note_changes(int j, const std::vector<double>& base, const std::vector<double>& moved) {
    for (int block = 0; block < shape_.blocks; ++block) {
      for (int i = 0; i < shape_.n; ++i) {
        const std::int64_t k = shape_.at(block, i);
        if (!std::isfinite(base[k])) continue;
        was_finite_[k] = true;
        if (moved[k] != base[k]) rows_[i].insert(j);
      }
    }
  }

  Sampler& sampler_;
  BatchShape shape_;
  std::minstd_rand random_;
  std::vector<std::set<int>> rows_;
  // For each row of each block, whether the function's value there was finite at some floor.
  std::vector<bool> was_finite_;
};

struct Destination {
  sunindextype blocks, n;
  const SUNGpuSparseVectorLayout& layout;
  SUNMemoryType memory;
  void* stream;
};

SUNMatrix probe(UserFunction function, double t, N_Vector y, N_Vector slope, void* user_data,
                const Destination& to) {
  require(to.blocks >= 1 && to.n >= 1 && std::max(to.blocks, to.n) <= INT32_MAX - 1,
          "there cannot be ", to.blocks, " blocks of size ", to.n);
  const BatchShape shape{static_cast<int>(to.blocks), static_cast<int>(to.n),
                         is_unknown_major(to.layout)};
  Sampler sampler(function, t, y, slope, user_data, shape,
                  make_executor(to.memory, nullptr, to.stream));

  std::vector<sunindextype> pointers{0}, columns;
  on_all_ranks(y, [&] {
    Probe search(sampler, shape);
    for (const std::set<int>& row : search.run()) {
      columns.insert(columns.end(), row.begin(), row.end());
      pointers.push_back(static_cast<sunindextype>(columns.size()));
    }
  });

  // If the matrix's constructor fails, it sets the library's last error message itself, so this
  // function need only return null.
  SUNMatrix A = SUNMatrix_GpuSparseWithMemHelp(to.blocks, to.n, pointers.data(), columns.data(),
                                               to.memory, nullptr, to.stream, y->sunctx);
  if (A != nullptr) SUNMatrix_GpuSparse_SetVectorLayout(A, to.layout);
  return A;
}

}  // namespace
}  // namespace sungpu

using namespace sungpu;

SUNMatrix SUNGpuJac_Probe(SUNGpuJacRhsFn f, sunrealtype t, N_Vector y, void* user_data,
                          sunindextype nblocks, sunindextype n, SUNGpuSparseVectorLayout layout,
                          SUNMemoryType memory, void* cuda_stream) {
  return guarded_value(__func__, SUNMatrix{}, [&] {
    return probe({f}, t, y, nullptr, user_data, {nblocks, n, layout, memory, cuda_stream});
  });
}

SUNMatrix SUNGpuJac_ProbeDAE(SUNGpuJacResFn res, sunrealtype t, N_Vector y, N_Vector yp,
                             void* user_data, sunindextype nblocks, sunindextype n,
                             SUNGpuSparseVectorLayout layout, SUNMemoryType memory,
                             void* cuda_stream) {
  return guarded_value(__func__, SUNMatrix{}, [&] {
    return probe({nullptr, res}, t, y, yp, user_data, {nblocks, n, layout, memory, cuda_stream});
  });
}
