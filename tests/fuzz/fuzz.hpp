// What the fuzzers share.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/text/text.hpp"

namespace fuzz {

// libFuzzer keeps the input that breaks a promise.
inline void expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Writes a file into a folder of this process's own, and returns its path.
inline std::string save(const std::string& name, std::string_view content) {
  static const struct Folder {
    Folder() { std::filesystem::create_directory(path); }
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("sungpu-fuzz-{}", getpid());
  } kFolder;
  std::string path = kFolder.path / name;
  std::ofstream file(path, std::ios::binary);
  expect((file << content << std::flush).good(), "the input can be written");
  return path;
}

// What read(path) returns, or nothing if it refuses the file in the proper way. Any other exception
// is a finding.
template <class Read>
auto unless_refused(const std::string& path, const Read& read)
    -> std::optional<decltype(read(path))> {
  try {
    return read(path);
  } catch (const std::runtime_error& error) {
    const std::string folder = std::filesystem::path(path).parent_path();
    expect(std::string_view(error.what()).find(folder) != std::string_view::npos,
           "a refusal names the file");
    return std::nullopt;
  }
}

}  // namespace fuzz
