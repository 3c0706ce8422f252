// What a model's expressions need besides CUDA's own functions. NVRTC compiles the files of this
// folder together with each model, and takes all of their functions for device code.
#pragma once

constexpr double kInfinity = __builtin_bit_cast(double, 0x7ff0000000000000LL);
constexpr double kNotANumber = __builtin_bit_cast(double, 0x7ff8000000000000LL);

// Returns how many of the `count` rising values from position `first` on are at most x.
inline double search(const double* tables, double x, double first, double count) {
  const double* points = tables + static_cast<long long>(first);
  int low = 0;
  for (int high = static_cast<int>(count); low < high;) {
    const int middle = (low + high) / 2;
    points[middle] <= x ? low = middle + 1 : high = middle;
  }
  return low;
}
