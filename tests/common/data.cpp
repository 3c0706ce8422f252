#include "common/data.hpp"

#include <cstdint>
#include <fstream>
#include <stdexcept>

#include "core/text/text.hpp"

namespace tests {
namespace {

template <class T>
std::vector<T> read_array(std::istream& file, std::size_t count) {
  std::vector<T> array(count);
  file.read(reinterpret_cast<char*>(array.data()), static_cast<std::streamsize>(count * sizeof(T)));
  if (!file) throw std::runtime_error("a Jacobian file is missing or too short");
  return array;
}

}  // namespace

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
  std::ifstream file(path, std::ios::binary);
  const auto header = read_array<std::int32_t>(file, 3);
  const auto rowptr = read_array<std::int32_t>(file, header[0] + 1);
  const auto colind = read_array<std::int32_t>(file, header[1]);
  gamma = read_array<double>(file, header[2]);
  jacobians = {header[2],
               header[0],
               {rowptr.begin(), rowptr.end()},
               {colind.begin(), colind.end()},
               read_array<double>(file, gamma.size() * colind.size())};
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
