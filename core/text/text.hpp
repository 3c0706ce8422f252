// Small things that every reader of text needs.
#pragma once

#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace sungpu {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// With control characters, line breaks among them, turned into spaces, and without the middle if
// it is very long.
std::string on_one_line(std::string text);

// A finite number that fills the whole text, in any locale. Fortran's 1.5D-3 is one.
std::optional<double> parse_number(std::string_view text);

// The shortest text that reads back as the same number.
std::string format_number(double value);

inline constexpr std::size_t kMebibyte = 1 << 20;

// The length of a pipe shows only by reading it, so this limit is what ends an endless one quickly.
inline constexpr std::size_t kMostPipedBytes = 256 * kMebibyte;

// A file's text without the marks of where it was saved: no byte-order mark, '\n' for every kind of
// line end, and plain spaces for no-break ones. An error names the file and the cause.
std::string read_file(const std::string& path, std::size_t most_bytes = kMostPipedBytes);

// For scratch files. A program's results go through Outputs, which keeps an older file safe.
void write_file(const std::string& path, const std::string& content);

}  // namespace sungpu
