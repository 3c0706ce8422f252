// Small things that every reader of text needs.
#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace support {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);

// With control characters, line breaks among them, turned into spaces.
std::string on_one_line(std::string text);

// A finite number that fills the whole text, in any locale.
std::optional<double> parse_number(std::string_view text);

// The shortest text that reads back as the same number.
std::string format_number(double value);

// Both throw an error that names the file and the cause. A byte-order mark is dropped.
std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& content);

// Throws now what write_file would throw after a long run, or if the path is one of the inputs.
// Changes no file. An empty path passes.
void require_writable(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace support
