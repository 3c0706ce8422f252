// Nested dissection by METIS, which is kept from disturbing the program around it.
#include <camd.h>
#include <metis.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <new>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "analysis/ordering.hpp"

namespace sungpu::analysis {
namespace {

// METIS seeds and draws from rand(), and traps two signals in a way that loses their handlers'
// flags. One call at a time keeps its order repeatable, and all is put back after it.
class ProcessState {
 public:
  ProcessState() : lock_(mutex()), outer_generator_(initstate(1, room().data(), room().size())) {
    sigaction(SIGABRT, nullptr, &on_abort_);
    sigaction(SIGTERM, nullptr, &on_termination_);
  }
  ProcessState(const ProcessState&) = delete;
  ProcessState& operator=(const ProcessState&) = delete;
  ~ProcessState() {
    sigaction(SIGABRT, &on_abort_, nullptr);
    sigaction(SIGTERM, &on_termination_, nullptr);
    setstate(outer_generator_);
  }

 private:
  static std::mutex& mutex() {
    static std::mutex instance;
    return instance;
  }
  static std::array<char, 128>& room() {
    alignas(std::max_align_t) static std::array<char, 128> instance;
    return instance;
  }

  std::lock_guard<std::mutex> lock_;
  char* outer_generator_;
  struct sigaction on_abort_ {};
  struct sigaction on_termination_ {};
};

// METIS prints, and may abort, when memory runs out. So more than it is seen to need is tried
// first.
void require_memory_for(const Graph& graph) {
  const std::size_t indices = 10 * graph.target.size() + 50 * graph.start.size() + 4096;
  void* volatile trial = ::operator new(indices * sizeof(idx_t));
  ::operator delete(trial);
}

void check(int status) {
  if (status == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (status != METIS_OK) throw std::runtime_error("METIS could not order the pattern");
}

// Some vertices of the graph, and the edges between them as METIS takes them: without loops.
struct Part {
  explicit Part(const Graph& graph) : vertices(graph.size()) {
    std::iota(vertices.begin(), vertices.end(), 0);
    for (const int i : vertices) {
      for (const int j : graph[i]) {
        if (j != i) neighbours.push_back(j);
      }
      start.push_back(static_cast<idx_t>(neighbours.size()));
    }
  }

  // The vertices of `whole` whose label is `side`.
  Part(const Part& whole, const std::vector<idx_t>& label, idx_t side, int level) : depth(level) {
    std::vector<idx_t> renumbered(label.size());
    for (idx_t i = 0; i < whole.size(); ++i) {
      renumbered[i] = size();
      if (label[i] == side) vertices.push_back(whole.vertices[i]);
    }
    for (idx_t i = 0; i < whole.size(); ++i) {
      if (label[i] != side) continue;
      for (idx_t k = whole.start[i]; k < whole.start[i + 1]; ++k) {
        if (label[whole.neighbours[k]] == side)
          neighbours.push_back(renumbered[whole.neighbours[k]]);
      }
      start.push_back(static_cast<idx_t>(neighbours.size()));
    }
  }

  idx_t size() const { return static_cast<idx_t>(vertices.size()); }

  std::vector<int> vertices;
  std::vector<idx_t> start{0}, neighbours;
  int depth = 0;  // how many cuts made it
};

std::vector<int> dissect_fully(const Graph& graph) {
  Part whole(graph);
  idx_t n = whole.size();
  std::vector<idx_t> order(n);
  std::vector<idx_t> place(n);
  const ProcessState restored_on_return;
  check(METIS_NodeND(&n, whole.start.data(), whole.neighbours.data(), nullptr, nullptr,
                     order.data(), place.data()));
  return {order.begin(), order.end()};
}

// The stage at which each vertex is to be eliminated: 0 unless it is in a separator, and the later
// the higher that one is.
std::vector<int> cut_top_levels(const Graph& graph, int levels) {
  constexpr idx_t kSeparator = 2;
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_NITER] = 2;  // more passes of refinement gain a few percent of fill
  std::vector<int> stage(graph.size(), 0);
  std::vector<Part> parts{Part(graph)};
  const ProcessState restored_on_return;
  while (!parts.empty()) {
    Part part = std::move(parts.back());
    parts.pop_back();
    if (part.neighbours.empty()) continue;
    idx_t n = part.size();
    idx_t separator_size = 0;
    std::vector<idx_t> label(n);
    check(METIS_ComputeVertexSeparator(&n, part.start.data(), part.neighbours.data(), nullptr,
                                       options.data(), &separator_size, label.data()));
    for (idx_t i = 0; i < n; ++i) {
      if (label[i] == kSeparator) stage[part.vertices[i]] = levels - part.depth;
    }
    if (part.depth + 1 == levels) continue;
    for (const idx_t side : {0, 1}) parts.emplace_back(part, label, side, part.depth + 1);
  }
  return stage;
}

}  // namespace

// On a large mesh the lower levels of dissection take half its time, and fill no less than minimum
// degree does there. But longer rows suggest several unknowns at each point, which only the full
// METIS merges; and the shortest, a chain, which is dissected for its height.
std::vector<int> nested_dissection_order(const Graph& graph) {
  constexpr int kLarge = 200'000;
  constexpr int kTopLevels = 7;
  require_memory_for(graph);
  const double row_length = static_cast<double>(graph.target.size()) / graph.size();
  if (graph.size() < kLarge || row_length < 4 || row_length > 16) return dissect_fully(graph);

  const std::vector<int> stage = cut_top_levels(graph, kTopLevels);
  std::vector<int> order(graph.size());
  const int status = camd_order(graph.size(), graph.start.data(), graph.target.data(), order.data(),
                                nullptr, nullptr, stage.data());
  if (status == CAMD_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != CAMD_OK) throw std::runtime_error("CAMD refused the pattern");
  return order;
}

}  // namespace sungpu::analysis
