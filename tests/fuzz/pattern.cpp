// The CSR, CSC and DIA constructors accept exactly the valid patterns, and the matrix and its
// conversions multiply by them correctly.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "fuzz/fuzz.hpp"
#include "support/handles.hpp"

namespace {

using fuzz::expect;

constexpr int kMostRows = 40, kMostSlots = 2000;

// The row and the column of each slot; -1 for padding.
using Slots = std::vector<std::pair<sunindextype, sunindextype>>;

// Wholly random numbers would hardly ever make a valid pattern.
sunindextype usually(FuzzedDataProvider& input, sunindextype least, sunindextype most) {
  return input.ConsumeIntegral<std::uint8_t>() < 250 ? input.ConsumeIntegralInRange(least, most)
                                                     : input.ConsumeIntegral<sunindextype>();
}

// The arrays are exactly as long as the sizes and the last pointer claim, so that ASan sees any
// overrun.
struct CompressedArguments {
  explicit CompressedArguments(FuzzedDataProvider& input)
      : by_columns(input.ConsumeBool()),
        base(input.ConsumeIntegralInRange(0, 1)),
        blocks(input.ConsumeIntegralInRange(-1, 9)),
        lines(input.ConsumeIntegralInRange(-1, kMostRows)),
        width(input.ConsumeBool() ? lines : input.ConsumeIntegralInRange(-1, kMostRows)) {
    pointers.resize(std::max<sunindextype>(lines + 1, 0));
    sunindextype start = base;
    for (sunindextype& pointer : pointers) {
      pointer = usually(input, start, &pointer == pointers.data() ? base : start + kMostRows);
      start = std::clamp<sunindextype>(pointer, base, kMostSlots);
    }
    if (lines < 1 || width < 1) return;
    pointers.back() = std::min<sunindextype>(pointers.back(), kMostSlots);
    indices.resize(start - base);
    for (sunindextype& index : indices) index = usually(input, base, width - 1 + base);
  }

  bool valid() const {
    const auto in_range = [&](sunindextype k) { return k >= base && k < width + base; };
    return (blocks == 1 || (blocks > 1 && lines == width)) && lines >= 1 && width >= 1 &&
           pointers[0] == base && std::is_sorted(pointers.begin(), pointers.end()) &&
           std::all_of(indices.begin(), indices.end(), in_range);
  }

  SUNMatrix construct(SUNContext context) const {
    return SUNMatrix_GpuSparseCompressed(
        blocks, by_columns ? width : lines, by_columns ? lines : width,
        by_columns ? SUNGPUSPARSE_CSC : SUNGPUSPARSE_CSR, base, pointers.data(), indices.data(),
        SUNMEMTYPE_HOST, nullptr, nullptr, context);
  }

  Slots slots(SUNMatrix /*matrix*/) const {
    Slots list;
    for (sunindextype line = 0; line < lines; ++line) {
      for (sunindextype k = pointers[line]; k < pointers[line + 1]; ++k) {
        const sunindextype index = indices[k - base] - base;
        list.emplace_back(by_columns ? index : line, by_columns ? line : index);
      }
    }
    return list;
  }

  bool by_columns;
  int base;
  sunindextype blocks, lines, width;
  std::vector<sunindextype> pointers, indices;
};

struct DiagonalArguments {
  explicit DiagonalArguments(FuzzedDataProvider& input)
      : blocks(input.ConsumeIntegralInRange(-1, 9)),
        n(input.ConsumeIntegralInRange(-1, 200)),
        offsets(input.ConsumeIntegralInRange(0, 9)) {
    const sunindextype reach = std::max<sunindextype>(n, 0);
    for (sunindextype& offset : offsets) offset = usually(input, -reach, reach);
  }

  bool valid() const {
    return blocks >= 1 && n >= 1 &&
           std::set(offsets.begin(), offsets.end()).size() == offsets.size() &&
           std::all_of(offsets.begin(), offsets.end(), [&](auto k) { return k > -n && k < n; });
  }

  SUNMatrix construct(SUNContext context) const {
    return SUNMatrix_GpuSparseDIA(blocks, n, static_cast<sunindextype>(offsets.size()),
                                  offsets.data(), SUNMEMTYPE_HOST, nullptr, nullptr, context);
  }

  Slots slots(SUNMatrix matrix) const {
    Slots list;
    for (const sunindextype offset : offsets) {
      for (sunindextype i = 0; i < SUNMatrix_GpuSparse_DiagonalPitch(matrix); ++i) {
        const bool inside = i < n && i + offset >= 0 && i + offset < n;
        list.emplace_back(inside ? i : -1, inside ? i + offset : -1);
      }
    }
    return list;
  }

  sunindextype blocks, n;
  std::vector<sunindextype> offsets;
};

// Small whole numbers, whose sums are exact in any order.
std::vector<double> whole_numbers(std::size_t count, std::size_t period) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) values[k] = static_cast<double>(1 + k % period);
  return values;
}

// A x; for a square (A + I) x, which also needs the diagonal entries that the pattern leaves out.
void check_products(SUNMatrix matrix, const Slots& slots) {
  const std::size_t blocks = SUNMatrix_GpuSparse_NumBlocks(matrix);
  const std::size_t rows = SUNMatrix_GpuSparse_BlockSize(matrix);
  const std::size_t columns = SUNMatrix_GpuSparse_BlockColumns(matrix);
  const bool square = rows == columns;
  std::vector<double> values = whole_numbers(blocks * slots.size(), 101);
  const std::vector<double> x = whole_numbers(blocks * columns, 53);
  std::vector<double> expected = square ? x : std::vector<double>(rows);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const std::size_t block = k / slots.size();
    const auto [i, j] = slots[k % slots.size()];
    if (i < 0) {
      values[k] = NAN;
    } else {
      expected[block * rows + i] += values[k] * x[block * columns + j];
    }
  }
  std::copy(values.begin(), values.end(), SUNMatrix_GpuSparse_Data(matrix));
  if (square) support::check(SUNMatScaleAddI(1, matrix));

  const auto check = [&](SUNMatrix A) {
    const support::Vector in = support::make_host_vector(x, A->sunctx);
    const support::Vector out =
        support::make_host_vector(std::vector<double>(expected.size(), NAN), A->sunctx);
    support::check(SUNMatMatvec(A, in.get(), out.get()));
    expect(std::equal(expected.begin(), expected.end(), N_VGetArrayPointer(out.get())),
           "the product is that of a plain loop");
  };
  check(matrix);
  check(support::own(SUNMatrix_GpuSparse_ToCSR(matrix)).get());
  if (square) check(support::own(SUNMatrix_GpuSparse_ToDIA(matrix, HUGE_VAL)).get());
}

template <class Arguments>
void try_out(const Arguments& arguments) {
  static const support::Context kContext = support::make_context();
  const support::Matrix matrix(arguments.construct(kContext.get()));
  expect((matrix != nullptr) == arguments.valid(), "just the valid patterns are accepted");
  if (matrix) check_products(matrix.get(), arguments.slots(matrix.get()));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  input.ConsumeBool() ? try_out(DiagonalArguments(input)) : try_out(CompressedArguments(input));
  return 0;
}
