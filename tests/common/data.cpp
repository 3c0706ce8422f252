#include "common/data.hpp"

#include <fstream>
#include <stdexcept>

#include "core/text/text.hpp"
#include "support/jacobian_file.hpp"

namespace tests {

std::string outside_file(const std::string& path) {
  const char* folder = std::getenv("SUNGPU_TEST_DATA");
  return folder == nullptr || *folder == '\0' ? "" : folder + ("/" + path);
}

const std::vector<Published>& published_mechanisms() {
  static const std::vector<Published> kAll{{"h2o2", "", 103, true},
                                           {"drm19", "", 440, true},
                                           {"gri30", "", 2565, true},
                                           {"nDodecane_Reitz", "nDodecane_IG", 4544, true},
                                           {"Aromatic_KrNara", "", 9037, true},
                                           {"nc7_ver3.1_mech", "", 0, false}};
  return kAll;
}

JacobianSamples::JacobianSamples(const std::string& path) {
  const support::JacobianFile file(path);
  gamma = file.steps;
  jacobians = {static_cast<int>(gamma.size()),
               file.n,
               {file.row_start.begin(), file.row_start.end()},
               {file.column.begin(), file.column.end()},
               file.values};
}

System JacobianSamples::newton_matrices(double factor) const {
  System system = jacobians;
  for (int b = 0; b < system.blocks; ++b) {
    system.for_each_slot([&](int i, int j, std::size_t k) {
      system.block(b)[k] = (i == j ? 1 : 0) - factor * gamma[b] * system.block(b)[k];
    });
  }
  return system;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "sungpu-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  if (!(std::ofstream(path(name), std::ios::binary) << content << std::flush)) {
    throw std::runtime_error("cannot write " + path(name));
  }
  return path(name);
}

}  // namespace tests
