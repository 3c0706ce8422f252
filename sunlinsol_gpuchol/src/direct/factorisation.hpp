// The factors of a batch by whatever means it needs: the choice of method, the fast kernels, and
// the repair of the blocks that they fail.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "factors.hpp"
#include "pivoting/test_solves.hpp"
#include "repair/repairs.hpp"

namespace sungpu {

// What a Setup asks of a factorisation.
struct Request {
  SUNGpuCholMethod method = SUNGPUCHOL_AUTO;
  Precision precision = Precision::full;
  bool for_newton = false;  // see FactorCheck
};

class Factorisation {
 public:
  explicit Factorisation(std::shared_ptr<Structure> structure);

  // Allocates all that a Setup by this method could, if every block passes the check at once.
  void reserve(SUNGpuCholMethod method);

  void factor(const MatrixView& a, Request request, Weights weights);

  // Failed blocks get NaN.
  void solve(const RightHandSides& sides);

  // A graph that has captured a solve names its kernels and their memory. From then on, factor()
  // keeps those kernels and repairs the blocks that they do not suit. It cannot follow a request
  // for another method or precision.
  bool is_captured() const { return captured_; }
  bool can_follow(Request request) const;

  // Makes captured solves give NaN from now on, rather than solve with old factors.
  void fail_all_blocks();

  // These describe the last call of factor(), which must have returned.
  const Factors& factors() const { return *current_; }
  std::string kernel_name() const;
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
  void factor_in_best_precision(const MatrixView& a);
  void factor_as_captured(const MatrixView& a);
  void factor_fast(const MatrixView& a);
  bool needs_full_precision() const;
  void factor_automatically(const MatrixView& a);
  void factor_by_lu(const MatrixView& a);
  void queue_lu(const MatrixView& a);
  void adapt_exchanges(const MatrixView& a);
  void try_exchanges(const MatrixView& a);
  void queue(Factors& factors, const MatrixView& a, SUNGpuCholMethod method);
  void queue_symmetry_check(const MatrixView& a, int* verdicts);
  Alarms await(const MatrixView& a);
  void run_test_solves(const MatrixView& a);
  std::vector<int> blocks_to_repair() const;
  bool most_need_repair() const;
  bool too_many_to_repair() const;

  Factors& planned(analysis::Symmetry symmetry);
  const Buffer<MirrorPair>& mirror_pairs();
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
  std::optional<pivoting::TestSolves> test_solves_;

  // What earlier Setups suggest.
  bool captured_ = false;
  bool was_symmetric_ = false;
  bool tried_triangular_form_ = false;
  int futile_exchanges_ = 0;
  int setups_until_exchanges_ = 0;
  int futile_singles_ = 0;
  int setups_until_single_ = 0;

  // Of this Setup, then of the last.
  Request request_;
  Weights weights_;
  Factors* current_ = nullptr;
  SUNGpuCholMethod method_ = SUNGPUCHOL_AUTO;
  std::vector<int> outcome_;  // the verdicts; empty if all are kFactored
  int repaired_ = 0, failed_ = 0;
};

}  // namespace sungpu
