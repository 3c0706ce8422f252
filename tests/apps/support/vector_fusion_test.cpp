// The examples' fused vector operations, against SUNDIALS' serial vector.
#include "support/vector_fusion.hpp"

#include <cmath>
#include <random>

#include "common/backend_test.hpp"
#include "support/stream.hpp"

namespace tests {
namespace {

class VectorFusion : public DeviceVectorTest {
 protected:
  // Clones of one vector, with different values from 1 to 2.
  std::vector<support::Vector> family(const support::Stream& stream, int count) const {
    constexpr std::size_t kLength = 1001;
    const support::Vector model = stream.make_vector(std::vector<double>(kLength), context());
    if (stream.handle() != nullptr) support::fuse_operations(model.get());
    std::vector<support::Vector> vectors;
    for (int k = 0; k < count; ++k) {
      std::vector<double> values = random_vector(kLength, k);
      for (double& value : values) value = 1 + std::abs(value);
      vectors.push_back(own(N_VClone(model.get()), "a vector"));
      support::set_values(vectors.back().get(), values);
    }
    return vectors;
  }

  // Operands coincide at random. Values stay positive and moderate, so rounding errors stay small.
  static void operate(const std::vector<support::Vector>& vectors, int operations) {
    std::mt19937 random(operations);
    for (int k = 0; k < operations; ++k) {
      N_Vector x = vectors[random() % vectors.size()].get();
      N_Vector y = vectors[random() % vectors.size()].get();
      N_Vector z = vectors[random() % vectors.size()].get();
      switch (k % 7) {
        case 0: N_VLinearSum(0.3, x, 0.6, y, z); break;
        case 1: N_VProd(x, y, z); break;
        case 2: N_VDiv(x, y, z); break;
        case 3: N_VInv(x, z); break;
        case 4: N_VAddConst(x, 0.25, z); break;
        case 5: N_VConst(1.5, z); break;
        default:
          N_VScale(-0.9, x, z);
          N_VAbs(z, y);
          N_VAbs(y, z);
      }
    }
  }

  const support::Stream& serial() const { return serial_; }

 private:
  support::Stream serial_{MemorySpace::host};
};

// The longer runs have more operations, and more vectors, than one kernel takes.
TEST_P(VectorFusion, GivesTheResultsOfOneOperationAtATime) {
  const support::Stream stream(GetParam());
  for (const auto& [count, operations] : {std::pair(1, 5), {3, 14}, {4, 70}, {24, 100}}) {
    SCOPED_TRACE(count);
    const std::vector<support::Vector> actual = family(stream, count);
    const std::vector<support::Vector> expected = family(serial(), count);
    operate(actual, operations);
    operate(expected, operations);
    for (int k = 0; k < count; ++k) {
      EXPECT_LE(relative_error(values_of(actual[k].get()), values_of(expected[k].get())), 1e-13);
    }
  }
}

TEST_P(VectorFusion, ReductionsSeeTheOperationsBeforeThem) {
  const support::Stream stream(GetParam());
  const std::vector<support::Vector> vectors = family(stream, 2);
  N_Vector x = vectors[0].get();
  N_Vector y = vectors[1].get();
  N_VConst(-3, x);
  EXPECT_EQ(N_VMin(x), -3);
  N_VScale(2, x, y);
  EXPECT_EQ(N_VMaxNorm(y), 6);
  N_VConst(0.5, y);
  EXPECT_DOUBLE_EQ(N_VWrmsNorm(x, y), 1.5);
}

TEST_P(VectorFusion, AnOperandMayBeDestroyedOrOverwrittenAtOnce) {
  const support::Stream stream(GetParam());
  std::vector<support::Vector> vectors = family(stream, 3);
  const std::vector<double> first = values_of(vectors[0].get());
  N_VScale(1, vectors[0].get(), vectors[1].get());
  vectors[0].reset();
  N_VScale(1, vectors[1].get(), vectors[2].get());
  support::set_values(vectors[1].get(), std::vector<double>(first.size()));
  EXPECT_EQ(values_of(vectors[2].get()), first);
}

INSTANTIATE_TEST_SUITE_P(, VectorFusion, testing::Values(MemorySpace::device), backend_name);

}  // namespace
}  // namespace tests
