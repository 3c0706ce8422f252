#include "heat/plate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace heat {
namespace {

using support::check;
using support::own;

// The root of a tan a = Bi below pi / 2.
double wave_number(double biot_number) {
  double low = 0;
  double high = std::acos(0.0);
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (middle * std::tan(middle) < biot_number ? low : high) = middle;
  }
  return low;
}

}  // namespace

Plates::Plates(sungpu::MemorySpace space, int extent, std::vector<double> biot_numbers,
               SUNContext context)
    : extent_(extent),
      width_(2.0 / extent),
      biot_numbers_(std::move(biot_numbers)),
      conduction_(assemble_conduction(space, context)),
      mass_(assemble_mass(space, context)),
      stored_heat_(support::make_vector(space, differential(), context)) {}

support::Matrix Plates::assemble_conduction(sungpu::MemorySpace space, SUNContext context) const {
  std::vector<std::map<sunindextype, double>> rows(unknowns());
  const auto connect = [&](int a, int b, double conductance) {
    rows[a][a] += conductance;
    rows[b][b] += conductance;
    rows[a][b] = rows[b][a] = -conductance;
  };
  const int volumes = extent_ * extent_;
  int face = volumes;
  for (int volume = 0; volume < volumes; ++volume) {
    for (const int stride : {1, extent_}) {
      const int index = volume / stride % extent_;
      if (index > 0) connect(volume, volume - stride, 1);
      if (index == 0) connect(volume, face++, 2);  // 2, as a face is half a width from the centre
      if (index == extent_ - 1) connect(volume, face++, 2);
    }
  }

  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind;
  for (const auto& row : rows) {
    for (const auto& entry : row) colind.push_back(entry.first);
    rowptr.push_back(static_cast<sunindextype>(colind.size()));
  }
  support::Matrix matrix =
      own(SUNMatrix_GpuSparse(static_cast<sunindextype>(biot_numbers_.size()), face, rowptr.data(),
                              colind.data(), sungpu::memory_type(space), context));
  std::vector<double> values;
  for (const double biot_number : biot_numbers_) {
    for (int i = 0; i < face; ++i) {
      for (const auto& [j, value] : rows[i]) {
        values.push_back(value + (j == i && i >= volumes ? biot_number * width_ : 0));
      }
    }
  }
  check(SUNMatrix_GpuSparse_SetValues(matrix.get(), values.data()));
  return matrix;
}

// The mass matrix is diagonal, and the rows of the boundary's faces are empty.
support::Matrix Plates::assemble_mass(sungpu::MemorySpace space, SUNContext context) const {
  const int volumes = extent_ * extent_;
  std::vector<sunindextype> counting(unknowns() + 1, volumes);
  std::iota(counting.begin(), counting.begin() + volumes, 0);
  support::Matrix matrix = own(SUNMatrix_GpuSparse(
      static_cast<sunindextype>(biot_numbers_.size()), static_cast<sunindextype>(unknowns()),
      counting.data(), counting.data(), sungpu::memory_type(space), context));
  const std::vector<double> areas(biot_numbers_.size() * volumes, width_ * width_);
  check(SUNMatrix_GpuSparse_SetValues(matrix.get(), areas.data()));
  return matrix;
}

template <class Value>
std::vector<double> Plates::on_volumes(const Value& value) const {
  const auto centre = [&](int index) { return -1 + width_ * (index + 0.5); };
  std::vector<double> result(biot_numbers_.size() * unknowns());
  for (std::size_t member = 0; member < biot_numbers_.size(); ++member) {
    for (int volume = 0; volume < extent_ * extent_; ++volume) {
      result[member * unknowns() + volume] =
          value(member, centre(volume % extent_), centre(volume / extent_));
    }
  }
  return result;
}

std::vector<double> Plates::differential() const {
  return on_volumes([](std::size_t, double, double) { return 1.0; });
}

std::vector<double> Plates::exact(double time) const {
  std::vector<double> wave_numbers(biot_numbers_.size());
  std::transform(biot_numbers_.begin(), biot_numbers_.end(), wave_numbers.begin(), wave_number);
  return on_volumes([&](std::size_t member, double x, double y) {
    const double a = wave_numbers[member];
    return std::cos(a * x) * std::cos(a * y) * std::exp(-2 * a * a * time);
  });
}

// The DAE is linear, so the residual and the Jacobian need only matrix and vector operations. Those
// run on the CPU and on the GPU, so this example needs no CUDA kernel.
void Plates::residual(N_Vector y, N_Vector slope, N_Vector result) {
  check(SUNMatMatvec(mass_.get(), slope, stored_heat_.get()));
  check(SUNMatMatvec(conduction_.get(), y, result));
  N_VLinearSum(1, stored_heat_.get(), 1, result, result);
}

void Plates::jacobian(double cj, N_Vector /*y*/, SUNMatrix result) {
  check(SUNMatCopy(mass_.get(), result));
  check(SUNMatScaleAdd(cj, result, conduction_.get()));
}

}  // namespace heat
