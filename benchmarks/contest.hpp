// One batch in one place, through ours and the peers that suit it.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace bench {

// As the command line knows them.
std::vector<std::string> peer_names();

// What to time besides our Setup and Solve with default settings.
struct Contest {
  std::vector<std::string> peers = peer_names();
  bool single = false, species_major = false, creation = false, every_kernel = false;
  bool operations = true;  // of the matrix
  double bandwidth = 0;    // of the GPU
};

// On the GPU, enough that the factors are many times the size of its cache.
int default_blocks(sungpu::MemorySpace space, int n);

Result run_contest(const Contest& contest, const Batch& batch, sungpu::MemorySpace space);

}  // namespace bench
