// The block Jacobi preconditioner. It hands small diagonal blocks of the matrix to the direct
// solver as a batch. These small blocks are called *cells* here, to tell them from the matrix's own
// blocks.
#include <algorithm>
#include <limits>
#include <vector>

#include "direct/solver.hpp"
#include "iterative/preconditioner.hpp"
#include "iterative/triangular/triangle.hpp"

namespace sungpu::krylov {
namespace {

// Calls visit(cell, i, j, origin) for each entry of the matrix that lies within a cell, that is,
// within one of the preconditioner's diagonal blocks. i and j count from the start of the cell.
// `origin` is the entry's index among the entries of all the matrix's blocks.
template <class Visit>
void for_each_inner_entry(const Structure& structure, BatchShape cells, const Visit& visit) {
  const Pattern& pattern = structure.pattern();
  const BatchShape shape = structure.shape();
  for (int block = 0; block < shape.blocks; ++block) {
    for (int i = 0; i < shape.n; ++i) {
      const Unknown row = cells.unknown_at(shape.at(block, i));
      for (int entry = pattern.row_start[i]; entry < pattern.row_start[i + 1]; ++entry) {
        const Unknown column = cells.unknown_at(shape.at(block, pattern.column[entry]));
        if (column.block != row.block) continue;
        visit(row.block, row.i, column.i, block * pattern.entries() + entry);
      }
    }
  }
}

// Returns the union of the patterns of the preconditioner's diagonal blocks (cells). The direct
// solver needs one pattern for all of them. No entry appears twice in the result.
Pattern common_pattern(const Structure& structure, BatchShape cells) {
  std::vector<std::vector<sunindextype>> rows(cells.n);
  for_each_inner_entry(structure, cells, [&](int /*cell*/, int i, int j, int /*origin*/) {
    const auto position = std::lower_bound(rows[i].begin(), rows[i].end(), j);
    if (position == rows[i].end() || *position != j) rows[i].insert(position, j);
  });
  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind;
  for (const std::vector<sunindextype>& row : rows) {
    colind.insert(colind.end(), row.begin(), row.end());
    rowptr.push_back(static_cast<sunindextype>(colind.size()));
  }
  return Pattern::from_csr(cells.n, rowptr.data(), colind.data());
}

std::shared_ptr<Structure> structure_of_cells(const Structure& structure, BatchShape cells) {
  Pattern pattern = common_pattern(structure, cells);
  const std::int64_t values = std::int64_t{cells.blocks} * pattern.slots();
  require(values <= std::numeric_limits<int>::max() / 2, "the blocks of ", cells.n,
          " unknowns differ so much that their common pattern would hold ", values, " values");
  auto result = std::make_shared<Structure>(std::move(pattern), cells.blocks, structure.executor());
  result->set_unknown_major(cells.unknown_major);
  return result;
}

class BlockJacobi final : public Preconditioner {
 public:
  BlockJacobi(const std::shared_ptr<Structure>& structure, BatchShape cells)
      : structure_(structure),
        unknown_major_(structure->shape().unknown_major),
        cells_(structure_of_cells(*structure, cells)),
        origins_(structure->executor(), cells.blocks, cells_.structure()->pattern().slots()),
        solver_(cells_.structure()) {
    const PatternView common = cells_.structure()->pattern().host_view();
    std::vector<int> origins(origins_.size(), -1);
    for_each_inner_entry(*structure, cells, [&](int cell, int i, int j, int origin) {
      origins[cell * common.slots + common.find(i, j)] = origin;
    });
    origins_.upload(origins.data());
  }

  std::string setup(const MatrixView& a) override {
    require(structure_->shape().unknown_major == unknown_major_,
            "the matrix's vector layout has changed since the preconditioner was made");
    const std::shared_ptr<Executor>& executor = structure_->executor();
    triangular::backend_for(*executor).gather_values(
        executor, {a}, origins_.data(), static_cast<int>(origins_.size()), cells_.data());
    try {
      // `for_newton` tells the direct solver that its solves need only a small backward error. That
      // is true here, because the Krylov iteration tests its own convergence, as Newton's iteration
      // does.
      solver_.setup(cells_, {{SUNGPUCHOL_AUTO, Precision::full, /*for_newton=*/true}});
    } catch (const Error& error) {
      if (error.fault() != Fault::bad_block) throw;
      return describe_failure();
    }
    return {};
  }

  void apply(N_Vector z, N_Vector r) override {
    solver_.check_vector(r, "r");
    solver_.check_vector(z, "z");
    solver_.solve(z, r);
  }

  std::size_t bytes() const override { return cells_.bytes() + origins_.bytes() + solver_.bytes(); }

 private:
  // Describes the first diagonal block (cell) that could not be factored. The message gives the
  // row's number in the user's matrix, not in the cell.
  std::string describe_failure() const {
    const BatchShape cells = cells_.structure()->shape();
    std::vector<int> status(cells.blocks);
    solver_.get_block_status(status.data());
    const auto failed = std::find_if(status.begin(), status.end(), [](int s) { return s != 0; });
    const Unknown row =
        structure_->shape().unknown_at(cells.at(failed - status.begin(), std::max(*failed - 1, 0)));
    return "block Jacobi breaks down in " + triangular::name_row(row.block, row.i, *structure_) +
           (*failed > 0 ? ", whose Jacobi block is singular"
                        : ", whose Jacobi block has a value that is not finite");
  }

  std::shared_ptr<Structure> structure_;
  bool unknown_major_;
  Matrix cells_;
  // For each value of `cells_`, the index of the matrix entry that it is copied from, counted over
  // all blocks. The index is -1 if the matrix has no such entry, and the value is then 0.
  Buffer<int> origins_;
  Solver solver_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_block_jacobi(const std::shared_ptr<Structure>& structure,
                                                  std::int64_t block_size, bool unknown_major) {
  triangular::require_suitable(*structure);
  const std::int64_t length = structure->shape().length();
  require(block_size >= 1 && length % block_size == 0, "the block size is ", block_size,
          ", but must be a positive divisor of the ", length, " rows");
  return std::make_unique<BlockJacobi>(
      structure, BatchShape{static_cast<int>(length / block_size), static_cast<int>(block_size),
                            unknown_major});
}

}  // namespace sungpu::krylov
