// What a launcher, such as mpirun or srun, has told this process through its environment.
#pragma once

#include <string>

namespace support {

// Whether MPI can start, and learn the rest by itself.
bool launched_for_mpi();

// What a program without MPI does if it is one of several copies, each of which would do the whole
// job and write the same file.
struct Refusal {
  std::string message;  // empty if the process may run
  bool speaks = true;   // in just one of the copies that refuse
};

Refusal refusal_without_mpi();

}  // namespace support
