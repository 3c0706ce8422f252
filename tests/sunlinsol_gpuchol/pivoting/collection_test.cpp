// Matrices from the SuiteSparse Matrix Collection.
#include <cholmod.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>

#include "common/collection.hpp"
#include "common/data.hpp"
#include "common/dense.hpp"
#include "common/solver_test.hpp"

namespace tests {
namespace {

double cholmod_factor_entries(const std::string& path) {
  cholmod_common common;
  cholmod_start(&common);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "r"), std::fclose);
  cholmod_sparse* matrix = cholmod_read_sparse(file.get(), &common);
  cholmod_factor* factor = cholmod_analyze(matrix, &common);
  const double entries = common.lnz;
  cholmod_free_factor(&factor, &common);
  cholmod_free_sparse(&matrix, &common);
  cholmod_finish(&common);
  return entries;
}

using Collection = SolverTest;

TEST_P(Collection, CholeskySolvesItAloneAndInABatchWithCholmodsFill) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const std::string name : {"LFAT5", "bcsstk01", "494_bus", "1138_bus", "bcsstk13"}) {
    for (const int blocks : {1, 7}) {
      SCOPED_TRACE(name);
      const std::string path = outside_file("matrices/" + name + ".mtx");
      const System system = batch_from(path, blocks);
      const Factored f = factor(system);
      EXPECT_EQ(f.method_used(), SUNGPUCHOL_CHOLESKY);
      EXPECT_LE(f.factor_entries(), 1.3 * cholmod_factor_entries(path));
      // The componentwise error bounds the normwise one.
      const std::vector<double> b = random_vector(system.length());
      EXPECT_LE(system.backward_error(solve(f, b), b), 1e-14);
    }
  }
}

double normwise_backward_error(const System& system, const std::vector<double>& x,
                               const std::vector<double>& b) {
  System sizes = system;
  for (double& value : sizes.values) value = std::abs(value);
  const std::vector<double> row_sums = sizes.multiply(std::vector<double>(b.size(), 1));
  std::vector<double> residual = system.multiply(x);
  std::transform(residual.begin(), residual.end(), b.begin(), residual.begin(), std::minus());
  double worst = 0;
  for (int block = 0; block < system.blocks; ++block) {
    const auto norm = [&](const std::vector<double>& vector) {
      double largest = 0;
      for (const double value : part_of(vector, block, system.n)) {
        largest = std::max(largest, std::isnan(value) ? HUGE_VAL : std::abs(value));
      }
      return largest;
    };
    if (std::isinf(norm(x))) return HUGE_VAL;
    worst = std::max(worst, norm(residual) / (norm(row_sums) * norm(x) + norm(b)));
  }
  return worst;
}

TEST_P(Collection, DefaultSettingsSolveEveryKind) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const std::string name :
       {"fs_183_1", "olm500", "west0067", "west0479", "tumorAntiAngiogenesis_2"}) {
    for (const int blocks : {1, 7, 40}) {
      const System system = batch_from(outside_file("matrices/" + name + ".mtx"), blocks);
      const Factored f = factor(system);
      // west0479 still needs repairs: in its own units, which span eleven decades, it grows too
      // much.
      if (blocks == 40 && name == "west0067") {
        EXPECT_EQ(f.repaired(), 0) << "they share their exchanges";
      }
      for (const std::vector<double>& b :
           {random_vector(system.length()), std::vector<double>(system.length(), 1)}) {
        EXPECT_LE(normwise_backward_error(system, solve(f, b), b), 1e-13)
            << blocks << " of " << name;
      }
    }
  }
}

ON_BOTH_BACKENDS(Collection);

}  // namespace
}  // namespace tests
