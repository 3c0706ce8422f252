// Factors a list of blocks of up to 32 unknowns in registers, as factor.cuh does a whole batch.
//
// Lanes:   a group of Edge x Edge lanes owns a block, as a LaneTile.
// Memory:  the blocks of a list are not neighbours, so each lane loads and stores its own entries.
// Surplus: a group beyond the end of the list repeats the last block's work, because every thread
//          must reach the barriers. Such a group stores nothing.
#include <algorithm>
#include <iterator>
#include <vector>

#include "batched/cuda/lane_tile.cuh"
#include "batched/cuda/list_kernels.cuh"
#include "batched/cuda/tiles/check.cuh"
#include "factors/plan_tables.hpp"

namespace sungpu::cuda {
namespace {

constexpr int kListThreads = 64;

struct SquareTables {
  int n;
  const int* order;
  const int* entry;  // the pattern's entry at each place of the square, or -1
};

template <int Edge, int Tile, int Residents>
__global__ void __launch_bounds__(kListThreads, Residents)
    factor_listed_tiles(SquareTables tables, const __grid_constant__ MatrixView a, BlockList list,
                        FactorCheck check, double* __restrict__ all_factors, Report report) {
  using Lane = LaneTile<Edge, Tile>;
  constexpr int kGroups = kListThreads / Lane::kLanes;
  using Check = TileCheck<Edge, Tile, false, kGroups>;
  __shared__ __align__(16) double work[Check::kWorkValues];

  const int count = list.size(), n = tables.n;
  const int place = blockIdx.x * kGroups + threadIdx.x / Lane::kLanes;
  if (blockIdx.x * kGroups >= count) return;
  const std::int64_t block = list[min(place, count - 1)];

  Lane lane(n);
  const auto for_each_entry = [&](const auto& visit) {
#pragma unroll
    for (int q = 0; q < Tile; ++q) {
#pragma unroll
      for (int p = 0; p < Tile; ++p) {
        const int i = lane.row(p), j = lane.column(q);
        visit(lane.entry[p][q], min(i, j) >= 0 ? j * n + i : -1, p == q && i == j);
      }
    }
  };

  const double* values = a.block_values(block);
  const double scale = a.scale_of(block);
  for_each_entry([&](double& value, int position, bool on_diagonal) {
    const int entry = position >= 0 ? __ldg(tables.entry + position) : -1;
    double constant = on_diagonal ? a.shift : 0;
    if (a.mass != nullptr && entry >= 0) constant = a.shift * __ldg(a.mass + entry);
    value = fma(scale, entry >= 0 ? __ldg(values + entry) : 0, constant);
  });

  Check measuring(lane, work);
  measuring.measure_block(false);
  lane.eliminate(nullptr);
  const int result = measuring.judge_factors(
      check, [&](const Measures& m) { return check.judge(m, tables.order, n); });
  if (place >= count) return;

  if (Lane::lane() == 0) report_status(report, block, result);
  double* factors = all_factors + block * n * n;
  for_each_entry([&](double value, int position, bool on_diagonal) {
    if (position >= 0) factors[position] = on_diagonal ? reciprocal(value) : value;
  });
}

struct ListShape {
  int size, groups;
  void (*kernel)(SquareTables, MatrixView, BlockList, FactorCheck, double*, Report);
};

template <int Edge, int Tile, int Residents>
constexpr ListShape kListShape{Edge * Tile, kListThreads / (Edge * Edge),
                               factor_listed_tiles<Edge, Tile, Residents>};

// Lists are often short, so these shapes have more lanes than those for whole batches: a block's
// latency counts for more than the exchanges between its lanes.
constexpr ListShape kListShapes[] = {kListShape<2, 2, 16>, kListShape<2, 4, 12>,
                                     kListShape<4, 3, 12>, kListShape<4, 4, 10>,
                                     kListShape<4, 6, 6>,  kListShape<4, 8, 4>};

class TileLists final : public ListKernels {
 public:
  TileLists(const symbolic::Plan& plan, const Structure& structure, const ListShape& shape)
      : shape_(shape),
        executor_(structure.executor()),
        tables_(plan_tables<SquareTables>(plan, structure,
                                          [&](SquareTables& tables, TableUpload& upload) {
                                            const PatternView pattern =
                                                structure.pattern().host_view();
                                            std::vector<int> entry;
                                            for (const int j : plan.order) {
                                              for (const int i : plan.order)
                                                entry.push_back(pattern.find(i, j));
                                            }
                                            tables.n = plan.size();
                                            upload.add(tables.order, plan.order);
                                            upload.add(tables.entry, entry);
                                          })),
        factors_(executor_, structure.shape().blocks, plan.size() * plan.size()) {}

  void factor(const MatrixView& a, BlockList list, Weights /*weights*/, FactorCheck check,
              Report report) override {
    launch(*executor_, {ceil_div(list.most, shape_.groups), kListThreads}, shape_.kernel, *tables_,
           a, list, check, factors_.data(), report);
  }

  StoredFactors stored() const override {
    return {StoredFactors::Layout::square,
            factors_.data(),
            {},
            tables_->order,
            tables_->n * tables_->n,
            {},
            {}};
  }

  std::size_t bytes() const override { return tables_.bytes() + factors_.bytes(); }

 private:
  const ListShape& shape_;
  std::shared_ptr<Executor> executor_;
  Tables<SquareTables> tables_;
  Buffer<double> factors_;
};

}  // namespace

std::unique_ptr<ListKernels> make_tiles_for_lists(const SharedPlan& plan,
                                                  const Structure& structure,
                                                  Precision /*wanted*/) {
  const ListShape* shape = std::find_if(std::begin(kListShapes), std::end(kListShapes),
                                        [&](const ListShape& s) { return s.size >= plan->size(); });
  if (shape == std::end(kListShapes)) return nullptr;
  return std::make_unique<TileLists>(*plan, structure, *shape);
}

}  // namespace sungpu::cuda
