// The number type on which one thread of a GPU evaluates one cell, or two at once. Two cells share
// every load of a table, every address and every branch, which are most of one cell's instructions.
#pragma once

#include "chemistry/model/cuda/branchless.cuh"
#include "chemistry/model/thermo.hpp"

namespace sungpu::kinetics {

template <int Lanes>
struct alignas(Lanes * sizeof(double)) ThreadNumber {
  using Self = ThreadNumber;
  static constexpr int kLanes = Lanes;

  // The conversion is implicit, so that a plain number acts as a constant.
  __host__ __device__ ThreadNumber(double x = 0) {
    for (double& own : lane) own = x;
  }

  // Returns the number whose lanes are value(0), value(1) and so on.
  template <class Value>
  __host__ __device__ static Self generate(const Value& value) {
    Self result;
    for (int k = 0; k < Lanes; ++k) result.lane[k] = value(k);
    return result;
  }

  // choices.hpp has the contracts of these four functions.
  template <class Function, class... Rest>
  __host__ __device__ friend Self lane_by_lane(const Function& function, Self first, Rest... rest) {
    return generate([&](int k) { return function(first.lane[k], rest.lane[k]...); });
  }
  __host__ __device__ friend Self if_less(Self x, Self y, Self then, Self otherwise) {
    return generate(
        [&](int k) { return x.lane[k] < y.lane[k] ? then.lane[k] : otherwise.lane[k]; });
  }
  __host__ __device__ friend bool any_less(Self x, double y) {
    return x.lane[0] < y || x.lane[Lanes - 1] < y;
  }
  __host__ __device__ friend bool all_less(Self x, double y) {
    return x.lane[0] < y && x.lane[Lanes - 1] < y;
  }

  __host__ __device__ friend Self operator+(Self x, Self y) {
    return generate([&](int k) { return x.lane[k] + y.lane[k]; });
  }
  __host__ __device__ friend Self operator-(Self x, Self y) {
    return generate([&](int k) { return x.lane[k] - y.lane[k]; });
  }
  __host__ __device__ friend Self operator*(Self x, Self y) {
    return generate([&](int k) { return x.lane[k] * y.lane[k]; });
  }
  __host__ __device__ Self operator-() const {
    return generate([&](int k) { return -lane[k]; });
  }
  __host__ __device__ Self& operator+=(Self other) { return *this = *this + other; }
  __host__ __device__ Self& operator*=(Self other) { return *this = *this * other; }

  // The equations are also compiled for the host, although they never run there on this type.
#ifdef __CUDA_ARCH__
  __device__ friend Self operator/(Self x, Self y) {
    return generate([&](int k) { return x.lane[k] * branchless::reciprocal(y.lane[k]); });
  }
  __device__ friend Self exp(Self x) {
    return generate([&](int k) { return branchless::exp(x.lane[k]); });
  }
  __device__ friend Self log(Self x) {
    return generate([&](int k) { return branchless::log(x.lane[k]); });
  }
#else
  __host__ __device__ friend Self operator/(Self x, Self y) {
    return generate([&](int k) { return x.lane[k] / y.lane[k]; });
  }
  __host__ __device__ friend Self exp(Self x) {
    return generate([&](int k) { return std::exp(x.lane[k]); });
  }
  __host__ __device__ friend Self log(Self x) {
    return generate([&](int k) { return std::log(x.lane[k]); });
  }
#endif

  static_assert(Lanes <= 2);
  double lane[Lanes];
};

template <int Lanes>
class Negatives<ThreadNumber<Lanes>> {
 public:
  using Real = ThreadNumber<Lanes>;

  __host__ __device__ void include(Real value) {
    for (int k = 0; k < Lanes; ++k) own_[k].include(value.lane[k]);
  }
  __host__ __device__ Real zero_if_two(Real value) const {
    return Real::generate([&](int k) { return own_[k].zero_if_two(value.lane[k]); });
  }

 private:
  Negatives<double> own_[Lanes];
};

template <int Lanes>
struct ThermoFits<ThreadNumber<Lanes>> {
  using Real = ThreadNumber<Lanes>;

  __host__ __device__ Thermo<Real> of(const ModelView& model, int species) const {
    Thermo<Real> all;
    for (int k = 0; k < Lanes; ++k) {
      const Temperature<double> own(temperature.value.lane[k], temperature.inverse.lane[k],
                                    temperature.logarithm.lane[k]);
      const Thermo<double> thermo(thermo_fit(model, species, own.value), own);
      all.cp.lane[k] = thermo.cp;
      all.cp_slope.lane[k] = thermo.cp_slope;
      all.h.lane[k] = thermo.h;
      all.potential.lane[k] = thermo.potential;
    }
    return all;
  }

  Temperature<Real> temperature;
};

}  // namespace sungpu::kinetics
