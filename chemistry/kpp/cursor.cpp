#include "chemistry/kpp/cursor.hpp"

#include <algorithm>

namespace sungpu::kinetics::kpp {
namespace {

// Returns the length of the blank with which the text begins, or 0. Old editors leave form feeds
// and a final Ctrl-Z, and joining files leaves byte-order marks between them.
std::size_t blank_length(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\n\f\v\x1A";
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (kBlanks.find(text[0]) != std::string_view::npos) return 1;
  return text.substr(0, kByteOrderMark.size()) == kByteOrderMark ? kByteOrderMark.size() : 0;
}

}  // namespace

Cursor::Cursor(std::string_view text, const std::string& path)
    : rest_(text), place_{std::make_shared<const std::string>(path)} {}

void Cursor::advance(std::size_t bytes) {
  const std::string_view passed = rest_.substr(0, bytes);
  place_.line += static_cast<int>(std::count(passed.begin(), passed.end(), '\n'));
  rest_.remove_prefix(passed.size());
}

bool Cursor::skip_blanks() {
  while (!rest_.empty()) {
    if (rest_[0] == '{') {
      const std::size_t end = rest_.find('}');  // Comments do not nest.
      if (end == std::string_view::npos) place_.fail("the comment has no closing }}");
      advance(end + 1);
    } else if (rest_.substr(0, 2) == "//") {
      advance(rest_.find('\n'));
    } else if (const std::size_t length = blank_length(rest_); length > 0) {
      advance(length);
    } else {
      return true;
    }
  }
  return false;
}

bool Cursor::take(char c) {
  if (rest_.empty() || rest_[0] != c) return false;
  advance(1);
  return true;
}

std::string_view Cursor::take_word() {
  const std::string_view word = leading_word(rest_);
  advance(word.size());
  return word;
}

std::string Cursor::take_argument() {
  skip_blanks();
  std::string argument;
  for (; !at_end_of_statement() && rest_[0] != '{' && blank_length(rest_) == 0; advance(1)) {
    argument += rest_[0];
  }
  const int line = place_.line;
  skip_blanks();
  if (place_.line == line && !at_end_of_statement()) {
    place_.fail("the command takes one argument, but '{}' is followed by more", argument);
  }
  return argument;
}

std::string Cursor::take_statement() {
  std::string text;
  for (;; advance(1)) {
    const std::size_t before = rest_.size();
    skip_blanks();
    if (at_end_of_statement()) return text;
    if (rest_.size() != before && !text.empty()) text += ' ';
    text += rest_[0] > ' ' && rest_[0] <= '~' ? rest_[0] : kForeignByte;
  }
}

void Cursor::skip_inline_code() {
  const Place start = place_;
  for (std::size_t mark = 0; (mark = rest_.find('#')) != std::string_view::npos;) {
    const std::size_t before = rest_.substr(0, mark).find_last_not_of(" \t");
    const bool starts_line = before != std::string_view::npos && rest_[before] == '\n';
    advance(mark + 1);
    const std::string word = lowercase(take_word());
    if (word == "endinline") return;
    // A later block's #ENDINLINE would otherwise hide every equation in between.
    if (starts_line && word == "inline") break;
  }
  start.fail("#INLINE has no #ENDINLINE");
}

}  // namespace sungpu::kinetics::kpp
