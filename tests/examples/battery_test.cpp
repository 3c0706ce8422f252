#include "battery/ida_cell.hpp"
#include "battery/methods.hpp"
#include "battery/sweep.hpp"
#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

using battery::kCapacity;
using battery::Model;
using battery::Sweep;
using Dfn = battery::DoyleFullerNewman;

struct Grid {
  int volumes, shells;
};
constexpr Grid kCoarse{5, 5}, kFine{8, 10};

Model model_on(Grid grid) { return Model(Dfn(grid.volumes, grid.shells)); }

std::vector<double> currents_at(std::vector<double> c_rates) {
  for (double& rate : c_rates) rate *= kCapacity;
  return c_rates;
}

// Returns the Jacobian at y as a dense matrix, row after row.
std::vector<double> dense_jacobian(const Model& model, double current,
                                   const std::vector<double>& y) {
  std::vector<double> entries(model.colind.size());
  model.jacobian(current, y.data(), entries.data());
  std::vector<double> dense(y.size() * y.size());
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (sunindextype k = model.rowptr[row]; k < model.rowptr[row + 1]; ++k) {
      dense[row * y.size() + model.colind[k]] = entries[k];
    }
  }
  return dense;
}

// Every position is compared, so an entry that the pattern lacks is found too.
void expect_jacobian_to_match_differences(const Model& model, double current,
                                          std::vector<double> y) {
  constexpr double kStep = 1e-6;
  const std::size_t n = y.size();
  const std::vector<double> jacobian = dense_jacobian(model, current, y);
  std::vector<double> above(n);
  std::vector<double> below(n);
  for (std::size_t column = 0; column < n; ++column) {
    const double centre = y[column];
    y[column] = centre + kStep;
    model.rates(current, y.data(), above.data());
    y[column] = centre - kStep;
    model.rates(current, y.data(), below.data());
    y[column] = centre;
    for (std::size_t row = 0; row < n; ++row) {
      const double entry = jacobian[row * n + column];
      const double rounding = 1e-9 * (std::abs(jacobian[row * n + row]) + std::abs(above[row]));
      ASSERT_NEAR(entry, (above[row] - below[row]) / (2 * kStep), 1e-5 * std::abs(entry) + rounding)
          << "row " << row << ", column " << column;
    }
  }
}

// The lithium of a cell in Ah, summed from the published parameters and the documented layout.
struct Inventory {
  double anode = 0, cathode = 0, electrolyte = 0;
};

Inventory inventory_of(Grid grid, const double* y) {
  namespace cell = battery::lg_m50;
  const auto ampere_hours = [&](const cell::Layer& layer, double concentration) {
    return concentration * cell::kArea * layer.thickness / grid.volumes * battery::kFaraday / 3600;
  };
  Inventory lithium;
  const auto add_pores = [&](const cell::Layer& layer) {
    lithium.electrolyte += ampere_hours(layer, 1000 * layer.porosity * y[Dfn::kSalt]);
  };
  const auto add_electrode = [&](const cell::Electrode& e, double& sum) {
    for (int volume = 0; volume < grid.volumes; ++volume, y += Dfn::kParticle + grid.shells) {
      add_pores(e.layer);
      for (int shell = 0; shell < grid.shells; ++shell) {
        const double share =
            (std::pow(shell + 1, 3) - std::pow(shell, 3)) / std::pow(grid.shells, 3);
        sum += share * y[Dfn::kParticle + shell] *
               ampere_hours(e.layer, (1 - e.layer.porosity) * e.sites);
      }
    }
  };
  add_electrode(cell::kAnode, lithium.anode);
  for (int volume = 0; volume < grid.volumes; ++volume, y += 2) add_pores(cell::kSeparator);
  add_electrode(cell::kCathode, lithium.cathode);
  return lithium;
}

using BatterySweep = DeviceVectorTest;

TEST_P(BatterySweep, EndsWhereIdaDoesWithEachMethodOnEachGrid) {
  const std::vector<double> currents = currents_at({0.05, 0.7, 2});
  for (const Model& model :
       {model_on(kCoarse), model_on(kFine), Model(battery::SingleParticle())}) {
    battery::IdaCell ida(model, {1e-7, 1e-9});
    std::vector<double> expected(currents.size());
    for (std::size_t k = 0; k < currents.size(); ++k) expected[k] = ida.discharge(currents[k]).time;

    for (const auto& [name, method] : battery::kMethods) {
      SCOPED_TRACE(fmt::format("{} on {} unknowns", name, model.unknowns()));
      Sweep sweep(GetParam(), model, currents, method, {1e-5, 1e-7});
      const std::vector<double> end_times = sweep.run().end_times;
      for (std::size_t k = 0; k < currents.size(); ++k) {
        EXPECT_NEAR(end_times[k] / expected[k], 1, 5e-5);
      }
      SUNGpuStatistics statistics{};
      ASSERT_EQ(SUNGpuIntegrator_GetStatistics(sweep.integrator(), &statistics), 0);
      EXPECT_EQ(statistics.repairs, 0);
    }
  }
}

// The times are those of PyBaMM 26.12's DFN model with its parameter set Chen2020, at rtol 1e-9. It
// had eight volumes in each layer, and its own discretisation of the particles with ten points.
TEST_P(BatterySweep, EndsWherePybammDoes) {
  const Model model = model_on(kFine);
  const std::vector<double> end_times =
      Sweep(GetParam(), model, currents_at({0.05, 1, 2})).run().end_times;
  EXPECT_NEAR(end_times[0], 73293.1, 1);
  EXPECT_NEAR(end_times[1], 3555.4, 1);
  EXPECT_NEAR(end_times[2], 1701.5, 1);
}

// The states at a cut-off have steep gradients, so every term of the Jacobian counts there.
TEST_P(BatterySweep, JacobianMatchesDifferencesAtTheStartAndAtTheCutOff) {
  const double current = 2 * kCapacity;
  for (const Model& model :
       {model_on(kCoarse), model_on(kFine), Model(battery::SingleParticle())}) {
    SCOPED_TRACE(model.unknowns());
    expect_jacobian_to_match_differences(model, current, model.guess(current));
    expect_jacobian_to_match_differences(model, current,
                                         Sweep(GetParam(), model, {current}).run().states);
  }
  const Model smallest = model_on({1, 2});
  expect_jacobian_to_match_differences(smallest, current, smallest.guess(current));
}

// The balances are linear invariants that rest on the algebraic equations, and every Newton
// iteration must keep them.
TEST_P(BatterySweep, MovesTheChargeThatFlowsAndKeepsTheSalt) {
  const std::vector<double> currents = currents_at({0.05, 0.1, 0.2, 0.5, 1, 1.5, 2});
  for (const Grid grid : {kCoarse, kFine}) {
    const Model model = model_on(grid);
    const Inventory before = inventory_of(grid, model.guess(0).data());
    const Sweep::Results results = Sweep(GetParam(), model, currents).run();
    for (std::size_t k = 0; k < currents.size(); ++k) {
      const Inventory after = inventory_of(grid, &results.states[k * model.unknowns()]);
      const double charge = currents[k] * results.end_times[k] / 3600;
      EXPECT_GT(charge, 4.5);
      EXPECT_NEAR(before.anode - after.anode, charge, 1e-10);
      EXPECT_NEAR(after.cathode - before.cathode, charge, 1e-10);
      EXPECT_NEAR(after.electrolyte, before.electrolyte, 1e-10);
    }
  }
}

TEST_P(BatterySweep, ACellsBitsDoNotDependOnItsNeighbours) {
  const Model model = model_on(kCoarse);
  const std::vector<double> currents = currents_at({0.1, 3, 0.5, 1, 50, 2, 0.2, 4, 0.05, 1.5, 0.3});
  const Sweep::Results together = Sweep(GetParam(), model, currents).run();
  for (const std::ptrdiff_t k : {1, 6, 10}) {
    const Sweep::Results alone = Sweep(GetParam(), model, {currents[k]}).run();
    EXPECT_EQ(alone.end_times[0], together.end_times[k]);
    EXPECT_TRUE(std::equal(alone.states.begin(), alone.states.end(),
                           together.states.begin() + k * model.unknowns()));
  }
}

ON_BOTH_BACKENDS(BatterySweep);

using BatteryProgram = ProgramTest;

TEST_P(BatteryProgram, EachCellStopsAtItsOwnCutOff) {
  for (const std::string integrator : {"", "--batch-size 9"}) {
    SCOPED_TRACE(integrator);
    const Run result =
        run_here("battery", integrator + " --members 9 --fastest 40 --out out.csv --plot plot.svg");
    ASSERT_EQ(result.code, 0) << result.err;
    EXPECT_LT(result.figure("error"), 1e-4);

    // A slow discharge yields almost all of the anode's 5.22 Ah. The fastest is cut off at once.
    const support::CsvTable table(scratch.path("out.csv"));
    ASSERT_EQ(table.rows(), 9);
    EXPECT_NEAR(table.number(0, "charge_Ah"), 5.1, 0.12);
    for (std::size_t row = 1; row < table.rows(); ++row) {
      EXPECT_LE(table.number(row, "charge_Ah"), table.number(row - 1, "charge_Ah"));
    }
    EXPECT_GT(table.number(5, "charge_Ah"), 1);
    EXPECT_EQ(table.number(8, "end_time_s"), 0);
    EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("0.2 C"));
  }
}

// Above about 2.5 C the electrolyte runs dry in the cathode, and particles fill to the brim.
TEST_P(BatteryProgram, PorousCellsRunAtEveryRateThatTheOptionsAllow) {
  const Run result =
      run_here("battery", "--model dfn --members 16 --slowest 0.001 --fastest 50 --plot plot.svg");
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("16 cells of 90 unknowns"));
  EXPECT_LT(result.figure("error"), 1e-4);
  EXPECT_THAT(sungpu::read_file(scratch.path("plot.svg")), HasSubstr("50 C"));
}

TEST_P(BatteryProgram, NamesTheFaultInItsOptions) {
  expect_one_line(run_here("battery", "--slowest nan"), "--slowest");
  expect_one_line(run_here("battery", "--model dfn --shells 1"), "--shells");
  expect_one_line(run_here("battery", "--volumes 8"), "need --model dfn");
  expect_one_line(run_here("battery", "--model dfn --batch-size 4"), "need --model spm");
  expect_one_line(run_here("battery", "--integrator bdf --batch-size 4"), "--integrator ida");
}

ON_BOTH_BACKENDS(BatteryProgram);

}  // namespace
}  // namespace tests
