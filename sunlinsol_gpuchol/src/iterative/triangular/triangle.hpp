// One triangle of a matrix, analysed for solves, on the CPU or the GPU.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "iterative/triangular/backend.hpp"
#include "iterative/triangular/live_entries.hpp"
#include "matrix/matrix.hpp"

namespace sungpu::triangular {

// Refuses a structure that is not square, or too large to number its entries in an int.
void require_suitable(const Structure& structure);

// Returns the view of `a`. Throws unless `a` is the matrix that `structure` came from, or a clone
// of that matrix.
MatrixView view_of_clone(const Matrix& a, const Structure& structure);

// Collects the first flaw (a zero pivot, or a value that is not finite) in the values of one or
// more triangles.
class FlawReport {
 public:
  explicit FlawReport(std::shared_ptr<Executor> executor)
      : executor_(std::move(executor)), first_(executor_, 1) {}

  // cleared() resets the report, and returns the address to which an update's kernels write.
  // await() waits for those kernels and returns the result.
  Flaw* cleared();
  Flaw await() const { return executor_->download_one(first_.data()); }

  std::size_t bytes() const { return first_.bytes(); }

 private:
  std::shared_ptr<Executor> executor_;
  Buffer<Flaw> first_;
};

// name_row() and name_row_of() name a row for a message, as "row 7", or as "row 7 of block 2" in a
// batch.
std::string name_row(int block, int i, const Structure& structure);
std::string name_row_of(Flaw flaw, const Structure& structure);

class Triangle {
 public:
  Triangle(std::shared_ptr<Structure> structure, const Entries& entries, Part part,
           const BlockingRules& rules = {});
  Triangle(const Triangle&) = delete;  // the sweep points at the schedule
  Triangle& operator=(const Triangle&) = delete;

  // Loads new values, and records the first zero pivot or non-finite value in *first_flaw. If there
  // is none, refresh() must be called before the next solve.
  void load(const EntryValues& values, Flaw* first_flaw);
  void refresh() { sweep_->refresh(); }

  void solve(const double* b, double* x) { sweep_->solve({structure_->shape(), b, x}); }

  const Schedule& schedule() const { return schedule_; }
  const std::vector<Leaf>& leaves() const { return sweep_->leaves(); }
  std::size_t bytes() const { return schedule_.bytes() + sweep_->bytes(); }

 private:
  std::shared_ptr<Structure> structure_;
  const Backend& backend_;
  Schedule schedule_;
  std::unique_ptr<Sweep> sweep_;
};

}  // namespace sungpu::triangular
