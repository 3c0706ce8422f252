// Provides main() for a program that may run under mpirun.
#pragma once

#include "support/own_device.hpp"
#include "support/program.hpp"
#include "support/ranks.hpp"

namespace support {

// Works like run_program in program.hpp. All ranks return the same exit status, and only rank 0
// prints.
template <class Options>
int run_on_ranks(const char* name, int argc, const char* const* argv,
                 void (*define)(CLI::App&, Options&),
                 void (*run)(const Options&, Ranks&)) noexcept {
  Ranks ranks;
  turn_at_devices = ranks.rank_on_machine();
  const std::string complaint =
      ranks.conclude(attempt_program(name, argc, argv, define, [&](const Options& options) {
        ranks.meet();
        run(options, ranks);
      }));
  return ranks.is_first() ? end_program(name, complaint) : static_cast<int>(!complaint.empty());
}

}  // namespace support
