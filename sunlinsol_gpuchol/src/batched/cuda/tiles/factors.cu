// The host code of the tile kernels. It lists the sizes for which they are compiled, builds their
// tables, and launches them.
#include <algorithm>
#include <iterator>
#include <vector>

#include "batched/cuda/tile_limit.hpp"
#include "batched/cuda/tiles/factor.cuh"
#include "batched/cuda/tiles/solve.cuh"
#include "factors/cuda/kernel_pairs.hpp"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

// The kernels for blocks of up to edge * tile unknowns.
struct Shape {
  using FactorKernel = void (*)(TileTables, MatrixView, FactorCheck, TileJob, Report);
  using SolveKernel = void (*)(TileTables, BatchShape, const double*, const int*, RightHandSides);

  int edge, tile;
  int residents;
  int check_values;  // the doubles of workspace that the check needs
  int solve_lanes, solve_threads;
  FactorKernel general, symmetric;
  SolveKernel solve_full, solve_single;

  FactorKernel factor_for(const symbolic::Plan& plan) const {
    return plan.symmetric() ? symmetric : general;
  }
  int size() const { return edge * tile; }
  int factor_groups() const { return kFactorThreads / (edge * edge); }
  int solve_groups() const { return solve_threads / solve_lanes; }
};

// Returns the Shape for these template arguments. `Residents` is the number of thread blocks of the
// factorisation that must fit on a multiprocessor at once, which limits the registers that the
// compiler may use.
template <int Edge, int Tile, int Residents, int SolveLanes, int SolveThreads = kWarp>
constexpr Shape shape() {
  return {Edge,
          Tile,
          Residents,
          TileCheck<Edge, Tile, false, kFactorThreads / (Edge * Edge)>::kWorkValues,
          SolveLanes,
          SolveThreads,
          factor_tiles<Edge, Tile, false, Residents>,
          factor_tiles<Edge, Tile, true, Residents>,
          solve_tiles<double, Edge * Tile, SolveLanes, SolveThreads>,
          solve_tiles<float, Edge * Tile, SolveLanes, SolveThreads>};
}

// The shapes for which the kernels are compiled, by rising block size. For a given block size, a
// team with fewer lanes, and so with larger tiles, exchanges fewer values in total. Such a team is
// faster until the tile needs so many registers that too few thread blocks fit on a multiprocessor.
// A Setup of dense blocks on an H100 takes, in ns for each block:
//   n = 16:  4 x 4 tiles 1.52, 8 x 8 tiles 1.82
//   n = 32:  8 x 8 tiles 6.13, 4 x 4 tiles 8.47
// At n = 22, Solve was equally fast with 8 and with 16 lanes for each block. Solve is limited by
// memory bandwidth, so the exact number of its lanes matters little.
constexpr Shape kShapes[] = {
    shape<1, 2, 16, 1, 128>(), shape<2, 2, 16, 2, 128>(), shape<2, 4, 12, 4, 64>(),
    shape<2, 6, 8, 4>(),       shape<4, 4, 12, 8>(),      shape<4, 5, 8, 8>(),
    shape<4, 6, 8, 8>(),       shape<4, 7, 6, 16>(),      shape<4, 8, 4, 16>(),
    shape<8, 5, 8, 32>(),      shape<8, 6, 8, 32>(),      shape<8, 7, 6, 32>(),
    shape<8, 8, 4, 32>(),
};
static_assert(std::rbegin(kShapes)->edge * std::rbegin(kShapes)->tile == kLargestForTiles);

std::size_t staged_bytes(int count) { return sizeof(double) * staging_size(count); }

// Returns the shared memory that a thread block of the factorisation needs. The same memory holds
// first its blocks' values, then the check's partial sums, and then the factors, so the largest of
// the three decides.
std::size_t factor_shared_bytes(const Shape& shape, int slots, int stride) {
  return staged_bytes(
      std::max(shape.check_values, shape.factor_groups() * std::max(slots, stride)));
}

// Builds the tables for the kernels of one Shape. by_tile() and by_row() take a function
// position_of(i, j), whose arguments are a row and a column in pivot order. That function must
// return the index at which entry (i, j) is stored, or -1 if it is not stored.
class TableWriter {
 public:
  TableWriter(const Shape& shape, int n) : shape_(shape), padding_(shape.size() - n) {}

  template <class PositionOf>
  std::vector<Positions> by_tile(const PositionOf& position_of) const {
    std::vector<Positions> table;
    const int edge = shape_.edge;
    const LaneGrid grid{edge};
    for (int a = 0; a < shape_.tile; ++a) {
      for (int lane = 0; lane < edge * edge; ++lane) {
        table.push_back(pack(position_of, a * edge + grid.row(lane), grid.column(lane), edge));
      }
    }
    return table;
  }

  template <class PositionOf>
  std::vector<Positions> by_row(const PositionOf& position_of) const {
    std::vector<Positions> table;
    for (int i = 0; i < shape_.size(); i += shape_.solve_lanes) {
      for (int j = 0; j < shape_.size(); j += Positions::kCount) {
        for (int lane = 0; lane < shape_.solve_lanes; ++lane) {
          table.push_back(pack(position_of, i + lane, j, 1));
        }
      }
    }
    return table;
  }

 private:
  // Returns the positions of (i, j), (i, j + step), ... of the padded block.
  template <class PositionOf>
  Positions pack(const PositionOf& position_of, int i, int j, int step) const {
    Positions positions{};
    for (int k = 0; k < Positions::kCount; ++k, j += step) {
      const bool inside = std::min(i, j) >= padding_ && std::max(i, j) < shape_.size();
      const std::int64_t found = inside ? position_of(i - padding_, j - padding_) : -1;
      positions.set(k, found < 0 ? Positions::kNone : static_cast<unsigned>(found));
    }
    return positions;
  }

  const Shape& shape_;
  int padding_;
};

void describe(const symbolic::Plan& plan, TileTables& tables, TableUpload& upload) {
  tables.n = plan.size();
  tables.factor_entries = static_cast<int>(plan.factor_entries());
  upload.add(tables.order, plan.order);
}

Tables<TileTables> factor_tables(const symbolic::Plan& plan, const Structure& structure,
                                 const Shape& shape) {
  return plan_tables<TileTables>(plan, structure, [&](TileTables& tables, TableUpload& upload) {
    const PatternView pattern = structure.pattern().host_view();
    const auto is_mirror = [&](int i, int j) { return plan.symmetric() && i < j; };
    const auto slot = [&](int i, int j) {
      const int entry = pattern.find(plan.order[i], plan.order[j]);
      return entry < 0 || is_mirror(i, j) ? -1 : pattern.first_slot(entry);
    };
    const auto position = [&](int i, int j) { return is_mirror(i, j) ? -1 : plan.position(i, j); };

    std::vector<int> repeated;
    for (int entry = 0; entry < pattern.entries(); ++entry) {
      if (pattern.slot_start[entry + 1] - pattern.slot_start[entry] > 1) repeated.push_back(entry);
    }
    describe(plan, tables, upload);
    const TableWriter writer(shape, plan.size());
    upload.add(tables.source, writer.by_tile(slot));
    upload.add(tables.destination, writer.by_tile(position));
    upload.add(tables.repeated, repeated);
    tables.repeated_count = static_cast<int>(repeated.size());
  });
}

Tables<TileTables> solve_tables(const symbolic::Plan& plan, const Structure& structure,
                                const Shape& shape) {
  return plan_tables<TileTables>(plan, structure, [&](TileTables& tables, TableUpload& upload) {
    const auto position = [&](int i, int j) { return plan.position(i, j); };
    describe(plan, tables, upload);
    upload.add(tables.row, TableWriter(shape, plan.size()).by_row(position));
  });
}

class TileFactor final : public FactorKernels {
 public:
  TileFactor(const symbolic::Plan& plan, const Structure& structure, const Shape& shape)
      : shape_(shape),
        kernel_(shape.factor_for(plan)),
        executor_(structure.executor()),
        blocks_(structure.shape().blocks),
        look_ahead_(shape.residents * shape.factor_groups() *
                    device_attribute(*executor_, cudaDevAttrMultiProcessorCount)),
        symmetric_(plan.symmetric()),
        tables_(factor_tables(plan, structure, shape)) {}

  void factor(const MatrixView& a, FactorCheck check, double* factors, Report report) override {
    factor(a, {}, check, factors, report);
  }

  void factor(const MatrixView& a, Weights weights, FactorCheck check, double* factors,
              Report report) {
    const bool single = check.single && !symmetric_;
    const Grid grid{ceil_div<std::int64_t>(blocks_, shape_.factor_groups()), kFactorThreads,
                    factor_shared_bytes(shape_, a.pattern.slots, stride(single))};
    launch(*executor_, grid, kernel_, *tables_, a, check,
           TileJob{blocks_, look_ahead_, factors, weights}, report);
  }

  int stride(bool single) const { return tables_->stride(single); }
  std::size_t bytes() const override { return tables_.bytes(); }

 private:
  const Shape& shape_;
  Shape::FactorKernel kernel_;
  std::shared_ptr<Executor> executor_;
  int blocks_, look_ahead_;
  bool symmetric_;
  Tables<TileTables> tables_;
};

class TileSolve final : public SolveKernels {
 public:
  TileSolve(const symbolic::Plan& plan, const Structure& structure, const Shape& shape, bool single)
      : shape_(shape),
        single_(single),
        executor_(structure.executor()),
        early_(*executor_),
        tables_(solve_tables(plan, structure, shape)) {}

  void solve(BatchShape shape, const double* factors, const int* statuses,
             const RightHandSides& sides) override {
    const Grid grid{ceil_div<std::int64_t>(shape.blocks, shape_.solve_groups()) * sides.count,
                    shape_.solve_threads,
                    staged_bytes(shape_.solve_groups() * tables_->stride(single_))};
    launch(*executor_, early_.if_allowed(grid, *executor_),
           single_ ? shape_.solve_single : shape_.solve_full, *tables_, shape, factors, statuses,
           sides);
  }

  std::size_t bytes() const override { return tables_.bytes(); }

 private:
  const Shape& shape_;
  bool single_;
  std::shared_ptr<Executor> executor_;
  EarlyStart early_;
  Tables<TileTables> tables_;
};

// The tile kernels, with factors that are stored in single precision. No other kernel can read or
// write their layout, so this class implements Factors directly, and not the interchangeable
// interfaces of factors/cuda/kernel_pairs.hpp.
class SingleTiles final : public Factors {
 public:
  SingleTiles(SharedPlan shared_plan, const Structure& structure, const Shape& shape)
      : Factors(std::move(shared_plan)),
        factor_(plan(), structure, shape),
        solve_(plan(), structure, shape, true),
        factors_(structure.executor(), structure.shape().blocks, factor_.stride(true)) {}

  void factor(const MatrixView& a, Weights weights, FactorCheck check, Report report) override {
    check.single = true;
    factor_.factor(a, weights, check, factors_.data(), report);
  }

  void solve(BatchShape shape, const int* statuses, const RightHandSides& sides) override {
    solve_.solve(shape, factors_.data(), statuses, sides);
  }

  Precision precision() const override { return Precision::single; }
  std::size_t bytes() const override { return factors_.bytes() + factor_.bytes() + solve_.bytes(); }

 private:
  TileFactor factor_;
  TileSolve solve_;
  Buffer<double> factors_;
};

const Shape* shape_for(const symbolic::Plan& plan) {
  const Shape* shape = std::find_if(std::begin(kShapes), std::end(kShapes),
                                    [&](const Shape& s) { return s.size() >= plan.size(); });
  return shape == std::end(kShapes) ? nullptr : shape;
}

// Returns the smallest Shape that can factor the plan's blocks. Returns null if a block has too
// many unknowns. Also returns null if its values do not fit in shared memory, which happens only if
// the caller's pattern lists very many duplicate entries.
const Shape* shape_to_factor(const symbolic::Plan& plan, const Structure& structure) {
  const Shape* shape = shape_for(plan);
  const int slots = structure.pattern().slots();
  if (shape == nullptr || slots >= static_cast<int>(Positions::kNone)) return nullptr;
  const int entries = static_cast<int>(plan.factor_entries());
  const std::size_t space = grant_shared_memory(*structure.executor(), shape->factor_for(plan));
  return factor_shared_bytes(*shape, slots, entries) <= space ? shape : nullptr;
}

}  // namespace

std::unique_ptr<FactorKernels> make_tile_factor(const symbolic::Plan& plan,
                                                const Structure& structure) {
  const Shape* shape = shape_to_factor(plan, structure);
  return shape != nullptr ? std::make_unique<TileFactor>(plan, structure, *shape) : nullptr;
}

std::unique_ptr<SolveKernels> make_tile_solve(const symbolic::Plan& plan,
                                              const Structure& structure) {
  const Shape* shape = shape_for(plan);
  return shape != nullptr ? std::make_unique<TileSolve>(plan, structure, *shape, false) : nullptr;
}

std::unique_ptr<Factors> make_single_tiles(const SharedPlan& plan, const Structure& structure,
                                           Precision wanted) {
  const Shape* shape = shape_to_factor(*plan, structure);
  if (shape == nullptr || plan->symmetric() || wanted != Precision::single) return nullptr;
  return std::make_unique<SingleTiles>(plan, structure, *shape);
}

}  // namespace sungpu::cuda
