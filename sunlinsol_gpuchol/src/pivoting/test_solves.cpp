#include "pivoting/test_solves.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace sungpu::pivoting {

TestSolves::TestSolves(std::shared_ptr<const Structure> structure)
    : structure_(std::move(structure)),
      row_sizes_(structure_->executor(), structure_->shape().length()),
      solutions_(structure_->executor(), kTrialsAtOnce, structure_->shape().length()),
      seeds_(structure_->executor(), structure_->shape().blocks),
      misfits_(structure_->executor(), structure_->shape().blocks, kTrialsAtOnce) {}

void TestSolves::decide(const MatrixView& a, Factors& factors, Rules rules, Buffer<int>& statuses,
                        std::vector<int>& on_host) {
  assert(on_host.size() == statuses.size());
  const cpu::NoTraps no_traps;
  TrialData data{
      a, statuses.data(), 0, row_sizes_.data(), solutions_.data(), seeds_.data(), misfits_.data()};
  seeds_.zero();
  for_each_row(*structure_->executor(), structure_->shape(),
               SizeUnknowns{data, columns(rules.cholesky)});
  for_each_row(*structure_->executor(), structure_->shape(), SizeRows{data});

  std::vector<Evidence> evidence(on_host.size());
  while (std::count(on_host.begin(), on_host.end(), block_status::kUnproven) > 0) {
    const std::vector<float> misfits = run_trials(data, factors);
    data.first_trial += kTrialsAtOnce;
    for (std::size_t block = 0; block < on_host.size(); ++block) {
      if (on_host[block] != block_status::kUnproven) continue;
      for (int k = 0; k < kTrialsAtOnce; ++k) {
        evidence[block].add(misfits[block * kTrialsAtOnce + k]);
      }
      if (evidence[block].proves_regular()) {
        on_host[block] = block_status::kFactored;
      } else if (evidence[block].is_hopeless() || data.first_trial >= rules.most_trials) {
        on_host[block] = rules.failure;
      }
    }
    statuses.upload(on_host.data());
  }
}

Columns TestSolves::columns(bool cholesky) {
  if (cholesky) return {};
  if (columns_->start == nullptr) columns_ = columns_of(*structure_);
  return *columns_;
}

std::vector<float> TestSolves::run_trials(const TrialData& data, Factors& factors) {
  const BatchShape shape = structure_->shape();
  RightHandSides sides{kTrialsAtOnce};
  for (int k = 0; k < kTrialsAtOnce; ++k) {
    double* z = data.solutions + k * shape.length();
    sides.sides[k] = {z, z};
  }
  misfits_.zero();
  for_each_row(*structure_->executor(), shape, DrawTrials{data});
  factors.solve(shape, data.statuses, sides);
  for_each_row(*structure_->executor(), shape, MeasureTrials{data});

  std::vector<float> misfits(misfits_.size());
  misfits_.download(misfits.data());
  return misfits;
}

std::size_t TestSolves::bytes() const {
  return columns_.bytes() + row_sizes_.bytes() + solutions_.bytes() + seeds_.bytes() +
         misfits_.bytes();
}

}  // namespace sungpu::pivoting
