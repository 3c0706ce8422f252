// Times KLU on one block after another, in the way that is fastest for it. One analysis serves all
// blocks, and the timed factorisation reuses the pivots of an earlier one.
#include <klu.h>

#include <memory>

#include "measure.hpp"

namespace bench {

SolverTimes measure_klu(const Batch& batch) {
  // KLU reads our CSR arrays as CSC, so it factors the transpose of each block. klu_tsolve
  // transposes again, and so solves the original system.
  Problem p = batch.problem;
  std::vector<double> values = batch.values();
  const auto block_values = [&](std::size_t block) { return &values[block * p.nnz()]; };
  const auto require = [](bool succeeded) { support::check(succeeded ? 0 : -1, "run KLU"); };

  klu_common common;
  klu_defaults(&common);
  const auto free_symbolic = [&](klu_symbolic* s) { klu_free_symbolic(&s, &common); };
  const auto free_numeric = [&](klu_numeric* f) { klu_free_numeric(&f, &common); };
  const std::unique_ptr<klu_symbolic, decltype(free_symbolic)> symbolic(
      klu_analyze(p.n, p.row_start.data(), p.column.data(), &common), free_symbolic);
  std::vector<std::unique_ptr<klu_numeric, decltype(free_numeric)>> factors;
  for (int block = 0; block < batch.blocks; ++block) {
    factors.emplace_back(klu_factor(p.row_start.data(), p.column.data(), block_values(block),
                                    symbolic.get(), &common),
                         free_numeric);
    require(factors.back() != nullptr);
  }

  const std::vector<double> b = batch.right_hand_side();
  std::vector<double> x;
  const auto refactor = [&] {
    for (std::size_t block = 0; block < factors.size(); ++block) {
      require(klu_refactor(p.row_start.data(), p.column.data(), block_values(block), symbolic.get(),
                           factors[block].get(), &common) != 0);
    }
  };
  const auto solve = [&] {
    x = b;
    for (std::size_t block = 0; block < factors.size(); ++block) {
      require(klu_tsolve(symbolic.get(), factors[block].get(), p.n, 1, &x[block * p.n], &common) !=
              0);
    }
  };
  return {"KLU", median_time(sungpu::MemorySpace::host, batch.blocks, 1, refactor),
          median_time(sungpu::MemorySpace::host, batch.blocks, kSolvesPerCycle, solve),
          batch.error(x, b)};
}

}  // namespace bench
