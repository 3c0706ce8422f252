#include "integrator/harness/problems.hpp"

#include <algorithm>
#include <random>

namespace tests {
namespace {

struct Reaction {
  double rate_constant;
  std::vector<int> reactants, products;
};

Model mass_action(int species, const std::vector<Reaction>& reactions) {
  Model model{std::vector<Formula>(species, 0)};
  for (const Reaction& reaction : reactions) {
    Formula rate = reaction.rate_constant;
    for (const int i : reaction.reactants) rate *= y(i);
    for (const int i : reaction.reactants) model.rates[i] -= rate;
    for (const int i : reaction.products) model.rates[i] += rate;
  }
  return model;
}

double amplitude(int i) { return 1 + 0.125 * (i % 7); }

// Returns the rows of A (y - solution), where A is random and diagonally dominant. Columns that
// `avoided` accepts are left out, except on the diagonal.
template <class Avoided>
std::vector<Formula> restoring_forces(int n, int couplings, const Avoided& avoided) {
  std::mt19937 random(n);
  std::vector<Formula> forces;
  for (int i = 0; i < n; ++i) {
    Formula force = -y(i);
    double on_solution = -amplitude(i);
    for (int k = 1; k <= std::min(couplings, n - 1); ++k) {
      // Far couplings are rare, so that the factors of a large system stay sparse.
      const int reach = i % 16 == 0 ? n - 1 : std::min(n - 1, 12);
      const int j = (i + (couplings >= n - 1 ? k : 1 + static_cast<int>(random() % reach))) % n;
      const double weight = (static_cast<double>(random() % 1500) - 600.5) / 1000 / couplings;
      if (avoided(j)) continue;
      force += weight * y(j);
      on_solution += weight * amplitude(j);
    }
    forces.push_back(force - on_solution / (1 + t()));
  }
  return forces;
}

// Returns the rate at which unknown i follows the solution a / (1 + t).
Formula drift(int i) { return y(i) * y(i) * (-1 / amplitude(i)); }

}  // namespace

Problem robertson() {
  const Formula slow = 0.04 * (1 + p()) * y(0), back = 1e4 * y(1) * y(2), fast = 3e7 * y(1) * y(1);
  Problem problem{
      {{back - slow, slow - back - fast, fast}}, {1, 0, 0}, {1e-1, 1e1, 1e3, 1e5, 1e7, 1e9, 1e11}};
  problem.atol_over_rtol = 1e-6;
  problem.published = {0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050};
  return problem;
}

Problem van_der_pol() {
  Problem problem{{{y(1), 1e6 * ((1 - y(0) * y(0)) * y(1) - y(0))}}, {2, 0}, {0.5, 1, 1.5, 2}};
  problem.atol_over_rtol = 1;
  problem.published = {1.706167732170483, -0.8928097010247975};
  return problem;
}

Problem e5() {
  const Formula source = 7.89e-10 * y(0), capture = 1.1e7 * y(0) * y(2);
  const Formula second = source - 1.13e9 * y(1) * y(2), fourth = capture - 1.13e3 * y(3);
  Problem problem{{{-source - capture, second, second - fourth, fourth}},
                  {1.76e-3, 0, 0, 0},
                  {1e1, 1e3, 1e5, 1e7, 1e9, 1e11, 1e13}};
  problem.fixed_atol = 1.7e-24;
  problem.published = {0, 0.8867655517642120e-22, 0.8854814626268838e-22, 0};
  return problem;
}

Problem pollution() {
  // clang-format off
  enum { NO2, NO, O3P, O3, HO2, OH, HCHO, CO, ALD, MEO2, C2O3, CO2, PAN, CH3O, HNO3, O1D, SO2, SO4,
         NO3, N2O5, kSpecies };
  const std::vector<Reaction> reactions{
      {0.35, {NO2}, {NO, O3P}},              {26.6, {NO, O3}, {NO2}},
      {1.23e4, {HO2, NO}, {NO2, OH}},        {8.6e-4, {HCHO}, {HO2, HO2, CO}},
      {8.2e-4, {HCHO}, {CO}},                {1.5e4, {HCHO, OH}, {HO2, CO}},
      {1.3e-4, {ALD}, {MEO2, HO2, CO}},      {2.4e4, {ALD, OH}, {C2O3}},
      {1.65e4, {C2O3, NO}, {NO2, MEO2, CO2}}, {9e3, {C2O3, NO2}, {PAN}},
      {0.022, {PAN}, {C2O3, NO2}},           {1.2e4, {MEO2, NO}, {CH3O, NO2}},
      {1.88, {CH3O}, {HCHO, HO2}},           {1.63e4, {NO2, OH}, {HNO3}},
      {4.8e6, {O3P}, {O3}},                  {3.5e-4, {O3}, {O1D}},
      {0.0175, {O3}, {O3P}},                 {1e8, {O1D}, {OH, OH}},
      {4.44e11, {O1D}, {O3P}},               {1240, {SO2, OH}, {SO4, HO2}},
      {2.1, {NO3}, {NO}},                    {5.78, {NO3}, {NO2, O3P}},
      {0.0474, {NO2, O3}, {NO3}},            {1780, {NO3, NO2}, {N2O5}},
      {3.12, {N2O5}, {NO3, NO2}}};
  // clang-format on
  Problem problem{mass_action(kSpecies, reactions), Values(kSpecies), {0.1, 1, 10, 30, 60}};
  problem.start[NO] = 0.2;
  problem.start[O3] = 0.04;
  problem.start[HCHO] = 0.1;
  problem.start[CO] = 0.3;
  problem.start[ALD] = 0.01;
  problem.start[SO2] = 0.007;
  problem.atol_over_rtol = 1e-4;
  problem.published = {
      5.646255480022769e-2, 1.342484130422339e-1, 4.139734331099427e-9, 5.523140207484359e-3,
      2.018977262302196e-7, 1.464541863493966e-7, 7.784249118997964e-2, 3.245075353396018e-1,
      7.494013383880406e-3, 1.622293157301561e-8, 1.135863833257075e-8, 2.230505975721359e-3,
      2.087162882798630e-4, 1.396921016840158e-5, 8.964884856898295e-3, 4.352846369330103e-18,
      6.899219696263405e-3, 1.007803037365946e-4, 1.772146513969984e-6, 5.682943292316392e-5};
  return problem;
}

Problem transistor_amplifier() {
  constexpr double kSupply = 6, kR = 9000, kC = 1e-6;
  const auto emitter = [](int base) { return 1e-6 * (exp((y(base) - y(base + 1)) / 0.026) - 1); };
  Model model{{(y(0) - 0.1 * sin(200 * M_PI * t())) / 1000}};
  for (const int base : {1, 4}) {
    model.rates.push_back((2 * y(base) - kSupply) / kR + 0.01 * emitter(base));
    model.rates.push_back(y(base + 1) / kR - emitter(base));
    model.rates.push_back((y(base + 2) - kSupply) / kR + 0.99 * emitter(base));
  }
  model.rates.push_back(y(7) / kR);
  model.mass = sparse_matrix({{-kC, kC},
                              {kC, -kC},
                              {0, 0, -2 * kC},
                              {0, 0, 0, -3 * kC, 3 * kC},
                              {0, 0, 0, 3 * kC, -3 * kC},
                              {0, 0, 0, 0, 0, -4 * kC},
                              {0, 0, 0, 0, 0, 0, -5 * kC, 5 * kC},
                              {0, 0, 0, 0, 0, 0, 5 * kC, -5 * kC}});
  Problem problem{model, {0, 3, 3, 6, 3, 3, 6, 0}, {0.013, 0.057, 0.101, 0.155, 0.2}};
  problem.atol_over_rtol = 1;
  problem.published = {-0.5562145012262709e-2, 3.006522471903042, 2.849958788608128,
                       2.926422536206241,      2.704617865010554, 2.761837778393145,
                       4.770927631616772,      1.236995868091548};
  problem.start_slope = {51.338775,   51.338775,  -500.0 / 3,   -24.9757667,
                         -24.9757667, -250.0 / 3, -10.00564453, -10.00564453};
  return problem;
}

Model network(int n, int couplings) {
  Model model{restoring_forces(n, couplings, [](int /*column*/) { return false; })};
  for (int i = 0; i < n; ++i) model.rates[i] = model.rates[i] * p() + drift(i);
  return model;
}

Values network_solution(int n, double time) {
  Values solution(n);
  for (int i = 0; i < n; ++i) solution[i] = amplitude(i) / (1 + time);
  return solution;
}

Model rotated_network(int n, int couplings) {
  const auto algebraic = [n](int i) { return i % 4 < 2 && i - i % 4 + 1 < n; };
  const std::vector<Formula> forces = restoring_forces(n, couplings, algebraic);
  Model model;
  Values mass;
  for (int i = 0; i < n; ++i) {
    mass.push_back(algebraic(i) ? 0 : 1);
    if (!algebraic(i)) {
      // The algebraic unknowns act back on the others.
      const int j = i - i % 4;
      const Formula feedback = j == i ? 0 : 0.1 * (y(j) - amplitude(j) / (1 + t()));
      model.rates.push_back(100 * (forces[i] + feedback) + drift(i));
    } else if (i % 4 == 0) {
      model.rates.push_back(cos(p()) * forces[i] - sin(p()) * forces[i + 1]);
    } else {
      model.rates.push_back(sin(p()) * forces[i - 1] + cos(p()) * forces[i]);
    }
  }
  model.mass = diagonal_matrix(mass);
  return model;
}

}  // namespace tests
