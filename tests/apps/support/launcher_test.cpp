// What a build without MPI makes of the environments that launchers give their processes.
#include "support/launcher.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>

namespace tests {
namespace {

using Environment = std::map<std::string, std::string>;

// A letter for each rank: it runs (r), refuses with a message (M), or refuses in silence (-).
std::string behaviour(const char* rank_variable, int ranks, Environment environment = {}) {
  std::string letters;
  for (int rank = 0; rank < ranks; ++rank) {
    environment[rank_variable] = std::to_string(rank);
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    const support::Refusal refusal = support::refusal_without_mpi();
    letters += refusal.message.empty() ? 'r' : refusal.speaks ? 'M' : '-';
    for (const auto& [name, value] : environment) unsetenv(name.c_str());
  }
  return letters;
}

TEST(Launcher, SeveralRanksWithoutMpiGiveOneMessage) {
  if (support::launched_for_mpi() || std::getenv("SLURM_STEP_NUM_TASKS") != nullptr) {
    GTEST_SKIP() << "the tests themselves run under a launcher";
  }
  EXPECT_EQ(behaviour("OMPI_COMM_WORLD_RANK", 3, {{"OMPI_COMM_WORLD_SIZE", "3"}}), "M--");
  EXPECT_EQ(behaviour("PMI_RANK", 2, {{"PMI_SIZE", "2"}}), "M-");
  EXPECT_EQ(behaviour("PMIX_RANK", 2, {{"SLURM_STEP_NUM_TASKS", "2"}}), "M-");
  EXPECT_EQ(behaviour("SLURM_PROCID", 2, {{"SLURM_STEP_NUM_TASKS", "2"}}), "M-");
  EXPECT_EQ(behaviour("PMIX_RANK", 3), "rM-");

  EXPECT_EQ(behaviour("SLURM_PROCID", 1, {{"SLURM_NTASKS", "8"}}), "r");
  EXPECT_EQ(behaviour("PMI_RANK", 1, {{"PMI_SIZE", "1"}, {"SLURM_STEP_NUM_TASKS", "2"}}), "r");
}

}  // namespace
}  // namespace tests
