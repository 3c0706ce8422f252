// Times solves with the lower triangle of one large matrix.
#pragma once

#include <functional>
#include <vector>

#include "comparison.hpp"

namespace bench {

// Times the method that the library chooses and, if `every_method` is set, each method in turn. The
// peer is cuSPARSE's SpSV on the GPU, and a plain loop on the CPU. If the triangle cannot be solved
// with, a note is printed instead.
std::vector<Comparison> compare_triangles(const LargeMatrix& a, const Testbed& testbed,
                                          bool every_method);

// Returns the nanoseconds of one call, as the median of five runs that follow one call to warm up.
// A long chain of dependent rows can take a GPU a second, so slower work gets fewer calls in each
// run, and very slow work gets only one run.
double time_per_call(sungpu::MemorySpace space, const std::function<void()>& work);

// Returns the seconds that `work` takes by the host's clock, so `work` must wait for the GPU
// itself. The first call also loads kernels. Unless that call is slow, `undo` is called and a
// second call is timed instead.
double seconds_once(const std::function<void()>& work, const std::function<void()>& undo);

// This function is defined only in a build with CUDA vectors.
Timing time_cusparse_triangle(const LargeMatrix& lower, const std::vector<double>& b);

}  // namespace bench
