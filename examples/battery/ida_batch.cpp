#include "battery/ida_batch.hpp"

#include <algorithm>
#include <utility>

#include "battery/ida_evaluation.hpp"
#include "battery/model.hpp"
#include "support/ida.hpp"

namespace battery {
namespace {

using sungpu::MemorySpace;

// The interval between samples of the voltage is the nominal discharge time at the highest current
// that still flows, divided by this number.
constexpr int kSamples = 100;
constexpr double kFirstInterval = 1;  // s

class Cells final : public support::Dae {
 public:
  Cells(MemorySpace space, const Model& model, std::vector<double> currents, SUNContext context)
      : space_(space),
        model_(model),
        currents_(std::move(currents)),
        load_(support::make_vector(space, currents_, context)) {}

  int members() const { return static_cast<int>(currents_.size()); }
  bool discharging(int member) const { return currents_[member] > 0; }
  double highest_current() const { return *std::max_element(currents_.begin(), currents_.end()); }

  void switch_off(int member) {
    currents_[member] = 0;
    support::set_values(load_.get(), currents_);
  }

  double cut_off() const { return model_.terminal.cut_off; }

  std::vector<double> voltages(N_Vector y) const {
    const std::vector<double> state = support::values_of(y);
    std::vector<double> result;
    for (std::size_t k = model_.terminal.unknown; k < state.size(); k += model_.unknowns()) {
      result.push_back(state[k]);
    }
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
    for (int m = 0; m < members(); ++m) values[m] = discharging(m) ? voltage[m] - cut_off() : 1;
  }

 private:
  // NOLINTNEXTLINE(readability-non-const-parameter): the evaluation writes the result
  void evaluate(N_Vector y, const double* slope, double cj, double* result) const {
    const IdaEvaluation evaluation{members(),
                                   static_cast<int>(model_.colind.size()),
                                   support::data_of(load_.get()),
                                   support::data_of(y),
                                   slope,
                                   cj,
                                   result};
    if (space_ == MemorySpace::host) {
      for (int member = 0; member < members(); ++member) evaluation(member);
    } else if constexpr (SUPPORT_HAVE_DEVICE) {
      evaluate_on_device(evaluation);
    }
  }

  MemorySpace space_;
  const Model& model_;
  std::vector<double> currents_;
  support::Vector load_;
};

std::vector<Curve> run_to_cut_offs(Cells& cells, support::Ida& ida, N_Vector y) {
  std::vector<Curve> curves(cells.members());
  std::vector<int> roots(cells.members());
  ida.restart(kFirstInterval);
  for (;;) {
    // A cell is switched off if IDA found its root, or if its voltage is not above the cut-off. The
    // second test is needed because a high current can put a cell below the cut-off from the start,
    // so that it never crosses it.
    const std::vector<double> voltages = cells.voltages(y);
    bool switched = false;
    for (int m = 0; m < cells.members(); ++m) {
      if (!cells.discharging(m)) continue;
      curves[m].emplace_back(ida.time(), voltages[m]);
      if (roots[m] == 0 && voltages[m] > cells.cut_off()) continue;
      cells.switch_off(m);
      switched = true;
    }
    if (cells.highest_current() == 0) return curves;
    if (switched) ida.restart(kFirstInterval);

    const bool arrived =
        ida.advance_to(ida.time() + 3600 * kCapacity / cells.highest_current() / kSamples);
    roots = arrived ? std::vector<int>(cells.members()) : ida.roots_found(cells.members());
  }
}

}  // namespace

std::vector<Curve> discharge_in_one_ida(MemorySpace space, const std::vector<double>& currents) {
  const Model model{SingleParticle()};
  const support::Context context = support::make_context();
  Cells cells(space, model, currents, context.get());
  const auto for_each_member = [&](const std::vector<double>& block) {
    std::vector<double> values;
    for (int m = 0; m < cells.members(); ++m)
      values.insert(values.end(), block.begin(), block.end());
    return support::make_vector(space, values, context.get());
  };
  const support::Vector y = for_each_member(model.guess(0));
  const support::Vector differential = for_each_member(model.mass);
  const support::Matrix matrix = support::own(
      SUNMatrix_GpuSparse(cells.members(), model.unknowns(), model.rowptr.data(),
                          model.colind.data(), sungpu::memory_type(space), context.get()));
  const support::LinearSolver solver =
      support::own(SUNLinSol_GpuChol(y.get(), matrix.get(), context.get()));

  const Tolerances tolerances;
  support::Ida ida(cells, y.get(), differential.get(), matrix.get(), solver.get(),
                   tolerances.relative, tolerances.absolute);
  ida.stop_at_falling_roots(cells.members());
  return run_to_cut_offs(cells, ida, y.get());
}

}  // namespace battery
