#include "jacobians/difference_jacobian.hpp"

#include <algorithm>
#include <utility>

#include "cpu/parallel.hpp"
#include "jacobians/colouring.hpp"
#include "runtime/ranks.hpp"

namespace sungpu {
namespace {

Tables<ColouringView> colouring_of(const Structure& structure) {
  structure.require_square("a Jacobian");
  const Pattern& pattern = structure.pattern();
  const auto build = [&](ColouringView& view, TableUpload& upload) {
    const Colouring colouring = colour_columns(pattern);
    view.colours = colouring.colours;
    upload.add(view.of_column, colouring.of_column);
    upload.add(view.start, colouring.start);
    upload.add(view.slot, colouring.slot);
  };
  return {structure.executor(), {pattern.serial}, build};
}

template <class Kernel>
void read(VectorPort& port, N_Vector vector, const char* name, const Kernel& kernel) {
  port.read(port.locate(vector, name), kernel);
}

}  // namespace

DifferenceJacobian::DifferenceJacobian(std::shared_ptr<Structure> structure, UserFunction function,
                                       N_Vector constraints)
    : structure_(std::move(structure)),
      function_(function.checked()),
      colouring_(colouring_of(*structure_)),
      increments_(structure_->executor(), structure_->shape().length()),
      first_(structure_->executor(), structure_->shape().length()),
      second_(structure_->executor(), structure_->shape().length()),
      third_(structure_->executor(), structure_->shape().length()) {
  if (constraints == nullptr) return;
  constraints_ = Buffer<double>(structure_->executor(), increments_.size());
  read(first_, constraints, "constraints", [&](const double* given) {
    structure_->executor()->copy(constraints_.data(), given, constraints_.bytes());
  });
  structure_->executor()->wait();  // the caller may now destroy its vector
}

int DifferenceJacobian::evaluate(Matrix& j, const Point& at, N_Vector weights, double step,
                                 const Scratch& scratch) {
  // Both reductions come before all that can fail on one rank alone. The function may be collective
  // too, so a rank whose pattern has fewer colours keeps the others company.
  const double least = least_increment(at, weights, step);
  const auto rounds = static_cast<int>(largest_among_ranks(at.y, colours()));

  choose_increments(at, weights, step, least);
  j.zero();  // for duplicates and the implicit diagonal: an iterative solver's matrix comes as it
             // is
  for (int colour = 0; colour < rounds; ++colour) {
    move(colour, 1, at.y, scratch.y);
    if (function_.is_dae()) move(colour, at.cj, at.slope, scratch.slope);
    ++evaluations_;
    const int flag = function_(at.t, scratch.y, scratch.slope, scratch.result, at.user_data);
    if (flag != 0) return flag;
    if (colour < colours()) take_quotients(colour, at.value, scratch.result, j);
  }
  return 0;
}

// In units of the tolerance. CVODE's rule keeps the rounding errors of a row of h J small, and so
// counts the unknowns; only those of one block can be in a row. Its result can underflow in a batch
// that is nearly at rest, hence the floor.
double DifferenceJacobian::least_increment(const Point& at, N_Vector weights, double step) const {
  if (function_.is_dae()) return 1;
  const double norm = N_VWrmsNorm(at.value, weights);
  if (norm == 0) return 1;
  return std::max(kRootOfRoundoff,
                  1000 * std::abs(step) * kRoundoff * structure_->shape().n * norm);
}

void DifferenceJacobian::choose_increments(const Point& at, N_Vector weights, double step,
                                           double least) {
  read(first_, at.y, "y", [&](const double* y) {
    read(second_, weights, "the weight vector", [&](const double* w) {
      const auto choose = [&](const double* slope) {
        run(ChooseIncrements{y, w, slope, constraints_.data(), step, least, increments_.data()});
      };
      function_.is_dae() ? read(third_, at.slope, "yp", choose) : choose(nullptr);
    });
  });
}

void DifferenceJacobian::move(int colour, double factor, N_Vector from, N_Vector to) {
  first_.apply(first_.locate(from, "y"), first_.locate(to, "a scratch vector"),
               [&](const double* input, double* output) {
                 run(MoveColour{*colouring_, colour, factor, increments_.data(), input, output});
               });
}

void DifferenceJacobian::take_quotients(int colour, N_Vector base, N_Vector moved, Matrix& j) {
  read(first_, base, function_.name(), [&](const double* before) {
    read(second_, moved, "a scratch vector", [&](const double* after) {
      run(TakeQuotients{structure_->pattern_view(), *colouring_, colour, increments_.data(), before,
                        after, j.data()});
    });
  });
}

template <class Step>
void DifferenceJacobian::run(const Step& step) const {
  const BatchShape shape = structure_->shape();
  if (structure_->executor()->on_device()) {
    if constexpr (kHaveCuda) return cuda::for_each_unknown(*structure_->executor(), shape, step);
  }
  cpu::for_each_part(shape.blocks, shape.n, shape.n,
                     [&](std::int64_t block, int i) { step(shape, block, i); });
}

}  // namespace sungpu
