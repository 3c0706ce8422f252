#include "chemistry/reader/data_path.hpp"

#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>

#include "chemistry/reader/reader_fixture.hpp"

namespace tests {
namespace {

// Each test runs in an empty current folder, and with none of the variables that add to the path.
class DataPath : public Reader {
 protected:
  DataPath() {
    for (const char* name : {"CANTERA_DATA", "CONDA_PREFIX", "HOME"}) {
      const char* value = std::getenv(name);
      variables_[name] = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
      unsetenv(name);
    }
    std::filesystem::create_directory(scratch.path("current"));
    std::filesystem::current_path(scratch.path("current"));
  }

  ~DataPath() override {
    std::error_code ignored;
    std::filesystem::current_path(folder_, ignored);
    for (const auto& [name, value] : variables_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  std::string place(const std::string& name, const std::string& text = "") const {
    std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
    return scratch.write(name, text);
  }

 private:
  std::filesystem::path folder_ = std::filesystem::current_path();
  std::map<std::string, std::optional<std::string>> variables_;
};

TEST_F(DataPath, PrefersEachPlaceToTheLaterOnes) {
  setenv("CANTERA_DATA", (scratch.path("first") + "::" + scratch.path("second")).c_str(), 1);
  setenv("CONDA_PREFIX", scratch.path("conda").c_str(), 1);
  const auto finds = [&](const std::string& expected) {
    return std::filesystem::equivalent(
        kinetics::search_data_path("gri30.yaml", scratch.path("beside/m.yaml")).value(), expected);
  };
  EXPECT_TRUE(finds(carried_file("gri30.yaml")));
  for (const std::string folder :
       {"conda/share/cantera/data", "second", "first", "current", "beside"}) {
    EXPECT_TRUE(finds(place(folder + "/gri30.yaml"))) << folder;
  }
}

TEST_F(DataPath, FindsTheMainFileToo) {
  setenv("CANTERA_DATA", scratch.path("data").c_str(), 1);
  setenv("HOME", scratch.path("data").c_str(), 1);
  const std::string path = place("data/fuels/m.yaml", kValid);
  for (const char* name : {"fuels/m.yaml", "~/fuels/m.yaml"}) {
    EXPECT_THAT(kinetics::read_mechanism(name).files, testing::ElementsAre(path));
  }
  EXPECT_EQ(kinetics::read_mechanism("h2o2.yaml").species.size(), 10);
  for (const char* name : {"absent.yaml", "./h2o2.yaml"})
    EXPECT_EQ(kinetics::find_data_file(name), name);
}

TEST_F(DataPath, LetsAMechanismReferToTheInstalledOnes) {
  const kinetics::Mechanism m =
      kinetics::read_mechanism(project_file("tests/chemistry/data/faults/read_data_path.yaml"));
  EXPECT_EQ(m.species.size(), 9);
  EXPECT_EQ(m.reactions.size(), 28);
  EXPECT_EQ(m.files.size(), 2);
  EXPECT_THAT(refusal(replaced(kValid, "[A, 'B,1']", "[absent.yaml/species: all]")),
              HasSubstr("m.yaml:2: the file absent.yaml is not beside this one, in the current"));
}

}  // namespace
}  // namespace tests
