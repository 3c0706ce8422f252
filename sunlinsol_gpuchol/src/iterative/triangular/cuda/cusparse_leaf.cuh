// Solves one leaf (a run of levels; see blocking.hpp) with cuSPARSE's SpSV, which is given a CSR
// copy of the leaf's triangle.
#pragma once

#include <cusparse.h>

#include <memory>

#include "iterative/triangular/cuda/node_sums.cuh"
#include "iterative/triangular/cuda/primitives.cuh"

namespace sungpu::cuda {

class CusparseLeaf {
 public:
  // All calls must be given the same `s`, except that its `unknowns` may differ.
  CusparseLeaf(const Primitives& run, const Substitution& s, Span nodes);

  // This must be called after every change of the schedule's values.
  void refresh(const Substitution& s);

  // Solves the leaf. subtract_strip must have run first, to subtract the contribution of earlier
  // leaves from the right-hand side.
  void solve(const Substitution& s) const;

  std::size_t bytes() const;

 private:
  struct Destroy {
    void operator()(cusparseSpMatDescr_t matrix) const { cusparseDestroySpMat(matrix); }
    void operator()(cusparseDnVecDescr_t vector) const { cusparseDestroyDnVec(vector); }
    void operator()(cusparseSpSVDescr_t analysis) const { cusparseSpSV_destroyDescr(analysis); }
  };

  Primitives run_;
  Span nodes_;
  Buffer<int> start_, column_;
  Buffer<double> value_;
  Buffer<std::byte> workspace_;
  std::unique_ptr<cusparseSpMatDescr, Destroy> matrix_;
  std::unique_ptr<cusparseDnVecDescr, Destroy> vector_;
  std::unique_ptr<cusparseSpSVDescr, Destroy> analysis_;
};

}  // namespace sungpu::cuda
