#include "iterative/triangular/triangle.hpp"

#include <cassert>
#include <utility>

namespace sungpu::triangular {

const Backend& backend_for(const Executor& executor) {
  return SUNGPU_FOR_BACKEND(executor, triangular_backend)();
}

// The limits keep indices within an int. A SortKey is up to 8 times the number of rows and pieces
// of long rows, and a Flaw's `code` is up to twice the number of entries. Cutting long rows into
// pieces adds less than a hundredth to the number of entries.
void require_suitable(const Structure& structure) {
  constexpr std::int64_t kMostRows = 250'000'000;
  constexpr std::int64_t kMostEntries = 1'000'000'000;
  structure.require_square("a triangular solve or a preconditioner");
  const BatchShape shape = structure.shape();
  const std::int64_t entries = std::int64_t{shape.blocks} * structure.pattern().entries();
  require(shape.length() <= kMostRows && entries <= kMostEntries, "all blocks together have ",
          shape.length(), " rows and ", entries, " entries, but the limits are ", kMostRows,
          " and ", kMostEntries);
}

MatrixView view_of_clone(const Matrix& a, const Structure& structure) {
  require(a.structure().get() == &structure,
          "the matrix is neither the one that was analysed nor a clone of it");
  return a.view();
}

Flaw* FlawReport::cleared() {
  static constexpr Flaw kNoFlaw;
  executor_->copy(first_.data(), &kNoFlaw, sizeof kNoFlaw);
  return first_.data();
}

std::string name_row(int block, int i, const Structure& structure) {
  return "row " + std::to_string(i) +
         (structure.shape().blocks == 1 ? "" : " of block " + std::to_string(block));
}

std::string name_row_of(Flaw flaw, const Structure& structure) {
  const Pattern& pattern = structure.pattern();
  const int entry = flaw.origin() % pattern.entries();
  const int i = first_at_least(pattern.row_start.data(), 0, pattern.n, entry + 1) - 1;
  return name_row(flaw.origin() / pattern.entries(), i, structure);
}

Triangle::Triangle(std::shared_ptr<Structure> structure, const Entries& entries, Part part,
                   const BlockingRules& rules)
    : structure_(std::move(structure)), backend_(backend_for(*structure_->executor())) {
  const std::shared_ptr<Executor>& executor = structure_->executor();
  schedule_ = backend_.analyse(executor, entries, part, rules.method);
  assert(schedule_.levels.front().first_node == 0);
  assert(schedule_.levels.back().first_node == schedule_.nodes());
  assert(schedule_.levels.back().first_term == schedule_.terms());
  schedule_.value = Buffer<double>(executor, schedule_.terms());
  if (!part.unit_diagonal) schedule_.scale = Buffer<double>(executor, schedule_.nodes());
  sweep_ = backend_.make_sweep(executor, schedule_, rules);
}

void Triangle::load(const EntryValues& values, Flaw* first_flaw) {
  backend_.load_values(structure_->executor(), schedule_, values, first_flaw);
}

}  // namespace sungpu::triangular
