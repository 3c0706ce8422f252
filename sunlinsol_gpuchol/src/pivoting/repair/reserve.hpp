// Memory that is set aside for the repair of every block of a batch, so that a kernel can factor a
// rejected block again with exchanges while the host waits for nothing. A repaired block is a dense
// square whatever its size. Memory that is never used costs little, and a DAE may need it all.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/buffer.hpp"
#include "factors/block_list.hpp"
#include "matrix/matrix.hpp"
#include "pivoting/repair/repaired_set.hpp"

namespace sungpu::repair {

struct ReserveView {
  SUNGPU_HOST_DEVICE bool exists() const { return reals != nullptr; }

  template <class Team>
  SUNGPU_HOST_DEVICE RepairedBlock<Team> of(const PatternView& pattern, std::int64_t block) const {
    return {pattern, reals + block * reals_of_each, integers + block * integers_of_each};
  }

  // Returns the new status of a block that was rejected. `workspace` is as for RepairedBlock, or
  // null.
  template <class Team>
  SUNGPU_HOST_DEVICE int repair(const MatrixView& a, std::int64_t block, double* workspace) const {
    std::uint64_t faults = 0;
    Team::for_each(0, a.pattern.entries(), [&](int entry) {
      faults += std::isfinite(a.shifted(block, entry, false)) ? 0 : 1;
    });
    if (Team::total(faults) > 0) return block_status::kNotFinite;
    const auto factor = [&](auto where) {
      return of<Team>(a.pattern, block).factor(a, block, /*for_newton=*/true, where);
    };
    return workspace != nullptr ? factor(workspace) : factor(nullptr);
  }

  double* reals = nullptr;
  int* integers = nullptr;
  std::int64_t reals_of_each = 0, integers_of_each = 0;
};

class Reserve {
 public:
  // The largest block whose square an int can index.
  static constexpr int kMostUnknowns = 46'000;

  Reserve() = default;
  explicit Reserve(const Structure& structure) {
    const int n = structure.shape().n;
    require(n <= kMostUnknowns, "a block that may need row exchanges can have at most ",
            kMostUnknowns, " unknowns, not ", n);
    view_.reals_of_each = reals_before_factors(n, structure.pattern().entries()) + dense_size(n);
    view_.integers_of_each = integers_before_factors(n) + dense_integers(n);
    reals_ = Buffer<double>(structure.executor(), structure.shape().blocks, view_.reals_of_each);
    integers_ = Buffer<int>(structure.executor(), structure.shape().blocks, view_.integers_of_each);
    view_.reals = reals_.data();
    view_.integers = integers_.data();
  }

  const ReserveView& view() const { return view_; }
  std::size_t bytes() const { return reals_.bytes() + integers_.bytes(); }

 private:
  ReserveView view_;
  Buffer<double> reals_;
  Buffer<int> integers_;
};

}  // namespace sungpu::repair
