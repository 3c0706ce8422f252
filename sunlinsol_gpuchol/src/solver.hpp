// The solver behind the C interface: the choice of method, and sequencing for both back ends.
#pragma once

#include <sunlinsol/sunlinsol_gpuchol.h>

#include <memory>
#include <optional>
#include <string>

#include "factors.hpp"
#include "matrix.hpp"

namespace sungpu {

class Solver {
 public:
  explicit Solver(std::shared_ptr<Structure> structure);

  void check_vector(N_Vector vector, const char* name) const { port_.locate(vector, name); }

  // These throw Fault::bad_block, after doing their work, if some block is not factored.
  void setup(const Matrix& a, SUNGpuCholMethod method);
  void solve(N_Vector x, N_Vector b);
  void solve_many(int count, const N_Vector* x, const N_Vector* b);

  // These need a Setup before them.
  const Factors& factors() const;
  SUNGpuCholMethod method_used() const;
  void get_block_status(int* status) const;

  std::size_t bytes() const;

 private:
  void adopt(const std::shared_ptr<Structure>& structure);
  Alarms factor_automatically(const MatrixView& a);
  Alarms factor(const MatrixView& a, SUNGpuCholMethod method);
  void queue_factorisation(const MatrixView& a, SUNGpuCholMethod method);
  void queue_symmetry_check(const MatrixView& a, Report report);
  Alarms await_alarms();
  std::unique_ptr<Factors>& factors_for(SUNGpuCholMethod method);
  void require_factors() const;
  std::string describe_failure() const;

  std::shared_ptr<Structure> structure_;
  const Backend* backend_;
  analysis::Graph pattern_;
  bool symmetric_pattern_;
  VectorPort port_;
  Buffer<int> verdicts_;
  Buffer<Alarms> alarms_;
  std::unique_ptr<Factors> general_, symmetric_;    // each made when first needed
  std::optional<Buffer<MirrorPair>> mirror_pairs_;  // likewise

  // From the last Setup.
  Factors* current_ = nullptr;  // null unless it ran to its end
  SUNGpuCholMethod method_used_ = SUNGPUCHOL_AUTO;
  bool was_symmetric_ = false;
  std::string failure_;
};

}  // namespace sungpu
