// Results are whole or absent, wherever they go and whatever happens on the way.
#include "support/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "common/program_test.hpp"
#include "support/csv.hpp"

namespace tests {
namespace {

namespace fs = std::filesystem;
using sungpu::read_file;
using testing::ThrowsMessage;

class OutputFiles : public testing::Test {
 protected:
  static void write(const std::string& path, const std::string& content) {
    support::Outputs({path}).write(path, content);
  }

  std::ptrdiff_t files() const {
    return std::distance(fs::directory_iterator(scratch.path("")), {});
  }

  Scratch scratch;
};

TEST_F(OutputFiles, KeepLinksAndPermissions) {
  constexpr fs::perms kUnusual = fs::perms::owner_all | fs::perms::others_read;
  fs::permissions(scratch.write("old", "a longer, older result"), kUnusual);
  fs::create_symlink("old", scratch.path("link"));
  fs::create_symlink("new", scratch.path("dangling"));
  write(scratch.path("link"), "1");
  write(scratch.path("dangling"), "2");
  EXPECT_EQ(read_file(scratch.path("old")), "1");
  EXPECT_EQ(read_file(scratch.path("new")), "2");
  EXPECT_TRUE(fs::is_symlink(scratch.path("link")) && fs::is_symlink(scratch.path("dangling")));
  EXPECT_EQ(fs::status(scratch.path("old")).permissions(), kUnusual);
  EXPECT_EQ(fs::status(scratch.path("new")).permissions(),
            fs::status(scratch.write("plain", "")).permissions());
  EXPECT_EQ(files(), 5);
}

TEST_F(OutputFiles, AreCheckedWithoutBeingTouched) {
  const auto refusal = [&](const std::string& first, const std::string& second) {
    return [&, first, second] { support::Outputs({scratch.path(first), scratch.path(second)}); };
  };
  fs::create_hard_link(scratch.write("old", "result"), scratch.path("hard"));
  fs::create_symlink("new", scratch.path("soft"));
  for (const auto& [first, second] :
       {std::pair("new", "./new"), {"new", "soft"}, {"old", "hard"}}) {
    EXPECT_THAT(refusal(first, second),
                ThrowsMessage<std::runtime_error>(HasSubstr("the same file")));
  }
  EXPECT_THAT(refusal("old", "."), ThrowsMessage<std::runtime_error>(HasSubstr("Is a directory")));
  EXPECT_THAT(refusal("old", "no/new"),
              ThrowsMessage<std::runtime_error>(HasSubstr("No such file")));
  EXPECT_NO_THROW(support::Outputs({"/dev/null", "/dev/null"}));
  EXPECT_EQ(read_file(scratch.path("old")), "result");
  EXPECT_EQ(files(), 3);
}

// Root may write anywhere, so the child process stops being root.
TEST_F(OutputFiles, InAClosedFolderAreOverwrittenUnlessTheyAreReadOnly) {
  constexpr fs::perms kRead =
      fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read;
  fs::permissions(scratch.write("open", "a longer, older result"), fs::perms::all);
  fs::permissions(scratch.write("locked", "result"), kRead);
  fs::permissions(scratch.path(""),
                  kRead | fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec);
  const pid_t child = fork();
  if (child == 0) {
    constexpr uid_t kNobody = 65534;
    if (geteuid() == 0 && setuid(kNobody) != 0) _exit(2);
    try {
      write(scratch.path("open"), "new");
      write(scratch.path("locked"), "new");
    } catch (const std::runtime_error&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  fs::permissions(scratch.path(""), fs::perms::owner_all);
  if (WEXITSTATUS(status) == 2) GTEST_SKIP() << "this root cannot become another user";
  EXPECT_EQ(WEXITSTATUS(status), 1);
  EXPECT_EQ(read_file(scratch.path("open")), "new");
  EXPECT_EQ(read_file(scratch.path("locked")), "result");
}

class Results : public ProgramTest {
 protected:
  // The command line up to the options for output.
  std::string reactors(const std::string& rows = "300,1e5,N2:1,1\n") const {
    scratch.write("in.csv", "T0,P0,X0,t_end\n" + rows);
    return fmt::format("{}{}' --backend {} --cases in.csv ", "'" SUNGPU_BINARY_DIR "/reactors' '",
                       carried_file("h2o2.yaml"), backend());
  }

  static std::string repeated(const std::string& row, int times) {
    std::string rows;
    for (int k = 0; k < times; ++k) rows += row;
    return rows;
  }

  std::string file(const std::string& name) const { return read_file(scratch.path(name)); }

  const std::string csv =
      "T0,P0,X0,t_end,ignition_delay,T_end,steepest_rise\n300,1e5,N2:1,1,nan,300,nan\n";
};

TEST_P(Results, OnStandardOutputAreAloneThere) {
  for (const char* path : {"/dev/stdout", "out.txt"}) {
    const Run result = run_line(reactors() + "--out " + path);
    EXPECT_EQ(result.code, 0);
    EXPECT_EQ(result.out, csv);
    EXPECT_THAT(result.err, HasSubstr("cells per second"));
  }
  EXPECT_EQ(run_line(reactors() + "--out /dev/stdout 2>summary | cat").out, csv);

  scratch.write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n2\n");
  EXPECT_THAT(run_here("mtxsolve", "a.mtx --out /dev/stdout").out,
              testing::MatchesRegex("%%MatrixMarket[a-z ]*\n1 1\n0.5\n"));
}

TEST_P(Results, AreAppendedToADescriptorThatAppends) {
  scratch.write("log", "earlier\n");
  EXPECT_EQ(run_line(reactors() + "--out /dev/fd/3 3>>log").code, 0);
  EXPECT_EQ(file("log"), "earlier\n" + csv);
}

TEST_P(Results, ReachTheReaderOfANamedPipe) {
  const Run result = run_line("mkfifo pipe && (timeout 60 " + reactors() +
                              "--out pipe >summary & timeout 60 cat pipe; wait $!)");
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_EQ(result.out, csv);
}

TEST_P(Results, OutliveTheReaderOfTheSummary) {
  run_line(reactors() + "--out out.csv | true");
  EXPECT_EQ(file("out.csv"), csv);
}

TEST_P(Results, NeverShareAFileOrReplaceAnInput) {
  expect_one_line(run_line(reactors() + "--out x --plot ./x"), "the same file");
  expect_one_line(run_here("battery", "--out x --plot x"), "the same file");
#if SUNGPU_HAVE_BENCH
  expect_one_line(run_here("bench", "--dense 2 --csv x --chart x"), "the same file");
#endif
  EXPECT_FALSE(fs::exists(scratch.path("x")));

  scratch.write("part.yaml", read_file(carried_file("h2o2.yaml")));
  scratch.write("m.yaml",
                "phases: [{name: gas, thermo: ideal-gas, species: [{part.yaml/species: all}]}]");
  expect_one_line(run_here("reactors", "m.yaml --cases in.csv --out part.yaml"),
                  "part.yaml is an input");
}

// A limit on file sizes fails a write midway, as a full disk does.
TEST_P(Results, ThatDoNotFitLeaveTheOlderOnes) {
  scratch.write("out.csv", "older");
  const std::string wide_row = "300,1e5,N2:1" + std::string(100'000, ' ') + "AR:1,1\n";
  expect_one_line(
      run_line("ulimit -f 20000 && " + reactors(repeated(wide_row, 220)) + "--out out.csv"),
      "cannot write out.csv: File too large");
  EXPECT_EQ(file("out.csv"), "older");
  for (const auto& entry : fs::directory_iterator(scratch.path(""))) {
    EXPECT_NE(entry.path().extension(), ".tmp");
  }
  expect_one_line(run_line(reactors() + "--out /dev/full"), "No space left on device");
}

// The shortest case runs first, and the others would take minutes.
TEST_P(Results, OfFinishedCasesAreWrittenWhenASignalEndsTheRun) {
  const std::string quick = "300,1e5,N2:1,1";
  const std::string job = reactors(quick + "\n" + repeated("1000,1e5,H2:2 O2:1,2\n", 20'000));
  for (const auto& [signal, options] : {std::pair(SIGINT, "--integrator rodas3 --rtol 1e-11"),
                                        {SIGTERM, "--batch-size 1 --rtol 1e-10"}}) {
    fs::remove(scratch.path("out.csv"));
    // A shell makes its background jobs ignore SIGINT, so the program takes the shell's own place.
    scratch.write(
        "job.sh",
        fmt::format("rm -f summary\n(until [ -s summary ] || ! kill -0 $$; do sleep "
                    "0.05; done; sleep 0.5; kill -{} $$) &\nexec {}{} --out out.csv >summary\n",
                    signal, job, options));
    const Run result = run_line("(sh job.sh; exit $?)");
    EXPECT_EQ(result.code, 128 + signal);
    EXPECT_THAT(result.err, HasSubstr(" of 20001 cases are finished"));
    EXPECT_THAT(file("out.csv"), testing::AllOf(HasSubstr(quick + ",nan,300,nan\n"),
                                                testing::EndsWith("2,nan,nan,nan\n")));
    EXPECT_EQ(support::CsvTable(scratch.path("out.csv")).rows(), 20'001);
  }
}

ON_BOTH_BACKENDS(Results);

}  // namespace
}  // namespace tests
