#include "contest.hpp"

#include <algorithm>

namespace bench {
namespace {

using sungpu::MemorySpace;

// Creating a matrix and a solver is timed with at most this many blocks. It is the number of cells
// in a typical subdomain ("box") of a CFD code, which creates a solver for each subdomain.
constexpr int kBlocksInBox = 4096;

void add_peers(const Contest& contest, const Batch& batch, Result& result) {
  const auto wanted = [&](const char* name) {
    return std::count(contest.peers.begin(), contest.peers.end(), name) > 0;
  };
  const auto add = [&](const char* name, bool suits, SolverTimes (*measure)(const Batch&)) {
    if (suits && wanted(name)) result.peers.push_back(measure(batch));
  };
  const Problem& problem = batch.problem;
  if (result.space == MemorySpace::host) {
    add("cholmod", problem.positive_definite, measure_cholmod);
    add("klu", !problem.positive_definite, measure_klu);
  } else if constexpr (SUPPORT_HAVE_DEVICE) {
    const bool fits = problem.n <= 1024;  // with larger blocks, these peers run out of GPU memory
    add("cusolver", fits && problem.positive_definite, measure_cusolver);
    add("cublas", fits && !problem.positive_definite, measure_cublas);
    if constexpr (KINETICS_HAVE_BATCH_QR) add("batchqr", fits, measure_batch_qr);
    if constexpr (BENCH_HAVE_CUDSS) add("cudss", !problem.needs_exchanges, measure_cudss);
    if (contest.operations && wanted("cusparse")) {
      result.cusparse_product = measure_cusparse_product(batch);
    }
  }
}

}  // namespace

std::vector<std::string> peer_names() {
  return {"cublas", "cusolver", "batchqr", "cudss", "cusparse", "klu", "cholmod"};
}

int default_blocks(MemorySpace space, int n) {
  if (n > 10'000) return 1;
  if (space == MemorySpace::host) return n <= 1000 ? 1024 : 64;
  return n <= 16 ? 262'144 : n <= 32 ? 131'072 : n <= 128 ? 32'768 : n <= 256 ? 8'192 : 1'024;
}

Result run_contest(const Contest& contest, const Batch& batch, MemorySpace space) {
  const Problem& problem = batch.problem;
  Result result(batch, space, space == MemorySpace::device ? contest.bandwidth : 0);
  result.ours = measure_ours(batch, space);
  if (contest.single) result.single = measure_single(batch, space);
  if (contest.species_major) result.species_major = measure_species_major(batch, space);
  if (contest.every_kernel) result.other_kernels = measure_other_kernels(batch, space, result.ours);
  if (contest.operations) result.operations = measure_operations(batch, space);
  if (contest.creation) {
    const int blocks = std::min(kBlocksInBox, default_blocks(space, problem.n));
    result.creation = measure_creation({problem, blocks}, space);
  }
  add_peers(contest, batch, result);
  return result;
}

}  // namespace bench
