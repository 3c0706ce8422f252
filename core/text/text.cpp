#include "core/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace sungpu {
namespace {

std::runtime_error cannot_read(const std::string& path) {
  return std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
}

// Guesses the encoding of a file that contains NUL bytes, for an error message. `start` is the
// beginning of the file.
std::string_view describe_non_utf8(std::string_view start) {
  using namespace std::string_view_literals;
  for (const auto& [mark, name] : {std::pair{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                   {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                   {"\xFF\xFE"sv, "UTF-16LE"},
                                   {"\xFE\xFF"sv, "UTF-16BE"}}) {
    if (start.substr(0, mark.size()) == mark) return name;
  }
  return "binary, or UTF-16 or UTF-32 without a byte-order mark";
}

std::runtime_error too_long(const std::string& path, std::size_t most_bytes, bool piped = false) {
  return std::runtime_error(fmt::format("{} exceeds the limit of {} MiB{}", path,
                                        most_bytes / kMebibyte,
                                        piped ? " for a pipe; save it as a file" : ""));
}

void refuse_nul_bytes(std::string_view text, const std::string& path) {
  if (text.find('\0') == std::string_view::npos) return;
  throw std::runtime_error(
      fmt::format("{} is {}; save it as UTF-8 text", path, describe_non_utf8(text)));
}

std::string read_bytes(const std::string& path, std::size_t most_bytes, const Decoder& decode) {
  std::error_code no_size;
  if (std::filesystem::is_directory(path, no_size)) {
    throw std::runtime_error(fmt::format("cannot read {}: it is a folder", path));
  }
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw cannot_read(path);

  const bool piped = no_size && most_bytes > kMostPipedBytes;
  if (piped) most_bytes = kMostPipedBytes;
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > most_bytes) throw too_long(path, most_bytes, piped);
  };
  if (!no_size) check_size(size);

  std::string content;
  content.reserve(no_size ? most_bytes : size);
  std::array<char, 1 << 16> buffer{};
  for (std::uintmax_t total = 0; file;) {
    std::string_view chunk(buffer.data(), file.read(buffer.data(), buffer.size()).gcount());
    check_size(total += chunk.size());
    if (decode) chunk = decode(chunk);
    refuse_nul_bytes(chunk, path);
    content += chunk;
  }
  if (file.bad()) throw cannot_read(path);
  if (decode) content += decode({});
  return content;
}

// This works in place and in one pass, because the text may be gigabytes long.
void replace_all(std::string& text, std::string_view from, char to) {
  std::size_t kept = text.find(from);
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    const bool match = text[at] == from[0] && text.compare(at, from.size(), from) == 0;
    text[kept++] = match ? to : text[at];
    at += match ? from.size() : 1;
  }
  text.resize(kept);
}

std::string with_plain_characters(std::string content) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (content.rfind(kByteOrderMark, 0) == 0) content.erase(0, kByteOrderMark.size());
  replace_all(content, "\r\n", '\n');
  replace_all(content, "\r", '\n');
  replace_all(content, "\xC2\xA0", ' ');
  return content;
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

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

std::string on_one_line(std::string text) {
  constexpr std::size_t kEnds = 1000;
  if (text.size() > 3 * kEnds) text.replace(kEnds, text.size() - 2 * kEnds, " ... ");
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  std::string respelled;
  const auto is_fortran_exponent = [](char c) { return c == 'd' || c == 'D'; };
  if (std::any_of(text.begin(), text.end(), is_fortran_exponent)) {
    std::replace_copy_if(text.begin(), text.end(), std::back_inserter(respelled),
                         is_fortran_exponent, 'e');
    text = respelled;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  if (error == std::errc()) return value;
  // from_chars gives the same error for underflow and overflow, but only overflow should be
  // refused. The text is therefore parsed again with operator>>, which fails only on overflow.
  std::istringstream input{std::string(text)};
  input.imbue(std::locale::classic());
  return input >> value ? std::optional(value) : std::nullopt;
}

std::string shortest_numeral(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string read_file(const std::string& path, std::size_t most_bytes, const Decoder& decode) {
  return with_plain_characters(read_bytes(path, most_bytes, decode));
}

std::string cleaned_text(std::string_view text, const std::string& path, std::size_t most_bytes) {
  if (text.size() > most_bytes) throw too_long(path, most_bytes);
  refuse_nul_bytes(text, path);
  return with_plain_characters(std::string(text));
}

}  // namespace sungpu
