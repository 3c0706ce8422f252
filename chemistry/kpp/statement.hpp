// The items of a KPP file's sections, and the places at which errors are reported.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/text.hpp"

namespace sungpu::kinetics::kpp {

struct Place {
  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) const {
    throw std::runtime_error(on_one_line(fmt::format(
        "{}:{}: {}", *path, line, fmt::format(cause, std::forward<Values>(values)...))));
  }

  std::shared_ptr<const std::string> path;
  int line = 1;
};

enum class Section {
  none,  // KPP passes over prose here, such as a title.
  after_option,
  define_variable,
  define_fixed,
  set_variable,
  set_fixed,
  equations,
  families,
  lumps,
  other_list
};

// The text up to a semicolon. Each run of blanks, line ends and comments has become one space, and
// none is left at either end. Every byte that is not printable ASCII has become a backquote, which
// has no meaning to KPP, so the text can go into a message whatever the file's encoding.
struct Statement {
  bool operator==(const Statement& other) const {
    return section == other.section && text == other.text;
  }

  Section section = Section::none;
  std::string text;
  Place place;  // of the first character
};

inline constexpr char kForeignByte = '`';

struct FamilyStatement : Statement {
  std::size_t equations_before = 0;
};

// The statements that make up a network. Each list is in the order of the files.
struct Statements {
  std::vector<Statement> species;  // of the sections that define species or set their kind
  std::vector<Statement> equations;
  std::vector<FamilyStatement> families;
  bool has_entry_file = false;  // whether the entry file was among those read
};

// These do not depend on the locale, unlike those of <cctype>.
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

// Returns the letters, digits and underscores with which the text begins.
inline std::string_view leading_word(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && (starts_name(text[length]) || is_digit(text[length]))) ++length;
  return text.substr(0, length);
}

inline bool is_name(std::string_view text) {
  return !text.empty() && starts_name(text[0]) && leading_word(text) == text;
}

}  // namespace sungpu::kinetics::kpp
