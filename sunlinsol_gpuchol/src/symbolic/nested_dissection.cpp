// Nested dissection by Scotch (Pellegrini and Roman, 1996). Scotch traps no signals, and each call
// gets its own random numbers, so it neither disturbs the calling program nor depends on its state.
#include <cstdint>
#include <cstdio>  // scotch.h needs these two, and does not include them
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

// clang-format off
#include <scotch.h>
// clang-format on

#include "symbolic/ordering.hpp"

namespace sungpu::symbolic {
namespace {

// Returns our ordering strategy in Scotch's notation. For each cut, Scotch finds and refines two
// separators, and keeps the better one. The first comes from its multilevel method, and the second
// is a level set of a breadth-first search. On grids, level sets find diagonal cuts that the
// multilevel method misses, which halves the work of factoring a 64^3 grid. Small parts are ordered
// by minimum fill, and Scotch's merging of supernodes is turned off because amalgamation.hpp does
// that job.
std::string strategy() {
  const std::string refine = "f{bal=0.2}";
  const std::string multilevel = "m{vert=100,low=h{pass=10},asc=b{width=3,bnd=" + refine +
                                 ",org=(|h{pass=10})" + refine + "}}";
  const std::string dissect = "n{sep=/(vert>120)?(" + multilevel + "|g{pass=3}" + refine +
                              ");,ole=f{cmin=0,cmax=100000,frat=0},ose=s}";
  // Before dissecting, Scotch merges vertices that have the same neighbours, such as the unknowns
  // at one point of a mesh. It does so if that shrinks the graph to 70% or less.
  return "c{rat=0.7,cpr=" + dissect + ",unc=" + dissect + "}";
}

// Scotch prints a message when it runs out of memory, and this library must never print. So we
// first allocate and free more memory than Scotch has been seen to need. If memory is short, that
// allocation throws before Scotch can print.
void require_memory_for(const Graph& graph) {
  const std::size_t indices = 10 * graph.target.size() + 50 * graph.start.size() + (1 << 16);
  void* volatile trial = ::operator new(indices * sizeof(SCOTCH_Num));
  ::operator delete(trial);
}

void check(int status) {
  if (status != 0) throw std::runtime_error("Scotch could not order the pattern");
}

template <class T, int (*Init)(T*), void (*Exit)(T*)>
class Owned {
 public:
  Owned() { check(Init(&object_)); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Exit(&object_); }

  T* get() { return &object_; }

 private:
  T object_{};
};

using ScotchGraph = Owned<SCOTCH_Graph, SCOTCH_graphInit, SCOTCH_graphExit>;

}  // namespace

std::vector<int> nested_dissection_order(const Graph& graph) {
  require_memory_for(graph);
  std::vector<SCOTCH_Num> start{0}, neighbours, order(graph.size());
  for (int i = 0; i < graph.size(); ++i) {
    for (const int j : graph[i]) {
      if (j != i) neighbours.push_back(j);
    }
    start.push_back(static_cast<SCOTCH_Num>(neighbours.size()));
  }

  // With one thread and a fixed seed, the same graph always gets the same order.
  Owned<SCOTCH_Context, SCOTCH_contextInit, SCOTCH_contextExit> context;
  check(SCOTCH_contextRandomClone(context.get()));
  SCOTCH_contextRandomSeed(context.get(), 1);
  check(SCOTCH_contextThreadSpawn(context.get(), 1, nullptr));

  ScotchGraph plain, in_context;
  check(SCOTCH_graphBuild(plain.get(), 0, graph.size(), start.data(), nullptr, nullptr, nullptr,
                          start.back(), neighbours.data(), nullptr));
  check(SCOTCH_contextBindGraph(context.get(), plain.get(), in_context.get()));
  Owned<SCOTCH_Strat, SCOTCH_stratInit, SCOTCH_stratExit> method;
  {
    static std::mutex parser;  // some builds of Scotch cannot parse two strategies at once
    const std::lock_guard lock(parser);
    check(SCOTCH_stratGraphOrder(method.get(), strategy().c_str()));
  }
  check(SCOTCH_graphOrder(in_context.get(), method.get(), nullptr, order.data(), nullptr, nullptr,
                          nullptr));
  return {order.begin(), order.end()};
}

}  // namespace sungpu::symbolic
