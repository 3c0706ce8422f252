#include "jacobian/difference_jacobian.hpp"

#include <algorithm>
#include <utility>

#include "core/cpu/parallel.hpp"
#include "core/ranks.hpp"
#include "jacobian/colouring.hpp"
#include "jacobian/missing_entry_search.hpp"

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
void read(VectorAccess& vectors, N_Vector vector, const char* name, const Kernel& kernel) {
  vectors.read(vectors.locate(vector, name), kernel);
}

}  // namespace

DifferenceJacobian::DifferenceJacobian(std::shared_ptr<Structure> structure, UserFunction function,
                                       N_Vector constraints)
    : structure_(std::move(structure)),
      function_(function.checked()),
      colouring_(colouring_of(*structure_)),
      increments_(structure_->executor(), structure_->shape().length()),
      changes_(structure_->executor(), structure_->shape().length()),
      suspects_(structure_->executor(), 2, structure_->shape().n),
      first_(structure_->executor(), structure_->shape().length()),
      second_(structure_->executor(), structure_->shape().length()),
      third_(structure_->executor(), structure_->shape().length()) {
  if (constraints == nullptr) return;
  constraints_ = Buffer<double>(structure_->executor(), increments_.size());
  read(first_, constraints, "constraints", [&](const double* given) {
    structure_->executor()->copy(constraints_.data(), given, constraints_.bytes());
  });
  // The copy is asynchronous, and must finish before the caller may destroy `constraints`.
  structure_->executor()->wait();
}

int DifferenceJacobian::evaluate(Matrix& j, const Point& at, const Scales& scales,
                                 const Scratch& scratch) {
  // least_increment() and largest_among_ranks() are MPI reductions. They come before anything that
  // can throw on one rank alone, because the other ranks would hang in them. The user's function
  // may be collective too, so every rank must call it equally often. All ranks therefore run
  // `rounds` evaluations, the largest number of colours on any rank.
  const double least = least_increment(at, scales);
  const auto rounds = static_cast<int>(largest_among_ranks(at.y, colours()));

  choose_increments(at, scales.weights, scales.step, least);
  // The loop below writes one stored value for each entry. If the user listed an entry twice, its
  // other values must be zero, and so must the diagonal entries that are not stored.
  j.zero();
  changes_.zero();
  for (int colour = 0; colour < rounds; ++colour) {
    const int flag =
        evaluate_moved(at, scratch, [&](double factor, const double* from, double* to) {
          return MoveColour{*colouring_, colour, factor, increments_.data(), from, to};
        });
    if (flag != 0) return flag;
    if (colour < colours()) take_quotients(colour, at.value, scratch.result, j);
  }
  return test_pattern(j, at, scratch);
}

// Throws if the function depends on an entry that the pattern lacks. A missing entry makes the
// Newton matrix wrong. The iteration may then take corrections so small that it seems to converge,
// so nothing later would notice the error.
int DifferenceJacobian::test_pattern(const Matrix& j, const Point& at, const Scratch& scratch) {
  const auto draw = static_cast<unsigned>(evaluations_);
  std::vector<int> suspects(suspects_.size());
  const TestMove all_columns{0, structure_->shape().n, TestMove::kNoRow, draw};
  if (const int flag = run_test(j, all_columns, at, scratch, suspects); flag != 0) return flag;

  MissingEntrySearch search(suspects, draw);
  while (largest_among_ranks(at.y, search.is_over() ? 0 : 1) > 0) {
    if (const int flag = run_test(j, search.next_test(), at, scratch, suspects); flag != 0)
      return flag;
    search.learn(suspects);
  }
  if (!search.found()) return 0;
  const auto [block, row, column] = *search.found();
  fail(Fault::bad_argument, "the pattern lacks entry (", row, ", ", column, "), on which ",
       function_.name(), " depends in block ", block, " at t = ", at.t,
       "; add it, or probe at a time and a state where that term is active");
}

int DifferenceJacobian::run_test(const Matrix& j, TestMove move, const Point& at,
                                 const Scratch& scratch, std::vector<int>& suspects) {
  const int flag = evaluate_moved(at, scratch, [&](double factor, const double* from, double* to) {
    return MoveForTest{structure_->pattern_view(), move, factor, increments_.data(), from, to};
  });
  if (flag != 0) return flag;
  suspects_.zero();
  const Suspects marks{suspects_.data(), suspects_.data() + structure_->shape().n};
  read(first_, at.value, function_.name(), [&](const double* before) {
    read(second_, scratch.result, "a scratch vector", [&](const double* after) {
      read(third_, at.y, "y", [&](const double* y) {
        run(CompareWithTest{j.view(), move, y, increments_.data(), before, after, changes_.data(),
                            marks});
      });
    });
  });
  suspects_.download(suspects.data());
  return 0;
}

// Returns the smallest increment, as a multiple of an unknown's tolerance. This is CVODE's rule,
// which keeps the rounding errors in a row of h J small, and is therefore proportional to the
// number of unknowns in a row. CVODE counts all unknowns, but we count those of one block, because
// a row involves no others. The result is at least kRootOfRoundoff, because the rule could
// underflow when the right-hand side is nearly zero.
double DifferenceJacobian::least_increment(const Point& at, const Scales& scales) const {
  if (function_.is_dae()) return 1;
  const double norm = N_VWrmsNorm(at.value, scales.rate_weights);
  if (norm == 0) return 1;
  return std::max(kRootOfRoundoff,
                  1000 * std::abs(scales.step) * kRoundoff * structure_->shape().n * norm);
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

// Evaluates the function at a perturbed point, into scratch.result. make_step(factor, from, to)
// must return a kernel that writes `from` plus `factor` times the perturbation to `to`. `factor` is
// 1 for y, and cj for a DAE's y'.
template <class MakeStep>
int DifferenceJacobian::evaluate_moved(const Point& at, const Scratch& scratch,
                                       const MakeStep& make_step) {
  const auto move = [&](double factor, N_Vector from, N_Vector to) {
    first_.apply(
        first_.locate(from, "y"), first_.locate(to, "a scratch vector"),
        [&](const double* input, double* output) { run(make_step(factor, input, output)); });
  };
  move(1, at.y, scratch.y);
  if (function_.is_dae()) move(at.cj, at.slope, scratch.slope);
  ++evaluations_;
  // If the function fails on one MPI rank, all ranks must stop. Otherwise they could hang in the
  // next evaluation, which may be collective.
  return agree(function_.name(), at.y,
               function_(at.t, scratch.y, scratch.slope, scratch.result, at.user_data));
}

void DifferenceJacobian::take_quotients(int colour, N_Vector base, N_Vector moved, Matrix& j) {
  read(first_, base, function_.name(), [&](const double* before) {
    read(second_, moved, "a scratch vector", [&](const double* after) {
      run(TakeQuotients{structure_->pattern_view(), *colouring_, colour, increments_.data(), before,
                        after, j.data(), changes_.data()});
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
