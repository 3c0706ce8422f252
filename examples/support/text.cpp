#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace support {
namespace {

std::runtime_error cannot(const char* action, const std::string& path) {
  return std::runtime_error(concat("cannot ", action, " ", path, ": ", std::strerror(errno)));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(),
                 [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return result;
}

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string format_number(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string read_file(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw std::runtime_error(concat("cannot read ", path, ": it is a folder"));
  }
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw cannot("read", path);
  std::string content = concat(file.rdbuf());
  if (content.find('\0') != std::string::npos) {
    throw std::runtime_error(concat(path, " is binary or UTF-16; save it as UTF-8 text"));
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (content.rfind(kByteOrderMark, 0) == 0) content.erase(0, kByteOrderMark.size());
  return content;
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) throw cannot("write", path);
}

void require_writable(const std::string& path, const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, ignored)) {
      throw std::runtime_error(path + " is an input; it would be lost");
    }
  }
  const bool existed = fs::exists(fs::symlink_status(path, ignored));
  if (!std::ofstream(path, std::ios::app)) throw cannot("write", path);
  if (!existed) fs::remove(path, ignored);
}

}  // namespace support
