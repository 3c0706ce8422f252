// The ILU(0) and IC(0) preconditioners. Their two triangular factors have the matrix's own pattern,
// and applying the preconditioner is one triangular solve with each factor.
#include "iterative/preconditioner.hpp"
#include "iterative/triangular/triangle.hpp"

namespace sungpu::krylov {
namespace {

using triangular::Part;
using triangular::Triangle;

constexpr Part kUnitLower{false, false, true};
constexpr Part kUpper{true, false, false};
constexpr Part kLower{false, false, false};
constexpr Part kLowerTransposed{false, true, false};

class IncompleteFactors final : public Preconditioner {
 public:
  IncompleteFactors(const std::shared_ptr<Structure>& structure, bool cholesky)
      : structure_(structure),
        cholesky_(cholesky),
        live_(structure, {true, !cholesky}),
        factors_(structure->executor(), structure->shape().blocks, structure->pattern().entries()),
        flags_(structure->executor(), structure->shape().length() + 1),
        flaws_(structure->executor()),
        vectors_(structure->executor(), structure->shape().length()) {
    analyse();
  }

  // A breakdown, such as a zero pivot, spoils only its own row and later rows. The first zero pivot
  // or non-finite value in the factors therefore shows the row in which the breakdown began.
  std::string setup(const MatrixView& a) override {
    const std::shared_ptr<Executor>& executor = structure_->executor();
    const triangular::Backend& backend = triangular::backend_for(*executor);
    live_.follow(a, [&] { analyse(); });
    backend.gather_values(executor, {a}, nullptr, static_cast<int>(factors_.size()),
                          factors_.data());
    backend.factor(executor, forward_->schedule(), {live_.entries(), factors_.data(), cholesky_},
                   flags_);

    triangular::Flaw* first_flaw = flaws_.cleared();
    forward_->load({a, factors_.data()}, first_flaw);
    backward_->load({a, factors_.data()}, first_flaw);
    if (const triangular::Flaw flaw = flaws_.await(); flaw.found()) return describe(flaw);
    forward_->refresh();
    backward_->refresh();
    return {};
  }

  void apply(N_Vector z, N_Vector r) override {
    const VectorData input = vectors_.locate(r, "r");
    vectors_.apply(input, vectors_.locate(z, "z"), [&](const double* from, double* to) {
      forward_->solve(from, to);
      backward_->solve(to, to);
    });
  }

  std::size_t bytes() const override {
    return forward_->bytes() + backward_->bytes() + live_.bytes() + factors_.bytes() +
           flags_.bytes() + flaws_.bytes() + vectors_.bytes();
  }

 private:
  void analyse() {
    forward_ =
        std::make_unique<Triangle>(structure_, live_.entries(), cholesky_ ? kLower : kUnitLower);
    backward_ = std::make_unique<Triangle>(structure_, live_.entries(),
                                           cholesky_ ? kLowerTransposed : kUpper);
  }

  std::string describe(triangular::Flaw flaw) const {
    const std::string where = std::string(cholesky_ ? "IC(0)" : "ILU(0)") + " breaks down in " +
                              name_row_of(flaw, *structure_);
    if (!flaw.is_zero_pivot()) return where + ", which has a value that is not finite";
    return where + (cholesky_ ? ", whose pivot is not positive" : ", whose pivot is zero");
  }

  std::shared_ptr<Structure> structure_;
  bool cholesky_;
  triangular::LiveEntries live_;
  std::unique_ptr<Triangle> forward_, backward_;
  Buffer<double> factors_;  // indexed by block * pattern.entries() + entry
  Buffer<int> flags_;
  triangular::FlawReport flaws_;
  VectorAccess vectors_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_incomplete_factors(const std::shared_ptr<Structure>& structure,
                                                        bool cholesky) {
  return std::make_unique<IncompleteFactors>(structure, cholesky);
}

}  // namespace sungpu::krylov
