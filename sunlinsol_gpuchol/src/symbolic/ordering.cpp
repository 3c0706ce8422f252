#include "symbolic/ordering.hpp"

#include <amd.h>

#include <new>
#include <stdexcept>

namespace sungpu::symbolic {

std::vector<int> minimum_degree_order(const Graph& graph) {
  std::vector<int> order(graph.size());
  const int status = amd_order(graph.size(), graph.start.data(), graph.target.data(), order.data(),
                               nullptr, nullptr);
  if (status == AMD_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != AMD_OK) throw std::runtime_error("AMD refused the pattern");
  return order;
}

}  // namespace sungpu::symbolic
