// bench: times SunGpuSparse and comparable libraries (its "peers") in one run, and checks every
// answer.
#include <dlfcn.h>
#include <fmt/core.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <cstdio>
#include <future>
#include <stdexcept>
#include <utility>

#include "contest.hpp"
#include "large_operations.hpp"
#include "summary.hpp"
#include "support/program.hpp"

namespace bench {
namespace {

using sungpu::MemorySpace;

constexpr int kDefaultBlocks = 0;

struct Options {
  bool times(const char* kind) const { return std::count(kinds.begin(), kinds.end(), kind) > 0; }

  std::vector<std::string> mechanisms, jacobian_files;
  std::vector<int> dense_sizes, bad_percents;
  std::vector<std::string> grids;
  std::vector<std::string> large, matrix_files;
  std::vector<std::string> kinds{"products", "triangles", "preconditioners"};
  bool every_method = false;
  double scale = 1;
  std::string backend;
  std::string csv, chart;
  std::vector<int> blocks{kDefaultBlocks};
  Contest contest;
  bool approximate = false, both_jacobians = false;
  bool no_peers = false;
};

CLI::Validator block_count() {
  const auto read = [](std::string& text) {
    if (text != "default") return CLI::Range(1, 1 << 24)(text);
    text = std::to_string(kDefaultBlocks);
    return std::string();
  };
  return {read, ""};
}

void define(CLI::App& app, Options& o) {
  app.description(
      "Times SunGpuSparse beside cuBLAS, cuSOLVER, cuDSS, batchQR and cuSPARSE on the GPU, and "
      "beside KLU, CHOLMOD and SUNDIALS' sparse matrix on one CPU core.");
  app.add_option("mechanisms", o.mechanisms, "Cantera YAML files, as FILE or FILE:PHASE");
  app.add_flag("--approximate", o.approximate, "Leave out third-body and pressure derivatives");
  app.add_flag("--both-jacobians", o.both_jacobians, "Time each mechanism with and without those")
      ->excludes("--approximate");
  app.add_option("--jacobians", o.jacobian_files, "A binary file of Jacobians and step sizes")
      ->allow_extra_args(false);
  app.add_option("--dense", o.dense_sizes, "Sizes of dense random blocks, as in 8,16,32")
      ->delimiter(',')
      ->check(CLI::Range(1, 4096));
  app.add_option("--grid", o.grids, "Grids for positive definite blocks, as in 8x8,16x16,8x8x8")
      ->delimiter(',');
  app.add_option("--bad-pivots", o.bad_percents,
                 "Also run each batch with these percentages of blocks to repair, as in 1,100")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 100));
  app.add_option(
         "--blocks", o.blocks,
         "Batch sizes, as in default,1024; the default is from 1 to 262,144, by size and back end")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(block_count());
  app.add_flag("--single", o.contest.single, "Also time single-precision factors");
  app.add_flag("--every-kernel", o.contest.every_kernel, "Also force each kernel that is valid");
  app.add_flag("--species-major", o.contest.species_major, "Also time that layout of the vectors");
  app.add_flag("--creation", o.contest.creation,
               "Also time making and destroying matrix and solver, for up to 4,096 blocks");
  app.add_flag("--no-operations{false}", o.contest.operations,
               "Leave out the batches' ScaleAddI, Copy and Matvec, which take long to check");
  std::vector<std::string> large_choices = large_matrix_names();
  large_choices.emplace_back("all");
  app.add_option("--large", o.large, "Single large matrices, as in grid-5,mesh; alone it means all")
      ->delimiter(',')
      ->expected(0, CLI::detail::expected_max_vector_size)
      ->default_str("all")
      ->check(CLI::IsMember(large_choices));
  app.add_option("--scale", o.scale, "Multiplies the rows of those matrices")
      ->check(support::between(1e-6, 20));
  app.add_option("--mtx", o.matrix_files, "A Matrix Market file, as one more large matrix")
      ->allow_extra_args(false);
  app.add_option("--only", o.kinds, "What to time on large matrices; by default all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(o.kinds));
  app.add_flag("--every-method", o.every_method, "Also force each method of triangular solve");
  support::add_backend_option(app, o.backend, "auto runs both, if there is a GPU");
  app.add_option("--bandwidth", o.contest.bandwidth,
                 "GB/s for the floor; by default that of a large copy")
      ->check(support::positive());
  app.add_flag("--no-peers", o.no_peers, "Time only SunGpuSparse");
  app.add_option("--peers", o.contest.peers, "The peers to time on batches; by default all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(peer_names()))
      ->excludes("--no-peers");
  app.add_option("--csv", o.csv, "Write all figures to this file");
  app.add_option("--chart", o.chart, "Write an SVG chart of the cycle to this file");
  app.callback([&o] {
    if (o.no_peers) o.contest.peers.clear();
    if (std::count(o.large.begin(), o.large.end(), "all") > 0) o.large = large_matrix_names();
    if (!o.mechanisms.empty() || !o.jacobian_files.empty() || !o.dense_sizes.empty() ||
        !o.grids.empty())
      return;
    if (o.large.empty() && o.matrix_files.empty()) {
      throw CLI::ValidationError("give a mechanism, --dense, --grid, --large or --mtx");
    }
    if (!o.chart.empty()) {
      throw CLI::ValidationError("--chart needs a mechanism, --dense or --grid");
    }
  });
}

// Limits the CPU's work to one core. OpenBLAS needs a separate call, because it may have threads
// that OpenMP does not control. CHOLMOD would use those threads, and so would the dense operations
// of our multifrontal solver.
void use_one_core() {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
  if (void* found = dlsym(RTLD_DEFAULT, "openblas_set_num_threads")) {
    reinterpret_cast<void (*)(int)>(found)(1);
  }
}

std::vector<Problem> make_problems(const Options& options) {
  using kinetics::JacobianKind;
  std::vector kinds{options.approximate ? JacobianKind::approximate : JacobianKind::exact};
  if (options.both_jacobians) kinds.push_back(JacobianKind::approximate);
  std::vector<std::future<std::vector<Problem>>> drawn;
  drawn.reserve(options.mechanisms.size());
  for (const std::string& mechanism : options.mechanisms) {
    drawn.push_back(std::async(std::launch::async, chemistry_problems, mechanism, kinds));
  }
  std::vector<Problem> problems;
  for (auto& future : drawn) {
    for (Problem& problem : future.get()) problems.push_back(std::move(problem));
  }
  for (const std::string& path : options.jacobian_files) problems.push_back(sampled_problem(path));
  for (const int n : options.dense_sizes) problems.push_back(dense_problem(n));
  for (const std::string& grid : options.grids) problems.push_back(grid_problem(grid));
  for (std::size_t k = 0, healthy = problems.size(); k < healthy; ++k) {
    for (const int percent : options.bad_percents) {
      problems.push_back(with_bad_pivots(problems[k], percent));
    }
  }
  return problems;
}

// Returns the batch sizes in the order in which they were given, without repeats.
std::vector<int> batch_sizes(const Options& options, int by_default) {
  std::vector<int> sizes;
  for (const int given : options.blocks) {
    const int blocks = given == kDefaultBlocks ? by_default : given;
    if (std::count(sizes.begin(), sizes.end(), blocks) == 0) sizes.push_back(blocks);
  }
  return sizes;
}

std::vector<Result> run_batches(const std::vector<Problem>& problems,
                                const std::vector<MemorySpace>& spaces, const Options& options) {
  if (problems.empty()) return {};
  print_solver_header();
  std::vector<Result> results;
  for (const MemorySpace space : spaces) {
    for (const Problem& problem : problems) {
      Contest contest = options.contest;
      for (const int blocks : batch_sizes(options, default_blocks(space, problem.n))) {
        print_solver_rows(results.emplace_back(run_contest(contest, {problem, blocks}, space)));
        contest.creation = false;  // creation is timed once, at a batch size of its own
      }
    }
  }
  print_operations(results);
  print_summary(results);
  return results;
}

// A generated matrix takes hundreds of megabytes, so each is made just before it is timed.
std::vector<Comparison> run_large(const std::vector<LargeMatrix>& from_files,
                                  const std::vector<MemorySpace>& spaces, const Options& options) {
  std::vector<Comparison> comparisons;
  const auto keep = [&](const std::vector<Comparison>& more) {
    comparisons.insert(comparisons.end(), more.begin(), more.end());
  };
  const auto compare = [&](const LargeMatrix& a) {
    fmt::print("{}{}: {} x {}, nnz {}\n", comparisons.empty() ? "\n" : "", a.name, a.rows,
               a.columns, a.nnz());
    std::fflush(stdout);
    for (const MemorySpace space : spaces) {
      const Testbed testbed{space, space == MemorySpace::device ? options.contest.bandwidth : 0,
                            !options.no_peers};
      if (options.times("products")) keep(compare_products(a, testbed));
      if (options.times("triangles")) keep(compare_triangles(a, testbed, options.every_method));
      if (options.times("preconditioners")) keep(compare_preconditioners(a, testbed));
    }
  };
  for (const std::string& name : options.large) compare(make_large_matrix(name, options.scale));
  for (const LargeMatrix& a : from_files) compare(a);
  return comparisons;
}

void run(const Options& given) {
  Options options = given;
  const support::Outputs outputs({options.csv, options.chart}, options.matrix_files);
  for (const std::string& mechanism : options.mechanisms) {
    outputs.protect({mechanism.substr(0, mechanism.rfind(':'))});
  }
  outputs.protect(options.jacobian_files);
  std::vector<MemorySpace> spaces{support::memory_space_named(options.backend)};
  if (spaces[0] == MemorySpace::device && options.backend == "auto")
    spaces.push_back(MemorySpace::host);

  const std::vector<Problem> problems = make_problems(options);
  std::vector<LargeMatrix> from_files;
  for (const std::string& path : options.matrix_files) {
    from_files.push_back(read_large_matrix(path));
  }
  use_one_core();

  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (spaces[0] == MemorySpace::device) {
      const double measured = measure_bandwidth();
      if (options.contest.bandwidth == 0) options.contest.bandwidth = measured;
      fmt::print("{} copies at {:.0f} GB/s; floors assume {:.0f}.\n",
                 support::describe(MemorySpace::device), measured, options.contest.bandwidth);
    }
  }
  const std::vector<Result> results = run_batches(problems, spaces, options);
  const std::vector<Comparison> comparisons = run_large(from_files, spaces, options);
  print_comparisons(comparisons);

  for (const Result& result : results) {
    if (const auto who = result.wrong_answer()) {
      throw std::runtime_error(*who + " gave a wrong answer on " + result.problem);
    }
  }
  for (const Comparison& c : comparisons) {
    if (const auto who = c.wrong_answer()) {
      throw std::runtime_error(*who + " gave a wrong " + c.operation + " on " + c.matrix);
    }
  }
  if (!options.csv.empty()) {
    outputs.write(options.csv, results_csv(results) + comparisons_csv(comparisons));
  }
  if (!options.chart.empty()) outputs.write(options.chart, cycle_chart(results));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return support::run_program("bench", argc, argv, bench::define, bench::run);
}
