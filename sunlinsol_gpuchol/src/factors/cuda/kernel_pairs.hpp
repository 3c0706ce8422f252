// The CUDA kernels. A *family* keeps each block's factors as the plan lays them out, block after
// block, so that any way to factor goes with any way to solve. Kernels with a layout of their own
// come as whole Factors. A maker returns null if the plan is not valid for it.
#pragma once

#include <cstddef>
#include <memory>

#include "factors.hpp"

namespace sungpu::cuda {

class Family {
 public:
  virtual ~Family() = default;
  virtual std::size_t bytes() const = 0;  // of tables and work space
};

// These have the contracts of their namesakes in Factors.
class FactorKernels : public Family {
 public:
  virtual void reserve(FactorCheck /*check*/) {}
  virtual void factor(const MatrixView& a, FactorCheck check, double* factors, Report report) = 0;
};
class SolveKernels : public Family {
 public:
  virtual void solve(BatchShape shape, const double* factors, const int* verdicts,
                     const RightHandSides& sides) = 0;
};

using MakeFactorKernels = std::unique_ptr<FactorKernels>(const analysis::Plan&, const Structure&);
using MakeSolveKernels = std::unique_ptr<SolveKernels>(const analysis::Plan&, const Structure&);

inline constexpr int kLargestForTiles = 64;

// LU of some tens to some hundreds of unknowns. The first keeps the head in shared memory.
template <int Tail>
std::unique_ptr<Factors> make_head_and_tail(const SharedPlan& plan, const Structure& structure,
                                            Precision wanted);
MakeFactors make_head_in_memory;

// The Tail that a model of the time favours; 0 if it favours tiles, or if none is valid.
int fastest_tail(const analysis::Plan& plan, const Structure& structure);

MakeFactors make_single_tiles;  // LU up to 64 unknowns, in single precision

MakeFactorKernels make_tile_factor;        // up to 64 unknowns, dense in registers
MakeFactorKernels make_multifrontal;       // a plan with a tree
MakeFactorKernels make_supernodal_factor;  // any plan

MakeSolveKernels make_listed_solve;      // sparse factors that fit in shared memory
MakeSolveKernels make_tile_solve;        // up to 64 unknowns
MakeSolveKernels make_task_graph_solve;  // a plan with a tree
MakeSolveKernels make_supernodal_solve;  // any plan

std::unique_ptr<Factors> pair_kernels(const SharedPlan& plan, const Structure& structure,
                                      MakeFactorKernels* make_factor, MakeSolveKernels* make_solve);

// See Backend.
void repair_small(const Structure& structure, RepairedBlocks blocks, const MatrixView& a,
                  bool for_newton, int* verdicts);
void solve_repaired(const Structure& structure, RepairedBlocks blocks, const int* verdicts,
                    const RightHandSides& sides);

}  // namespace sungpu::cuda
