// A number with a lane for each of two cells, which one thread of a GPU evaluates together. The two
// share every load of a table, every address and every branch. Those are most of the instructions
// of a single cell.
#pragma once

#include "chemistry/model/thermo.hpp"

namespace kinetics {

struct alignas(16) Twin {
  // The conversion is implicit, so that a plain number acts as a constant.
  __host__ __device__ Twin(double x = 0) : a(x), b(x) {}
  __host__ __device__ Twin(double first, double second) : a(first), b(second) {}

  __host__ __device__ friend Twin operator+(Twin x, Twin y) { return {x.a + y.a, x.b + y.b}; }
  __host__ __device__ friend Twin operator-(Twin x, Twin y) { return {x.a - y.a, x.b - y.b}; }
  __host__ __device__ friend Twin operator*(Twin x, Twin y) { return {x.a * y.a, x.b * y.b}; }
  __host__ __device__ friend Twin operator/(Twin x, Twin y) { return {x.a / y.a, x.b / y.b}; }
  __host__ __device__ Twin operator-() const { return {-a, -b}; }
  __host__ __device__ Twin& operator+=(Twin other) { return *this = *this + other; }
  __host__ __device__ Twin& operator*=(Twin other) { return *this = *this * other; }

  __host__ __device__ friend Twin exp(Twin x) { return {std::exp(x.a), std::exp(x.b)}; }
  __host__ __device__ friend Twin log(Twin x) { return {std::log(x.a), std::log(x.b)}; }

  // choices.hpp has the contracts of these four functions.
  __host__ __device__ friend Twin if_less(Twin x, Twin y, Twin then, Twin otherwise) {
    return {x.a < y.a ? then.a : otherwise.a, x.b < y.b ? then.b : otherwise.b};
  }
  __host__ __device__ friend bool any_less(Twin x, double y) { return x.a < y || x.b < y; }
  __host__ __device__ friend bool all_less(Twin x, double y) { return x.a < y && x.b < y; }
  template <class Function, class... Rest>
  __host__ __device__ friend Twin lane_by_lane(const Function& function, Twin first, Rest... rest) {
    return {function(first.a, rest.a...), function(first.b, rest.b...)};
  }

  double a, b;
};

template <>
class Negatives<Twin> {
 public:
  __host__ __device__ void include(Twin value) {
    a_.include(value.a);
    b_.include(value.b);
  }
  __host__ __device__ Twin zero_if_two(Twin value) const {
    return {a_.zero_if_two(value.a), b_.zero_if_two(value.b)};
  }

 private:
  Negatives<double> a_, b_;
};

template <>
struct ThermoFits<Twin> {
  __host__ __device__ Thermo<Twin> of(const ModelView& model, int species) const {
    const auto lane = [&](double Twin::*own) {
      const Temperature<double> t(temperature.value.*own, temperature.inverse.*own,
                                  temperature.logarithm.*own);
      return ThermoFits<double>{t}.of(model, species);
    };
    const Thermo<double> a = lane(&Twin::a), b = lane(&Twin::b);
    Thermo<Twin> both;
    both.cp = {a.cp, b.cp};
    both.cp_slope = {a.cp_slope, b.cp_slope};
    both.h = {a.h, b.h};
    both.potential = {a.potential, b.potential};
    return both;
  }

  Temperature<Twin> temperature;
};

}  // namespace kinetics
