// Reads the environment variables that a launcher, such as mpirun or srun, has set for this
// process.
#pragma once

#include <string>

namespace support {

// Returns whether an MPI launcher started this process, so that MPI can be initialised.
bool launched_for_mpi();

// Says whether a build without MPI must refuse to run, because a launcher has started several
// copies of it. Each copy would do the whole job and write the same file.
struct Refusal {
  std::string message;  // empty if the process may run
  bool speaks = true;   // true in the one copy that prints the message
};

Refusal refusal_without_mpi();

}  // namespace support
