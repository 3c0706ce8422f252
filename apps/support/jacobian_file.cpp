#include "support/jacobian_file.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <stdexcept>

namespace support {

JacobianFile::JacobianFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::int64_t left = file.tellg();
  file.seekg(0);
  const auto malformed = [&] {
    return std::runtime_error(path + " is not a binary file of Jacobians");
  };
  const auto read = [&](auto element, std::int64_t count) {
    if (count < 1 || count > left / std::int64_t{sizeof element}) throw malformed();
    std::vector<decltype(element)> array(count);
    left -= count * std::int64_t{sizeof element};
    if (!file.read(reinterpret_cast<char*>(array.data()), count * std::int64_t{sizeof element}))
      throw malformed();
    return array;
  };
  const std::vector<int> sizes = read(0, 3);
  const int nnz = sizes[1], samples = sizes[2];
  n = sizes[0];
  row_start = read(0, n + std::int64_t{1});
  column = read(0, nnz);
  steps = read(0.0, samples);
  values = read(0.0, std::int64_t{samples} * nnz);
  const auto is_outside = [&](int j) { return j < 0 || j >= n; };
  if (left > 0 || row_start.front() != 0 || row_start.back() != nnz ||
      !std::is_sorted(row_start.begin(), row_start.end()) ||
      std::any_of(column.begin(), column.end(), is_outside)) {
    throw malformed();
  }
}

}  // namespace support
