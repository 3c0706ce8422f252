// The CSR and CSC constructors accept exactly the valid patterns, and multiply by them correctly.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <vector>

#include "fuzz/fuzz.hpp"
#include "support/handles.hpp"

namespace {

using fuzz::expect;

constexpr int kMostRows = 40, kMostSlots = 2000;

// The arrays are exactly as long as n and the last pointer claim, so that ASan sees any overrun.
struct Arguments {
  explicit Arguments(FuzzedDataProvider& input)
      : by_columns(input.ConsumeBool()),
        blocks(input.ConsumeIntegralInRange(-1, 9)),
        n(input.ConsumeIntegralInRange(-1, kMostRows)) {
    // Wholly random numbers would hardly ever make a valid pattern.
    const auto usually = [&](sunindextype least, sunindextype most) {
      return input.ConsumeIntegral<std::uint8_t>() < 250 ? input.ConsumeIntegralInRange(least, most)
                                                         : input.ConsumeIntegral<sunindextype>();
    };
    pointers.resize(std::max<sunindextype>(n + 1, 0));
    sunindextype start = 0;
    for (sunindextype& pointer : pointers) {
      pointer = usually(start, &pointer == pointers.data() ? 0 : start + kMostRows);
      start = std::clamp<sunindextype>(pointer, 0, kMostSlots);
    }
    if (n < 1) return;
    pointers.back() = std::min<sunindextype>(pointers.back(), kMostSlots);
    indices.resize(start);
    for (sunindextype& index : indices) index = usually(0, n - 1);
  }

  bool valid() const {
    return blocks >= 1 && n >= 1 && pointers[0] == 0 &&
           std::is_sorted(pointers.begin(), pointers.end()) &&
           std::all_of(indices.begin(), indices.end(), [&](auto k) { return k >= 0 && k < n; });
  }

  SUNMatrix construct(SUNContext context) const {
    return by_columns ? SUNMatrix_GpuSparseCSC(blocks, n, pointers.data(), indices.data(),
                                               SUNMEMTYPE_HOST, nullptr, nullptr, context)
                      : SUNMatrix_GpuSparse(blocks, n, pointers.data(), indices.data(),
                                            SUNMEMTYPE_HOST, context);
  }

  bool by_columns;
  sunindextype blocks, n;
  std::vector<sunindextype> pointers, indices;
};

// Small whole numbers, whose sums are exact in any order.
std::vector<double> whole_numbers(std::size_t count, std::size_t period) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) values[k] = static_cast<double>(1 + k % period);
  return values;
}

// (2 A + I) x, which also needs the diagonal entries that the pattern leaves out.
void check_product(const Arguments& a, SUNMatrix matrix, SUNContext context) {
  const std::vector<double> values = whole_numbers(a.blocks * a.indices.size(), 101);
  const std::vector<double> x = whole_numbers(std::size_t{1} * a.blocks * a.n, 53);
  std::vector<double> expected = x;
  auto value = values.begin();
  for (sunindextype first = 0; first < a.blocks * a.n; first += a.n) {
    for (sunindextype line = 0; line < a.n; ++line) {
      for (sunindextype k = a.pointers[line]; k < a.pointers[line + 1]; ++k) {
        const sunindextype row = a.by_columns ? a.indices[k] : line;
        const sunindextype column = a.by_columns ? line : a.indices[k];
        expected[first + row] += 2 * *value++ * x[first + column];
      }
    }
  }

  const support::Vector in = support::make_host_vector(x, context);
  const support::Vector out = support::make_host_vector(x, context);
  std::copy(values.begin(), values.end(), SUNMatrix_GpuSparse_Data(matrix));
  support::check(SUNMatScaleAddI(2, matrix));
  support::check(SUNMatMatvec(matrix, in.get(), out.get()));
  expect(std::equal(expected.begin(), expected.end(), N_VGetArrayPointer(out.get())),
         "the product is that of a plain loop");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const support::Context kContext = support::make_context();
  FuzzedDataProvider input(data, size);
  const Arguments arguments(input);
  const support::Matrix matrix(arguments.construct(kContext.get()));
  expect((matrix != nullptr) == arguments.valid(), "just the valid patterns are accepted");
  if (matrix) check_product(arguments, matrix.get(), kContext.get());
  return 0;
}
