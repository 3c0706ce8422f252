// Times one batch in one memory space, with our solver and with those peers (other libraries) that
// can solve the batch.
#pragma once

#include <string>
#include <vector>

#include "results.hpp"

namespace bench {

// Returns the peers' names, as they are written on the command line.
std::vector<std::string> peer_names();

// What to time besides our Setup and Solve with default settings.
struct Contest {
  std::vector<std::string> peers = peer_names();
  bool single = false, species_major = false, creation = false, every_kernel = false;
  bool operations = true;  // whether to time SUNMatScaleAddI, SUNMatCopy and SUNMatMatvec
  double bandwidth = 0;    // of the GPU's memory, in bytes per nanosecond
};

// Returns the default number of blocks in a batch, for blocks of n unknowns. On the GPU the number
// is so large that the factors take many times the size of the GPU's cache.
int default_blocks(sungpu::MemorySpace space, int n);

Result run_contest(const Contest& contest, const Batch& batch, sungpu::MemorySpace space);

}  // namespace bench
