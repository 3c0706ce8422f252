#include "matrix_kernels.hpp"

#include <algorithm>
#include <vector>

#include "cpu/parallel.hpp"

namespace sungpu::cpu {
namespace {

class CpuMatrixKernels final : public MatrixKernels {
 public:
  CpuMatrixKernels(const Pattern& pattern, int blocks) : blocks_(blocks), slots_(pattern.slots()) {
    const PatternView view = pattern.host_view();
    for (const int entry : pattern.diagonal) {
      if (view.stored(entry)) diagonal_slots_.push_back(view.first_slot(entry));
    }
  }

  void copy(const double* from, double* to) const override {
    for_each_block([&](std::int64_t, std::int64_t at) { std::copy_n(from + at, slots_, to + at); });
  }

  void scale_add(double c, double* a, const double* b) const override {
    for_each_block([=](std::int64_t, std::int64_t at) {
      for (std::int64_t k = at; k < at + slots_; ++k) a[k] = c * a[k] + b[k];
    });
  }

  void scale_add_subset(double c, const PatternView& pattern, double* a,
                        const MatrixView& b) const override {
    std::vector<int> addend(slots_);
    for (int k = 0; k < slots_; ++k) addend[k] = addend_of(pattern, k, b.pattern);
    for_each_block([&](std::int64_t block, std::int64_t at) {
      for (int k = 0; k < slots_; ++k) {
        a[at + k] = c * a[at + k] + (addend[k] < 0 ? 0 : b.value(block, addend[k]));
      }
    });
  }

  void scale_add_identity(double c, double* a) const override {
    for_each_block([=](std::int64_t, std::int64_t at) {
      for (std::int64_t k = at; k < at + slots_; ++k) a[k] *= c;
      for (const int k : diagonal_slots_) a[at + k] += 1;
    });
  }

  void multiply(const MatrixView& a, BatchShape shape, const double* x, double* y) const override {
    const PatternView& pattern = a.pattern;
    parallel_for(blocks_, pattern.entries(), [&](std::int64_t block) {
      const double* values = a.block_values(block);
      for (int i = 0; i < pattern.n; ++i) {
        const bool implicit = a.implicit_diagonal != 0 && !pattern.stored(pattern.diagonal[i]);
        double sum = implicit ? a.implicit_diagonal * x[shape.at(block, i)] : 0;
        const int end = pattern.slot_start[pattern.row_start[i + 1]];
        for (int k = pattern.slot_start[pattern.row_start[i]]; k < end; ++k) {
          const int slot = pattern.slot[k];
          sum += values[slot] * x[shape.at(block, pattern.slot_column[slot])];
        }
        y[shape.at(block, i)] = sum;
      }
    });
  }

  std::size_t bytes() const override { return 0; }

 private:
  // Calls body(block, offset of its first value).
  template <class Body>
  void for_each_block(const Body& body) const {
    parallel_for(blocks_, slots_, [&](std::int64_t block) { body(block, block * slots_); });
  }

  int blocks_;
  int slots_;
  std::vector<int> diagonal_slots_;
};

}  // namespace

std::unique_ptr<MatrixKernels> make_matrix_kernels(const Pattern& pattern, int blocks) {
  return std::make_unique<CpuMatrixKernels>(pattern, blocks);
}

}  // namespace sungpu::cpu
