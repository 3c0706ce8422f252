#include "reactors/flow_cells.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <stdexcept>

#include "reactors/cvode/job.hpp"

namespace sungpu::kinetics {
namespace {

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

// Integrates one case, and records every step. It stops at ten times the ignition delay, or at the
// case's end time if that comes first.
std::vector<Step> trajectory(const Chemistry& chemistry, const Case& start) {
  Settings settings;
  settings.absolute_tolerance = 1e-12;
  std::vector<double> state = start.state(chemistry.model().size);
  Batch batch(chemistry, settings, state, {start.end_time});
  std::vector<Step> steps;
  for (double end = 1; batch.time() < end;) {
    const double before = batch.time();
    batch.step();
    Step& step = steps.emplace_back(Step{state, {}, (batch.time() - before) * start.end_time});
    batch.fetch(state);
    step.to = state;
    if (state.back() > start.temperature + kIgnitionRise) end = std::min(end, 10 * batch.time());
  }
  return steps;
}

// Returns a random number in [0, 1). The C++ standard specifies the output of std::mt19937_64, but
// not that of std::uniform_real_distribution. Converting the bits here gives the same cells with
// every standard library.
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
    // The cases form a Latin hypercube. Each parameter's range is cut into 16 parts, and case k
    // takes a random point in part k * stride mod 16. Every stride is coprime to 16, so each part
    // is used once.
    const auto share = [&](int stride) {
      return (k * stride % kIgnitions + uniform(random)) / kIgnitions;
    };
    cases.push_back(
        {900 + 900 * share(1), kAtmosphere * std::pow(40, share(7)),
         mixture(mechanism, mechanism.mole_fractions(fuel), 0.5 * std::pow(4, share(11))),
         kLongestIgnition});
  }

  const auto chemistry = make_chemistry(model, MemorySpace::host);
  std::vector<std::vector<Step>> trajectories(kIgnitions);
  std::vector<std::string> errors(kIgnitions);
  const Schedule one_by_one{even_ends(kIgnitions, 1), most_at_once(MemorySpace::host)};
  for_each_batch(one_by_one, [&](const Share& share) {
    try {
      trajectories[share.first] = trajectory(*chemistry, cases[share.first]);
    } catch (const IntegrationError& error) {
      errors[share.first] = error.what();
    }
    return Statistics{};
  });

  FlowCells cells;
  std::copy_if(errors.begin(), errors.end(), std::back_inserter(cells.failures),
               [](const std::string& error) { return !error.empty(); });
  trajectories.erase(std::remove_if(trajectories.begin(), trajectories.end(),
                                    [](const std::vector<Step>& steps) { return steps.empty(); }),
                     trajectories.end());
  if (trajectories.empty()) {
    throw IntegrationError("all the ignitions that the cells are drawn from fail: " + errors[0]);
  }
  cells.states.reserve(count * model.size.unknowns());
  for (std::size_t cell = 0; cell < count; ++cell) {
    const std::vector<Step>& steps = trajectories[random() % trajectories.size()];
    const Step& step = steps[random() % steps.size()];
    const double share = uniform(random);
    for (std::size_t i = 0; i < step.from.size(); ++i) {
      cells.states.push_back(std::max(0.0, step.from[i] + share * (step.to[i] - step.from[i])));
    }
    cells.step_sizes.push_back(step.size);
  }
  return cells;
}

}  // namespace sungpu::kinetics
