// Weighted sums in the form in which one thread of the CPU evaluates them fastest.
//
// The Quads and pieces of model.hpp give a GPU's threads equal work, at the price of padding: most
// entries of a Jacobian have a single term. Here the sums have no padding and are sorted by their
// lengths, so that the processor predicts the branches on those lengths.
#pragma once

#include <cstddef>
#include <vector>

#include "chemistry/model/model.hpp"
#include "core/cpu/lanes.hpp"

namespace sungpu::kinetics {

class SortedSums {
 public:
  // `value_bytes` is the size of the numbers that are to be summed. A sum's label is its index.
  SortedSums(const LongSums<Storage>& sums, std::size_t value_bytes);
  SortedSums(const Sums<Storage>& sums, std::size_t value_bytes);

  // Calls use(label, sum) for each sum.
  template <class Real, class Use>
  void evaluate(const Real* values, const Use& use) const {
    const int* label = labels_.data();
    const double* weight = weights_.data();
    const std::size_t* offset = offsets_.data();
    const auto term = [&](std::ptrdiff_t t) {
      const std::byte* value = reinterpret_cast<const std::byte*>(values) + offset[t];
      return weight[t] * *reinterpret_cast<const Real*>(value);
    };
    for (const Run run : runs_) {
      const auto evaluate_run = [&](int terms) {
        for (const int* end = label + run.sums; label != end; ++label) {
          Real sum = terms > 0 ? term(0) : 0;
          cpu::accumulate(sum, terms > 0 ? terms - 1 : 0,
                          [&](Real& part, std::ptrdiff_t t) { part += term(t + 1); });
          use(*label, sum);
          weight += terms, offset += terms;
        }
      };
      run.terms == 1 ? evaluate_run(1) : run.terms == 2 ? evaluate_run(2) : evaluate_run(run.terms);
    }
  }

 private:
  // A sum's label, and its range in an array of Quads.
  struct Source {
    int label, first, end;
  };

  // Consecutive sums of one length.
  struct Run {
    int sums, terms;
  };

  void add(const std::vector<Quad>& quads, const std::vector<Source>& sums,
           std::size_t value_bytes);

  std::vector<Run> runs_;
  std::vector<int> labels_;
  std::vector<double> weights_;
  std::vector<std::size_t> offsets_;  // in bytes, which saves an instruction for each term
};

}  // namespace sungpu::kinetics
