#include "kinetics/integration/flow.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>

#include "kinetics/integration/ignition.hpp"

namespace kinetics {
namespace {

// A CPU batch stays in its core's cache; a GPU batch must fill the chip many times over.
constexpr std::size_t kHostBatch = 8;
constexpr std::size_t kDeviceBatch = 1 << 18;

constexpr int kIgnitions = 16;
constexpr double kLongestIgnition = 1e4;  // s

using Elements = std::map<std::string, double>;

std::optional<int> find_by_formula(const Mechanism& mechanism, const Elements& formula) {
  const auto found = std::find_if(mechanism.species.begin(), mechanism.species.end(),
                                  [&](const Species& s) { return s.elements == formula; });
  if (found == mechanism.species.end()) return std::nullopt;
  return static_cast<int>(found - mechanism.species.begin());
}

double atoms(const Species& species, const std::string& element) {
  const auto found = species.elements.find(element);
  return found == species.elements.end() ? 0 : found->second;
}

std::vector<double> mixture(const Mechanism& mechanism, std::vector<double> fractions,
                            double ratio) {
  double demand = 0;
  for (std::size_t k = 0; k < fractions.size(); ++k) {
    const Species& s = mechanism.species[k];
    demand += fractions[k] * (atoms(s, "c") + atoms(s, "h") / 4 - atoms(s, "o") / 2);
  }
  const std::optional<int> oxygen = find_by_formula(mechanism, {{"o", 2}});
  if (!oxygen) {
    throw std::runtime_error("cells are drawn from ignitions in air, but the phase has no O2");
  }
  if (demand <= 0) throw std::runtime_error("the fuel does not burn: it needs no oxygen");
  std::optional<int> diluent = find_by_formula(mechanism, {{"n", 2}});
  if (!diluent) diluent = find_by_formula(mechanism, {{"ar", 1}});

  const double oxidiser = demand / ratio;
  const double inert = diluent ? oxidiser * 79 / 21 : 0;
  fractions[*oxygen] += oxidiser;
  if (diluent) fractions[*diluent] += inert;
  for (double& fraction : fractions) fraction /= 1 + oxidiser + inert;
  return fractions;
}

struct Step {
  std::vector<double> from, to;
  double size;
};

// Every step up to ten ignition delays.
std::vector<Step> trajectory(const Chemistry& chemistry, const Case& start) {
  Settings settings;
  settings.absolute_tolerance = 1e-12;
  std::vector<double> state = start.state();
  Batch batch(chemistry, settings, state, {start.end_time});
  std::vector<Step> steps;
  for (double end = 1; batch.time() < end;) {
    const double before = batch.time();
    batch.step();
    steps.push_back(
        {state, support::values_of(batch.state()), (batch.time() - before) * start.end_time});
    state = steps.back().to;
    if (state.back() > start.temperature + kIgnitionRise) end = std::min(end, 10 * batch.time());
  }
  return steps;
}

// A batch takes the steps of its hardest cell. This tells those from the rest by one evaluation of
// the rates: how many tolerances a cell would move at its first speed, squared and summed. Adding
// the acceleration predicts the steps no more than 10% better, and the temperature is far worse.
std::vector<double> hardness_of(const Chemistry& on_host, const Settings& settings,
                                const std::vector<double>& states, double duration) {
  constexpr std::size_t kCellsPerTurn = 256;
  const std::size_t n = on_host.model().size.unknowns();
  std::vector<double> hardness(states.size() / n);
  const auto judge = [&](std::size_t first, std::size_t end) {
    std::vector<double> change(n);
    for (std::size_t cell = first; cell < end; ++cell) {
      const double* y = &states[cell * n];
      on_host.rates({1, y, &duration}, change.data());
      double sum = 0;
      for (std::size_t i = 0; i < n; ++i) {
        const double tolerance =
            settings.absolute_tolerance + settings.relative_tolerance * std::abs(y[i]);
        sum += std::pow(change[i] / tolerance, 2);
      }
      hardness[cell] = std::isnan(sum) ? HUGE_VAL : sum;
    }
    return Statistics{};
  };
  for_each_batch(support::Place::host, hardness.size(), kCellsPerTurn, judge);
  return hardness;
}

// The standard fixes the engine's bits, but not those of its distributions.
double uniform(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

}  // namespace

std::string default_fuel(const Mechanism& mechanism) {
  std::vector<Elements> candidates;
  for (int carbon = 20; carbon >= 7; --carbon) {
    candidates.push_back({{"c", carbon}, {"h", 2 * carbon + 2}});
  }
  candidates.push_back({{"c", 1}, {"h", 4}});
  candidates.push_back({{"h", 2}});
  for (const Elements& formula : candidates) {
    if (const auto k = find_by_formula(mechanism, formula)) {
      return mechanism.species[*k].name + ":1";
    }
  }
  throw std::runtime_error("the phase has no alkane, methane or hydrogen to burn; give --fuel");
}

FlowCells draw_cells(const Mechanism& mechanism, const Model& model, const std::string& fuel,
                     std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Case> cases;
  for (int k = 0; k < kIgnitions; ++k) {
    // A Latin hypercube: strides that are prime to 16 visit each sixteenth of a range once.
    const auto share = [&](int stride) {
      return (k * stride % kIgnitions + uniform(random)) / kIgnitions;
    };
    cases.push_back(
        {900 + 900 * share(1), kAtmosphere * std::pow(40, share(7)),
         mixture(mechanism, mechanism.mole_fractions(fuel), 0.5 * std::pow(4, share(11))),
         kLongestIgnition});
  }

  const auto chemistry = make_chemistry(model, support::Place::host);
  std::vector<std::vector<Step>> trajectories(kIgnitions);
  for_each_batch(support::Place::host, kIgnitions, 1, [&](std::size_t k, std::size_t) {
    trajectories[k] = trajectory(*chemistry, cases[k]);
    return Statistics{};
  });

  FlowCells cells;
  cells.states.reserve(count * model.size.unknowns());
  for (std::size_t cell = 0; cell < count; ++cell) {
    const std::vector<Step>& steps = trajectories[random() % kIgnitions];
    const Step& step = steps[random() % steps.size()];
    const double share = uniform(random);
    for (std::size_t i = 0; i < step.from.size(); ++i) {
      cells.states.push_back(std::max(0.0, step.from[i] + share * (step.to[i] - step.from[i])));
    }
    cells.step_sizes.push_back(step.size);
  }
  return cells;
}

Statistics advance(const Chemistry& chemistry, const Settings& settings,
                   std::vector<double>& states, double duration, const Progress& progress) {
  const std::size_t n = chemistry.model().size.unknowns();
  const std::size_t count = states.size() / n;
  const std::size_t most = batch_size(chemistry, settings, kHostBatch, kDeviceBatch);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (settings.group_cells && chemistry.place() == support::Place::host && count > most) {
    // The hardest come first, so that no thread is left alone with one at the end.
    const std::vector<double> hardness = hardness_of(chemistry, settings, states, duration);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return hardness[a] > hardness[b]; });
  }

  const auto run_batch = [&](std::size_t first, std::size_t end) {
    std::vector<double> mine((end - first) * n);
    for (std::size_t k = first; k < end; ++k) {
      std::copy_n(&states[order[k] * n], n, &mine[(k - first) * n]);
    }
    Batch batch(chemistry, settings, mine, std::vector<double>(end - first, duration));
    while (!batch.finished()) {
      const double before = batch.time();
      batch.step();
      progress(static_cast<double>(end - first) * (batch.time() - before));
    }
    mine = support::values_of(batch.state());
    for (std::size_t k = first; k < end; ++k) {
      std::copy_n(&mine[(k - first) * n], n, &states[order[k] * n]);
    }
    return batch.statistics();
  };
  return for_each_batch(chemistry.place(), count, most, run_batch);
}

}  // namespace kinetics
