#include "battery/model.hpp"

#include <numeric>

namespace battery {

Model::Model(const Equations& chosen) : equations(chosen), terminal() {
  const auto describe = [&](const auto& model) {
    const std::vector<double> y = model.guess(0);
    const int n = model.first_unknown(model.parts());
    terminal = model.terminal();
    for (int i = 0; i < n; ++i) mass.push_back(model.algebraic(i) ? 0 : 1);

    const auto state = [&](int i) { return y[i]; };
    rowptr.assign(n + 1, 0);
    model.jacobian({0, model.parts()}, 0.0, state, [&](int row, int column, double /*value*/) {
      ++rowptr[row + 1];
      colind.push_back(column);
    });
    std::partial_sum(rowptr.begin(), rowptr.end(), rowptr.begin());
  };
  std::visit(describe, equations);
}

std::vector<double> Model::guess(double current) const {
  return std::visit([&](const auto& model) { return model.guess(current); }, equations);
}

// Flattening lets the compiler drop the derivatives that the models compute beside their values.
[[gnu::flatten]] void Model::rates(double current, const double* y, double* f) const {
  const auto state = [=](int i) { return y[i]; };
  const auto put = [=](int i, double rate) { f[i] = rate; };
  std::visit([&](auto model) { model.rates({0, model.parts()}, current, state, put); }, equations);
}

[[gnu::flatten]] void Model::jacobian(double current, const double* y, double* entries) const {
  const auto state = [=](int i) { return y[i]; };
  const auto put = [&](int /*row*/, int /*column*/, double value) { *entries++ = value; };
  std::visit(
      [&](auto model) {
        model.jacobian({0, model.parts()}, current, state, put);
      },
      equations);
}

}  // namespace battery
