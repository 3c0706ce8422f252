// Solves with the lower triangle of one large matrix.
#pragma once

#include <functional>
#include <vector>

#include "comparison.hpp"

namespace bench {

// By the automatic choice, and if asked by each method forced. The peer is cuSPARSE's SpSV on the
// GPU, and a plain loop on the CPU. A matrix without a triangle to solve with gets a printed note.
std::vector<Comparison> compare_triangles(const LargeMatrix& a, const Arena& arena,
                                          bool every_method);

// The nanoseconds of one call: the median of five runs after one to warm up. A chain of rows can
// take a GPU a second, so slow work gets fewer calls in a run, and in the end one run.
double time_per_call(sungpu::MemorySpace space, const std::function<void()>& work);

// The seconds of work that waits for its end. The first call loads kernels, so unless it is slow it
// is repeated after `undo`.
double seconds_once(const std::function<void()>& work, const std::function<void()>& undo);

// Defined only with CUDA vectors.
Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b);

}  // namespace bench
