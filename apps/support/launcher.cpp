#include "support/launcher.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <initializer_list>
#include <optional>

namespace support {
namespace {

struct Variable {
  const char* name;
  long value;
};

std::optional<Variable> first_set(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* text = std::getenv(name)) return Variable{name, std::strtol(text, nullptr, 10)};
  }
  return std::nullopt;
}

Refusal refuse(const Variable& evidence, bool speaks) {
  return {fmt::format("several ranks were started, but this build has no MPI ({} is {}); build "
                      "with SUNGPU_MPI=ON",
                      evidence.name, evidence.value),
          speaks};
}

}  // namespace

bool launched_for_mpi() {
  return first_set({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}).has_value();
}

// An MPI launcher's variables take precedence over Slurm's, because Slurm's may describe an
// enclosing job step. SLURM_NTASKS is ignored, because it is also set in the script of a batch job,
// of which only one copy runs.
Refusal refusal_without_mpi() {
  const auto rank = first_set({"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK",
                               "PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE", "SLURM_PROCID"});
  const auto count = first_set(
      {"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  if (count && count->value > 1) return refuse(*count, !rank || rank->value == 0);
  // Some launchers, such as those that use PMIx, tell a process its rank but not the number of
  // ranks. Rank 0 then cannot tell that there are other copies, so rank 1 prints the message.
  if (rank && rank->value > 0) return refuse(*rank, rank->value == 1);
  return {};
}

}  // namespace support
