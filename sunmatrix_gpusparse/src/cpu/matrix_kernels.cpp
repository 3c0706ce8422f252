#include "matrix/matrix_kernels.hpp"

#include <algorithm>
#include <vector>

#include "core/cpu/parallel.hpp"
#include "matrix/cpu/product.hpp"

namespace sungpu::cpu {
namespace {

// Elementwise operations cut a block's stored values (its slots) into *parts* of this size, and
// handle one part at a time. A part takes 32 KB, so it stays in the L1 cache.
constexpr int kPartSlots = 4096;

class CpuMatrixKernels final : public MatrixKernels {
 public:
  CpuMatrixKernels(const Pattern& pattern, int blocks)
      : blocks_(blocks),
        slots_(pattern.slots()),
        diagonal_slots_(ceil_div(slots_, kPartSlots)),
        product_(pattern) {
    const PatternView view = pattern.host_view();
    for (const int entry : pattern.diagonal) {
      const int slot = view.first_slot(entry);
      if (slot >= 0) diagonal_slots_[slot / kPartSlots].push_back(slot);
    }
  }

  void zero(double* a) const override {
    for_all_values(
        [=](std::int64_t first, std::int64_t end) { std::fill(a + first, a + end, 0.0); });
  }

  void copy(const double* from, double* to) const override {
    for_all_values([=](std::int64_t first, std::int64_t end) {
      std::copy(from + first, from + end, to + first);
    });
  }

  void scale_add(double c, double* a, const double* b) const override {
    for_all_values([=](std::int64_t first, std::int64_t end) {
      for (std::int64_t k = first; k < end; ++k) a[k] = c * a[k] + b[k];
    });
  }

  void scale_add_subset(double c, const PatternView& pattern, double* a,
                        const MatrixView& b) const override {
    std::vector<int> addend(slots_);
    parallel_for(slots_, 1, [&](std::int64_t k) {
      addend[k] = addend_of(pattern, static_cast<int>(k), b.pattern);
    });
    for_all_parts([&](std::int64_t block, int first, int end) {
      double* values = a + block * slots_;
      for (int k = first; k < end; ++k) {
        values[k] = c * values[k] + (addend[k] < 0 ? 0 : b.value(block, addend[k]));
      }
    });
  }

  void scale_add_identity(double c, double* a) const override {
    for_all_parts([=](std::int64_t block, int first, int end) {
      double* values = a + block * slots_;
      std::for_each(values + first, values + end, [c](double& value) { value *= c; });
      for (const int k : diagonal_slots_[first / kPartSlots]) values[k] += 1;
    });
  }

  void multiply(const MatrixView& a, BatchShape shape, const Operands& operands,
                double* /*workspace*/) const override {
    product_(a, shape, operands);
  }

  std::size_t workspace_size() const override { return 0; }
  std::size_t bytes() const override { return 0; }

 private:
  // Treats the values of the whole batch as one array, cuts it into one range for each thread, and
  // calls body(first, end) on each range.
  template <class Body>
  void for_all_values(const Body& body) const {
    const std::int64_t count = std::int64_t{blocks_} * slots_;
    for_each_run(count, threads_for(count, 1),
                 [&](int, std::int64_t first, std::int64_t end) { body(first, end); });
  }

  // Calls body(block, first slot, end slot) on each part of each block.
  template <class Body>
  void for_all_parts(const Body& body) const {
    for_each_part(blocks_, ceil_div(slots_, kPartSlots), slots_, [&](std::int64_t block, int part) {
      body(block, part * kPartSlots, std::min((part + 1) * kPartSlots, slots_));
    });
  }

  int blocks_;
  int slots_;
  std::vector<std::vector<int>> diagonal_slots_;  // the diagonal's slots in each part
  Product product_;
};

}  // namespace

std::unique_ptr<MatrixKernels> make_matrix_kernels(const Pattern& pattern, int blocks,
                                                   const std::shared_ptr<Executor>& /*executor*/) {
  return std::make_unique<CpuMatrixKernels>(pattern, blocks);
}

}  // namespace sungpu::cpu
