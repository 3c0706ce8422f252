#include "battery/discharge.hpp"

#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#include <algorithm>
#include <utility>

#include "battery/cell.hpp"
#include "support/ida.hpp"

namespace battery {
namespace {

using sungpu::MemorySpace;
using support::own;

// The interval between samples of the voltage is the nominal discharge time at the highest current
// that still flows, divided by this number.
constexpr int kSamples = 100;
constexpr double kFirstInterval = 1;  // s

class Cells final : public support::Dae {
 public:
  Cells(MemorySpace space, std::vector<double> currents, SUNContext context)
      : space_(space),
        currents_(std::move(currents)),
        load_(support::make_vector(space, currents_, context)) {}

  int members() const { return static_cast<int>(currents_.size()); }
  bool discharging(int member) const { return currents_[member] > 0; }
  double highest_current() const { return *std::max_element(currents_.begin(), currents_.end()); }

  void switch_off(int member) {
    currents_[member] = 0;
    support::set_values(load_.get(), currents_);
  }

  static std::vector<double> voltages(N_Vector y) {
    const std::vector<double> state = support::values_of(y);
    std::vector<double> result;
    for (std::size_t k = kVoltage; k < state.size(); k += kUnknowns) result.push_back(state[k]);
    return result;
  }

  void residual(N_Vector y, N_Vector slope, N_Vector result) override {
    evaluate(y, support::data_of(slope), 0, support::data_of(result));
  }

  void jacobian(double cj, N_Vector y, SUNMatrix result) override {
    evaluate(y, nullptr, cj, SUNMatrix_GpuSparse_Data(result));
  }

  void roots(N_Vector y, double* values) override {
    const std::vector<double> voltage = voltages(y);
    for (int m = 0; m < members(); ++m) values[m] = discharging(m) ? voltage[m] - kCutOff : 1;
  }

 private:
  // NOLINTNEXTLINE(readability-non-const-parameter): the evaluation writes the result
  void evaluate(N_Vector y, const double* slope, double cj, double* result) const {
    const Evaluation evaluation{
        members(), support::data_of(load_.get()), support::data_of(y), slope, cj, result};
    if (space_ == MemorySpace::host) {
      for (int member = 0; member < members(); ++member) evaluation(member);
    } else if constexpr (SUPPORT_HAVE_DEVICE) {
      evaluate_on_device(evaluation);
    }
  }

  MemorySpace space_;
  std::vector<double> currents_;
  support::Vector load_;
};

std::vector<double> for_each_member(int members, double anode, double cathode, double voltage) {
  std::vector<double> values;
  for (int member = 0; member < members; ++member) {
    values.insert(values.end(), kShells, anode);
    values.insert(values.end(), kShells, cathode);
    values.push_back(voltage);
  }
  return values;
}

support::Matrix make_sparse_matrix(MemorySpace space, int members, SUNContext context) {
  std::vector<sunindextype> rowptr{0};
  std::vector<sunindextype> colind;
  for (int i = 0; i < kVoltage; ++i) {
    if (i % kShells > 0) colind.push_back(i - 1);
    colind.push_back(i);
    if (i % kShells + 1 < kShells) colind.push_back(i + 1);
    rowptr.push_back(static_cast<sunindextype>(colind.size()));
  }
  colind.insert(colind.end(), {kShells - 1, kVoltage - 1, kVoltage});
  rowptr.push_back(kEntries);
  return own(SUNMatrix_GpuSparse(members, kUnknowns, rowptr.data(), colind.data(),
                                 sungpu::memory_type(space), context));
}

std::vector<Discharge> run_to_cut_offs(Cells& cells, support::Ida& ida, N_Vector y) {
  std::vector<Discharge> results(cells.members());
  std::vector<int> roots(cells.members());
  ida.restart(kFirstInterval);
  for (;;) {
    // A cell is switched off if IDA found its root, or if its voltage is not above the cut-off. The
    // second test is needed because a high current can put a cell below the cut-off from the start,
    // so that it never crosses it.
    const std::vector<double> voltages = Cells::voltages(y);
    bool switched = false;
    for (int m = 0; m < cells.members(); ++m) {
      if (!cells.discharging(m)) continue;
      results[m].voltages.emplace_back(results[m].end_time = ida.time(), voltages[m]);
      if (roots[m] == 0 && voltages[m] > kCutOff) continue;
      cells.switch_off(m);
      switched = true;
    }
    if (cells.highest_current() == 0) return results;
    if (switched) ida.restart(kFirstInterval);

    const bool arrived =
        ida.advance_to(ida.time() + 3600 * kCapacity / cells.highest_current() / kSamples);
    roots = arrived ? std::vector<int>(cells.members()) : ida.roots_found(cells.members());
  }
}

}  // namespace

std::vector<Discharge> discharge(MemorySpace space, Solver solver,
                                 const std::vector<double>& currents) {
  const support::Context context = support::make_context();
  Cells cells(space, currents, context.get());
  const auto vector = [&](double anode, double cathode, double voltage) {
    return support::make_vector(space, for_each_member(cells.members(), anode, cathode, voltage),
                                context.get());
  };
  const support::Vector y =
      vector(Electrode::get(0).charged, Electrode::get(1).charged, /*a guess*/ 4);
  const support::Vector differential = vector(1, 1, 0);

  support::Matrix matrix;
  support::LinearSolver linear_solver;
  if (solver == Solver::gpuchol) {
    matrix = make_sparse_matrix(space, cells.members(), context.get());
    linear_solver = own(SUNLinSol_GpuChol(y.get(), matrix.get(), context.get()));
  } else {
    const sunindextype length = N_VGetLength(y.get());
    matrix = own(SUNDenseMatrix(length, length, context.get()), "a dense matrix");
    linear_solver = own(SUNLinSol_Dense(y.get(), matrix.get(), context.get()), "a dense solver");
  }

  support::Ida ida(cells, y.get(), differential.get(), matrix.get(), linear_solver.get(), 1e-6,
                   1e-8);
  ida.stop_at_falling_roots(cells.members());
  return run_to_cut_offs(cells, ida, y.get());
}

}  // namespace battery
