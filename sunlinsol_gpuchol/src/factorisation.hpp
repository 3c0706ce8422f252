// The factors of a batch by whatever means it needs: the choice of method, the fast kernels, and
// the repair of the blocks that they fail.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "factors.hpp"
#include "repair/repairs.hpp"

namespace sungpu {

class Factorisation {
 public:
  explicit Factorisation(std::shared_ptr<Structure> structure);

  // Allocates all that a Setup by this method could, if no block fails the pivot test.
  void reserve(SUNGpuCholMethod method);

  void factor(const MatrixView& a, SUNGpuCholMethod method, Precision wanted, Weights weights);

  // Failed blocks get NaN.
  void solve(const RightHandSides& sides);

  // These describe the last call of factor(), which must have returned.
  const Factors& factors() const { return *current_; }
  SUNGpuCholMethod method() const { return method_; }
  int verdict_of(int block) const {
    return outcome_.empty() ? verdict::kFactored : outcome_[block];
  }
  int repaired_blocks() const { return repaired_; }
  int failed_blocks() const { return failed_; }
  std::string describe_failure() const;

  std::size_t bytes() const;

 private:
  void set_precision(Precision precision);
  void factor_fast(const MatrixView& a, SUNGpuCholMethod method);
  bool needs_full_precision() const;
  void factor_automatically(const MatrixView& a);
  void factor_by_lu(const MatrixView& a);
  void queue_lu(const MatrixView& a);
  void adapt_exchanges(const MatrixView& a);
  void try_exchanges(const MatrixView& a);
  void queue(Factors& factors, const MatrixView& a, SUNGpuCholMethod method);
  void queue_probes(const MatrixView& a);
  void queue_symmetry_check(const MatrixView& a, int* verdicts);
  Alarms await();
  std::vector<int> blocks_with_bad_pivots() const;
  bool most_have_bad_pivots() const;
  bool too_many_to_repair() const;

  Factors& planned(analysis::Symmetry symmetry);
  const Buffer<MirrorPair>& mirror_pairs();
  double* probe_room();
  bool probes_every_setup() const;
  bool uses_implicit_diagonal(const MatrixView& a) const;

  std::shared_ptr<Structure> structure_;
  const Backend* backend_;
  analysis::Graph pattern_;
  bool symmetric_pattern_;
  Buffer<int> verdicts_;
  Buffer<Alarms> alarms_;
  repair::Repairs repairs_;

  // Each is made when first needed.
  std::unique_ptr<Factors> general_, symmetric_, exchanged_;
  Precision precision_ = Precision::full;  // that the first two are asked for
  std::optional<Buffer<MirrorPair>> mirror_pairs_;
  Buffer<double> probe_;
  Buffer<int> natural_exponents_;

  // What earlier Setups suggest.
  bool was_symmetric_ = false;
  int futile_exchanges_ = 0;
  int setups_until_exchanges_ = 0;
  int futile_singles_ = 0;
  int setups_until_single_ = 0;

  // Of this Setup, then of the last.
  bool may_repair_ = false;
  Weights weights_;
  Factors* current_ = nullptr;
  SUNGpuCholMethod method_ = SUNGPUCHOL_AUTO;
  std::vector<int> outcome_;  // the verdicts; empty if all are kFactored
  int repaired_ = 0, failed_ = 0;
};

}  // namespace sungpu
