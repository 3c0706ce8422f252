// The per-cell integrator's callbacks, against the chemistry of a batch, which model_test.cpp
// compares with Cantera's.
#include "chemistry/model/callbacks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "common/loaded.hpp"

namespace tests {
namespace {

using kinetics::Callbacks;

// Cells with random states, time scales and traces. A few concentrations are negative or zero, and
// a few temperatures are not moderate.
struct RandomCells {
  static constexpr int kCount = 19;

  explicit RandomCells(const kinetics::Model& model) : n(model.size.unknowns()) {
    std::mt19937 random(7);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    for (int cell = 0; cell < kCount; ++cell) {
      const double density = std::pow(10, between(-5, 0));
      for (int k = 0; k < model.size.species; ++k) {
        const double kind = cell % 3 == 0 ? between(0, 1) : 1;
        states.push_back(density * between(0, 1) * (kind < 0.3 ? -1e-6 : kind < 0.4 ? 0 : 1));
      }
      states.push_back(cell % 5 == 4 ? between(150, 200) : between(400, 2500));
      time_scales.push_back(between(0.5, 2));
      traces.push_back(between(1e-7, 1e-6));
    }
  }

  std::size_t n;
  std::vector<double> states, time_scales, traces;
};

class ChemistryCallbacks : public DeviceVectorTest {
 protected:
  using Function = std::function<int(const SUNGpuWork*)>;

  template <class T>
  static sungpu::Buffer<T> copy_of(const std::vector<T>& values) {
    return sungpu::buffer_of(sungpu::make_executor(memory(), nullptr, nullptr), values);
  }

  // Calls `function` as the integrator does, with one item for each cell in `list`. Returns each
  // item's `width` results in turn.
  static std::vector<double> call(const Function& function, const RandomCells& cells,
                                  std::vector<sunindextype> list, std::size_t width) {
    const std::size_t count = list.size();
    const std::size_t stride = (count / SUNGPU_WORK_PADDING + 3) * SUNGPU_WORK_PADDING;
    list.resize(stride, count > 0 ? list.back() : 0);
    std::vector<double> states(cells.n * stride), results(width * stride, NAN);
    for (std::size_t k = 0; k < states.size(); ++k) {
      states[k] = cells.states[list[k % stride] * cells.n + k / stride];
    }
    const auto items = copy_of(std::vector{static_cast<int>(count)});
    const auto own_list = copy_of(list);
    const auto own_states = copy_of(states);
    const auto own_results = copy_of(results);
    SUNGpuWork work{};
    work.items = items.data();
    work.cells = own_list.data();
    work.states = own_states.data();
    work.results = own_results.data();
    work.stride = work.max_items = static_cast<int>(stride);
    EXPECT_EQ(function(&work), 0) << last_error();

    own_results.download(results.data());
    EXPECT_TRUE(std::isnan(results.back())) << "a result lies past the items and their padding";
    std::vector<double> by_item(count * width);
    for (std::size_t k = 0; k < by_item.size(); ++k) {
      by_item[k] = results[k % width * stride + k / width];
    }
    return by_item;
  }

  static std::vector<sunindextype> in_order() {
    std::vector<sunindextype> list(RandomCells::kCount);
    std::iota(list.begin(), list.end(), 0);
    return list;
  }

  // Errors are measured against the largest result of a cell, leaving out a last one that is of
  // another unit.
  static void expect_alike(const std::vector<double>& actual, const std::vector<double>& expected,
                           std::size_t width) {
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t first = 0; first < actual.size(); first += width) {
      double largest = 0;
      for (std::size_t k = 0; k + 1 < width; ++k) {
        largest = std::max(largest, std::abs(expected[first + k]));
      }
      for (std::size_t k = first; k < first + width; ++k) {
        ASSERT_NEAR(actual[k], expected[k], 1e-10 * std::abs(expected[k]) + 1e-13 * largest)
            << "cell " << k / width << ", result " << k % width;
      }
    }
  }

  static void expect_results_of_a_batch(const kinetics::Model& model) {
    const RandomCells cells(model);
    const std::size_t entries = model.size.entries;
    std::vector<double> rates(cells.states.size()), jacobians(RandomCells::kCount * entries);
    const kinetics::Cells batch{RandomCells::kCount, cells.states.data(), cells.time_scales.data(),
                                nullptr, cells.traces.data()};
    const auto host = kinetics::make_chemistry(model, MemorySpace::host);
    host->rates(batch, rates.data());
    host->jacobian(batch, jacobians.data());

    const auto chemistry = kinetics::make_chemistry(model, GetParam());
    Callbacks callbacks(*chemistry);
    const auto time_scales = copy_of(cells.time_scales), traces = copy_of(cells.traces);
    callbacks.data = {time_scales.data(), traces.data()};
    expect_alike(call(bound(Callbacks::rates, callbacks), cells, in_order(), cells.n), rates,
                 cells.n);
    expect_alike(call(bound(Callbacks::jacobian, callbacks), cells, in_order(), entries), jacobians,
                 entries);

    if (on_device()) return;
    for (const int lanes : {2, 4}) {
      const auto narrow = kinetics::make_cpu_chemistry(model, lanes);
      Callbacks own(*narrow);
      own.data = callbacks.data;
      expect_alike(call(bound(Callbacks::rates, own), cells, in_order(), cells.n), rates, cells.n);
      expect_alike(call(bound(Callbacks::jacobian, own), cells, in_order(), entries), jacobians,
                   entries);
    }
  }

  static void expect_own_bits(const Function& function, const RandomCells& cells,
                              std::size_t width) {
    const std::vector<double> expected = call(function, cells, in_order(), width);
    for (const int length : {0, 1, 9, 200, on_device() ? 5001 : 301}) {
      std::vector<sunindextype> list(length);
      for (int item = 0; item < length; ++item) list[item] = (5 + 7 * item) % RandomCells::kCount;
      const std::vector<double> actual = call(function, cells, list, width);
      for (std::size_t k = 0; k < actual.size(); ++k) {
        ASSERT_EQ(actual[k], expected[list[k / width] * width + k % width])
            << length << " items, result " << k;
      }
    }
  }

  static Function bound(SUNGpuCellsFn function, Callbacks& callbacks) {
    return [function, &callbacks](const SUNGpuWork* work) { return function(work, &callbacks); };
  }
};

TEST_P(ChemistryCallbacks, EveryRateLawGivesTheResultsOfABatch) {
  for (const std::string& path :
       {carried_file("gri30.yaml"), project_file("tests/chemistry/data/rate_laws.yaml"),
        project_file("tests/chemistry/data/more_laws.yaml")}) {
    SCOPED_TRACE(path);
    expect_results_of_a_batch(kinetics::build_model(kinetics::read_mechanism(path)));
  }
}

TEST_P(ChemistryCallbacks, OrdersBelowOneUseEachCellsTrace) {
  kinetics::Mechanism mechanism = kinetics::read_mechanism(carried_file("h2o2.yaml"));
  for (kinetics::Reaction& reaction : mechanism.reactions) {
    reaction.reversible = false;
    reaction.orders.begin()->second = 0.5;
  }
  const kinetics::Model model = kinetics::build_model(mechanism);
  ASSERT_TRUE(model.has_depleting_factors);
  expect_results_of_a_batch(model);
}

TEST_P(ChemistryCallbacks, AMechanismMayExceedTheSharedMemoryOfAGpu) {
  kinetics::Mechanism mechanism = kinetics::read_mechanism(carried_file("h2o2.yaml"));
  const std::vector<kinetics::Reaction> once = mechanism.reactions;
  while (mechanism.reactions.size() < 25'000) {
    mechanism.reactions.insert(mechanism.reactions.end(), once.begin(), once.end());
  }
  const kinetics::Model model = kinetics::build_model(mechanism);
  EXPECT_EQ(kinetics::make_chemistry(model, GetParam())->spill_size() > 0, on_device());
  expect_results_of_a_batch(model);
}

// On a GPU, the lengths lead to different numbers of cells in a thread block.
TEST_P(ChemistryCallbacks, AnItemsBitsDoNotDependOnItsList) {
  for (const std::string& path :
       {carried_file("gri30.yaml"), project_file("tests/chemistry/data/more_laws.yaml")}) {
    const Loaded m(GetParam(), path);
    const RandomCells cells(m.model);
    Callbacks callbacks(*m.chemistry);
    const auto time_scales = copy_of(cells.time_scales);
    callbacks.data.time_scale = time_scales.data();
    expect_own_bits(bound(Callbacks::rates, callbacks), cells, m.n());
    expect_own_bits(bound(Callbacks::jacobian, callbacks), cells, m.model.size.entries);
  }
}

ON_BOTH_BACKENDS(ChemistryCallbacks);

}  // namespace
}  // namespace tests
