// bench: SunGpuSparse beside its peers, in one run, with every answer checked.
#ifdef _OPENMP
#include <omp.h>
#endif

#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <stdexcept>

#include "results.hpp"
#include "support/text.hpp"

namespace bench {
namespace {

using support::Place;

struct Options {
  std::vector<std::string> mechanisms;
  std::vector<int> dense_sizes;
  std::string backend = "auto";
  std::string csv, chart;
  int blocks = 0;
  double bandwidth = 0;
  bool approximate = false;
  bool no_peers = false;
};

// False if help was asked for.
bool parse(int argc, char** argv, Options& o) {
  CLI::App app{
      "Times SunGpuSparse beside cuBLAS, batchQR and cuSPARSE on the GPU, and beside KLU on "
      "one CPU core.",
      "bench"};
  app.add_option("mechanisms", o.mechanisms, "Cantera YAML files, as FILE or FILE:PHASE");
  app.add_flag("--approximate", o.approximate, "Leave out third-body and pressure derivatives");
  app.add_option("--dense", o.dense_sizes, "Sizes of dense random blocks, as in 8,16,32")
      ->delimiter(',')
      ->check(CLI::Range(1, 4096));
  app.add_option("--blocks", o.blocks,
                 "By default 1,024 on the CPU, and 8,192 to 262,144 on the GPU")
      ->check(CLI::Range(1, 1 << 24));
  app.add_option("--backend", o.backend, "auto runs both, if there is a GPU")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  app.add_option("--bandwidth", o.bandwidth, "GB/s for the floor; by default that of a large copy")
      ->check(CLI::Range(1.0, 1e6));
  app.add_flag("--no-peers", o.no_peers, "Time only SunGpuSparse");
  app.add_option("--csv", o.csv, "Write all figures to this file");
  app.add_option("--chart", o.chart, "Write an SVG chart of the cycle to this file");
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return false;
  }
  if (o.mechanisms.empty() && o.dense_sizes.empty())
    throw std::runtime_error("give a mechanism or --dense");
  return true;
}

// On the GPU, enough that the factors are many times the size of its cache.
int default_blocks(Place place, int n) {
  if (place == Place::host) return 1024;
  return n <= 16 ? 262'144 : n <= 32 ? 131'072 : n <= 128 ? 32'768 : n <= 256 ? 8'192 : 1'024;
}

Result measure(const Problem& problem, Place place, const Options& options) {
  const Batch batch{problem,
                    options.blocks > 0 ? options.blocks : default_blocks(place, problem.n)};
  Result result{problem.name,
                problem.n,
                problem.nnz(),
                batch.blocks,
                place,
                place == Place::device ? options.bandwidth : 0,
                measure_ours(batch, place),
                {},
                {}};
  if (options.no_peers) return result;
  if (place == Place::host) {
    result.peers.push_back(measure_klu(batch));
  } else if constexpr (SUPPORT_HAVE_DEVICE) {
    result.peers.push_back(measure_cublas(batch));
    if constexpr (KINETICS_HAVE_BATCH_QR) result.peers.push_back(measure_batch_qr(batch));
    result.cusparse_product = measure_cusparse_product(batch);
  }
  return result;
}

void run(Options options) {
  std::vector<Place> places{support::place_named(options.backend)};
  if (places[0] == Place::device && options.backend == "auto") places.push_back(Place::host);

  std::vector<Problem> problems;
  const auto kind =
      options.approximate ? kinetics::JacobianKind::approximate : kinetics::JacobianKind::exact;
  for (const std::string& mechanism : options.mechanisms)
    problems.push_back(chemistry_problem(mechanism, kind));
  for (const int n : options.dense_sizes) problems.push_back(dense_problem(n));
#ifdef _OPENMP
  omp_set_num_threads(1);  // as KLU has
#endif

  if constexpr (SUPPORT_HAVE_DEVICE) {
    if (places[0] == Place::device) {
      const double measured = measure_bandwidth();
      if (options.bandwidth == 0) options.bandwidth = measured;
      std::printf("%s copies at %.0f GB/s; floors assume %.0f.\n",
                  support::describe(Place::device).c_str(), measured, options.bandwidth);
    }
  }
  print_solver_header();
  std::vector<Result> results;
  for (const Place place : places) {
    for (const Problem& problem : problems)
      print_solver_rows(results.emplace_back(measure(problem, place, options)));
  }
  print_operations(results);

  for (const Result& result : results) {
    if (const auto who = result.wrong_answer()) {
      throw std::runtime_error(*who + " gave a wrong answer on " + result.problem);
    }
  }
  if (!options.csv.empty()) support::write_file(options.csv, results_csv(results));
  if (!options.chart.empty()) support::write_file(options.chart, cycle_chart(results));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  bench::Options options;
  if (bench::parse(argc, argv, options)) bench::run(options);
  return 0;
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
